// Set-up: the picture on one side, one step at a time on the other.

import { h } from "../dom.js";
import { command, slowCommand } from "../link.js";
import { button, confirmFirst, note } from "../ui/controls.js";
import { frame, quitButton, spring, problemNotes } from "../ui/frame.js";
import { phonesButton } from "../ui/phones.js";
import { cameraStep } from "./camera.js";
import { deckStep } from "./deck.js";
import { playersStep, saveNames } from "./players.js";
import { seatsStep } from "./seats.js";
import { slapStep } from "./slap.js";
import { voicesStep } from "./voices.js";

/** Each step gives { picture, content }, and says `done: false` while there is something left to do in it. */
const STEPS = {
  camera: ["Camera", cameraStep],
  players: ["Players", playersStep],
  seats: ["Seats", seatsStep],
  voices: ["Voices", voicesStep],
  slap: ["Slap", slapStep],
  deck: ["Deck", deckStep],
};
const NAMES = Object.keys(STEPS);
const OPTIONAL = ["voices", "slap"];

export function setupScreen(view) {
  const at = NAMES.indexOf(view.step);
  const { picture, content, done = true } = STEPS[view.step][1](view);
  const goTo = async (step) => {
    const leavesNames = view.step === "players";
    if (!leavesNames || (await saveNames(view))) command("go_to", { step });
  };
  const next = () => (at + 1 < NAMES.length ? goTo(NAMES[at + 1]) : slowCommand("finish"));
  const canSkip = !done && OPTIONAL.includes(view.step);
  const label = at + 1 === NAMES.length ? "Finish" : canSkip ? "Skip" : "Next";
  return frame(
    [
      spring(),
      trail(at, goTo),
      spring(),
      view.phones && phonesButton(),
      view.before_play ? button("Cancel", askToLeave, { icon: "close", kind: "quiet" }) : quitButton(),
    ],
    h(
      "main.setup",
      h(".stack.seeing", picture, problemNotes(view.problems), view.lost_files && note("warn", view.lost_files)),
      h(
        "section.panel.step",
        { onkeydown: (event) => event.key === "Enter" && !event.repeat && event.target.matches(".names input") && next() },
        h(".stack", { key: view.step }, content),
        h(
          "footer",
          at > 0 && button("Back", () => goTo(NAMES[at - 1]), { icon: "back", kind: "quiet", "data-back": true, "data-once": true }),
          spring(),
          button(label, next, { kind: done ? "main big" : "big", disabled: !done && !canSkip, "data-once": true }),
        ),
      ),
    ),
  );
}

const askToLeave = () =>
  confirmFirst("Leave set-up?", "Nothing that you have changed here will be saved.", "Leave", () =>
    slowCommand("leave"),
  );

const trail = (at, goTo) =>
  h(
    "nav.trail",
    { "aria-label": "Steps" },
    NAMES.map((step, index) =>
      h(
        "button",
        { class: index < at && "behind", "aria-current": index === at ? "step" : null, onclick: () => goTo(step) },
        h("b", index + 1),
        h("span.label", STEPS[step][0]),
      ),
    ),
  );
