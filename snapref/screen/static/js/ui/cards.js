// Playing cards, written "10H", "Q?" or null for unread.

import { h } from "../dom.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };

const RANK_NAMES = { A: "Ace", J: "Jack", Q: "Queen", K: "King" };
const SYMBOLS = { S: "\u2660\ufe0e", H: "\u2665\ufe0e", D: "\u2666\ufe0e", C: "\u2663\ufe0e" };

export const rankName = (rank) => RANK_NAMES[rank] ?? rank;

export function cardName(card) {
  if (!card) return "unread card";
  const suit = SUITS[card.at(-1)];
  return rankName(card.slice(0, -1)) + (suit ? ` of ${suit}` : "");
}

export function cardFace(card) {
  const suit = card?.at(-1);
  return h(
    "span.card",
    { class: [(suit === "H" || suit === "D") && "red", !card && "unread"], role: "img", "aria-label": cardName(card) },
    h("b", card ? card.slice(0, -1) : "?"),
    h("span", SYMBOLS[suit]),
  );
}

/** A button for each rank. `choose` gets the card, in the suit of `current` if there is one. */
export const rankButtons = (label, current, choose) =>
  h(
    ".ranks",
    { role: "group", "aria-label": label },
    RANKS.map((rank) => {
      const card = rank + (current?.at(-1) ?? "?");
      const props = { "aria-label": rankName(rank), "aria-pressed": card === current, onclick: () => choose(card) };
      return h("button", props, rank);
    }),
  );
