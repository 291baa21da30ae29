// How a game went: an award for everybody, their cards over time, and their wins, miscalls and reaction times.

import { h } from "../dom.js";
import { icon } from "../ui/icons.js";
import { avatar, nameOf, seatClass, tag } from "../ui/players.js";
import { clock, inSeconds } from "../ui/words.js";

/** Lines differ in their dashes as well as their colour. */
const DASHES = ["none", "12 7", "2 7", "14 6 2 6"];

export const results = (players, { cards, players: rows }) => [
  h(
    "ul.awards",
    { "aria-label": "Awards" },
    rows.map((row, seat) => row.award && award(row, seat)),
  ),
  h(
    ".results",
    cards.length > 1 && h("section.panel.chart-panel", h("h2", "Cards over time"), chart(players, cards)),
    h("section.panel", h("h2", "How you did"), figures(players, rows)),
  ),
];

const award = ({ name, award: { kind, title, detail } }, seat) =>
  h(
    "li.award",
    { class: seatClass(seat), vars: { place: seat } },
    h(".medalled", avatar(seat), h("span.medal", icon(kind))),
    h("div", h("h3", title), h("p", h("b", nameOf(name)), h("span.soft", ` · ${detail}`))),
  );

/** `points` are [t, first player's cards, second player's, ...]. */
function chart(players, points) {
  const [start, end] = [points[0][0], points.at(-1)[0]];
  const top = Math.max(2, 2 * Math.ceil(Math.max(...points.flatMap((point) => point.slice(1))) / 2));
  const x = (point) => ((point[0] - start) / (end - start || 1)).toFixed(4);
  const y = (point, seat) => (1 - point[seat + 1] / top).toFixed(4);
  const steps = (seat) => `M0 ${y(points[0], seat)}${points.map((point) => `H${x(point)}V${y(point, seat)}`).join("")}`;
  const line = (_, seat) =>
    h("path", { class: seatClass(seat), "stroke-dasharray": DASHES[seat % DASHES.length], d: steps(seat) });
  const finals = points.at(-1).slice(1);
  const label = (_, seat) =>
    h(
      ".final",
      {
        vars: {
          y: 1 - finals[seat] / top,
          along: finals.slice(0, seat).filter((cards) => Math.abs(cards - finals[seat]) < top / 12).length,
        },
      },
      avatar(seat),
    );
  return h(
    "figure.chart",
    {
      role: "img",
      "aria-label": `Cards over time. At the end: ${players.map((name, seat) => `${name} ${finals[seat]}`).join(", ")}`,
    },
    h(
      ".scale",
      [top, top / 2, 0].map((cards) => h("span", cards)),
    ),
    h(
      ".plot",
      h(
        "svg.lines",
        { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
        h("path.grid", { d: "M0 0H1M0 .5H1M0 1H1" }),
        players.map(line),
      ),
      players.map(label),
    ),
    h(
      ".times",
      [0, 0.5, 1].map((part) => h("span", clock(part * (end - start)))),
    ),
  );
}

const figures = (players, rows) =>
  h(
    "table.figures",
    h(
      "thead",
      h(
        "tr",
        ["Player", "Wins", "Oops", "Quickest", "Usually"].map((title) => h("th", { scope: "col" }, title)),
      ),
    ),
    h(
      "tbody",
      rows.map((row) =>
        h(
          "tr",
          h("th", { scope: "row" }, tag(players, row.name)),
          [row.wins, row.miscalls, inSeconds(row.fastest), inSeconds(row.usual)].map((value) => h("td", value)),
        ),
      ),
    ),
  );
