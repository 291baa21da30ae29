// Every player has a colour and a shape, by seat, so that nobody needs to read or to tell colours apart.

import { h } from "../dom.js";

// In the order of SHAPES in announcer.py, which says them in place of some names.
const SHAPES = [
  "M12 2a10 10 0 100 20 10 10 0 000-20z",
  "M3.5 3.5h17v17h-17z",
  "M12 2.5L22.5 20.5h-21z",
  "M12 1.5l3.1 6.9 7.4.7-5.6 5 1.7 7.4L12 17.7l-6.6 3.8 1.7-7.4-5.6-5 7.4-.7z",
  "M12 1.5L21.5 12 12 22.5 2.5 12z",
  "M12 21C4 15 2 11.5 2 8.2a5.2 5.2 0 0110-2 5.2 5.2 0 0110 2C22 11.5 20 15 12 21z",
  "M13 2a10 10 0 109 13.5A8.3 8.3 0 0113 2z",
  "M8.5 2.5h7v6h6v7h-6v6h-7v-6h-6v-7h6z",
];

export const seatClass = (seat) => (seat >= 0 ? `seat-${seat}` : "seat-none");

export const shapePath = (seat) => SHAPES[seat] ?? SHAPES[0];

export const shape = (seat) =>
  h(
    "svg.shape",
    { class: seatClass(seat), viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: shapePath(seat) }),
  );

export const nameOf = (name) => h("bdi.name", name);

export const tag = (players, name) => h("span.tag", shape(players.indexOf(name)), nameOf(name));

export const playerButton = (players, name, onclick) =>
  h("button.player-button", { class: seatClass(players.indexOf(name)), onclick }, tag(players, name));
