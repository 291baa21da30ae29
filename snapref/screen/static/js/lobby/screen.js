// Choosing the game, its house rules and the dealer.

import { h } from "../dom.js";
import { command, slowCommand } from "../link.js";
import { cardFace } from "../ui/cards.js";
import { button, toggle } from "../ui/controls.js";
import { frame, modelOffer, spring, tabletButton } from "../ui/frame.js";
import { icon } from "../ui/icons.js";
import { deal, drawDialog } from "./dealer.js";
import { houseRules, littleOnes, ruleRow } from "./rules.js";

const GAMES = [
  ["snap", "Snap", "Two cards match? Shout first!", ["7S", "7H"]],
  ["slapjack", "Slapjack", "See a Jack? Slap it first!", ["JD"]],
];

export const howToPlay = (view) =>
  h(
    "ol.how",
    view.how_to_play.map((sentence) => h("li", sentence)),
  );

export function lobbyScreen(view) {
  const midGame = toggle("Starts in the middle", view.mid_game, (on) => command("starts_mid_game", { on }));
  return frame(
    [spring(), view.live && tabletButton(), button("Back", () => command("back"), { icon: "back", kind: "quiet", "data-back": true })],
    h(
      "main.lobby.column",
      h(
        ".stack",
        h("h1", view.live ? "What shall we play?" : "What are they playing?"),
        h(
          ".games",
          GAMES.map((game) => gameTile(view, ...game)),
        ),
        view.live
          ? littleOnes(view)
          : h(
              "section.panel",
              ruleRow(
                "Starts in the middle",
                "The video begins during a game. I rule its races, but cannot count the cards.",
                midGame,
              ),
            ),
        houseRules(view),
      ),
      h(
        ".stack.beside",
        h(
          "section.panel.stack",
          deal(view),
          button(view.live ? "Start the game" : "Referee the video", () => slowCommand("start"), {
            icon: "play",
            kind: "main big start",
          }),
        ),
        h("section.panel.stack", h("h2", `How to play ${view.title}`), howToPlay(view)),
        view.game === "snap" && modelOffer(view),
      ),
    ),
    view.draw && drawDialog(view),
  );
}

const gameTile = (view, game, title, line, cards) =>
  h(
    "button.game-tile",
    { "aria-pressed": view.game === game, onclick: () => command("choose_game", { game }) },
    h(".fan", { "aria-hidden": true }, cards.map(cardFace)),
    h("span", h("b", title), h("span", line)),
    view.game === game && icon("tick"),
  );
