// A tile for each player, and for the pots and the centre pile.

import { h } from "../dom.js";
import { cardFace, cardName } from "../ui/cards.js";
import { icon } from "../ui/icons.js";
import { avatar, nameOf, seatClass, seatOf } from "../ui/players.js";
import { nameCard } from "./corrections.js";
import { buzz, keyName } from "./keys.js";

const MOST_STARS = 10;

export function seats(view) {
  const pots = view.pots.map((pot, index) => heap(view.pots.length > 1 ? `Pot ${index + 1}` : "Pot", pot, "pot"));
  const tiles = [
    ...view.seats.map((seat, index) => tile(view, seat, index)),
    view.robot && robotTile(view),
    view.centre && heap("Middle", view.centre, "centre"),
    ...pots,
  ].filter(Boolean);
  return h("ul.seats", { class: tiles.length > 4 && "many" }, tiles);
}

function tile(view, seat, index) {
  const isTurn = seat.name === view.turn && !view.ask.length;
  const status = seat.out
    ? "Out"
    : seat.last_chance
      ? "Last chance"
      : seat.turn_over
        ? "Turn over"
        : isTurn && (view.challenge ? `Owes ${view.challenge.owed}` : !view.target && "Your turn");
  return h(
    "li.seat-tile",
    { class: [seatClass(index), isTurn && "turn", seat.out && "out"] },
    status && h("span.flag", isTurn && icon("play"), status),
    avatar(index),
    h("b.who", nameOf(seat.name)),
    view.target
      ? stars(seat.points, view.target)
      : h(".holding", amount(seat.cards), topCard(seat.pile, { kind: "own", owner: seat.name })),
    !view.target && seat.cards !== null && share(view, seat.cards),
    (seat.animal || seat.key) &&
      h(
        ".extras",
        seat.animal && h("span.animal", `\u201c${seat.call}\u201d`),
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

function robotTile({ players, robot, target }) {
  const seat = seatOf(players, robot.name);
  return h(
    "li.seat-tile.robot",
    { class: seatClass(seat) },
    avatar(seat),
    h("b.who", robot.name),
    target ? stars(robot.points, target) : h(".holding", h("p.amount", h("b", robot.points), icon("star"))),
  );
}

/** A star for each match that is needed, for those who cannot count that far. */
const stars = (points, target) =>
  h(
    ".holding.stars",
    { role: "img", "aria-label": `${points} of ${target} matches` },
    h("p.amount", h("b", points)),
    h(
      "span",
      Array.from({ length: Math.min(target, MOST_STARS) }, (_, n) =>
        h("i", { class: n < points && "won" }, icon("star")),
      ),
    ),
  );

/** A bar as long as this player's share of the cards, which shows who leads at a glance. */
function share(view, cards) {
  const held = view.seats.reduce((sum, seat) => sum + seat.cards, 0);
  return h(".share", { "aria-hidden": true, vars: { share: cards / (held || 1) } });
}

const heap = (title, pile, kind) =>
  h("li.seat-tile.heap.seat-none", h("b.who", title), h(".holding", amount(pile.size), topCard(pile, { kind })));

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
