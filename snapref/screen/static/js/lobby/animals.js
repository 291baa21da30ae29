// Each player chooses an animal, which stands for them on every screen.

import { h } from "../dom.js";
import { command } from "../link.js";
import { button, closeDialog, dialog, openDialog } from "../ui/controls.js";
import { avatar, nameOf, seatClass } from "../ui/players.js";

export const whoIsWho = (view) =>
  h(
    "section.panel.stack",
    h("div", h("h2", "Who are you today?"), h("p.soft", "Tap your animal to choose another.")),
    h(
      ".cast",
      view.everybody.map((player, seat) =>
        h(
          "button",
          {
            class: [seatClass(seat), !view.players.includes(player) && "resting"],
            "aria-label": `Animal of ${player}: ${view.animals[seat]}`,
            onclick: () => openDialog((now) => picker(now, player, seat)),
          },
          avatar(seat, view.animals[seat]),
          nameOf(player),
        ),
      ),
    ),
    view.title.startsWith("Menagerie") &&
      h("p.soft", "At first I may ask who called. I learn each voice from your answers."),
  );

function picker(view, player, seat) {
  const choose = async (animal) => animal && (await command("choose_animal", { player, animal })) && closeDialog();
  return dialog(
    `Choose an animal for ${player}`,
    { kind: "wide" },
    h(
      ".cast.zoo",
      view.all_animals.map((animal) =>
        h(
          "button",
          { class: seatClass(seat), "aria-pressed": animal === view.animals[seat], onclick: () => choose(animal) },
          avatar(seat, animal),
          animal,
        ),
      ),
    ),
    h(
      ".actions",
      button("Another…", () => choose(prompt("Which animal?")?.trim().toLowerCase()), { kind: "quiet" }),
    ),
  );
}
