// The bar across the top of every screen, and what can be reached from anywhere.

import { h } from "../dom.js";
import { command, page, slowCommand } from "../link.js";
import { button, confirmFirst, note, progress } from "./controls.js";

export const frame = (bar, ...content) =>
  h(
    ".frame",
    h("header.top", h(".brand", h("img", { src: "/_/static/logo.svg", alt: "" }), h("span.label", "snapref")), bar),
    content,
  );

export const spring = () => h(".spring");

function whatIsKept({ screen, live, kept }) {
  if (screen === "seat_picker" || (screen === "lobby" && !live)) return "Nothing of this video has been kept.";
  if (screen === "setup") return "Nothing that you have changed in set-up will be saved.";
  if (screen !== "game") return "The camera goes off. Games so far are kept.";
  if (live) return `The camera goes off. ${kept ? "Games so far are kept." : "This game could not be kept."}`;
  return kept
    ? "This game is kept, as far as it has been refereed."
    : "This game and your corrections will be lost, unless you first press “Keep this game”.";
}

export const quitButton = (kind = "quiet") =>
  button("Quit", () => confirmFirst("Quit snapref?", whatIsKept(page.view), "Quit", () => command("quit")), {
    icon: "power",
    kind,
  });

export const homeButton = () =>
  button("Back", () => slowCommand("go_home"), { icon: "back", kind: "quiet", "data-back": true });

export const problemNotes = (problems) =>
  h(
    ".notes",
    { role: "alert" },
    problems.map(({ message, remedy }) => note("warn", h("b", message), " ", remedy)),
  );

/** The offer of Vosk's model, for as long as there is something to say about it. */
export function modelOffer({ model }, lead) {
  if (model.state === "there") return null;
  if (model.state === "fetched") return note("good", "The speech model is ready. The next game uses it.");
  if (model.state === "fetching") return note("tip", "Fetching the speech model", progress("Download", model.progress));
  return note(
    model.problem ? "warn" : "tip",
    lead,
    model.problem ?? model.offer,
    h(
      ".row",
      button(model.problem ? "Try again" : "Download it", () => command("fetch_model"), { icon: "save" }),
    ),
  );
}
