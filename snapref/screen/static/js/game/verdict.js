// The one large thing on the scoreboard: a ruling, a question, whose turn it is, or why the game waits.

import { h } from "../dom.js";
import { command, slowCommand } from "../link.js";
import { cardFace } from "../ui/cards.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { avatar, nameOf, playerButton, seatClass, seatOf } from "../ui/players.js";
import { count } from "../ui/words.js";
import { nameCard, openAsk } from "./corrections.js";
import { isPaused } from "./keys.js";
import { debtPicture, flipPicture, flyingCards, matchPicture, stepPicture, turnOverPicture } from "./pictures.js";

const ICONS = {
  tie: "level",
  ask: "ask",
  unsure: "ask",
  retract: "undo",
  redeal: "again",
  shuffle: "again",
  late: "clock",
  pile_stays: "level",
};
const LONG_HEADLINE = 24;
const CONFETTI = 28;
const BADGES = { win: "tick", miscall: "close", out: "minus", warning: "warn" };

export const verdict = (view) => [h("section.verdict-place", { "aria-live": "polite" }, current(view)), flight(view)];

const flight = ({ verdict: won, players }) =>
  won?.kind === "win" && won.cards !== 0 && flyingCards(won.number, won.cards ?? 3, seatOf(players, won.player));

function current(view) {
  const fault = view.problems.find((problem) => problem.pauses);
  if (view.error) return stopped(view, "Something went wrong", view.error);
  if (fault)
    return panel(
      "fault",
      {},
      emblem("warn"),
      large(fault.message),
      h("p.reason", fault.remedy),
      h("p.soft", "The game waits, and goes on by itself."),
    );
  if (view.live && isPaused(view)) return paused(view);
  if (view.ask.length) return asking(view);
  if (view.hint) return panel("hint", {}, h(".fan", view.hint.cards.map(cardFace)), h("h1", view.hint.act));
  // In a quick game the next challenge cannot wait for the last ruling to be read.
  if (view.challenge && view.verdict?.kind === "win" && view.verdict.cards) return turn(view);
  if (view.verdict && view.verdict.kind !== "ask") return ruled(view);
  if (view.ended)
    return stopped(
      view,
      view.live ? "The camera has ended" : "That's the whole video",
      view.live ? "" : "Pick a ruling below to see it again.",
    );
  return view.started ? turn(view) : ready(view);
}

const panel = (kind, props, ...content) =>
  h(".verdict", { key: kind, ...props, class: [kind, props.class ?? "seat-none"].flat() }, content);
const large = (text) => h("h1", { class: text.length > LONG_HEADLINE && "long" }, text);
const emblem = (name) => h(".emblem", icon(name));

function ruled(view) {
  const { number, kind, player, headline, reason, next, also, key, faces = [], pattern, margin, step } = view.verdict;
  const seat = seatOf(view.players, player);
  const unread = kind === "unsure" && view.flips.slice(0, view.players.length).some((flip) => !flip.card);
  return panel(
    `ruled ${kind}`,
    { key: number, class: seatClass(seat), "data-ruling": key },
    h(
      ".scene",
      seat >= 0
        ? h(".emblem", avatar(seat), BADGES[kind] && h("span.badge", icon(BADGES[kind])))
        : emblem(ICONS[kind] ?? "warn"),
      faces.length > 0 && h(".matched", matchPicture(faces, pattern), pattern && h("b.pattern", `${pattern}!`)),
    ),
    large(headline),
    h("p.reason", margin && h("span.whisker", h("b", margin.words), h("small", `${margin.ms} ms`)), reason),
    next && h(".next", step ? stepPicture(view.players, step) : icon("next"), h("p", next)),
    also.map((line) => h("p.also", h("b", line.headline), " ", line.kind === "out" ? line.reason : line.next)),
    unread && button("Name the card", () => nameCard(), { icon: "pencil" }),
  );
}

const isRace = (view) => openAsk(view)?.has_finish ?? true;

export const answers = (view) =>
  h(
    ".player-buttons",
    view.ask.map((player) => playerButton(view.players, player, () => command("answer", { player }))),
    h(
      "button.player-button.seat-none",
      { onclick: () => command("answer", { player: null }) },
      h("span.tag", icon("level"), isRace(view) ? "A tie" : "Nobody yet"),
    ),
  );

function asking(view) {
  const ask = openAsk(view);
  return panel(
    "ask",
    { "data-ruling": ask?.key },
    h("h1", ask?.headline ?? "Who was first?"),
    h("p.reason", ask?.reason),
    answers(view),
    h("p.soft", ask?.next),
  );
}

function turn(view) {
  const seat = view.players.indexOf(view.turn);
  if (seat < 0) return panel("turn", {}, emblem("clock"), large(view.waiting_for));
  const turningOver = view.seats.some((each) => each.turn_over);
  const { challenge } = view;
  return panel(
    "turn",
    { class: [seatClass(seat), challenge && "owing"] },
    h(".emblem", { key: view.turn }, avatar(seat)),
    large(challenge ? `${view.turn} owes ${count(challenge.owed, "card")}` : view.turn),
    challenge ? debtPicture(view.players, challenge) : turningOver ? turnOverPicture() : flipPicture(),
    h(
      "p.reason",
      challenge
        ? ["Find a Jack, Queen, King or ace, or ", nameOf(challenge.challenger), " wins the pile"]
        : turningOver
          ? view.waiting_for
          : "Your turn to flip",
    ),
  );
}

function ready(view) {
  const seat = view.players.indexOf(view.turn);
  const learning = view.live && view.seats.some((each) => !each.at);
  return panel(
    "turn",
    { class: seatClass(seat) },
    h(".emblem", seat >= 0 ? avatar(seat) : icon("camera")),
    large(view.mid_game ? "Watching" : `${view.turn} starts`),
    !view.mid_game && flipPicture(),
    view.live &&
      h(
        "p.reason",
        view.target ? "Hold all the cards face down, and flip!" : [nameOf(view.dealer), " deals the cards, face down."],
        learning && !view.target && " Flip in turn, and I will learn where you sit.",
      ),
  );
}

const paused = (view) =>
  panel(
    "paused",
    {},
    emblem("pause"),
    h("h1", "Paused"),
    h("p.reason", view.paused.includes("sleep") && "The computer was asleep. ", "Shouts and slaps count for nothing."),
    button("Play on", () => command("pause", { on: false }), { icon: "play", kind: "main big" }),
  );

const stopped = (view, title, text) =>
  panel(
    "stopped",
    {},
    emblem(view.error ? "warn" : "flag"),
    large(title),
    h("p.reason", text),
    view.has_exits && button("Back to the start", () => slowCommand("leave"), { kind: "main" }),
  );

export function winner(view, buttons) {
  const end = view.rulings.findLast((ruling) => ruling.kind === "game_over");
  const seat = seatOf(view.players, end.player);
  return h(
    "section.winner",
    { class: seatClass(seat), role: "status", "data-ruling": end.key },
    h(".emblem", seat >= 0 ? [avatar(seat), h("span.badge", icon("cup"))] : icon("level")),
    h("div", h("h1", end.headline), h("p.reason", end.reason)),
    h(".row", buttons),
    h(
      ".confetti",
      Array.from({ length: CONFETTI }, (_, piece) =>
        h(
          "span",
          { class: seatClass(piece % 8), vars: { x: (piece * 0.618) % 1, late: (piece * 0.37) % 1 } },
          piece % 4 || seat < 0 ? icon(piece % 2 ? "star" : "heart") : avatar(seat),
        ),
      ),
    ),
  );
}
