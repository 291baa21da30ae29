// The photo finish: slow motion, single frames, the sound with each player's start, and the margin.

import { h } from "../dom.js";
import { request, set } from "../link.js";
import { button, dialog, iconButton, showModal } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { seatClass, seatOf, tag } from "../ui/players.js";
import { saveClip } from "./films.js";
import { matchedPictures } from "./picture_deck.js";
import { margin, waveform } from "./waveform.js";

const SLOWER = 4;
/** A run ends this long after the last claim: the picture to settle the argument on. */
const REST_S = 0.05;

let reel = null;

export function photoFinish({ ruling, players, animals, handicaps, game = "", close, keep = () => {}, note, extra }) {
  const query = new URLSearchParams({ key: ruling.key, game }).toString();
  const shown = reel?.query === query && reel.finish;
  const handle = (act) => () => {
    keep();
    act();
  };
  const save = (event) => {
    keep();
    if (!shown) return; // The link itself gives a clip with plain lettering.
    event.preventDefault();
    saveClip(query, reel.finish.onsets, { players, animals });
  };
  const onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || !shown) return;
    event.preventDefault();
    handle(() => stepTo(reel.index + step))();
  };
  return dialog(
    "Photo finish",
    { kind: "photo", key: query, close, onkeydown, mounted: (element) => open(element, query, close) },
    h(
      ".finish",
      h(".stack", shown ? player(players, handle) : h(".still.developing", icon("camera"), "One moment")),
      h(
        ".stack.side",
        h("h2", ruling.headline),
        matchedPictures(ruling, game),
        shown && margin(players, reel.finish, handicaps, ruling.kind === "tie" || ruling.kind === "ask"),
        extra || h("p.soft", ruling.reason),
        h(".spring"),
        note && h("p.soft", note),
        h(
          "a.button",
          { href: `/_/clip?${query}`, download: "photo-finish.mp4", onclick: save },
          icon("save"),
          "Save the clip",
        ),
        button("Carry on", close, { kind: "main" }),
      ),
    ),
  );
}

async function open(element, query, close) {
  showModal(element);
  const mine = (reel = { query, element, index: 0 });
  set();
  const finish = await request(`/_/finish?${query}`);
  if (reel !== mine) return;
  if (!finish) return close();
  const images = finish.stills.map(({ src }) => Object.assign(new Image(), { src }));
  await Promise.allSettled(images.map((image) => image.decode()));
  Object.assign(mine, { finish, images });
  if (reel === mine) play();
}

function player(players, handle) {
  const { finish, index, playing } = reel;
  const t = finish.stills[index].t;
  const ms = Math.round((t - finish.onsets[0].t) * 1000);
  const arrived = finish.onsets.filter((onset) => onset.t <= t);
  const badge = (onset) =>
    h(
      "span.arrival",
      { class: seatClass(seatOf(players, onset.player)) },
      onset.player === null ? h("b", "Somebody") : tag(players, onset.player),
    );
  return [
    h(
      ".still",
      h("canvas", { role: "img", "aria-label": "The race", mounted: paint }),
      h(".arrivals", arrived.map(badge)),
      h("output.offset", `${ms > 0 ? "+" : ""}${ms} ms`),
    ),
    h(
      ".scrub",
      waveform(players, finish, t),
      h("input", {
        type: "range",
        "aria-label": "Frame",
        min: 0,
        max: finish.stills.length - 1,
        value: index,
        oninput: (event) => handle(() => stepTo(Number(event.target.value)))(),
      }),
    ),
    h(
      ".row.transport",
      iconButton(
        "back",
        "One frame back",
        handle(() => stepTo(index - 1)),
        { disabled: index === 0 },
      ),
      button(playing ? "Hold" : "Slow motion", handle(playing ? () => stepTo(index) : play), {
        icon: playing ? "pause" : "play",
      }),
      iconButton(
        "next",
        "One frame on",
        handle(() => stepTo(index + 1)),
        { disabled: index === finish.stills.length - 1 },
      ),
    ),
  ];
}

function stepTo(index, playing = null) {
  Object.assign(reel, { index: Math.min(reel.finish.stills.length - 1, Math.max(0, index)), playing });
  set();
  paint(reel.element.querySelector("canvas"));
}

function play() {
  const { stills, onsets } = reel.finish;
  const end = Math.min(onsets.at(-1).t + REST_S, stills.at(-1).t);
  const from = stills[reel.index].t < end ? stills[reel.index].t : stills[0].t;
  const run = { began: performance.now() };
  const advance = () => {
    if (reel.playing !== run || !reel.element.isConnected) return;
    const t = from + (performance.now() - run.began) / 1000 / SLOWER;
    const index = t < end ? stills.findLastIndex((still) => still.t <= t) : stills.findIndex((still) => still.t >= end);
    if (index !== reel.index || t >= end) stepTo(index, t < end ? run : null);
    requestAnimationFrame(advance);
  };
  stepTo(
    stills.findIndex((still) => still.t === from),
    run,
  );
  requestAnimationFrame(advance);
}

function paint(canvas) {
  const image = reel.images[reel.index];
  if (!canvas || !image.naturalWidth) return;
  Object.assign(canvas, { width: image.naturalWidth, height: image.naturalHeight });
  canvas.getContext("2d").drawImage(image, 0, 0);
}
