// A video's timeline, with a mark for each ruling to jump to. Marks push each other aside, and a long row scrolls.

import { h } from "../dom.js";
import { command } from "../link.js";
import { iconButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { avatarOf } from "../ui/players.js";
import { clock } from "../ui/words.js";

/** A little after the claim, so that the ruling has been made. */
const AFTER_S = 0.05;

const jump = (t) => command("jump", { t });

export function timeline({ timeline: { at, judged, duration, held, rushing }, rulings, players, ended }) {
  const stops = rulings.filter((ruling, index) => ruling.t !== rulings[index - 1]?.t);
  const before = stops.findLast((ruling) => ruling.t < at - 0.3);
  const after = stops.find((ruling) => ruling.t > at + 0.1);
  const current = stops.findLast((ruling) => ruling.t <= at + 0.1);
  const stretch = (start, end) => rail(start, Math.max(end - start, 0.001), at, judged);
  return h(
    ".timeline",
    { role: "group", "aria-label": "Timeline" },
    iconButton("back", "Previous ruling", () => jump(before.t + AFTER_S), { disabled: !before }),
    iconButton(
      held ? "play" : "pause",
      held ? "Play the video" : "Hold the video",
      () => command("pause", { on: !held }),
      { class: "main" },
    ),
    iconButton("next", "Next ruling", () => jump(after.t + AFTER_S), { disabled: !after }),
    h(
      ".track",
      stretch(0, stops[0]?.t ?? duration),
      stops.map((ruling, index) => [
        mark(ruling, players, ruling === current),
        stretch(ruling.t, stops[index + 1]?.t ?? duration),
      ]),
    ),
    h("span.time", `${clock(at)} / ${clock(duration)}`),
    iconButton("rush", "Skip to the end", () => jump(duration + 1), { disabled: rushing || (ended && at >= judged) }),
  );
}

/** The stretch of the video between two marks. */
function rail(start, seconds, at, judged) {
  const share = (t) => Math.min(1, Math.max(0, (t - start) / seconds));
  const onclick = ({ clientX, currentTarget }) => {
    const box = currentTarget.getBoundingClientRect();
    jump(start + (seconds * (clientX - box.left)) / box.width);
  };
  return h(".rail", { onclick, vars: { seconds: seconds * 100, at: share(at), judged: share(judged) } });
}

const mark = (ruling, players, isCurrent) =>
  h(
    "button.stop",
    {
      class: ruling.kind,
      title: ruling.headline,
      "aria-label": `${clock(ruling.t)}: ${ruling.headline}`,
      "aria-current": isCurrent,
      onclick: () => jump(ruling.t + AFTER_S),
    },
    ruling.kind === "win"
      ? avatarOf(players, ruling.player)
      : icon({ tie: "level", ask: "ask", miscall: "close" }[ruling.kind] ?? "flag"),
    isCurrent && h("span.here", { mounted: bringIntoView }),
  );

function bringIntoView({ parentElement: stop }) {
  const track = stop.parentElement;
  const left = stop.offsetLeft - track.scrollLeft;
  if (left < 0 || left + stop.offsetWidth > track.clientWidth) track.scrollLeft += left - track.clientWidth / 2;
}
