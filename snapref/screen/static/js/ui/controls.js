// The buttons, switches and dialogs that every screen is made of.

import { h } from "../dom.js";
import { command, set } from "../link.js";
import { icon } from "./icons.js";

export const button = (label, onclick, { icon: name, kind, ...props } = {}) =>
  h("button.button", { type: "button", class: kind, onclick, ...props }, name && icon(name), h("span.label", label));

export const iconButton = (name, label, onclick, props = {}) =>
  h("button.button.round", { type: "button", onclick, "aria-label": label, title: label, ...props }, icon(name));

/** One of a few. `options` are [value, label] pairs. */
export const choice = (label, options, value, choose) =>
  h(
    ".choice",
    { role: "group", "aria-label": label },
    options.map(([option, text]) =>
      h("button", { type: "button", "aria-pressed": option === value, onclick: () => choose(option) }, text),
    ),
  );

export const toggle = (label, on, change) =>
  h(
    "button.toggle",
    { type: "button", role: "switch", "aria-label": label, "aria-checked": on, onclick: () => change(!on) },
    h("span", on && icon("tick")),
  );

/** An `eager` one reports each digit as it is typed. */
export function stepper(label, value, change, { min = 0, max = 999, step = 1, unit, eager } = {}) {
  const allowed = (wanted) => Math.min(max, Math.max(min, Math.round(Number(wanted) || 0)));
  const to = (wanted) => change(allowed(wanted));
  const onchange = ({ target }) => to((target.value = allowed(target.value)));
  const oninput = eager && (({ target }) => target.value !== "" && to(target.value));
  return h(
    ".stepper",
    iconButton("minus", `${label}: less`, () => to(value - step), { disabled: value <= min }),
    h("input", { type: "number", inputmode: "numeric", "aria-label": label, min, max, value, onchange, oninput }),
    unit && h("span.unit", unit),
    iconButton("plus", `${label}: more`, () => to(value + step), { disabled: value >= max }),
  );
}

/** A drop-down list of [value, label] pairs. */
export function select(label, options, value, choose) {
  const chosen = Math.max(
    0,
    options.findIndex(([option]) => option === value),
  );
  const onchange = ({ target }) => {
    const [option] = options[target.value];
    target.value = chosen; // Until the referee has agreed.
    choose(option);
  };
  return h(
    "select",
    { "aria-label": label, value: String(chosen), onchange },
    options.map(([, text], index) => h("option", { value: String(index) }, text)),
  );
}

export const note = (kind, ...content) =>
  h(".note", { class: kind }, icon({ good: "tick", warn: "warn", tip: "bulb" }[kind]), h("div", content));

export const progress = (label, fraction) => h("progress", { "aria-label": label, max: 1, value: fraction });

/** `draw` is called again on every change, so a dialog stays up to date. */
export const openDialog = (draw) => set({ dialog: draw });
export const closeDialog = () => set({ dialog: null });
export const thenClose = async (name, details) => (await command(name, details)) && closeDialog();

let opener = null;

export function showModal(element) {
  opener ??= document.activeElement;
  element.showModal();
}

/** Puts the keyboard back where it was, once no dialog is left. */
export function restoreFocus() {
  if (!opener || document.querySelector("dialog")) return;
  opener.focus({ preventScroll: true });
  opener = null;
}

export const dialog = (title, { kind, close = closeDialog, ...props }, ...content) =>
  h(
    "dialog",
    {
      key: title,
      class: kind,
      "aria-label": title,
      mounted: showModal,
      onclose: close,
      onpointerdown: (event) => event.target === event.currentTarget && close(),
      ...props,
    },
    h(
      ".sheet",
      { tabindex: -1, autofocus: true },
      h("header", h("h2", title), iconButton("close", "Close", close)),
      content,
    ),
  );

export function confirmFirst(title, text, label, act) {
  const yes = () => {
    closeDialog();
    act();
  };
  openDialog(() =>
    dialog(
      title,
      {},
      h("p", text),
      h(".actions", button("Cancel", closeDialog), button(label, yes, { kind: "danger" })),
    ),
  );
}
