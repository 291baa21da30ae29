// A tile for each player, and for the pots and the centre pile.

import { h } from "../dom.js";
import { animalPicture } from "../ui/animals.js";
import { cardFace, cardName } from "../ui/cards.js";
import { icon } from "../ui/icons.js";
import { seatClass, tag } from "../ui/players.js";
import { nameCard } from "./corrections.js";
import { buzz, keyName } from "./keys.js";

export function seats(view) {
  const pots = view.pots.map((pot, index) => heap(view.pots.length > 1 ? `Pot ${index + 1}` : "Pot", pot, "pot"));
  const tiles = [
    ...view.seats.map((seat, index) => tile(view, seat, index)),
    view.centre && heap("Middle", view.centre, "centre"),
    ...pots,
  ].filter(Boolean);
  return h("ul.seats", { class: tiles.length > 5 && "many" }, tiles);
}

function tile(view, seat, index) {
  const isTurn = seat.name === view.turn && !view.ask.length;
  const status = seat.out
    ? "Out"
    : seat.last_chance
      ? "Last chance"
      : seat.turn_over
        ? "Turn over"
        : isTurn && "Your turn";
  return h(
    "li.seat-tile",
    { class: [seatClass(index), isTurn && "turn", seat.out && "out"] },
    status && h("span.flag", isTurn && icon("play"), status),
    tag(view.players, seat.name),
    h(".holding", amount(seat.cards), topCard(seat.pile, { kind: "own", owner: seat.name })),
    (seat.animal || seat.key) &&
      h(
        ".extras",
        seat.animal &&
          h(
            "span.animal",
            h("span", { role: "img", "aria-label": seat.animal }, animalPicture(seat.animal)),
            seat.call,
          ),
        seat.key &&
          view.live &&
          h(
            "button.buzzer",
            { "aria-label": `Buzzer of ${seat.name}`, tabindex: -1, onpointerdown: () => buzz(seat.name) },
            h("span.soft", "Buzzer "),
            h("kbd", keyName(seat.key)),
          ),
      ),
  );
}

const heap = (title, pile, kind) =>
  h("li.seat-tile.heap.seat-none", h("span.tag", title), h(".holding", amount(pile.size), topCard(pile, { kind })));

const amount = (cards) => h("p.amount", h("b", cards ?? "?"), h("small", cards === 1 ? " card" : " cards"));

const topCard = (pile, where) =>
  pile.size > 0 &&
  h(
    "button.top-card",
    {
      "aria-label": `${cardName(pile.top)}: correct it`,
      title: "Wrong card? Tap it",
      onclick: () => nameCard({ ...where, card: pile.top }),
    },
    cardFace(pile.top),
  );
