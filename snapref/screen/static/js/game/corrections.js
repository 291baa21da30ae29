// The players have the last word. Each of these is one or two taps.

import { h } from "../dom.js";
import { command, page, set } from "../link.js";
import { RANKS, cardFace, rankName } from "../ui/cards.js";
import { button, closeDialog, dialog, iconButton, openDialog, stepper } from "../ui/controls.js";
import { playerButton, tag } from "../ui/players.js";
import { clock, count } from "../ui/words.js";

const RECENT_FLIPS = 4;

const thenClose = async (name, details) => (await command(name, details)) && closeDialog();

/** The latest ruling that has this flag; in a video, the latest up to the moment on show. */
export const latest = (view, flag) =>
  view.rulings.findLast((ruling) => ruling[flag] && ruling.t <= (view.timeline?.at ?? Infinity) + 0.1);

export function corrections(view) {
  const race = latest(view, "has_finish");
  const given = latest(view, "can_give");
  return h(
    "nav.corrections",
    { "aria-label": "Put it right" },
    button("Photo finish", () => command("show_photo", { key: race.key }), { icon: "flag", disabled: !race }),
    button("Undo", () => command("undo"), { icon: "undo" }),
    button("Give to…", () => give(given), { icon: "swap", disabled: !given }),
    button("Wrong card", () => nameCard(), { icon: "pencil", disabled: !view.flips.length }),
    button("Set counts", () => setCounts(view), { icon: "counts" }),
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
  const rank = (flip, name) => {
    const card = name + (flip.card?.at(-1) ?? "?");
    return h(
      "button",
      {
        "aria-label": rankName(name),
        "aria-pressed": card === flip.card,
        onclick: () => thenClose("name_card", { flip: flip.id, card }),
      },
      name,
    );
  };
  const row = (flip) =>
    h(
      "li.naming",
      h(".row", cardFace(flip.card), tag(players, flip.player)),
      h(
        ".ranks",
        { role: "group", "aria-label": `The card of ${flip.player}` },
        RANKS.map((name) => rank(flip, name)),
      ),
    );
  const lead = !offered.length
    ? "No card has been flipped yet."
    : offered.length > 1
      ? "The newest is first. Tap what it really is."
      : "Tap what it really is.";
  openDialog(() => dialog("Which card was it?", { kind: "wide" }, h("p.lead", lead), h("ul.list", offered.map(row))));
}

function setCounts({ players, seats }) {
  const counts = seats.map((seat) => seat.cards ?? 0);
  const change = (seat) => (value) => {
    counts[seat] = value;
    set();
  };
  const save = () =>
    thenClose("set_counts", { cards: Object.fromEntries(players.map((name, seat) => [name, counts[seat]])) });
  openDialog((view) =>
    dialog(
      "How many cards?",
      {},
      h("p.lead", view.own_piles ? "Count each player's deck and face-up pile together." : "Count each player's deck."),
      h(
        "ul.list",
        players.map((name, seat) =>
          h("li", tag(players, name), stepper(`Cards of ${name}`, counts[seat], change(seat))),
        ),
      ),
      h(
        ".rule-head",
        h(
          "p.soft",
          `${count(
            counts.reduce((sum, each) => sum + each),
            "card",
          )} in hand`,
        ),
        button("Save", save, { icon: "tick", kind: "main" }),
      ),
    ),
  );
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
