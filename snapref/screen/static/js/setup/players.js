// Step 2: the names.

import { h } from "../dom.js";
import { command, page, set, slowCommand } from "../link.js";
import { button, iconButton, note } from "../ui/controls.js";
import { avatar } from "../ui/players.js";
import { tableView } from "../ui/table.js";

const LEAST = 1;
const MOST = 8;

/** Each row is [what is typed, the player whose row it was]. The referee keeps a copy, so that a reload loses none. */
const typed = (view) => page.names ?? view.rows;

function type(rows) {
  set({ names: rows });
  return command("type_names", { rows });
}

/** On leaving the step. Rows that are still blank become "Player 1" and so on. */
export async function saveNames(view) {
  const saved = await command("type_names", { rows: typed(view) });
  page.names = null;
  return saved;
}

export function playersStep(view) {
  const rows = typed(view);
  const row = ([name, was], seat) =>
    h(
      "li",
      avatar(seat),
      h("input", {
        type: "text",
        value: name,
        maxlength: 100,
        autocomplete: "off",
        spellcheck: "false",
        "aria-label": `Name of player ${seat + 1}`,
        placeholder: `Player ${seat + 1}`,
        oninput: (event) => type(typed(page.view).with(seat, [event.target.value, was])),
        mounted: (input) => (seat === 0 || (page.names && !name)) && input.focus(),
      }),
      rows.length > LEAST &&
        iconButton("close", `Remove player ${seat + 1}`, () => type(rows.toSpliced(seat, 1)), { class: "quiet" }),
    );
  const skip = (slapjack) => async () => (await saveNames(view)) && slowCommand("skip", { slapjack });
  const isRenaming = view.has_seat_settings && rows.some(([name, was]) => was && name !== was);
  return {
    picture: tableView(view.picture),
    content: [
      h("h1", "Who is playing?"),
      h("p.lead", "Go round the table clockwise."),
      h("ol.names", rows.map(row)),
      h(".row", rows.length < MOST && button("Add a player", () => type([...rows, ["", null]]), { icon: "plus" })),
      isRenaming &&
        note("tip", "A new name keeps the player's seat, voice and buzzer. For somebody else, add a player instead."),
      view.before_play &&
        (view.has_seat_settings
          ? h("p.soft", "Nothing else to change? ", h("button.link", { onclick: skip(false) }, "Skip the rest"))
          : [
              h(
                "p.soft",
                "In a hurry? I can learn your seats and voices as you play. ",
                h("button.link", { onclick: skip(false) }, "Skip the rest"),
              ),
              h(".row", button("Play Slapjack now", skip(true), { icon: "play" })),
            ]),
    ],
  };
}
