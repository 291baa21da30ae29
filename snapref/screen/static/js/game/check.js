// "Check that": the last few seconds, in which the players find a flip or a claim that was missed, and add it.

import { h } from "../dom.js";
import { command, page, request, set } from "../link.js";
import { cardButtons, cardFace } from "../ui/cards.js";
import { button, choice, closeDialog, dialog, iconButton, openDialog } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { playerButton, tag } from "../ui/players.js";
import { count } from "../ui/words.js";

export async function checkThat() {
  if (!(await command("check", { on: true }))) return;
  const past = await request("/_/last-seconds");
  if (!past) return close();
  const form = { past, index: past.stills.length - 1, missed: page.view.has_claims ? "claim" : "flip", chosen: [] };
  openDialog((view) =>
    dialog(
      "Check that",
      { kind: "photo check", close },
      h(".finish", h(".stack", viewer(view, form)), h(".stack.side", options(view, form), steps(view, form))),
    ),
  );
}

function close() {
  closeDialog();
  command("check", { on: false });
}

const send = async (name, details) => (await command(name, details)) && close();
const change = (form, changes) => {
  Object.assign(form, changes);
  set();
};
const timeOf = ({ past, index }) => past.stills[index]?.t ?? past.end;

function viewer(view, form) {
  const { stills, end, marks } = form.past;
  if (!stills.length) return h(".still.developing", icon("camera"), "No pictures were kept of this moment.");
  const goTo = (index) => change(form, { index: Math.min(stills.length - 1, Math.max(0, index)) });
  const mark = ({ t, player, card, is_flip }) =>
    h(
      "span.logged",
      { vars: { x: (t - stills[0].t) / (stills.at(-1).t - stills[0].t || 1) }, title: player },
      is_flip ? cardFace(card) : icon("flag"),
    );
  return [
    h(
      ".still",
      h("img", { src: stills[form.index].src, alt: "The table" }),
      h("output.offset", `${(end - timeOf(form)).toFixed(1)} s ago`),
    ),
    h(".marks", { role: "group", "aria-label": "What I noticed" }, marks.map(mark)),
    h("input", {
      type: "range",
      "aria-label": "Moment",
      min: 0,
      max: stills.length - 1,
      value: form.index,
      oninput: (event) => goTo(Number(event.target.value)),
    }),
    h(
      ".row.transport",
      iconButton("back", "A little earlier", () => goTo(form.index - 1), { disabled: form.index === 0 }),
      iconButton("next", "A little later", () => goTo(form.index + 1), { disabled: form.index === stills.length - 1 }),
    ),
  ];
}

const claimName = (view) => (view.by_shout ? "call" : "slap");

const options = (view, form) => [
  h("h3", "What did I miss?"),
  choice(
    "What did I miss?",
    [view.has_claims && ["claim", `A ${claimName(view)}`], ["flip", "A card"], ["award", "Who won"]].filter(Boolean),
    form.missed,
    (missed) => change(form, { missed, player: null }),
  ),
];

const whose = (view, choose) =>
  h(
    ".player-buttons",
    view.players.map((player) => playerButton(view.players, player, () => choose(player))),
  );

function steps(view, form) {
  const t = timeOf(form);
  if (form.missed === "award") return award(view, form);
  if (form.missed === "claim")
    return [
      h("p.soft", `Slide to the moment of the ${claimName(view)}, then tap whose it was.`),
      whose(view, (player) => send("add_claim", { t, player })),
    ];
  if (!form.player)
    return [
      h("p.soft", "Slide to the moment when the card landed, then tap whose it was."),
      whose(view, (player) => change(form, { player })),
    ];
  return [
    h("p", "Which card did ", tag(view.players, form.player), " flip?"),
    cardButtons(`The card of ${form.player}`, null, (card) => send("add_flip", { t, player: form.player, card })),
    button("Somebody else", () => change(form, { player: null }), { icon: "back", kind: "quiet" }),
  ];
}

function award(view, form) {
  if (!view.own_piles)
    return view.centre.size
      ? [
          h("p.soft", `Tap who gets the ${count(view.centre.size, "card")} in the middle.`),
          whose(view, (player) => send("award", { player })),
        ]
      : h("p.soft", "I have no cards in the middle. If they went to the wrong player, use Set counts.");
  const heaps = [
    ...view.seats.map(({ name, pile }) => ({ ...pile, id: name, label: tag(view.players, name) })),
    ...view.pots.map((pot, index) => ({ ...pot, id: index, label: `Pot ${index + 1}` })),
  ].filter((heap) => heap.size);
  const toggle = (id) =>
    change(form, {
      chosen: form.chosen.includes(id) ? form.chosen.filter((each) => each !== id) : [...form.chosen, id],
    });
  const chosen = (type) => form.chosen.filter((id) => typeof id === type);
  return [
    h("p.soft", heaps.length ? "Tap the piles that were won, then who gets them." : "I have no cards on the table."),
    h(
      ".choice.heaps",
      { role: "group", "aria-label": "Piles" },
      heaps.map(({ id, top, label }) =>
        h("button", { "aria-pressed": form.chosen.includes(id), onclick: () => toggle(id) }, cardFace(top), label),
      ),
    ),
    form.chosen.length > 0 &&
      whose(view, (player) => send("award", { player, piles: chosen("string"), pots: chosen("number") })),
  ];
}
