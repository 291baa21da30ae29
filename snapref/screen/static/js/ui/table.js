// The live picture of the table, with seats and cards marked on it.

import { h } from "../dom.js";
import { cardFace } from "./cards.js";
import { icon } from "./icons.js";
import { seatClass, tag } from "./players.js";

const FRAME_MS = 70;
const NUDGE = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** `picture` is the view's { aspect }, or null while there is none. */
export function tableView(picture, { blank = "Waiting for the camera", ontap, rim } = {}, ...marks) {
  return h(
    ".table-view",
    { class: rim && "rimmed", vars: { aspect: picture?.aspect ?? 16 / 9 } },
    h(
      ".picture",
      {
        class: ontap && "tappable",
        onclick: ontap && ((event) => event.target.closest("button") || ontap(pointOf(event))),
      },
      picture
        ? h("canvas", { role: "img", "aria-label": "The table", mounted: keepPainting })
        : h(".blank", icon("camera"), blank),
      picture && marks,
    ),
  );
}

// Asking for one picture at a time holds no connection open, and slows down by itself on a weak network.
async function keepPainting(canvas) {
  let shown = "";
  while (canvas.isConnected) {
    const pause = new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    if (!document.hidden) shown = await paint(canvas, shown).catch(() => shown);
    await pause;
  }
}

async function paint(canvas, shown) {
  const response = await fetch(`/_/picture?unless=${encodeURIComponent(shown)}`);
  if (response.status !== 200) return shown;
  const bitmap = await createImageBitmap(await response.blob());
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
  return response.headers.get("X-Picture");
}

/** `cards` are { outline, seat }. */
export const outlines = (cards) =>
  h(
    "svg.outlines",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
    cards.map(({ outline, seat }) => [
      h("polygon.halo", { points: outline.join(" ") }),
      h("polygon", { class: seatClass(seat), points: outline.join(" ") }),
    ]),
  );

export const seatMark = (players, name, [x, y], isTurn) =>
  h(".mark.seat", { class: [seatClass(players.indexOf(name)), isTurn && "turn"], vars: { x, y } }, tag(players, name));

/** A player's name on the rim round the picture, where it can cover no card. */
export function rimMark(players, name, [x, y], isTurn) {
  const distances = { top: y, bottom: 1 - y, left: x, right: 1 - x };
  const side = Object.keys(distances).reduce((one, other) => (distances[other] < distances[one] ? other : one));
  const along = side === "top" || side === "bottom" ? x : y;
  return h(
    ".rim-mark",
    { class: [`at-${side}`, seatClass(players.indexOf(name)), isTurn && "turn"], vars: { along } },
    tag(players, name),
  );
}

/** What a card was read as, beside it. */
export function cardMark({ outline, card }, label, onclick) {
  const x = Math.min(0.95, Math.max(...outline.map((corner) => corner[0])));
  const y = outline.reduce((sum, corner) => sum + corner[1], 0) / outline.length;
  return h(
    onclick ? "button.mark.pile" : ".mark.pile",
    { vars: { x, y }, onclick },
    cardFace(card),
    label && h("small", label),
  );
}

/** A mark that can be dragged, or moved with the arrow keys. */
export function movable(seat, kind, [x, y], move, ...content) {
  const follow = (event) => {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    event.currentTarget.dragged = pointOf(event);
    event.currentTarget.style.setProperty("--drag-x", event.currentTarget.dragged[0]);
    event.currentTarget.style.setProperty("--drag-y", event.currentTarget.dragged[1]);
  };
  const drop = async ({ currentTarget: mark }) => {
    if (mark.dragged) await move(mark.dragged);
    mark.dragged = null;
    mark.style.removeProperty("--drag-x");
    mark.style.removeProperty("--drag-y");
  };
  const nudge = (event) => {
    const [dx, dy] = ARROWS[event.key] ?? [];
    if (dx === undefined) return;
    event.preventDefault();
    move([within(x + dx * NUDGE), within(y + dy * NUDGE)]);
  };
  return h(
    "button.mark.movable",
    {
      class: [seatClass(seat), kind].flat(),
      vars: { x: `var(--drag-x, ${x})`, y: `var(--drag-y, ${y})` },
      title: "Drag, or use the arrow keys",
      onpointerdown: (event) => event.currentTarget.setPointerCapture(event.pointerId),
      onpointermove: follow,
      onlostpointercapture: drop,
      onkeydown: nudge,
    },
    content,
  );
}

const within = (fraction) => Math.min(1, Math.max(0, fraction));

function pointOf(event) {
  const box = event.currentTarget.closest(".picture").getBoundingClientRect();
  return [within((event.clientX - box.left) / box.width), within((event.clientY - box.top) / box.height)];
}
