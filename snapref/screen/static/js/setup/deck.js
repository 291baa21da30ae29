// Step 6, for those who need it: teaching the referee an unusual deck.

import { h } from "../dom.js";
import { command } from "../link.js";
import { RANKS, cardFace, cardName } from "../ui/cards.js";
import { button, note, progress } from "../ui/controls.js";
import { modelOffer } from "../ui/frame.js";
import { tableView } from "../ui/table.js";
import { readCards } from "./camera.js";

const learn = (suits) => () => command("learn_deck", { suits: [...suits] });

export const deckStep = (view) => ({
  done: !view.progress.learning,
  picture: tableView(view.picture, {}, readCards(view.progress.cards)),
  content: view.progress.learning ? lesson(view.progress) : offer(view),
});

const offer = (view) => [
  h("h1", view.to_place === null ? "All set!" : "Nearly there"),
  view.to_place !== null && note("warn", h("bdi", view.to_place), " has no seat yet. Go back to step 3."),
  view.has_deck
    ? note(
        "good",
        "I have learned your deck. Lay a card to try me.",
        h(
          ".row",
          button("Forget it", () => command("forget_deck")),
        ),
      )
    : h("p.lead", "I read most decks straight away. Lay a King or a Queen to try me. If I get it wrong, teach me."),
  h("h3", "Learn my deck"),
  h(
    ".row",
    button("Show one suit", learn("S"), { icon: "card" }),
    button("Show the whole deck", learn("SHDC"), { icon: "card" }),
  ),
  modelOffer(view),
];

const lesson = ({ asked, shown, of, ready, problem }) => [
  h("h1", "Learn my deck"),
  asked
    ? h(
        ".prompt.seat-none.asked",
        { key: asked, role: "status" },
        cardFace(asked),
        h(
          "p",
          ready ? ["Lay the ", h("b", cardName(asked)), " in the middle, and take your hand away."] : "One moment…",
        ),
      )
    : problem && note("warn", problem),
  progress("Cards shown", shown / of),
  h(
    ".row",
    button("One back", () => command("ask_for_card", { card: "last" }), { icon: "undo", disabled: !shown }),
    of > RANKS.length && button("We lack it", () => command("ask_for_card", { card: "next" }), { disabled: !asked }),
    button("Stop", learn(""), { kind: "quiet" }),
  ),
];
