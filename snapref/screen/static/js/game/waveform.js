// The sound of a race with each player's start on it, and the margin in words.

import { h } from "../dom.js";
import { seatClass, shape, tag } from "../ui/players.js";

export function waveform(players, { start, end, waveform: peaks, onsets }, now) {
  const x = (t) => (t - start) / (end - start || 1);
  const bars = peaks
    .map((peak, column) => `M${column + 0.5} ${-Math.max(peak, 0.02)}V${Math.max(peak, 0.02)}`)
    .join("");
  const mark = ({ player, t, sigma_ms: sigma }, row) => {
    const seat = players.indexOf(player);
    return h(
      ".onset",
      {
        class: seatClass(seat),
        vars: { x: x(t), doubt: (2 * (sigma ?? 0)) / 1000 / (end - start || 1), row: row % 3 },
      },
      shape(seat),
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

export function margin(players, { onsets, margin_ms: lead, sigma_ms: sigma }, handicaps) {
  const doubt = sigma === null ? "" : `, give or take ${Math.max(1, Math.round(sigma))} ms`;
  const summary =
    lead === null
      ? h("p.margin", "Nobody else went for it.")
      : onsets[0].bottom && lead < 1
        ? h("p.margin", "The bottom hand was first", doubt && h("small", `The times are level${doubt}`))
        : h("p.margin", h("b", `${Math.round(lead)} ms`), h("small", `between them${doubt}`));
  const row = ({ player, t, bottom }, place) => {
    const handicap = handicaps[players.indexOf(player)];
    return h(
      "li",
      player === null ? h("b", "Somebody") : tag(players, player),
      h(
        "span",
        place
          ? `+${Math.round((t - onsets[0].t) * 1000)} ms`
          : bottom
            ? "underneath"
            : lead === null
              ? ""
              : lead < 1
                ? "level"
                : "first",
        handicap > 0 && h("small", ` (handicap ${handicap} ms)`),
      ),
    );
  };
  return [summary, h("ol.order", onsets.map(row))];
}
