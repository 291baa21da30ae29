// The animals, for those who cannot read yet. Each is a list of flat parts on a grid of 64, so that the page and the
// films draw them alike, with no font.

const INK = "#33261c";
const WHITE = "#fffdf8";
const PINK = "#f7a8b0";
const ORANGE = "#f59a23";

const fill = (colour, d) => [{ d, fill: colour }];
const line = (d, colour = INK, width = 1.8) => [{ d, stroke: colour, width }];
const oval = (colour, x, y, rx, ry = rx) =>
  fill(colour, `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0`);
/** The parts, and their mirror images. */
const pair = (...parts) => parts.flat().flatMap((part) => [part, { ...part, mirrored: true }]);
const eyes = (y, x = 24, r = 2.7) => pair(oval(INK, x, y, r), oval(WHITE, x + 0.8, y - 1, r / 3));
const cheeks = (y, x = 18) => pair(oval("#ff7f8a66", x, y, 3.6, 2.4));
const smile = (y, half = 5) => line(`M${32 - half} ${y}q${half} ${half * 0.9} ${2 * half} 0`);
const snout = (y, colour = INK) => [
  fill(colour, `M28.5 ${y}h7q0 3-3.5 4q-3.5-1-3.5-4`),
  pair(line(`M32 ${y + 4}q-1 4.5-5.5 2.5`)),
];
const head = (colour, rx = 20, ry = 18, y = 35) => oval(colour, 32, y, rx, ry);
const ring = (colour, count, radius, r, y = 32) =>
  Array.from({ length: count }, (_, n) => {
    const angle = (2 * Math.PI * n) / count;
    return oval(colour, +(32 + radius * Math.sin(angle)).toFixed(1), +(y - radius * Math.cos(angle)).toFixed(1), r);
  });

