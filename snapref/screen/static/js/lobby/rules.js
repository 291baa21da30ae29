// The house rules, as a form built from what the referee says about each.

import { h } from "../dom.js";
import { command } from "../link.js";
import { button, choice, select, stepper, toggle } from "../ui/controls.js";
import { animalPicture } from "../ui/animals.js";
import { tag } from "../ui/players.js";

const MINUTES = [null, 3, 5, 10, 15];

const setRule = (name) => (value) => command("set_rule", { name, value });
const setFor = (name, player) => (value) => command("set_player_rule", { name, player, value });

export const ruleRow = (title, description, control, ...below) =>
  h(".rule", h(".rule-head", h("div", h("h3", title), h("p.soft", description)), control), below);

export function littleOnes(view) {
  const handicap = view.settings.find((setting) => setting.name === "handicap_ms");
  return h(
    "section.panel",
    ruleRow(
      "Little ones",
      "Five minutes, and a wrong call only gets a warning.",
      toggle("Little ones", view.little_ones, (on) => command("little_ones", { on })),
      view.little_ones && [
        h("p", `Slow the grown-ups down, so that a child can be first. Try ${view.grown_up_ms} ms.`),
        handicaps(view, handicap),
      ],
    ),
    ruleRow(
      "Hints",
      "The screen shows when there is a match.",
      toggle("Hints", view.hints, (on) => command("show_hints", { on })),
    ),
  );
}

export function houseRules(view) {
  const settings = view.settings.filter(
    (setting) => !(setting.name === "handicap_ms" && view.live && view.little_ones),
  );
  const rows = (advanced) =>
    settings
      .filter((setting) => setting.advanced === advanced)
      .map((setting) => h("div", { key: setting.name }, row(view, setting)));
  return h(
    "section.panel.house-rules",
    h(
      ".rule-head",
      h("h2", "House rules"),
      button("Usual rules", () => command("usual_rules"), { icon: "undo", kind: "quiet" }),
    ),
    h("div", rows(false)),
    h("details", h("summary", "Fine timing"), rows(true)),
  );
}

function row(view, setting) {
  const { name, title, description, type, value, low, high } = setting;
  if (type === "switch") return ruleRow(title, description, toggle(title, value, setRule(name)));
  if (type === "choice") return ruleRow(title, description, null, options(setting));
  if (name === "animals")
    return ruleRow(
      title,
      description,
      null,
      animals(view, setting),
      h("p.soft", "At first I may ask who called. I learn each voice from your answers."),
    );
  if (name === "handicap_ms") return ruleRow(title, description, null, handicaps(view, setting));
  if (name === "minutes") return ruleRow(title, description, null, minutes(setting));
  const isTime = name.endsWith("_ms");
  return ruleRow(
    title,
    description,
    stepper(title, value, setRule(name), { min: low, max: high, step: isTime ? 50 : 1, unit: isTime && "ms" }),
  );
}

const options = ({ name, title, choices, value }) =>
  h(
    ".options",
    { role: "radiogroup", "aria-label": title },
    choices.map(([option, words]) =>
      h(
        "label",
        h("input", { type: "radio", name, checked: option === value, onchange: () => setRule(name)(option) }),
        words,
      ),
    ),
  );

function minutes({ name, title, value }) {
  const offered = [...new Set([...MINUTES, value])].map((each) => [each, each === null ? "None" : `${each} min`]);
  return h(
    ".row",
    choice(title, offered, value, setRule(name)),
    value !== null && stepper("Minutes", value, setRule(name), { min: 1, max: 180 }),
  );
}

const perPlayer = (view, control) =>
  h(
    "ul.list",
    view.players.map((player, seat) => h("li", tag(view.players, player), control(player, seat))),
  );

const handicaps = (view, { name, value, high }) =>
  perPlayer(view, (player, seat) =>
    stepper(`Handicap of ${player}`, value[seat], setFor(name, player), { max: high, step: 100, unit: "ms" }),
  );

const animals = (view, { name, value }) =>
  perPlayer(view, (player, seat) => {
    const known = [...new Set([...view.animals, value[seat]])].filter(
      (animal) => animal === value[seat] || !value.includes(animal),
    );
    const choose = (animal) =>
      setFor(name, player)(animal ?? (prompt("Which animal?")?.trim().toLowerCase() || value[seat]));
    return select(
      `Animal of ${player}`,
      [...known.map((animal) => [animal, `${animalPicture(animal)} ${animal}`]), [null, "Another…"]],
      value[seat],
      choose,
    );
  });
