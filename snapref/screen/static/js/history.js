// The browser's Back button does what the page's own way back does, and a reload stays where it was.

import { page, set } from "./link.js";

const wayBack = () =>
  [...document.querySelectorAll("dialog[open] > .sheet > header > button")].at(-1) ??
  document.querySelector("[data-back]");

/** Shows a screen that only this page has. `address` brings it back after a reload. */
export const showSide = (address, draw) => set({ side: draw, address, dialog: null });

let isLeaving = false;

/** After each drawing: while there is a way back, the history has one more entry, for Back to use up. */
export function keepHistory() {
  if (!page.view || isLeaving) return;
  const url = page.side && page.address ? `#${page.address}` : location.pathname + location.search;
  if (wayBack()) history[history.state?.inner ? "replaceState" : "pushState"]({ inner: true }, "", url);
  else if (history.state?.inner) {
    isLeaving = true;
    history.back();
  }
}

addEventListener("popstate", () => {
  if (!isLeaving && !history.state?.inner) wayBack()?.click();
  isLeaving = false;
  set();
});
