// Past games by player: each pair's head-to-head, and how everybody's reactions have gone over time.

import { h } from "./dom.js";
import { avatar, nameOf, seatClass } from "./ui/players.js";
import { count, day, inSeconds } from "./ui/words.js";

const PAIRS_SHOWN = 4;

/** `looks` holds each player's seat and animal in their latest game. */
export function rivalries({ head_to_head: pairs, reactions, looks }) {
  const look = (name) => looks.find((each) => each.name === name);
  const duels = pairs.map((pair) => duel(pair, look));
  return h(
    ".rivalries",
    pairs.length > 0 &&
      h(
        "section.panel.stack",
        h("h2", "Head to head"),
        duels.slice(0, PAIRS_SHOWN),
        duels.length > PAIRS_SHOWN && h("details", h("summary", "More pairs"), h(".stack", duels.slice(PAIRS_SHOWN))),
      ),
    reactions.length > 0 &&
      h(
        "section.panel.stack",
        h("div", h("h2", "Getting quicker?"), h("p.soft", "The usual time of a winning claim, game by game.")),
        reactions.map((row) => trend(row, look(row.name))),
      ),
  );
}

const face = ({ seat, animal, name }) => h("span.tag", avatar(seat, animal), nameOf(name));

function duel({ names, wins, games }, look) {
  const [one, other] = names.map(look);
  return h(
    ".duel",
    face(one),
    h("b.score", wins.join(" – ")),
    face(other),
    h(
      ".tug",
      { "aria-hidden": true },
      [one, other].map(({ seat }, n) => h("span", { class: seatClass(seat), vars: { wins: wins[n] } })),
    ),
    h("small.soft", `${count(games, "game")} together`),
  );
}

/** Quicker is higher. */
function trend({ games }, look) {
  const times = games.map((game) => game.ms);
  const [quickest, slowest] = [Math.min(...times), Math.max(...times)];
  const points = times.map((ms, n) => [
    times.length > 1 ? n / (times.length - 1) : 1,
    (ms - quickest + 50) / (slowest - quickest + 100),
  ]);
  const said = games.map((game) => `${day(game.started)}: ${inSeconds(game.ms / 1000)}`).join("; ");
  return h(
    ".trend",
    { class: seatClass(look.seat) },
    face(look),
    h(
      "svg.spark",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": said },
      h("path", { d: `M${points.join("L")}` }),
      h("path.dots", { d: points.map((point) => `M${point}h0`).join("") }),
    ),
    h(
      "p",
      times.length > 1 && h("span.soft", `${inSeconds(times[0] / 1000)} → `),
      h("b", inSeconds(times.at(-1) / 1000)),
    ),
  );
}
