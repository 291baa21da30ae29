// Draws whichever screen the referee is on.

import { checkupScreen } from "./checkup.js";
import { h, render } from "./dom.js";
import { announce, wakeSound } from "./game/announcer.js";
import { gameKey } from "./game/keys.js";
import { gameScreen } from "./game/screen.js";
import { keepHistory } from "./history.js";
import { homeScreen } from "./home.js";
import { connect, page } from "./link.js";
import { lobbyScreen } from "./lobby/screen.js";
import { reopenPast } from "./past.js";
import { setupScreen } from "./setup/screen.js";
import { seatPickerScreen } from "./setup/seat_picker.js";
import { restoreFocus } from "./ui/controls.js";
import { frame } from "./ui/frame.js";

const SCREENS = {
  home: homeScreen,
  checkup: checkupScreen,
  setup: setupScreen,
  seat_picker: seatPickerScreen,
  lobby: lobbyScreen,
  game: gameScreen,
};

const notice = (title, text) => frame(null, h(".middle", { role: "status" }, h("h1", title), h("p.lead", text)));

function screen({ view, connected, side }) {
  if (!view) return notice("One moment", "Looking for the referee.");
  if (view.screen === "closed")
    return notice("All done. Thanks for playing!", view.farewell || "You can close this page.");
  if (!connected)
    return notice("The referee has gone", "If snapref has stopped, start it again. Every ruling so far is kept.");
  return side ? side() : SCREENS[view.screen](view);
}

let addressAtLoad = location.hash.slice(1);
history.replaceState(history.state, "", location.pathname + location.search);

function draw() {
  if (page.view && addressAtLoad) reopenPast(addressAtLoad);
  if (page.view) addressAtLoad = null;
  const live = page.connected && page.view?.screen !== "closed";
  render(
    document.getElementById("page"),
    h("div", { key: `${page.view?.visit} ${Boolean(page.side)}`, class: page.busy && "busy" }, screen(page)),
    live && page.dialog?.(page.view),
    // A popover is the only thing that can lie over an open dialog.
    page.toast &&
      h(
        ".toast",
        { key: page.toast, role: "alert", popover: "manual", mounted: (el) => el.showPopover?.() },
        page.toast,
      ),
  );
  restoreFocus();
  keepHistory();
  announce(live && page.view?.screen === "game" ? page.view : null);
}

// The second half of a double click must not go a step further, or land on whatever the first brought up.
let visitAtClick;
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2) visitAtClick = page.view?.visit;
    else if (visitAtClick !== page.view?.visit || event.target.closest("[data-once]")) event.stopPropagation();
  },
  { capture: true },
);
document.addEventListener("click", wakeSound);
document.addEventListener("keydown", (event) => {
  if (page.view?.screen === "game") gameKey(event, page.view);
  if (!event.target.closest(".sound")) wakeSound();
});
connect(draw);
draw();
