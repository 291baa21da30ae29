// What a picture deck adds to the scoreboard: its size, the picture to slap, and choosing among its pictures.

import { h } from "../dom.js";
import { command, set } from "../link.js";
import { cardFace, cardName, isPicture, pictureButtons } from "../ui/cards.js";
import { button, closeDialog, dialog, openDialog, stepper } from "../ui/controls.js";

const USUAL_SIZE = 36;

const tell = async (details) => (await command("describe_deck", details)) && closeDialog();

/** The pictures that made a ruling's match. `game` names a past game. */
export const matchedPictures = ({ cards = [] }, game) =>
  cards.some(isPicture) &&
  h(
    ".fan.matched-pictures",
    cards.map((card) => cardFace(card, { game })),
  );

export function deckPanel({ deck, players }) {
  if (!deck) return null;
  const size = deck.size ? `${deck.size} cards` : "How many cards?";
  return h(
    ".row.deck-panel",
    deck.slaps && (deck.slap ? toSlap(deck) : h("b", "Lay the picture to slap in the middle.")),
    deck.can_count &&
      button(size, () => askForSize(deck, players), { icon: "counts", kind: deck.size ? "quiet" : undefined }),
  );
}

const toSlap = (deck) =>
  h(
    "button.to-slap",
    { onclick: () => openDialog(choosePicture), "aria-label": `Slap ${cardName(deck.slap)}: change it` },
    h("b", "Slap"),
    cardFace(deck.slap),
  );

const choosePicture = ({ deck }) =>
  dialog(
    "Which picture is slapped?",
    { kind: "wide" },
    h("p.lead", "Tap it. If it is not here yet, lay it on the pile."),
    deck && pictureButtons(deck, "The picture to slap", deck.slap, (slap) => tell({ slap })),
  );

function askForSize(deck, players) {
  let size = deck.size ?? USUAL_SIZE;
  const change = (value) => {
    size = value;
    set();
  };
  openDialog(() =>
    dialog(
      "How many cards has the deck?",
      {},
      h("p.lead", "All that were dealt. The box usually says."),
      h(
        ".rule-head",
        stepper("Cards in the deck", size, change, { min: Math.max(2, players.length) }),
        button("Save", () => tell({ size }), { icon: "tick", kind: "main" }),
      ),
    ),
  );
}
