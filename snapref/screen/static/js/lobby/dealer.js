// Who deals, and how many cards each player gets.

import { h } from "../dom.js";
import { command, slowCommand } from "../link.js";
import { cardFace } from "../ui/cards.js";
import { button, dialog, select } from "../ui/controls.js";
import { problemNotes } from "../ui/frame.js";
import { nameOf, tag } from "../ui/players.js";
import { tableView } from "../ui/table.js";
import { count } from "../ui/words.js";

export function deal(view) {
  const { players, dealer, hands, leftovers } = view;
  if (players.length === 1)
    return [h("h2", "The deal"), h("p.lead", nameOf(dealer), " holds all the cards, and flips every one.")];
  return [
    h("h2", "The deal"),
    h(
      ".device",
      select(
        "Dealer",
        players.map((name) => [name, `${name} deals`]),
        dealer,
        (player) => command("choose_dealer", { player }),
      ),
      view.live && button("Draw for it", () => slowCommand("draw_for_dealer", { on: true }), { icon: "card" }),
    ),
    !view.mid_game &&
      h(
        "ul.hands",
        players.map((name, seat) => h("li", tag(players, name), h("b", count(hands[seat], "card")))),
      ),
    h(
      "p.soft",
      leftovers > 0 && `Put the last ${leftovers === 1 ? "card" : count(leftovers, "card")} face up in the middle. `,
      nameOf(view.first),
      " goes first.",
    ),
  ];
}

export function drawDialog({ players, draw }) {
  const close = () => command("draw_for_dealer", { on: false });
  const drawn = (name) => draw.cards.find(({ player }) => player === name);
  const row = (name) =>
    h(
      "li",
      tag(players, name),
      draw.waiting.includes(name) && h("span.soft", drawn(name) ? "to draw again" : "to draw"),
      drawn(name) && cardFace(drawn(name).card),
    );
  const status =
    draw.dealer !== null
      ? [nameOf(draw.dealer), " deals!"]
      : !draw.ready
        ? "One moment…"
        : [draw.again && "Level! Draw again. ", nameOf(draw.waiting[0]), ", lay a card face up in front of you."];
  return dialog(
    "Highest card deals",
    { kind: "wide", close },
    h(
      ".drawing",
      tableView(draw.picture),
      h(".stack", h("h2", { role: "status" }, status), h("ul.list", players.map(row)), h("p.soft", "Aces are high.")),
    ),
    problemNotes(draw.problems),
    h(".actions", button("Done", close, { kind: draw.dealer !== null && "main" })),
  );
}
