// "Set counts". It holds only the changes, so a win that comes while it is open is shown in it and is not wiped out.

import { h } from "../dom.js";
import { set } from "../link.js";
import { button, dialog, note, openDialog, stepper, thenClose } from "../ui/controls.js";
import { tag } from "../ui/players.js";
import { count } from "../ui/words.js";

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

export function setCounts() {
  const changes = new Map();
  openDialog((view) => {
    const seats = view.seats.map(({ name, cards }, seat) => place(`seat ${seat}`, `Cards of ${name}`, cards ?? 0));
    const centre = view.centre && place("centre", "Cards in the middle", view.centre.size);
    const pots = view.pots.map(({ size }, pot) => place(`pot ${pot}`, `Cards in pot ${pot + 1}`, size));
    const all = [...seats, centre, ...pots].filter(Boolean);
    const [before, added] = [sum(all.map((each) => each.now)), sum(all.map((each) => each.change))];
    const isFirstCount = view.seats.some((seat) => seat.cards === null);
    const [total, extra] = isFirstCount ? [before + added, 0] : [before, added];
    const save = (resizes_deck) => () =>
      thenClose("change_counts", {
        players: Object.fromEntries(view.players.map((name, seat) => [name, seats[seat].change])),
        centre: centre?.change ?? 0,
        pots: pots.map((pot) => pot.change),
        resizes_deck,
      });
    const odd = count(Math.abs(extra), "card");
    return dialog(
      "How many cards?",
      {},
      h("p.lead", view.own_piles ? "Count each player's deck and face-up pile together." : "Count each player's deck."),
      h(
        "ul.list",
        seats.map((each, seat) => h("li", tag(view.players, view.players[seat]), each.control)),
        centre && h("li", h("b", "The middle"), centre.control),
        pots.map((each, pot) => h("li", h("b", `Pot ${pot + 1}`), each.control)),
      ),
      extra !== 0 && note("warn", `That makes ${total + extra}, but there are ${total} in the game.`),
      h(
        ".rule-head",
        extra
          ? button(extra < 0 ? `We have lost ${odd}` : `We have found ${odd}`, save(true), { kind: "quiet" })
          : h("p.soft", `${count(total, "card")} in all`),
        button("Save", save(false), { icon: "tick", kind: "main", disabled: extra !== 0 }),
      ),
    );
  });

  function place(key, label, now) {
    const change = Math.max(-now, changes.get(key) ?? 0);
    const edit = (value) => {
      changes.set(key, value - now);
      set();
    };
    return { now, change, control: stepper(label, now + change, edit, { eager: true }) };
  }
}
