// Step 4: telling the players' calls apart, by voice, by a key each or by a microphone each.

import { h } from "../dom.js";
import { keyName, keyOf } from "../game/keys.js";
import { command, set, slowCommand, toast } from "../link.js";
import { button, choice, closeDialog, dialog, iconButton, note, openDialog, select } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { PLAYERS_PHONE, showPhones } from "../ui/phones.js";
import { nameOf, tag } from "../ui/players.js";
import { seatMark, tableView } from "../ui/table.js";
import { devices, level } from "./camera.js";
import { prompt, ticked } from "./seats.js";

const WAYS = [
  ["voices", "Voices"],
  ["buzzers", "Buzzers"],
  ["microphones", "A mic each"],
];
const CHANNELS = [1, 2, 3, 4, 5, 6, 7, 8].map((number) => [number, `Channel ${number}`]);

const link = (label, onclick) => h("button.link", { onclick }, label);
const tellApartBy = (way) => slowCommand("tell_apart_by", { way });

async function playBack(player) {
  const context = new AudioContext();
  try {
    const response = await fetch(`/_/samples?${new URLSearchParams({ player })}`);
    const buffer = await context.decodeAudioData(await response.arrayBuffer());
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.onended = () => context.close();
    source.start();
  } catch {
    context.close();
    toast("The calls could not be played.");
  }
}

export const seatedPicture = (view, active, ...marks) =>
  tableView(
    view.picture,
    {},
    view.seats.map(({ name, at }) => seatMark(view.players, name, at, name === active)),
    ...marks,
  );

export function voicesStep(view) {
  const way = view.told_apart_by;
  return {
    done: way !== "voices" || !view.progress.player,
    picture: seatedPicture(view, view.progress.player),
    content: [
      h("h1", "Who is calling?"),
      choice("Tell players apart by", WAYS, way, tellApartBy),
      { voices: byVoice, buzzers: byKey, microphones: byMicrophone }[way](view),
    ],
  };
}

function byVoice(view) {
  const { players, progress } = view;
  const dots = Array.from({ length: progress.of }, (_, index) =>
    h("span", { class: index < progress.shouts && "got" }, index < progress.shouts ? icon("tick") : index + 1),
  );
  const row = ({ name, samples, key }) =>
    h(
      "li",
      tag(players, name),
      samples > 0 && ticked("Heard"),
      // Not while somebody is to shout, or the microphone would take it for them.
      samples > 0 &&
        !progress.player &&
        iconButton("sound", `Play back ${name}'s calls`, () => playBack(name), { class: "quiet" }),
      key && h("kbd", keyName(key)),
      (samples > 0 || key) &&
        button(samples ? "Again" : "Shout", () => command("shout_again", { player: name }), { kind: "quiet" }),
      iconButton("keys", `A key for ${name}, in place of calling`, () => askForKey(name, key), { class: "quiet" }),
    );
  return [
    progress.player &&
      prompt(
        players,
        progress.player,
        h("p", askFor(view)),
        h(".dots", { role: "img", "aria-label": `${progress.shouts} of ${progress.of} heard` }, dots),
        progress.refused && h("p.soft", { role: "status" }, whyRefused(view)),
        level("Microphone level", Math.max(0, ...view.levels)),
      ),
    progress.player && otherWay(view),
    !progress.player &&
      (view.alike.length ? tooAlike(view) : !view.problems.length && note("good", "I can tell you all apart.")),
    view.narrow_band &&
      note(
        "warn",
        h("p", h("b", "This microphone cuts off high sounds, as a Bluetooth headset does.")),
        "I will miss more calls and ask more often. Choose another in step 1 if you can.",
      ),
    view.tells_direction && direction(view.same_direction),
    h("ul.list", view.seats.map(row)),
    view.taught.length > 0 && h("p.soft", `Noises that I know: ${view.taught.join(", ")}.`),
    !progress.player && button("Teach noises for Menagerie", () => chooseAnimals(view), { kind: "quiet" }),
  ];
}

function askFor({ progress, own_word }) {
  if (progress.animal) return `Make the ${progress.animal}’s noise twice, as you would in a game.`;
  return `Shout ${own_word ? "your own word" : "“Snap!”"} three times, as you would in a game.`;
}

const whyRefused = ({ progress, own_word }) =>
  progress.animal || own_word
    ? "That was not like the one before, so I am counting from this one."
    : "That did not sound like “Snap!”";

