// Every player has a colour by seat and an animal of their choice, so that nobody needs to read or to tell colours apart.

import { h } from "../dom.js";
import { page } from "../link.js";
import { partsOf } from "./animals.js";

/** Until they are chosen. In the order of ANIMALS in the rules. */
const USUAL_ANIMALS = ["cow", "dog", "cat", "duck", "sheep", "pig", "horse", "owl"];
const ROBOT = "Robot";
const ROBOT_SEAT = 8;

let lent = null;

/** Draws with the animals of another game than the one that the referee is showing. */
export function withAnimals(animals, draw) {
  const before = lent;
  lent = animals;
  try {
    return draw();
  } finally {
    lent = before;
  }
}

/** A player's seat, the robot's, or -1 for nobody. */
export const seatOf = (players, name) =>
  name === ROBOT && !players.includes(name) ? ROBOT_SEAT : players.indexOf(name);

export const seatClass = (seat) => (seat >= 0 ? `seat-${seat}` : "seat-none");

export const animalAt = (seat) =>
  seat === ROBOT_SEAT ? "robot" : ((lent ?? page.view?.animals)?.[seat] ?? USUAL_ANIMALS[seat]);

/** An animal's face on a disc of its seat's colour. */
export const avatar = (seat, animal = animalAt(seat)) =>
  h(
    "svg.avatar",
    { class: seatClass(seat), viewBox: "-2 -2 68 68", "aria-hidden": true, "data-animal": animal },
    h("circle", { cx: 32, cy: 32, r: 34 }),
    partsOf(animal).map(({ d, fill = "none", stroke, width, mirrored }) =>
      h("path", { d, fill, stroke, "stroke-width": width, transform: mirrored ? "matrix(-1 0 0 1 64 0)" : null }),
    ),
  );

export const avatarOf = (players, name) => avatar(seatOf(players, name));

export const nameOf = (name) => h("bdi.name", name);

export const tag = (players, name) => h("span.tag", avatarOf(players, name), nameOf(name));

export const playerButton = (players, name, onclick) =>
  h("button.player-button", { class: seatClass(seatOf(players, name)), onclick }, tag(players, name));
