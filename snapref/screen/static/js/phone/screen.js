// What a phone shows: the choice of its job, the camera's state, or one player's cards, ruling and buzzer.

import { h } from "../dom.js";
import { cardFace } from "../ui/cards.js";
import { button, note } from "../ui/controls.js";
import { seatClass, tag, withAnimals } from "../ui/players.js";
import { count } from "../ui/words.js";

const notice = (title, text) => h("main", { role: "status" }, h("h1", title), h("p.lead", text));

export function phoneScreen(state, actions) {
  const { view, refusal, isLost } = state;
  if (refusal) return notice("Not paired", refusal);
  if (isLost) return notice("Looking for the computer", "Is snapref running, and is this phone on the same Wi-Fi?");
  if (!view) return notice("One moment", "Looking for the referee.");
  const names = view.players.map(({ name }) => name);
  const isKnown = names.includes(view.player) || (view.player !== null && !names.length);
  return withAnimals(view.animals, () => {
    if (view.is_camera) return asCamera(state, actions);
    return isKnown ? asPlayer(state, names, actions) : chooser(view, names, actions);
  });
}

function chooser({ camera, players }, names, { choose }) {
  const option = (label, { job, taken }, props) =>
    button([label, taken && " (take over)"], () => choose(job), { kind: "big", ...props });
  return h(
    "main",
    h("h1", "What is this phone for?"),
    option("Be the camera", camera, { icon: "camera" }),
    players.length
      ? [h("h2", "Or whose is it?"), players.map((player) => option(tag(names, player.name), player))]
      : h("p.soft", "It can be a player's too. The names come up here once a table is open on the computer."),
  );
}

const header = (title, { choose }) => h("header", title, button("Change", () => choose(""), { kind: "quiet" }));

function trouble({ camera, microphone }, { tryAgain }) {
  const refused = camera.isRefused ? "camera" : microphone.isRefused && "microphone";
  if (!refused) return microphone.needsTap && button("Tap to listen", tryAgain, { icon: "mic", kind: "main big" });
  return note(
    "warn",
    `This page cannot use the ${refused}. Allow it in the browser's settings for this site, and close other apps that use it.`,
    h(".row", button("Try again", tryAgain)),
  );
}

const asCamera = (state, actions) =>
  h(
    "main",
    header(h("b", state.camera.isWanted && state.camera.stream ? "Watching the table" : "Ready to watch"), actions),
    trouble(state, actions),
    h(
      "p.soft",
      state.view.send.pictures
        ? "Keep this page open and the phone on its charger. Lock its rotation, so that the picture cannot turn."
        : "Nothing is being sent. On the computer, choose “A phone” as the camera in set-up, or start the game.",
    ),
  );

function asPlayer(state, names, actions) {
  const { game, player, ready, send, in_set_up_as: use } = state.view;
  return h(
    "main",
    { class: seatClass(names.indexOf(player)) },
    header(names.length ? tag(names, player) : h("bdi", player), actions),
    trouble(state, actions),
    game
      ? [holding(game.seat), h(".news", { role: "status" }, news(game, player))]
      : h("p.lead", use ? `This phone will be your ${use}.` : "Your cards will show here when the game starts."),
    send.sound && !state.microphone.needsTap && h("p.soft", "The microphone is on. Lay the phone in front of you."),
    game?.seat.key &&
      !game.over &&
      h("button.buzzer", { disabled: !ready, onpointerdown: actions.buzz }, ready ? "Buzz!" : "One moment"),
  );
}

const holding = ({ cards, pile }) =>
  h(".holding", h("span", cards === null ? "? cards" : count(cards, "card")), pile.top && cardFace(pile.top));

function news({ problems, paused, verdict, turn, over }, player) {
  const fault = problems.find((problem) => problem.pauses);
  if (fault) return [h("h1", fault.message), h("p", fault.remedy)];
  if (paused.length && !over) return h("h1", "Paused");
  if (verdict) return [h("h1", verdict.headline), h("p", verdict.reason), h("p", h("b", verdict.next))];
  if (over) return h("h1", "The game is over");
  return turn && h("h1", turn === player ? "Your turn" : [h("bdi", turn), "’s turn"]);
}
