// Step 3: each player lays a card, which shows where they sit.

import { h } from "../dom.js";
import { command } from "../link.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { seatClass, avatar, tag } from "../ui/players.js";
import { movable, tableView } from "../ui/table.js";
import { middle } from "./camera.js";

/** What one player is asked to do, large. */
export const prompt = (players, name, ...content) =>
  h(".prompt", { key: name, class: seatClass(players.indexOf(name)), role: "status" }, tag(players, name), content);

export const ticked = (text) => h("span.ticked", icon("tick"), text);

export function seatsStep(view) {
  const { players, seats, to_place: waiting } = view;
  const marks = seats.map(({ name: player, at, pile, placed }, seat) => [
    movable(
      seat,
      ["seat", !placed && "unplaced"],
      at,
      (to) => command("move_seat", { player, at: to }),
      tag(players, player),
    ),
    pile &&
      movable(
        seat,
        "spot",
        pile,
        (to) => command("place", { player, pile: to }),
        avatar(seat),
        h("span.unseen", `Pile of ${player}`),
      ),
  ]);
  const ontap = waiting !== null && ((pile) => command("place", { player: waiting, pile }));
  const row = ({ name, placed }) =>
    h(
      "li",
      tag(players, name),
      placed && [ticked("Seated"), button("Again", () => command("lay_again", { players: [name] }), { kind: "quiet" })],
    );
  return {
    done: waiting === null,
    picture: tableView(view.picture, { ontap }, marks, middle(view)),
    content: [
      h("h1", "Where do you sit?"),
      waiting === null
        ? [
            h("p.lead", "Everybody is seated. If a name, a pile or the middle is in the wrong place, drag it."),
            h(
              ".row",
              button("Seat everybody again", () => command("lay_again", { players }), { icon: "again" }),
            ),
          ]
        : [
            prompt(
              players,
              waiting,
              h("p", view.progress.ready ? "Lay a card face up in front of you." : "One moment…"),
            ),
            h("p.soft", "Or tap the picture where that card would go."),
          ],
      h("ul.list", seats.map(row)),
    ],
  };
}
