// The sound of a race with each player's start on it, and the margin in words.

import { h } from "../dom.js";
import { avatar, seatClass, seatOf, tag } from "../ui/players.js";

export function waveform(players, { start, end, waveform: peaks, onsets }, now) {
  const x = (t) => (t - start) / (end - start || 1);
  const bars = peaks
    .map((peak, column) => `M${column + 0.5} ${-Math.max(peak, 0.02)}V${Math.max(peak, 0.02)}`)
    .join("");
  const mark = ({ player, t, sigma_ms: sigma }, row) => {
    const seat = seatOf(players, player);
    return h(
      ".onset",
      {
        class: seatClass(seat),
        vars: { x: x(t), doubt: (2 * (sigma ?? 0)) / 1000 / (end - start || 1), row: row % 3 },
      },
      avatar(seat),
    );
  };
  return h(
    ".wave",
    { role: "img", "aria-label": "The sound, with the moment at which each player started" },
    h("svg.peaks", { viewBox: `0 -1.1 ${peaks.length} 2.2`, preserveAspectRatio: "none" }, h("path", { d: bars })),
    onsets.map(mark),
    h(".playhead", { vars: { x: x(now) } }),
  );
}

/** `undecided` is for a tie or an ask, where naming a first player would only start the argument again. */
export function margin(players, finish, handicaps, undecided) {
  const row = (onset, place) => {
    const handicap = handicaps[players.indexOf(onset.player)];
    const behind = `+${Math.round((onset.t - finish.onsets[0].t) * 1000)} ms`;
    return h(
      "li",
      onset.player === null ? h("b", "Somebody") : tag(players, onset.player),
      h(
        "span",
        place ? behind : leaderWords(finish, undecided),
        handicap > 0 && h("small", ` (handicap ${handicap} ms)`),
      ),
    );
  };
  return [summary(finish, undecided), h("ol.order", finish.onsets.map(row))];
}

function summary({ onsets, margin_ms: lead, margin_words: words, sigma_ms: sigma }, undecided) {
  if (lead === null) return h("p.margin", "I noticed only one player.");
  const doubt = sigma === null ? "" : `, give or take ${Math.max(1, Math.round(sigma))} ms`;
  if (onsets[0].bottom && lead < 1)
    return h("p.margin", `${onsets[0].player ?? "One hand"} landed first`, h("small", `The times are level${doubt}`));
  return h(
    "p.margin",
    h("b", undecided ? "Too close to call" : `First ${words}`),
    h("small", `${Math.round(lead)} ms between them${doubt}`),
  );
}

function leaderWords({ onsets, margin_ms: lead }, undecided) {
  if (onsets[0].bottom) return "first";
  return lead === null || undecided ? "" : "first";
}
