// The house rules, as a form built from what the referee says about each.

import { h } from "../dom.js";
import { command } from "../link.js";
import { button, choice, select, stepper, toggle } from "../ui/controls.js";
import { avatarOf, tag } from "../ui/players.js";

const MINUTES = [null, 3, 5, 10, 15];
const CHILD_AGES = Array.from({ length: 13 }, (_, n) => n + 3);
/** These have places of their own in the lobby of a live game. */
const SHOWN_ABOVE = ["robot", "points", "auto_handicap"];

const setRule = (name) => (value) => command("set_rule", { name, value });
const setFor = (name, player) => (value) => command("set_player_rule", { name, player, value });

export const ruleRow = (title, description, control, ...below) =>
  h(".rule", h(".rule-head", h("div", h("h3", title), h("p.soft", description)), control), below);

const settingOf = (view, name) => view.settings.find((setting) => setting.name === name);

export function littleOnes(view) {
  const [ages, close] = [settingOf(view, "ages"), settingOf(view, "auto_handicap")];
  return h(
    "section.panel",
    ruleRow(
      "Little ones",
      "Five minutes of One-pile Snap. A mistake only gets a warning, and the young ones get a head start.",
      toggle("Little ones", view.little_ones, (on) => command("little_ones", { on })),
      view.little_ones && ages && [h("p", "How old is everybody?"), agesOf(view, ages)],
    ),
    close && row(view, close),
    view.game !== "beggar" &&
      ruleRow(
        "Hints",
        "The screen shows when there is a match.",
        toggle("Hints", view.hints, (on) => command("show_hints", { on })),
      ),
  );
}

/** One-pile Snap's way of claiming is two settings, offered as one choice. */
export function claimStyle(view) {
  const [slap, word] = [settingOf(view, "slap"), settingOf(view, "say_snap")];
  const styles = [
    ["slap", "Slap it"],
    ["shout", "Shout Snap!"],
    ["both", "Both"],
  ];
  const choose = (style) => command("claim_by", { slap: style !== "shout", shout: style !== "slap" });
  return (
    slap &&
    h(
      "section.panel",
      ruleRow(
        "How do you win the pile?",
        "",
        choice("How to win the pile", styles, !slap.value ? "shout" : word.value ? "both" : "slap", choose),
      ),
    )
  );
}

export function robot(view) {
  const [level, points] = [settingOf(view, "robot"), settingOf(view, "points")];
  if (!level || !view.live) return null;
  const mustPlay = view.everybody.length === 1;
  const levels = level.choices.filter(([option]) => !(mustPlay && option === "none"));
  const rivals = [[null, "Everybody"], ...view.everybody.map((name) => [name, `${name} alone`])];
  const alone = view.players.length === 1 ? view.players[0] : null;
  return h(
    "section.panel.robot-panel.stack",
    h(
      ".row",
      avatarOf([], "Robot"),
      h(
        "div",
        h("h2", "Beat the robot"),
        h("p.soft", "It races you, and holds no cards. One child can play it alone."),
      ),
    ),
    choice("The robot's level", levels, level.value, setRule("robot")),
    level.value !== "none" &&
      !mustPlay &&
      choice("Who plays the robot", rivals, alone, (player) => command("play_alone", { player })),
    points && row(view, points),
  );
}

export function houseRules(view) {
  const elsewhere = [
    "slap",
    "say_snap",
    ...(view.live ? SHOWN_ABOVE : ["robot"]),
    ...(view.live && view.little_ones ? ["ages", "handicap_ms"] : []),
  ];
  const settings = view.settings.filter((setting) => !elsewhere.includes(setting.name));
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
    rows(true).length > 0 && h("details", h("summary", "Fine timing"), rows(true)),
  );
}

function row(view, setting) {
  const { name, title, description, type, value, low, high } = setting;
  if (type === "switch") return ruleRow(title, description, toggle(title, value, setRule(name)));
  if (type === "choice") return ruleRow(title, description, null, options(setting));
  if (name === "ages") return ruleRow(title, description, null, agesOf(view, setting));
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

const agesOf = (view, { name, value }) =>
  perPlayer(view, (player, seat) =>
    select(
      `Age of ${player}`,
      [...new Set([0, ...CHILD_AGES, value[seat]])].map((age) => [age, age ? `${age} years old` : "Grown-up"]),
      value[seat],
      setFor(name, player),
    ),
  );
