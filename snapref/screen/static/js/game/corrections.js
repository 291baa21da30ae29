// The players have the last word. Each of these is one or two taps.

import { h } from "../dom.js";
import { command, page, set } from "../link.js";
import { cardButtons, cardFace } from "../ui/cards.js";
import { button, dialog, iconButton, openDialog, thenClose } from "../ui/controls.js";
import { playerButton, tag } from "../ui/players.js";
import { clock } from "../ui/words.js";
import { checkThat } from "./check.js";
import { setCounts } from "./counts.js";

const RECENT_FLIPS = 4;
/** A second press within this time is a slip of the finger. Systems allow a double click about half a second. */
const DOUBLE_TAP_MS = 700;

const shown = (view) => view.rulings.filter((ruling) => ruling.t <= (view.timeline?.at ?? Infinity) + 0.1);

/** The latest ruling that has this flag; in a video, the latest up to the moment on show. */
export const latest = (view, flag) => shown(view).findLast((ruling) => ruling[flag]);

/** The question that is open at the moment on show, if one is. */
export const openAsk = (view) => (view.ask.length ? shown(view).findLast((ruling) => ruling.kind === "ask") : null);

let justPressed = null;

/** Undo or redo, once however often it is pressed in a hurry. */
export function step(name, view) {
  if (justPressed === name) return;
  justPressed = name;
  setTimeout(() => {
    if (justPressed === name) justPressed = null;
    set();
  }, DOUBLE_TAP_MS);
  set();
  command(name, { taps: view.taps });
}

const stepButton = (view, name, label, disabled) =>
  button(label, () => step(name, view), { icon: name, disabled, "aria-disabled": disabled || justPressed === name });

export function corrections(view) {
  const race = latest(view, "has_finish");
  const given = latest(view, "can_give");
  return h(
    "nav.corrections",
    { "aria-label": "Put it right" },
    button("Photo finish", () => command("show_photo", { key: race.key }), { icon: "flag", disabled: !race }),
    stepButton(view, "undo", "Undo", false),
    stepButton(view, "redo", "Redo", !view.can_redo),
    button("Give to…", () => give(given), { icon: "swap", disabled: !given }),
    button("Wrong card", () => nameCard(), { icon: "pencil", disabled: !view.flips.length }),
    button("Check that", checkThat, { icon: "look" }),
    button("Set counts", setCounts, { icon: "counts", disabled: view.mid_game }),
    button("Rulings", () => openDialog(history), { icon: "clock", disabled: !view.rulings.length }),
  );
}

const wentOut = (view, name) => view.rulings.findLast((ruling) => ruling.kind === "out" && ruling.player === name)?.t;

function give(ruling) {
  openDialog((view) => {
    const { players, seats } = view;
    const others = players.filter(
      (name, seat) => name !== ruling.player && (!seats[seat].out || wentOut(view, name) >= ruling.t),
    );
    return dialog(
      "Who was it really?",
      {},
      h("p.lead", `I said: ${ruling.headline}`),
      h(
        ".player-buttons",
        others.map((player) => playerButton(players, player, () => thenClose("give", { key: ruling.key, player }))),
      ),
    );
  });
}

/** For the top card of one pile, or with none for the last few cards. The list stays as it was while play goes on. */
export function nameCard(pile) {
  const { flips, players } = page.view;
  const onTop =
    pile &&
    flips.find(
      (flip) => pile.kind === "centre" || (pile.kind === "own" ? flip.player === pile.owner : flip.card === pile.card),
    );
  const offered = onTop ? [onTop] : flips.slice(0, RECENT_FLIPS);
  const row = (flip) =>
    h(
      "li.naming",
      h(".row", cardFace(flip.card), tag(players, flip.player)),
      cardButtons(`The card of ${flip.player}`, flip.card, (card) => thenClose("name_card", { flip: flip.id, card })),
    );
  const lead = !offered.length
    ? "No card has been flipped yet."
    : offered.length > 1
      ? "The newest is first. Tap what it really is."
      : "Tap what it really is.";
  openDialog(() => dialog("Which card was it?", { kind: "wide" }, h("p.lead", lead), h("ul.list", offered.map(row))));
}

function history(view) {
  const watch = (ruling) => thenClose("show_photo", { key: ruling.key });
  const row = (ruling) =>
    h(
      "li",
      h("div", h("b", ruling.headline), h("p.soft", clock(ruling.t), " · ", ruling.reason)),
      ruling.can_give && iconButton("swap", "Give to someone else", () => give(ruling)),
      ruling.has_finish && iconButton("flag", "Photo finish", () => watch(ruling)),
    );
  return dialog("Rulings", {}, h("ul.list", view.rulings.toReversed().map(row)));
}