function otherWay({ progress, own_word }) {
  if (progress.animal) return button("Stop", () => command("learn_noises", { animals: [] }), { kind: "quiet" });
  const label = own_word ? "We shout “Snap!”" : "We say it our own way";
  return button(label, () => command("use_own_word", { own: !own_word }), { kind: "quiet" });
}

function chooseAnimals({ animals, seats }) {
  const chosen = new Set(animals.slice(0, seats.length));
  const flip = (animal) => {
    if (!chosen.delete(animal)) chosen.add(animal);
    set();
  };
  const start = async () => (await command("learn_noises", { animals: [...chosen] })) && closeDialog();
  openDialog(() =>
    dialog(
      "Which animals will you be?",
      {},
      h("p", "Everybody makes each noise twice, in their own way. Then I know the noise, and who made it."),
      h(
        ".choice",
        { role: "group", "aria-label": "Animals" },
        animals.map((animal) =>
          h("button", { type: "button", "aria-pressed": chosen.has(animal), onclick: () => flip(animal) }, animal),
        ),
      ),
      h(".actions", button("Start", start, { kind: "main", disabled: !chosen.size })),
    ),
  );
}

const direction = (pairs) =>
  h(
    "p.soft",
    "This microphone also hears where a call comes from, so keep your seats and leave it as it stands. ",
    pairs.map(([one, other]) => h("span", nameOf(one), " and ", nameOf(other), " are in one direction for it. ")),
    pairs.length > 0 && "To mend that, turn it an eighth of a turn and have everybody shout again.",
  );

const tooAlike = (view) =>
  note(
    "warn",
    view.alike.map(([one, other]) => h("p", h("b", nameOf(one), " and ", nameOf(other), " sound too alike."))),
    "I would often have to ask who called.",
    h(
      ".row",
      button("Use buzzers", () => tellApartBy("buzzers"), { icon: "keys" }),
      view.before_play && button("Play Slapjack", () => command("prefer_slapjack"), { icon: "card" }),
    ),
  );

const byKey = (view) => [
  h("p.soft", "Each player presses their own key in place of calling. Put the keyboard where everybody can reach it."),
  view.phones && h("p.soft", "A player's phone can be their buzzer too. ", link("Pair a phone", showPhones)),
  h(
    "ul.list",
    view.seats.map(({ name, key }) =>
      h(
        "li",
        tag(view.players, name),
        h("kbd", keyName(key)),
        button("Change", () => askForKey(name, key), { kind: "quiet" }),
      ),
    ),
  ),
];

function askForKey(player, old) {
  const use = async (key) => (await command("set_key", { player, key })) && closeDialog();
  const onkeydown = (event) => {
    if (!keyOf(event) || event.target.matches("button")) return;
    event.preventDefault();
    use(keyOf(event));
  };
  openDialog(() =>
    dialog(
      "Choose a buzzer",
      { onkeydown },
      h("p.lead", nameOf(player), ", press the key that you want."),
      old &&
        h(
          ".actions",
          button("No buzzer", () => use(null)),
        ),
    ),
  );
}

function byMicrophone(view) {
  const hasDevices = view.seats.some((seat) => seat.mic);
  const row = ({ name: player, mic, channel }, seat) =>
    h(
      "li.own-mic",
      tag(view.players, player),
      level(`Level of ${player}`, view.levels[hasDevices ? seat : channel - 1]),
      select(`Microphone of ${player}`, devices([...view.mics, ...(view.phones ? [PLAYERS_PHONE] : [])], mic), mic, (to) =>
        slowCommand("set_own_mic", { player, mic: to, channel: channel ?? 1 }),
      ),
      mic !== PLAYERS_PHONE && select(`Channel of ${player}`, CHANNELS, channel ?? 1, (to) =>
        slowCommand("set_own_mic", { player, mic, channel: to }),
      ),
    );
  return [
    h("p.soft", "The loudest microphone names the caller. Take turns to speak: your own bar should jump the most."),
    view.phones && phonesAsMics(view),
    h("ul.list", view.seats.map(row)),
  ];
}

function phonesAsMics({ progress, phones_lined_up }) {
  const usePhones = async () => {
    await slowCommand("use_phones_as_mics");
    showPhones();
  };
  const clapAgain = () => slowCommand("clap_again");
  if (progress.clap)
    return note("tip", "Lay each phone by its player, and clap once over the middle. That shows their delays.");
  return phones_lined_up
    ? note("good", "The phones are in step. ", link("Clap again", clapAgain))
    : h(".row", button("Use everybody's phone", usePhones, { icon: "tablet" }));
}
