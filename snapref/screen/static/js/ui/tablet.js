// The whole scoreboard on a tablet.

import { h } from "../dom.js";
import { command, request } from "../link.js";
import { button, dialog, openDialog } from "./controls.js";

/** `links` are { url, qr }, one for each network that the computer is on, the likeliest first. */
export const qrCodes = ([first, ...others]) => [
  h("img.qr", { src: first.qr, alt: "QR code of the address below" }),
  h("p.address", first.url),
  others.length > 0 &&
    h(
      "details",
      h("summary", "Other networks"),
      others.map(({ url, qr }) => [h("img.qr", { src: qr, alt: "" }), h("p.address", url)]),
    ),
];

const letIn = (on) => async () => (await command("let_tablets_in", { on })) && showTablet();

export async function showTablet() {
  const door = await request("/_/tablet");
  if (door) openDialog(() => dialog("On a tablet", {}, door.open ? opened(door) : shut()));
}

const shut = () => [
  h("p", "For now, only this computer can see the scoreboard. A tablet on your Wi-Fi can show and correct it too."),
  h(".actions", button("Let a tablet in", letIn(true), { kind: "main" })),
];

const opened = ({ links, can_shut }) => [
  links.length
    ? [
        qrCodes(links),
        h("p.soft", "Scan it on the same Wi-Fi. Whoever has this address can see the camera and past games."),
      ]
    : h("p", "This computer was on no network. Join your Wi-Fi, then try again."),
  can_shut && h(".actions", button("Shut tablets out", letIn(false))),
];
