// The first screen: carry on, play again at a remembered table, or set one up.

import { h } from "./dom.js";
import { command, page, request, set, slowCommand } from "./link.js";
import { showPastGames } from "./past.js";
import { cardFace } from "./ui/cards.js";
import { button, closeDialog, dialog, iconButton, note, openDialog, thenClose } from "./ui/controls.js";
import { frame, modelOffer, quitButton, spring } from "./ui/frame.js";
import { phonesButton } from "./ui/phones.js";
import { tag } from "./ui/players.js";
import { day } from "./ui/words.js";

export function homeScreen(view) {
  const isNew = !view.tables.length && !view.unfinished && !view.requested;
  const setUp = button(isNew ? "Set up our table" : "Set up another table", () => slowCommand("set_up"), {
    icon: "camera",
    kind: isNew && "main big",
  });
  return frame(
    [spring(), button("Past games", showPastGames, { icon: "cup", kind: "quiet" }), phonesButton(), quitButton()],
    h(
      "main.home",
      h(".fan", { "aria-hidden": true }, cardFace("7S"), cardFace("7H")),
      h("h1", isNew ? "Who said it first?" : "Ready for a game?"),
      isNew &&
        h(
          "p.lead",
          "Put a camera over the table and play Snap, Slapjack or Egyptian Ratscrew with your own cards. I watch, listen and settle every argument. Setting up takes about a minute.",
        ),
      view.unfinished && unfinished(view.unfinished),
      view.requested &&
        offer(
          view.requested,
          "A new game",
          button("Play", () => slowCommand("play_requested"), { icon: "play", kind: "big" }),
        ),
      view.tables.map((table, index) => remembered(table, index === 0 && !view.unfinished)),
      setUp,
      h(
        ".row.extras",
        button("Watch a demo", () => slowCommand("show_demo"), { icon: "play", kind: "quiet" }),
        button("Open a video", () => document.querySelector("[type=file]").click(), { icon: "look", kind: "quiet" }),
        button("Check this computer", () => slowCommand("check_up"), { icon: "tick", kind: "quiet" }),
        view.shortcut === "declined" && button("Desktop shortcut", answerShortcut(true), { icon: "plus", kind: "quiet" }),
      ),
      h("input", { type: "file", accept: "video/*,.mkv", hidden: true, onchange: openVideo }),
      shortcutOffer(view.shortcut),
      modelOffer(view),
    ),
  );
}

async function openVideo({ target }) {
  const [file] = target.files;
  if (!file || page.busy) return;
  set({ busy: true });
  await request(`/_/video?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
  target.value = "";
  set({ busy: false });
}

const answerShortcut = (wanted) => () => command("answer_shortcut", { wanted });

function shortcutOffer(state) {
  if (state === "made") return note("good", "There is a shortcut called snapref on your desktop. Start me from there.");
  return (
    state === "offered" &&
    note(
      "tip",
      "Next time, start me with a double click.",
      h(
        ".row",
        button("Put a shortcut on the desktop", answerShortcut(true)),
        button("No thanks", answerShortcut(false), { kind: "quiet" }),
      ),
    )
  );
}

const offer = ({ players = [], title }, caption, main, ...others) =>
  h(
    "section.panel.offer",
    h(
      ".stack",
      h(
        ".row.who",
        players.map((name) => tag(players, name)),
      ),
      h("p.soft", [title, caption].filter(Boolean).join(" · ")),
    ),
    main,
    others.length > 0 && h(".row.others", others),
  );

const unfinished = (game) =>
  offer(
    game,
    `not finished, from ${day(game.started)}`,
    button("Carry on", () => slowCommand("carry_on"), { icon: "play", kind: "main big" }),
  );

function remembered(table, isFirst) {
  const details = { table: table.name };
  const forget = iconButton("bin", "Forget this table", () => askToForget(details), { class: "quiet" });
  if (table.problem) return h("section.panel.offer", note("warn", table.problem), forget);
  return offer(
    table,
    day(table.used),
    button("Play", () => slowCommand("play", details), { icon: "play", kind: isFirst ? "main big" : "big" }),
    button("Change the game", () => command("choose", details), { icon: "card", kind: "quiet" }),
    button("Change the table", () => slowCommand("set_up", details), { icon: "camera", kind: "quiet" }),
    spring(),
    forget,
    table.lost && note("warn", table.lost, " You can play without them, or make them again with “Change the table”."),
  );
}

function askToForget(details) {
  const forget = (with_games) => () => thenClose("forget", { ...details, with_games });
  openDialog(() =>
    dialog(
      "Forget this table?",
      {},
      h("p", "Its seats, voices and learned deck are deleted."),
      h(
        "p",
        "Each past game has its own copy of the voices, and the picture and sound of its races. They stay, unless you delete the games too.",
      ),
      h(
        ".actions",
        button("Cancel", closeDialog),
        button("Forget it", forget(false), { kind: "danger" }),
        button("Forget it and its games", forget(true), { kind: "danger" }),
      ),
    ),
  );
}
