// The bar across the top of every screen, and what can be reached from anywhere.

import { h } from "../dom.js";
import { command, page, request } from "../link.js";
import { button, confirmFirst, dialog, note, openDialog, progress } from "./controls.js";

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

export const tabletButton = (kind = "quiet") => button("Tablet", showTablet, { icon: "tablet", kind });

async function showTablet() {
  const { open, links } = (await request("/_/tablet")) ?? { links: [] };
  const [first, ...others] = links;
  const code = first && [
    h("img.qr", { src: first.qr, alt: "QR code of the address below" }),
    h("p.address", first.url),
    h(
      "p.soft",
      "Scan it with a tablet or phone on the same Wi-Fi. Whoever has this address can see the camera, until snapref ends.",
    ),
    others.length > 0 &&
      h(
        "details",
        h("summary", "Other networks"),
        others.map(({ url }) => h("p.address", url)),
      ),
  ];
  const closed = open
    ? h("p", "This computer is on no network. Join your Wi-Fi, then start snapref again.")
    : h(
        "p",
        "For now, only this computer can see the page. To use a tablet or phone too, start snapref with ",
        h("kbd", "--lan"),
        ".",
      );
  openDialog(() => dialog("On a tablet", {}, code || closed));
}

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
