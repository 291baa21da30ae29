// Step 2: the names.

import { h } from "../dom.js";
import { command, page, set, slowCommand } from "../link.js";
import { button, iconButton } from "../ui/controls.js";
import { avatar } from "../ui/players.js";
import { tableView } from "../ui/table.js";

const LEAST = 1;
const MOST = 8;

const typed = (view) => page.names ?? (view.players.length ? view.players : ["", ""]);

export async function saveNames(view) {
  const names = typed(view).map((name, seat) => name.trim() || `Player ${seat + 1}`);
  const saved = await command("name_players", { names });
  if (saved) page.names = null;
  return saved;
}

export function playersStep(view) {
  const names = typed(view);
  const row = (name, seat) =>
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
        oninput: (event) => set({ names: typed(page.view).with(seat, event.target.value) }),
        mounted: (input) => (seat === 0 || (page.names && !name)) && input.focus(),
      }),
      names.length > LEAST &&
        iconButton("close", `Remove player ${seat + 1}`, () => set({ names: names.toSpliced(seat, 1) }), {
          class: "quiet",
        }),
    );
  const skip = async () => (await saveNames(view)) && slowCommand("skip");
  return {
    picture: tableView(view.picture),
    content: [
      h("h1", "Who is playing?"),
      h("p.lead", "Go round the table clockwise."),
      h("ol.names", names.map(row)),
      h(".row", names.length < MOST && button("Add a player", () => set({ names: [...names, ""] }), { icon: "plus" })),
      view.before_play &&
        h(
          "p.soft",
          "In a hurry? I can learn your seats and voices as you play. ",
          h("button.link", { onclick: skip }, "Skip the rest"),
        ),
    ],
  };
}
