// Step 6, for those who need it: teaching the referee an unusual deck.

import { h } from "../dom.js";
import { command } from "../link.js";
import { cardFace, cardName } from "../ui/cards.js";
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
  h("p.soft", "A picture deck needs no teaching."),
  h("h3", "Learn my deck"),
  h(
    ".row",
    button("Show one suit", learn("S"), { icon: "card" }),
    button("Show the whole deck", learn("SHDC"), { icon: "card" }),
  ),
  modelOffer(view),
];

const DOUBTS = {
  another: (like, asked) => `That looks like the ${cardName(like)} to me, and I asked for the ${cardName(asked)}.`,
  again: (like) => `That is the card that I took as the ${cardName(like)}. If that was wrong, tap it below.`,
  picture: () => "That looks like a card of a picture deck, which needs no teaching.",
  no_card: () => "I cannot see a whole new card. Lay it face up and flat, and take your hand away.",
};

const question = ({ why, like, may_insist }, asked) =>
  note(
    "warn",
    DOUBTS[why](like, asked),
    may_insist &&
      h(
        ".row",
        button(`It is the ${cardName(asked)}`, () => command("insist_on_card")),
      ),
  );

const takenCards = (taken) =>
  h(
    ".taken-cards",
    { role: "group", "aria-label": "The cards that I took" },
    taken.map(({ card, src }) =>
      h(
        "button",
        { "aria-label": `Show the ${cardName(card)} again`, onclick: () => command("ask_for_card", { card }) },
        h("img", { src, alt: "" }),
        cardFace(card),
      ),
    ),
  );

const lesson = ({ asked, shown, of, ready, problem, doubt, failed, taken }) => [
  h("h1", "Learn my deck"),
  failed.length > 0 &&
    note("warn", `I checked myself, and cannot yet read the ${failed.map(cardName).join(" or the ")}.`),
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
    : note(problem ? "warn" : "tip", problem ?? "I am checking that I can read them all."),
  asked && doubt && question(doubt, asked),
  progress("Cards shown", shown / of),
  h(
    ".row",
    button("One back", () => command("ask_for_card", { card: "last" }), { icon: "undo", disabled: !shown }),
    button("Skip it", () => command("ask_for_card", { card: "next" }), { disabled: !asked }),
    button("Stop", learn(""), { kind: "quiet" }),
  ),
  taken.length > 0 && [h("p.soft", "This is what I took. Tap one that is wrong."), takenCards(taken)],
];
