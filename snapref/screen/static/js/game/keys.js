// The keyboard during a game: buzzers if there are any, and otherwise a few short cuts.

import { command, page, signal } from "../link.js";
import { checkThat } from "./check.js";
import { latest, step } from "./corrections.js";

export function keyOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return null;
  return event.key === " " ? "space" : [...event.key].length === 1 ? event.key.toLowerCase() : null;
}

export const keyName = (key) => (key === "space" ? "Space" : key.toUpperCase());

export const buzz = (player) => signal({ buzz: player });

export function gameKey(event, view) {
  const key = keyOf(event);
  if (!key || page.dialog || page.side || view.photo) return;
  const buzzers = view.seats.filter((seat) => seat.key);
  const seat = buzzers.find((each) => each.key.toLowerCase() === key);
  if (seat) event.preventDefault();
  if (event.repeat) return;
  if (seat) buzz(seat.name);
  // A child who misses their buzzer must not undo a ruling.
  else if (!buzzers.length) shortCut(key, view);
}

function shortCut(key, view) {
  const race = latest(view, "has_finish");
  if (key === "p") command("pause", { on: !isPaused(view) });
  else if (key === "u") step("undo", view);
  else if (key === "r" && view.can_redo) step("redo", view);
  else if (key === "c") checkThat();
  else if (key === "f" && race) command("show_photo", { key: race.key });
  else if (view.ask.length && key === "0") command("answer", { player: null });
  else if (view.ask[key - 1] !== undefined) command("answer", { player: view.ask[key - 1] });
}

export const isPaused = (view) =>
  view.timeline ? view.timeline.held : view.paused.some((why) => why === "players" || why === "sleep");
