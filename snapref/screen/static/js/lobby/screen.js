// Choosing the game, its house rules and the dealer.

import { h } from "../dom.js";
import { command, slowCommand } from "../link.js";
import { cardFace } from "../ui/cards.js";
import { button, toggle } from "../ui/controls.js";
import { frame, modelOffer, spring } from "../ui/frame.js";
import { phonesButton } from "../ui/phones.js";
import { icon } from "../ui/icons.js";
import { withAnimals } from "../ui/players.js";
import { whoIsWho } from "./animals.js";
import { deal, drawDialog } from "./dealer.js";
import { claimStyle, houseRules, littleOnes, robot, ruleRow } from "./rules.js";

const TILE_CARDS = {
  snap: ["7S", "7H"],
  one_pile: ["3C", "3D"],
  slapjack: ["JD"],
  ratscrew: ["5H", "KS", "5C"],
  beggar: ["QH", "AS"],
};

export const howToPlay = (view) =>
  h(
    "ol.how",
    view.how_to_play.map((sentence) => h("li", sentence)),
  );

/** The animals are everybody's, so a player who is alone needs theirs picked out. */
export const lobbyScreen = (view) =>
  withAnimals(
    view.players.map((name) => view.animals[view.everybody.indexOf(name)]),
    () => lobby(view),
  );

function lobby(view) {
  const midGame = toggle("Starts in the middle", view.mid_game, (on) => command("starts_mid_game", { on }));
  return frame(
    [
      spring(),
      view.live && phonesButton(),
      button("Back", () => command("back"), { icon: "back", kind: "quiet", "data-back": true }),
    ],
    h(
      "main.lobby.column",
      h(
        ".stack",
        h("h1", view.live ? "What shall we play?" : "What are they playing?"),
        h(".games", view.tiles.map(gameTile)),
        claimStyle(view),
        whoIsWho(view),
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
        robot(view),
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

const gameTile = ({ name, title, line, also_called: others, chosen, possible }) =>
  h(
    "button.game-tile",
    { class: name, "aria-pressed": chosen, disabled: !possible, onclick: () => command("choose_game", { game: name }) },
    h(".fan", { "aria-hidden": true }, TILE_CARDS[name].map(cardFace)),
    h("span", h("b", title), h("span", line), h("small", `Also called ${others.join(", ")}`)),
    chosen && icon("tick"),
  );
