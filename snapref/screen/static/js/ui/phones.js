// Letting phones in, to be the camera or a player's buzzer or microphone.

import { h } from "../dom.js";
import { command, page, slowCommand } from "../link.js";
import { button, dialog, note, openDialog } from "./controls.js";
import { qrCodes, showTablet } from "./tablet.js";

export const CAMERA_PHONE = "phone:camera";
export const PLAYERS_PHONE = "phone:player";

const invite = () => slowCommand("invite_phones");

/** A video has no use for phones, but a tablet can still show it. */
export const phonesButton = (kind = "quiet") =>
  page.view.phones
    ? button("Phones", showPhones, { icon: "tablet", kind })
    : button("Tablet", showTablet, { icon: "tablet", kind });

export function showPhones() {
  if (page.view.phones.let_in) command("invite_phones");
  openDialog(({ phones }) =>
    dialog(
      "Phones",
      { kind: phones.links.length > 0 && "wide" },
      phones.problem && note("warn", phones.problem),
      phones.links.length ? invitation(phones) : offer(phones),
      phones.paired.length > 0 && h("ul.list", phones.paired.map(row)),
      h(
        ".actions",
        button("Scoreboard on a tablet", showTablet, { kind: "quiet" }),
        phones.let_in && button("Shut phones out", () => slowCommand("shut_phones_out")),
      ),
    ),
  );
}

const offer = ({ let_in }) => [
  h("p", "A phone on your Wi-Fi can be the camera, or a player's buzzer or microphone. It needs no app."),
  h(".row", button(let_in ? "Show a new code" : "Let phones in", invite, { kind: "main" })),
];

const invitation = ({ links }) =>
  h(
    ".invitation",
    h(".stack", qrCodes(links)),
    h(
      "ol.how",
      h("li", "Scan this with the phone's camera, on the same Wi-Fi."),
      h(
        "li",
        "The browser warns that the connection is not private, because this computer vouches for itself. On Android tap ",
        h("b", "Advanced, Proceed"),
        ". On an iPhone tap ",
        h("b", "Show Details, visit this website"),
        ".",
      ),
      h("li", "Choose on the phone what it is for. If this computer's firewall asks, allow it."),
    ),
  );

const row = ({ key, title, present }) =>
  h(
    "li",
    h("bdi", title),
    h("span.soft", present ? "Connected" : "Away"),
    button("Remove", () => command("remove_phone", { key }), { kind: "quiet", "aria-label": `Remove ${title}` }),
  );
