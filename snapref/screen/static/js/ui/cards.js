// Playing cards, written "10H", "Q?", "P7" for a picture, or null for unread.

import { h } from "../dom.js";
import { page } from "../link.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };

const RANK_NAMES = { A: "Ace", J: "Jack", Q: "Queen", K: "King" };
const SYMBOLS = { S: "\u2660\ufe0e", H: "\u2665\ufe0e", D: "\u2666\ufe0e", C: "\u2663\ufe0e" };

export const rankName = (rank) => RANK_NAMES[rank] ?? rank;

export const isPicture = (card) => card?.[0] === "P";

export function cardName(card) {
  if (!card) return "unread card";
  if (isPicture(card)) return card === "P" ? "picture card" : `picture ${card.slice(1)}`;
  const suit = SUITS[card.at(-1)];
  return rankName(card.slice(0, -1)) + (suit ? ` of ${suit}` : "");
}

function pictureFace(card, game) {
  const version = page.view?.deck?.pictures.find((each) => each.card === card)?.version;
  const src = `/_/card?${new URLSearchParams(game ? { card, game } : { card, version })}`;
  return h(
    "span.card.pictured",
    { role: "img", "aria-label": cardName(card) },
    game || version !== undefined ? h("img", { src, alt: "" }) : h("b", "\u2605"),
  );
}

/** `game` names the past game that a picture is of. */
export function cardFace(card, { game } = {}) {
  if (isPicture(card)) return pictureFace(card, game);
  const suit = card?.at(-1);
  return h(
    "span.card",
    { class: [(suit === "H" || suit === "D") && "red", !card && "unread"], role: "img", "aria-label": cardName(card) },
    h("b", card ? card.slice(0, -1) : "?"),
    h("span", SYMBOLS[suit]),
  );
}

/** A button for each picture seen so far, followed by `more`. */
export const pictureButtons = (deck, label, current, choose, more) =>
  h(
    ".picture-choice",
    { role: "group", "aria-label": label },
    deck.pictures.map(({ card }) =>
      h(
        "button",
        { "aria-label": cardName(card), "aria-pressed": card === current, onclick: () => choose(card) },
        cardFace(card),
      ),
    ),
    more,
  );

/** A button for each card that this deck can have. A picture that has not been seen yet is chosen as null. */
export function cardButtons(label, current, choose) {
  const { deck } = page.view;
  const other = h("button.other", { onclick: () => choose(null) }, "None of these");
  return deck ? pictureButtons(deck, label, current, choose, other) : rankButtons(label, current, choose);
}

/** A button for each rank. `choose` gets the card, in the suit of `current` if there is one. */
const rankButtons = (label, current, choose) =>
  h(
    ".ranks",
    { role: "group", "aria-label": label },
    RANKS.map((rank) => {
      const card = rank + (current?.at(-1) ?? "?");
      const props = { "aria-label": rankName(rank), "aria-pressed": card === current, onclick: () => choose(card) };
      return h("button", props, rank);
    }),
  );
