// For a video with no table file: tap where each player sits.

import { h } from "../dom.js";
import { command } from "../link.js";
import { button, iconButton } from "../ui/controls.js";
import { frame, homeButton, quitButton, spring } from "../ui/frame.js";
import { avatar, tag } from "../ui/players.js";
import { movable, tableView } from "../ui/table.js";

const SOMEWHERE = [
  [0.5, 0],
  [1, 0.5],
  [0.5, 1],
  [0, 0.5],
  [0.9, 0],
  [0.9, 1],
  [0.1, 1],
  [0.1, 0],
];

export function seatPickerScreen({ picture, duration, seats, has_home }) {
  const names = seats.map((seat) => seat.name);
  const add = (at) => command("add_seat", { at });
  const marks = seats.map(({ name, at }, seat) =>
    movable(seat, "seat", at, (to) => command("move_seat", { seat, at: to }), tag(names, name)),
  );
  const row = ({ name }, seat) =>
    h(
      "li",
      avatar(seat),
      h("input", {
        type: "text",
        value: name,
        maxlength: 100,
        "aria-label": `Name of player ${seat + 1}`,
        onchange: (event) => command("name_seat", { seat, name: event.target.value }),
      }),
      iconButton("close", `Remove player ${seat + 1}`, () => command("remove_seat", { seat }), { class: "quiet" }),
    );
  return frame(
    [spring(), has_home ? homeButton() : quitButton()],
    h(
      "main.setup",
      h(
        ".stack.seeing",
        tableView(picture, { ontap: add, blank: "This video has no picture" }, marks),
        duration &&
          h("input", {
            type: "range",
            "aria-label": "Moment in the video",
            min: 0,
            max: duration,
            step: 0.1,
            value: 0,
            onchange: (event) => command("look_at", { t: Number(event.target.value) }),
          }),
      ),
      h(
        "section.panel.step",
        h(
          ".stack",
          h("h1", "Where do they sit?"),
          h(
            "p.lead",
            "Tap the picture where each player's arms come in, starting with whoever flips first. The slider shows other moments.",
          ),
          h("ol.names", seats.map(row)),
          h(
            ".row",
            seats.length < SOMEWHERE.length &&
              button("Add a player", () => add(SOMEWHERE[seats.length]), { icon: "plus" }),
          ),
        ),
        h(
          "footer",
          spring(),
          button("Next", () => command("finish"), { kind: "main big", disabled: seats.length < 2 }),
        ),
      ),
    ),
  );
}
