// Line icons on a grid of 24.

import { h } from "../dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  play: "M7 4.5v15l12-7.5z",
  rush: "M4 6l6 6-6 6M11 6l6 6-6 6M20.5 6v12",
  pause: "M8 5v14M16 5v14",
  close: "M6 6l12 12M18 6L6 18",
  tick: "M4.5 12.5l5 5 10-11",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 010 11h-3",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 000 11h3",
  look: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L21 21",
  again: "M20 4v5h-5M19.5 9A8 8 0 1020 14",
  swap: "M16 3l4 4-4 4M20 7H5M8 13l-4 4 4 4M4 17h15",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 100 7 3.5 3.5 0 000-7z",
  mic: "M9 6a3 3 0 016 0v5a3 3 0 01-6 0zM5.5 11a6.5 6.5 0 0013 0M12 17.5V21",
  sound: "M4 9.5h3.5L12 5v14l-4.5-4.5H4zM15.5 9a4 4 0 010 6M18 6a8 8 0 010 12",
  silent: "M4 9.5h3.5L12 5v14l-4.5-4.5H4zM16 9.5l5 5M21 9.5l-5 5",
  clock: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3.5 2",
  cup: "M7 4h10v6a5 5 0 01-10 0zM7 6H3.5c0 3 1 5 4 5.5M17 6h3.5c0 3-1 5-4 5.5M12 15v5M8 20h8",
  card: "M8 3h8a2 2 0 012 2v14a2 2 0 01-2 2H8a2 2 0 01-2-2V5a2 2 0 012-2zM12 9l2 3-2 3-2-3z",
  counts: "M9.5 4L8 20M16 4l-1.5 16M4.5 9h16M3.5 15h16",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  save: "M12 4v11M7 10.5l5 5 5-5M4 20h16",
  warn: "M12 3.5L2.5 20h19zM12 10v4.5M12 17.3v.2",
  ask: "M8 8.5a4 4 0 116 3.5c-1.3.8-2 1.5-2 3M12 19v.2",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0112 0c0 4-3 5-3 8zM10 20.5h4",
  tablet: "M7 3h10a2 2 0 012 2v14a2 2 0 01-2 2H7a2 2 0 01-2-2V5a2 2 0 012-2zM11 18h2",
  pencil: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  power: "M12 3v9M7 6a8 8 0 1010 0",
  flag: "M5 21V4M5 4h14l-3 4.5 3 4.5H5",
  more: "M4 7h16M4 12h16M4 17h16",
  level: "M5 9h14M5 15h14",
  keys: "M3 6h18v12H3zM7 10h.2M12 10h.2M17 10h.2M8 14.5h8",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
