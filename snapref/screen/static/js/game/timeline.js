// A video's timeline, with a mark for each ruling to jump to.

import { h } from "../dom.js";
import { command } from "../link.js";
import { iconButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { shape } from "../ui/players.js";
import { clock } from "../ui/words.js";

/** A little after the claim, so that the ruling has been made. */
const AFTER_S = 0.05;

export function timeline({ timeline: { at, judged, duration, held, rushing }, rulings, players, ended }) {
  const jump = (t) => command("jump", { t });
  const stops = rulings.filter((ruling, index) => ruling.t !== rulings[index - 1]?.t);
  const before = stops.findLast((ruling) => ruling.t < at - 0.3);
  const after = stops.find((ruling) => ruling.t > at + 0.1);
  const mark = (ruling) =>
    h(
      "button.stop",
      {
        class: ruling.kind,
        vars: { x: ruling.t / duration },
        title: ruling.headline,
        "aria-label": `${clock(ruling.t)}: ${ruling.headline}`,
        onclick: () => jump(ruling.t + AFTER_S),
      },
      ruling.kind === "win"
        ? shape(players.indexOf(ruling.player))
        : icon({ tie: "level", ask: "ask", miscall: "close" }[ruling.kind] ?? "flag"),
    );
  const onclick = ({ clientX, currentTarget }) => {
    const box = currentTarget.getBoundingClientRect();
    jump((duration * (clientX - box.left)) / box.width);
  };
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
    h(".track", { vars: { at: at / duration, judged: judged / duration } }, h(".rail", { onclick }), stops.map(mark)),
    h("span.time", `${clock(at)} / ${clock(duration)}`),
    iconButton("rush", "Skip to the end", () => jump(duration + 1), { disabled: rushing || (ended && at >= judged) }),
  );
}
