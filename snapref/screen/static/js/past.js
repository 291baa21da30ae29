// Past games and the family's records.

import { h } from "./dom.js";
import { highlightsButton } from "./game/films.js";
import { photoFinish } from "./game/photo.js";
import { results } from "./game/results.js";
import { showSide } from "./history.js";
import { command, page, request, set, slowCommand } from "./link.js";
import { rivalries } from "./rivalries.js";
import { button, closeDialog, confirmFirst, iconButton, openDialog } from "./ui/controls.js";
import { frame, spring } from "./ui/frame.js";
import { icon } from "./ui/icons.js";
import { nameOf, tag, withAnimals } from "./ui/players.js";
import { clock, count, day, inSeconds } from "./ui/words.js";

const ADDRESS = "past";
const backButton = (goBack) => button("Back", goBack, { icon: "back", "data-back": true });

/** After a reload, shows again the list or the game that the address names. */
export function reopenPast(address) {
  const [screen, name] = address.split("/");
  if (screen === ADDRESS) name ? showGame({ name: decodeURIComponent(name) }) : showPastGames();
}

export async function showPastGames() {
  const past = await request("/_/games");
  if (past) showSide(ADDRESS, () => overview(past));
}

function goBack() {
  set({ side: null });
  if (page.view.screen === "home") command("look_again");
}

const overview = (past) =>
  frame(
    [spring(), backButton(goBack)],
    past.games.length
      ? h(
          "main.column.stack",
          h("h1", "Family records"),
          records(past),
          rivalries(past),
          h("section.panel", h("h2", "Past games"), h("ul.list", past.games.map(row))),
        )
      : h("main.middle", h("h1", "No games yet"), h("p.lead", "Your games and records will be here.")),
  );

const record = (name, title, ...content) => h("section.panel.record", h("h3", icon(name), title), content);
const holder = (best, value) =>
  best
    ? [h("p.figure", value(best.value)), h("p", h("b", nameOf(best.name)), h("span.soft", ` · ${day(best.started)}`))]
    : h("p.soft", "Not set yet");

const records = (past) =>
  h(
    ".records",
    record(
      "cup",
      "Games won",
      h(
        "ol.standings",
        past.standings.map((row) => h("li", h("b", nameOf(row.name)), h("span", h("b", row.won), ` of ${row.played}`))),
      ),
    ),
    record(
      "clock",
      "Quickest ever",
      holder(past.fastest, (ms) => inSeconds(ms / 1000)),
    ),
    record(
      "card",
      "Biggest pile",
      holder(past.biggest_pile, (cards) => count(cards, "card")),
    ),
  );

const outcome = (game) =>
  !game.finished ? "Not finished" : game.winner === null ? "A draw" : [nameOf(game.winner), " won"];

const row = (game) => (game.problem ? damagedRow(game) : gameRow(game));
const deleteButton = (game) => iconButton("bin", "Delete this game", () => askToDelete(game), { class: "quiet" });

const damagedRow = (game) =>
  h(
    "li.past-game.damaged",
    h("div", h("b", "A damaged game"), h("p.soft", day(game.started), " · ", game.problem)),
    deleteButton(game),
  );

const gameRow = (game) =>
  h(
    "li.past-game",
    h(
      "div",
      h("b", game.title, ": ", outcome(game)),
      h(
        ".row.soft",
        day(game.started),
        withAnimals(game.animals, () => game.players.map((name) => tag(game.players, name))),
        game.superseded && "Kept again later, so not in the records",
      ),
    ),
    button("Open", () => showGame(game)),
    deleteButton(game),
  );

function askToDelete(game) {
  confirmFirst(
    "Delete this game?",
    game.problem
      ? "Its files go for good."
      : `Its log, pictures and sound (${game.megabytes} MB) go for good, and it leaves the records.`,
    "Delete",
    async () => {
      await command("delete_game", { name: game.name });
      showPastGames();
    },
  );
}

async function showGame(summary) {
  const game = await request(`/_/game?name=${encodeURIComponent(summary.name)}`);
  if (!game) return;
  const watch = (ruling) =>
    openDialog(() =>
      withAnimals(game.animals, () => photoFinish({ ...game, ruling, game: game.name, close: closeDialog })),
    );
  const rulingRow = (ruling) =>
    h(
      "li",
      h("div", h("b", ruling.headline), h("p.soft", clock(ruling.t), " · ", ruling.reason)),
      ruling.has_finish && iconButton("flag", "Photo finish", () => watch(ruling)),
    );
  showSide(`${ADDRESS}/${encodeURIComponent(game.name)}`, () =>
    frame(
      [
        spring(),
        button("Correct this game", () => slowCommand("correct_game", { name: game.name }), { icon: "pencil" }),
        backButton(showPastGames),
      ],
      h(
        "main.column.stack",
        h(".row", h("h1", game.title, ": ", outcome(game)), spring(), highlightsButton(game, game.name)),
        withAnimals(game.animals, () => results(game.players, game.results)),
        h("section.panel", h("h2", "Rulings"), h("ul.list", game.rulings.map(rulingRow))),
      ),
    ),
  );
}
