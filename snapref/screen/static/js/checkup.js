// Whether this computer, its camera and its microphone are ready for a game.

import { h } from "./dom.js";
import { slowCommand } from "./link.js";
import { button, note } from "./ui/controls.js";
import { frame, homeButton, modelOffer, spring } from "./ui/frame.js";

const NOTES = { ok: "good", warning: "warn", problem: "warn", skipped: "tip" };

const finding = ({ check, status, message, remedy }) =>
  note(NOTES[status], h("b.check-name", check), " ", message, remedy && h("p", remedy));

function headline({ done, findings }) {
  if (!done) return "Checking…";
  return findings.some(({ status }) => status === "problem") ? "Something needs putting right" : "Ready to play";
}

export const checkupScreen = (view) =>
  frame(
    [spring(), homeButton()],
    h(
      "main.home.checkup",
      h("h1", { "aria-live": "polite" }, headline(view)),
      !view.done && h("p.lead", "This takes about ten seconds. Leave one card face up under the camera."),
      view.findings.map(finding),
      view.done && modelOffer(view),
      view.done && button("Check again", () => slowCommand("check_again"), { icon: "again" }),
    ),
  );