const DRAWINGS = {
  cow: [
    pair(fill("#f3d9a4", "M19 21Q12 15 16 7q2 7 10 9z"), oval(WHITE, 10, 26, 7, 4.5), oval(PINK, 10, 26, 4, 2.2)),
    head(WHITE, 18, 19, 33),
    fill("#5b4636", "M36 14.5q13 3 14 17q-6 4-12 0q-5-7-2-17"),
    oval(WHITE, 40, 29, 4),
    eyes(29),
    oval(PINK, 32, 45, 16, 10.5),
    pair(oval("#b3545f", 26, 42.5, 2, 2.6)),
    smile(48),
  ],
  dog: [
    head("#e8b878", 18, 19, 34),
    pair(fill("#7a4a26", "M22 15Q7 14 5 36q1 8 7 6q7-8 10-27")),
    oval("#b97c42", 40, 29, 6, 7),
    oval(WHITE, 32, 43, 11, 9),
    eyes(30),
    fill("#f06a7a", "M28.5 45h7v5a3.5 3.5 0 01-7 0z"),
    snout(37.5),
  ],
  cat: [
    pair(fill("#ffb04d", "M12 30L12 9q9 2 17 11z"), fill(PINK, "M15.5 23v-9l8 6z")),
    head("#ffb04d", 21, 18, 36),
    line("M32 19v6M26.5 20l1 4M37.5 20l-1 4", "#cf7412", 2.4),
    oval(WHITE, 32, 44, 10, 7.5),
    eyes(34, 23),
    snout(39, "#e8647a"),
    pair(line("M18 41L6 39M18 44L7 47", INK, 1.2)),
  ],
  duck: [
    line("M32 16q-1-7-6-7M32 16q2-8 7-7", "#fff07a", 3.2),
    head("#fff07a", 20, 20, 35),
    eyes(30),
    cheeks(38, 17),
    fill("#f4761b", "M19 42q6-2 9-6q4-2 8 0q3 4 9 6q1 8-13 8t-13-8"),
    line("M22 43q10 4 20 0", "#a8450a", 1.5),
  ],
  sheep: [
    ring(WHITE, 10, 18, 8),
    head(WHITE, 18, 18, 32),
    pair(oval("#d9b494", 13, 32, 7, 3.6)),
    head("#e9c9ab", 14, 15, 38),
    [24, 32, 40].map((x) => oval(WHITE, x, 23, 6)),
    eyes(36, 26, 2.4),
    snout(41, "#b3545f"),
  ],
  pig: [
    pair(fill("#f58fa5", "M13 28Q8 18 12 10q10 1 16 10z")),
    head("#ffc2cd", 21, 19),
    eyes(30, 22),
    cheeks(39, 16),
    oval("#f58fa5", 32, 39, 9, 6.5),
    pair(oval("#a8405a", 28.5, 39, 1.7, 2.5)),
    smile(48, 4),
  ],
  horse: [
    pair(fill("#c98749", "M18 22Q14 12 18 5q8 5 9 13z"), fill(PINK, "M20 17q-2-4-1-7q3 3 4 6z")),
    head("#c98749", 16, 21, 33),
    fill(WHITE, "M32 20q4 10 3 22h-6q-1-12 3-22"),
    fill("#4a2c17", "M24 15q7-11 16 0q-1 8-9 11q1-5-1-7q-3 3-7 3z"),
    eyes(31, 23.5),
    oval("#f3d3ae", 32, 48, 14, 10),
    pair(oval("#7a4a26", 26.5, 45.5, 1.8, 2.4)),
    smile(51),
  ],
  owl: [
    pair(fill("#d9a566", "M12 28L11 9l17 9z")),
    head("#d9a566", 21, 20),
    pair(oval(WHITE, 22.5, 32, 9.5)),
    eyes(32, 23, 4.6),
    fill("#f4761b", "M28 38h8l-4 8z"),
    line("M22 47q2.5 3 5 0M37 47q2.5 3 5 0M29.5 50q2.5 3 5 0", "#7a4a26", 1.5),
  ],
  bee: [
    pair(oval("#dff3ff", 11, 24, 8, 10), line("M27 20q0-7-5-10"), oval(INK, 22, 10, 2.5)),
    head("#ffd93b", 19, 19, 37),
    fill(INK, "M17 25q15-6 30 0l-5-4.5q-10-5-20 0zM17 49q15 5 30 0l-5 4.5q-10 5-20 0z"),
    eyes(34),
    cheeks(40),
    smile(41),
  ],
  bird: [
    line("M32 16q-3-6-7-6M32 16V7M32 16q3-6 7-6", "#9adcff", 3.2),
    head("#9adcff", 20, 20),
    oval(WHITE, 32, 47, 12, 8),
    eyes(31),
    cheeks(38),
    fill(ORANGE, "M32 33l6 5-6 6-6-6z"),
  ],
  chicken: [
    [25, 32, 39].map((x) => oval("#ef3b2d", x, x === 32 ? 12 : 15, 4.5, 7)),
    head(WHITE, 19, 19, 36),
    eyes(32),
    pair(oval("#ef3b2d", 29.5, 48, 3, 5)),
    fill(ORANGE, "M32 34l7 5-7 6-7-6z"),
  ],
  frog: [
    pair(oval("#9be05a", 20, 21, 9.5)),
    head("#9be05a", 24, 16, 38),
    pair(oval(WHITE, 20, 21, 6.3)),
    eyes(21, 20.5, 3.3),
    cheeks(40, 14),
    fill("#8c2f39", "M20 38h24q-3 10-12 10t-12-10"),
    oval(PINK, 32, 45.5, 5, 2.3),
  ],
  goose: [
    fill(WHITE, "M23 36h18l3 25q-12 5-24 0z"),
    head(WHITE, 16, 17, 26),
    eyes(23, 25, 2.4),
    fill("#f4761b", "M32 26q6 3 8 11q-3 6-8 6t-8-6q2-8 8-11"),
    pair(oval("#a8450a", 30, 33, 0.9, 1.4)),
  ],
  lion: [
    ring("#b8561c", 12, 20, 7.5),
    head("#b8561c", 20, 20, 32),
    pair(oval("#ffcf5c", 19, 19, 5)),
    head("#ffcf5c", 17, 16, 34),
    oval(WHITE, 32, 41, 9, 7),
    eyes(30, 25),
    snout(36),
  ],
  mouse: [
    pair(oval("#d5d2d9", 14, 19, 11), oval(PINK, 14, 19, 7)),
    head("#d5d2d9", 18, 16, 38),
    eyes(35, 25),
    fill(WHITE, "M29.5 47h5v5h-5z"),
    snout(40, "#e8647a"),
    pair(line("M21 43L9 42M21 46l-10 4", INK, 1.2)),
  ],
  snake: [
    line("M14 53q18 8 34 0q5-6-12-10", "#79c94f", 9),
    line("M32 40v8l-3 3m3-3l3 3", "#ef3b2d", 2),
    head("#b4ec6b", 19, 15, 27),
    pair(oval("#79c94f", 26, 16.5, 3, 2), oval(WHITE, 23, 25, 5)),
    eyes(25, 23.5),
    smile(33, 7),
  ],
  turkey: [
    ring("#e8622c", 10, 21, 7),
    ring("#ffc83d", 10, 16, 6),
    head("#b97c42", 15, 17, 35),
    eyes(30, 26, 2.4),
    oval("#ef3b2d", 35.5, 44, 3, 7),
    fill("#ffd93b", "M27 35h10l-5 8z"),
  ],
  wolf: [
    pair(fill("#aab4c2", "M13 30L13 6q10 4 15 14z"), fill("#5d6878", "M16.5 22v-10l7 8z")),
    fill("#aab4c2", "M32 16q18 0 20 17l5 7Q44 55 32 55T7 40l5-7q2-17 20-17"),
    fill(WHITE, "M32 35q5 1 8 4q6-3 15 2Q44 55 32 55T9 41q9-5 15-2q3-3 8-4"),
    eyes(31, 23.5),
    snout(40),
  ],
  robot: [
    line("M32 18V9", "#dfe6ee", 2.5),
    oval("#ff5a4d", 32, 8, 3.8),
    pair(fill("#ffc83d", "M6 29h7v13H6z")),
    fill("#dfe6ee", "M18 17h28a7 7 0 017 7v22a7 7 0 01-7 7H18a7 7 0 01-7-7V24a7 7 0 017-7"),
    fill("#1e2a3a", "M21 23h22a5 5 0 015 5v14a5 5 0 01-5 5H21a5 5 0 01-5-5V28a5 5 0 015-5"),
    pair(oval("#5ff2e0", 25, 32, 3.4, 4)),
    line("M26 40q6 4.5 12 0", "#5ff2e0", 2.2),
  ],
};
const PAW = [oval(WHITE, 32, 41, 12, 10), pair(oval(WHITE, 16, 30, 5, 6), oval(WHITE, 26, 20, 5, 6.5))];

/** The parts of an animal's face, back to front. One that has no drawing gets a paw print. */
export const partsOf = (animal) => (Object.hasOwn(DRAWINGS, animal) ? DRAWINGS[animal] : PAW).flat(Infinity);
