// What to do next, as pictures: which cards go where. Each stands beside a sentence that says the same.

import { h } from "../dom.js";
import { cardFace } from "../ui/cards.js";
import { icon } from "../ui/icons.js";
import { avatarOf } from "../ui/players.js";

const MOST_FLYING = 12;
const FLIGHT_MS = 750;
const FLIGHT_GAP_MS = 70;

const back = () => h("span.card.back");
const blank = () => h("span.card.red", h("span", "\u2665\ufe0e"));
const pile = () => h("span.stacked", blank(), blank(), blank());
const deck = () => h("span.stacked", back(), back(), back());

const THINGS = {
  pile,
  piles: () => [pile(), pile()],
  card: back,
  middle: () => h("span.middle-spot", pile()),
  under: () => h("span.stacked.under", back(), blank(), blank()),
  shuffle: () => [icon("shuffle"), deck()],
};

const strip = (kind, ...parts) => h(".strip", { class: kind, "aria-hidden": true }, parts);

/** The cards that matched. A sandwich has its filling drawn in. */
export const matchPicture = (faces, pattern) =>
  h(".fan", faces.map(cardFace).toSpliced(1, 0, ...(pattern === "Sandwich" ? [back()] : [])));

export const flipPicture = () => strip("flip", deck(), icon("turn"), h("span.turning", blank()));

export const turnOverPicture = () => strip("move", pile(), icon("turn"), deck());

/** `step` is { what, where, player }, from the referee. */
export const stepPicture = (players, { what, where, player }) =>
  what === "flip"
    ? flipPicture()
    : strip(
        "move",
        h("span.moving", THINGS[what]()),
        icon("arrow"),
        where === "player" ? avatarOf(players, player) : THINGS[where](),
      );

/** The challenger's court card, and a place for each card that it demands. Those that are paid are ticked. */
export const debtPicture = (players, { challenger, card, owed, of }) =>
  strip(
    "debt",
    h("span.challenger", cardFace(card), avatarOf(players, challenger)),
    Array.from({ length: of }, (_, place) => (place < of - owed ? h("span.card.paid", icon("tick")) : back())),
  );

/** Sends cards from the table to the winner's tile, unless the system asks for less motion. */
function flyCards(layer, cards, seat) {
  const table = document.querySelector(".arena .picture");
  const tile = document.querySelector(`.seat-tile.seat-${seat} .avatar`);
  if (!table || !tile || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [from, to] = [table, tile].map((each) => {
    const box = each.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  });
  [...layer.children].slice(0, cards).forEach((card, n) => {
    const at = ([x, y], scale, turn) => `translate(${x}px, ${y}px) scale(${scale}) rotate(${turn}deg)`;
    const above = [(from[0] + to[0]) / 2 + ((n % 3) - 1) * 70, Math.min(from[1], to[1]) - 50 - (n % 4) * 14];
    card.animate(
      [
        { transform: at(from, 0.8, n * 9), opacity: 1 },
        { transform: at(above, 1.4, 150 + n * 20), opacity: 1 },
        { transform: at(to, 0.5, 360), opacity: 0.9 },
      ],
      { duration: FLIGHT_MS, delay: n * FLIGHT_GAP_MS, easing: "ease-in-out" },
    );
  });
  tile.animate([{ scale: 1 }, { scale: 1.3, rotate: "-10deg" }, { scale: 1 }], { duration: 500, delay: FLIGHT_MS });
}

export const flyingCards = (key, cards, seat) =>
  h(
    ".flying",
    { key, "aria-hidden": true, mounted: (layer) => flyCards(layer, cards, seat) },
    Array.from({ length: MOST_FLYING }, back),
  );
