// Saves the highlights film and the clip of a photo finish. The referee makes them, but the page draws their words and
// animals: only a browser has a font for every script.

import { h } from "../dom.js";
import { page, request, set, toast } from "../link.js";
import { partsOf } from "../ui/animals.js";
import { button, closeDialog, dialog, openDialog } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { animalAt, seatClass, seatOf, withAnimals } from "../ui/players.js";

const LABEL_PX = 128;
const FACE_PX = 320;
const WIDEST_PX = 8000;

/** `cast` is { players, animals }. Returns an address of the film, or null after saying why there is none. */
async function save(address, labels, cast, filename) {
  const drawn = withAnimals(cast.animals, () =>
    labels.map((label) => ({ ...label, png: draw(label, cast.players).toDataURL().split(",")[1] })),
  );
  try {
    const response = await fetch(address, { method: "POST", body: JSON.stringify({ labels: drawn }) });
    if (response.ok) {
      const film = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href: film, download: filename }).click();
      return film;
    }
    toast((await response.json()).error);
  } catch {
    toast("The referee did not answer. Is snapref still running?");
  }
  return null;
}

export function saveClip(query, onsets, cast) {
  const labels = onsets.filter(({ player }) => player).map(({ player }) => ({ kind: "tag", text: player }));
  return save(`/_/clip?${query}`, labels, cast, "photo-finish.mp4");
}

/** One tap makes and saves the film, in the shape of this screen. `game` names a kept game, or is the one on view. */
export const highlightsButton = (cast, game = "") =>
  button("Save the highlights", () => saveHighlights(cast, game, innerHeight > innerWidth ? "upright" : "wide"), {
    icon: "film",
  });

async function saveHighlights(cast, game, shape) {
  let film = null;
  const other = shape === "wide" ? "upright" : "wide";
  const close = () => {
    if (film) setTimeout(() => URL.revokeObjectURL(film), 60_000); // The download may still be reading it.
    closeDialog();
  };
  const show = () =>
    dialog(
      "Highlights",
      { kind: "film", close },
      film
        ? h("video", { key: film, src: film, controls: true, playsinline: true, autoplay: wantsMotion() })
        : h(".making", { role: "status" }, icon("film"), "Making your film…"),
      film &&
        h(
          ".actions",
          h("p.soft.spring", "Your browser is saving it with your downloads."),
          button(`Save it ${other}`, () => saveHighlights(cast, game, other), { icon: "save" }),
          button("Done", close, { kind: "main" }),
        ),
    );
  openDialog(show);
  const query = new URLSearchParams({ game, shape });
  const labels = await request(`/_/highlights/labels?${query}`);
  film = labels && (await save(`/_/highlights?${query}`, labels, cast, `snapref-highlights-${shape}.mp4`));
  if (page.dialog === show) film ? set() : closeDialog();
}

const wantsMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

function draw({ kind, text }, players) {
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  const font = `900 ${0.66 * LABEL_PX}px ${getComputedStyle(document.body).fontFamily}`;
  const height = kind === "face" ? FACE_PX : LABEL_PX;
  const left = { words: 4, tag: 1.2 * height, face: height }[kind];
  pen.font = font;
  const width = kind === "face" ? 0 : Math.min(WIDEST_PX - left, Math.ceil(pen.measureText(text).width));
  Object.assign(canvas, { width: left + width + (width && 4), height });
  Object.assign(pen, { font, fillStyle: "#fffdf8", textBaseline: "middle", lineCap: "round", lineJoin: "round" });
  if (width) pen.fillText(text, left, 0.53 * height, width);
  if (kind !== "words") drawAvatar(pen, seatOf(players, text), height);
  return canvas;
}

function drawAvatar(pen, seat, size) {
  const swatch = document.body.appendChild(Object.assign(document.createElement("i"), { className: seatClass(seat) }));
  pen.fillStyle = getComputedStyle(swatch).getPropertyValue("--colour");
  swatch.remove();
  pen.scale(size / 68, size / 68);
  pen.translate(2, 2);
  pen.fill(new Path2D("M-2 32a34 34 0 1 0 68 0a34 34 0 1 0-68 0"));
  for (const { d, fill, stroke, width, mirrored } of partsOf(animalAt(seat))) {
    pen.save();
    if (mirrored) pen.transform(-1, 0, 0, 1, 64, 0);
    Object.assign(pen, fill ? { fillStyle: fill } : { strokeStyle: stroke, lineWidth: width });
    pen[fill ? "fill" : "stroke"](new Path2D(d));
    pen.restore();
  }
}
