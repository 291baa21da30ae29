// The scoreboard: the table, the verdict, the players and the ways to put things right.

import { h } from "../dom.js";
import { command, page, slowCommand } from "../link.js";
import { howToPlay } from "../lobby/screen.js";
import { showPastGames } from "../past.js";
import { rankName } from "../ui/cards.js";
import { button, confirmFirst, dialog, iconButton, note, openDialog, toggle } from "../ui/controls.js";
import { frame, modelOffer, quitButton, spring, problemNotes } from "../ui/frame.js";
import { phonesButton } from "../ui/phones.js";
import { icon } from "../ui/icons.js";
import { cardMark, outlines, rimMark, tableView } from "../ui/table.js";
import { clock } from "../ui/words.js";
import { soundIsOn, switchSound } from "./announcer.js";
import { corrections, nameCard, openAsk } from "./corrections.js";
import { highlightsButton } from "./films.js";
import { isPaused } from "./keys.js";
import { photoFinish } from "./photo.js";
import { deckPanel } from "./picture_deck.js";
import { results } from "./results.js";
import { seats } from "./seats.js";
import { timeline } from "./timeline.js";
import { answers, verdict, winner } from "./verdict.js";

export function gameScreen(view) {
  const isOver = view.over && view.results && view.rulings.some((ruling) => ruling.kind === "game_over");
  return frame(
    bar(view),
    h(
      "main.game",
      { class: isOver && "over" },
      isOver
        ? [winner(view, endButtons(view)), results(view.players, view.results)]
        : [
            h(
              ".arena",
              { vars: { aspect: view.picture?.aspect ?? 16 / 9 } },
              table(view),
              h(".telling", verdict(view), remarks(view)),
            ),
            seats(view),
          ],
      h("footer", view.timeline && timeline(view), corrections(view)),
    ),
    view.photo && (view.photo.automatic && page.dialog ? h("span", { mounted: closePhoto }) : photo(view)),
  );
}

function bar(view) {
  const paused = isPaused(view);
  return [
    h("span.title", view.title),
    view.seconds_left !== null &&
      h(
        "span.pill",
        { role: "timer", "aria-label": "Time left", class: view.seconds_left <= 30 && "soon" },
        icon("clock"),
        clock(view.seconds_left),
      ),
    view.counted && counted(view.counted),
    spring(),
    keepButton(view),
    wayBack(view),
    button(soundIsOn() ? "Sound is on" : "Turn sound on", () => switchSound(!soundIsOn()), {
      icon: soundIsOn() ? "sound" : "silent",
      kind: ["sound", soundIsOn() && "quiet"],
    }),
    view.live &&
      !view.over &&
      button(paused ? "Play on" : "Pause", () => command("pause", { on: !paused }), {
        icon: paused ? "play" : "pause",
      }),
    iconButton("more", "Menu", () => openDialog(menu)),
  ];
}

const keepButton = (view) =>
  !view.live &&
  (view.kept
    ? h("span.pill.kept", { role: "status" }, icon("tick"), h("span.label", "Kept"))
    : button("Keep this game", () => command("keep"), { icon: "save" }));

/** A live game has no button for it, but the browser's Back leads the same way. */
function wayBack(view) {
  const [label, loss] = view.way_back
    ? [view.way_back, !view.kept && view.taps > 0 && "Your corrections have not been kept."]
    : ["Leave the table", view.started && !view.over && "This game is not finished yet."];
  const leave = () => slowCommand("leave");
  const onclick = () => (loss ? confirmFirst(`${label}?`, loss, label, leave) : leave());
  return (
    (view.way_back || view.has_exits) &&
    button(label, onclick, { icon: "back", kind: "quiet", hidden: !view.way_back, "data-back": true })
  );
}

const counted = ({ last, next }) =>
  h(
    "span.pill.counted",
    last
      ? [h("small", "Count"), rankName(last), h("small", `then ${rankName(next)}`)]
      : [h("small", "Count from"), rankName(next)],
  );

function table(view) {
  const { players } = view;
  const piles = view.piles.map((pile) => ({ ...pile, seat: players.indexOf(pile.owner) }));
  return tableView(
    view.picture,
    { blank: view.live ? "Waiting for the camera" : "No picture", rim: true },
    outlines(piles),
    piles.map((pile) => cardMark(pile, pile.kind === "pot" && "Pot", () => nameCard(pile))),
    view.seats.map(({ name, at }) => at && rimMark(players, name, at, name === view.turn)),
  );
}

const remarks = (view) => [
  deckPanel(view),
  view.live &&
    !view.started &&
    view.engine === "builtin" &&
    modelOffer(view, "I am listening with the built-in engine. "),
  problemNotes(view.problems.filter((problem) => !problem.pauses)),
  h(
    ".notes",
    { role: "status" },
    [view.remark, ...view.advice]
      .filter(Boolean)
      .slice(0, 1)
      .map((text) => note("tip", text)),
  ),
];

const closePhoto = () => command("show_photo", { key: null });

const photo = (view) =>
  photoFinish({
    ...view.photo,
    players: view.players,
    animals: view.animals,
    handicaps: view.handicaps,
    close: closePhoto,
    keep: () => view.photo.automatic && command("show_photo", { key: view.photo.ruling.key }),
    note: view.live && !view.over && view.photo.pauses && "The game waits while you watch.",
    extra: view.photo.ruling.key === openAsk(view)?.key && answers(view),
  });

const endButtons = (view) => [
  view.has_exits && button("Rematch", () => slowCommand("rematch"), { icon: "again", kind: "main big" }),
  highlightsButton(view),
  view.has_exits && [
    button("Another game", () => slowCommand("another_game"), { icon: "card" }),
    button("Past games", showPastGames, { icon: "cup" }),
  ],
];

function menu(view) {
  const abandon = (label, name, how) =>
    button(
      label,
      () =>
        view.started && !view.over
          ? confirmFirst(`${label}?`, "This game is not finished yet.", label, () => slowCommand(name))
          : slowCommand(name),
      { icon: how },
    );
  const option = (title, on, name) =>
    h(
      "li",
      h("b", title),
      toggle(title, on, (to) => command(name, { on: to })),
    );
  return dialog(
    "Menu",
    {},
    h(
      "ul.list",
      option("Show matches, as a hint", view.hints, "show_hints"),
      option("Replay close races", view.auto_replay, "auto_replay"),
    ),
    h(
      ".menu",
      view.has_exits && [
        abandon("Rematch", "rematch", "again"),
        abandon("Another game", "another_game", "card"),
        abandon("Leave the table", "leave", "back"),
      ],
      button("How to play", () => openDialog(() => dialog(`How to play ${view.title}`, {}, howToPlay(view))), {
        icon: "bulb",
      }),
      phonesButton(""),
      quitButton(""),
    ),
    view.engine === "builtin" && [h("p.soft", "This game listens with the built-in engine."), modelOffer(view)],
  );
}
