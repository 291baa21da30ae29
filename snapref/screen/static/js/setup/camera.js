// Step 1: which camera and microphone, and whether the camera sees well enough.

import { h } from "../dom.js";
import { command, slowCommand } from "../link.js";
import { button, closeDialog, dialog, iconButton, openDialog, progress, select } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { CAMERA_PHONE, PLAYERS_PHONE, showPhones } from "../ui/phones.js";
import { cardMark, movable, outlines, tableView } from "../ui/table.js";

const PHONE_NAMES = { [CAMERA_PHONE]: "A phone, by QR code", [PLAYERS_PHONE]: "Their own phone" };
const STREAM = Symbol("a stream");
const GRADE_ICONS = { ok: "tick", warning: "warn", problem: "warn", skipped: "clock" };
const PLACINGS = [
  ["laptop", "A laptop at an empty seat", "Tilt its lid forward."],
  ["phone", "A phone on a box", "The taller, the better."],
  ["overhead", "A stand or a lamp", "Best for five or more."],
];

const placing = ([picture, title, tip]) =>
  h("li", h("img", { src: `/_/static/placing/${picture}.svg`, alt: "" }), h("b", title), h("span.soft", tip));

export const readCards = (cards = []) => [outlines(cards), cards.map((card) => cardMark(card))];

/** Where the pile in the middle will lie. */
export const middle = ({ centre }) =>
  movable(-1, "centre-ring", centre ?? [0.5, 0.5], (at) => command("move_centre", { at }), h("span", "Middle"));

export const level = (label, fraction = 0) => h(".level", icon("mic"), progress(label, fraction));

export function cameraStep(view) {
  const useCamera = async (camera) => {
    if (camera === STREAM) return askForAddress();
    await slowCommand("use_camera", { camera });
    if (camera === CAMERA_PHONE) showPhones();
  };
  const phones = view.phones ? [CAMERA_PHONE] : [];
  return {
    picture: [tableView(view.picture, {}, readCards(view.progress.cards), middle(view)), h("ul.gauges", view.gauges.map(gauge))],
    content: [
      h("h1", "Place the camera"),
      h("ul.placings", PLACINGS.map(placing)),
      h("p", "Keep everybody's hands in the picture. Then lay ", h("b", "one card face up"), " in the middle."),
      h(
        ".field",
        "Camera",
        h(
          ".device",
          select(
            "Camera",
            [...devices([...view.cameras, ...phones], view.camera, view.camera_in_use), [STREAM, "A network camera…"]],
            view.camera,
            useCamera,
          ),
          iconButton("again", "Look for devices again", () => slowCommand("look_for_devices")),
        ),
      ),
      view.drops_password &&
        h(
          "p.soft",
          "The camera's password will not be saved. ",
          h("button.link", { onclick: () => command("keep_password") }, "Remember it"),
        ),
      h(
        ".field",
        "Microphone",
        select("Microphone", devices([...view.mics, ...(view.camera === CAMERA_PHONE ? phones : [])], view.mic, view.mic_in_use), view.mic, (mic) =>
          slowCommand("use_mic", { mic }),
        ),
      ),
      level("Microphone level", Math.max(0, ...view.levels)),
    ],
  };
}

export const devices = (names, chosen, inUse) => [
  [null, inUse && !chosen ? `The usual one: ${inUse}` : "The usual one"],
  ...[...new Set([...names, chosen])].filter(Boolean).map((name) => [name, PHONE_NAMES[name] ?? name]),
];

const gauge = ({ title, value, grade, advice }) =>
  h(
    "li.gauge",
    { class: grade },
    h("span.soft", title),
    h("b", icon(GRADE_ICONS[grade]), value),
    h("span.advice", advice),
  );

function askForAddress() {
  const use = async (event) => {
    event.preventDefault();
    const { address, keep } = event.target.elements;
    if (await command("use_camera", { camera: address.value, keep_password: keep.checked })) closeDialog();
  };
  openDialog(() =>
    dialog(
      "A network camera",
      {},
      h(
        "form.stack",
        { onsubmit: use },
        h("p", "Type the video address that an IP camera, or a camera app on the same Wi-Fi, shows."),
        h("input", {
          type: "text",
          name: "address",
          "aria-label": "Video address",
          placeholder: "http://192.168.1.20:8080/video",
          spellcheck: "false",
        }),
        h(
          "label.row",
          h("input", { type: "checkbox", name: "keep" }),
          "Remember any password in it, in a file that other users cannot read",
        ),
        h(".actions", button("Use this camera", null, { type: "submit", kind: "main" })),
      ),
    ),
  );
}
