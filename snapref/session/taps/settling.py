"""A correction changes the past, but the cards have gone on without it. This keeps the log true to both.

After each ruling that changes, a recount puts the cards back where they really were. What the players then owe each
other moves now, and a notice says so.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf

from snapref.rules import Card, Code, Correction, Flip, Message, Notice, Observation, Pile, Recount, State
from snapref.rules.recount import recount_to
from snapref.session.taps.tap import Tap, Viewpoint, is_tapped, state_until


def settled(view: Viewpoint, change: Observation) -> Tap:
    """The change, with the recounts and the notice that play since then makes necessary."""
    referee, pins = view.referee, list[Recount]()
    if view.live and referee.preview().state.over:
        return (change,)  # A recount would keep the cards as a mistaken end left them, and lose the play after it.
    owed, stays, until = Counter[str](), False, -inf
    while changed := [t for t in _changed_at(view, (*pins, change)) if t > until]:
        start = min(changed)
        next_flip = _flip_after(view, start + referee.game.longest_race_ms / 1000)
        until = round(next_flip.t - 0.001, 3) if next_flip else max(start, view.recount_t)
        recounts = [each for each in referee.since(start) if isinstance(each, Recount) and each.t <= until]
        if not (next_flip or recounts) or not (view.live or max(changed) > until):
            break
        tap = (*pins, change)
        due = _state(view, tap, until, without=recounts)
        seen = _state(view, (), until, without=[each for each in recounts if is_tapped(each)])
        if _on_the_table(due) == _on_the_table(seen):
            owed.update({name: (due.cards[name] or 0) - (seen.cards[name] or 0) for name in due.players})
        else:
            stays = True
        really = _renamed(_state(view, (), until), view, change)
        pins.append(replace(recount_to(_state(view, tap, until), really, until), source="tapped", keeps_total=True))
    tap = (*pins, change)  # The recounts come first, so that no later ruling is withdrawn even for a moment.
    return (*tap, *(_handing_over(view, tap, owed, stays=stays) if view.live else _why_not(view, tap)))


def _changed_at(view: Viewpoint, tap: Sequence[Observation]) -> list[float]:
    preview = view.referee.preview(*tap)
    return [ruling.t for ruling in (*preview.retracted, *preview.rulings) if ruling.kind in ("win", "tie", "miscall")]


def _flip_after(view: Viewpoint, t: float) -> Flip | None:
    return next((each for each in view.referee.since(t + 0.001) if isinstance(each, Flip)), None)


def _state(view: Viewpoint, tap: Sequence[Observation], until: float, without: Sequence[Recount] = ()) -> State:
    left_out = {each.id for each in without}
    kept = (each for each in view.referee.observations if each.id is None or each.id not in left_out)
    return state_until(view.referee.game, (*kept, *tap), until)


def _on_the_table(state: State) -> int:
    return state.centre_size + sum(map(len, (*state.piles.values(), *state.pots)))


def _renamed(state: State, view: Viewpoint, change: Observation) -> State:
    """With a card that the change names under its new name, so that no recount brings the old one back."""
    flips = view.referee.named(change.of) if isinstance(change, Correction) else ()
    if not (isinstance(change, Correction) and isinstance(change.card, Card) and flips):
        return state
    old, new = flips[0], change.card
    assert isinstance(old, Flip)

    def rename(pile: Pile) -> Pile:
        place = max((place for place, card in enumerate(pile) if card == old.card), default=None)
        return pile if place is None else (*pile[:place], new, *pile[place + 1 :])

    piles = {**state.piles, old.player: rename(state.piles[old.player])}
    pots = tuple(map(rename, state.pots)) if old.card else state.pots
    return replace(state, piles=piles, pots=pots, centre=rename(state.centre))


def _handing_over(view: Viewpoint, tap: Sequence[Observation], owed: Mapping[str, int], *, stays: bool) -> Tap:
    """The recount and the notice for what the players owe each other, as far as their decks can pay it."""
    draw = {name: cards for name, cards in view.referee.preview(*tap).state.draw.items() if cards is not None}
    if not (payments := list(_payments(owed, draw))):
        unpaid = stays or any(owed.values())
        return (Notice(view.t, "move_cards", why=Message(Code.CARDS_STAY)),) if unpaid else ()
    notices = []
    for payer, payee, cards in payments:
        draw[payer], draw[payee] = draw[payer] - cards, draw[payee] + cards
        notices.append(Notice(view.t, "move_cards", why=Message(Code.HAND_OVER, payer, payee, cards=cards)))
    return (Recount(view.recount_t, draw=draw, keeps_total=True), *notices)


def _payments(owed: Mapping[str, int], draw: Mapping[str, int]) -> Iterator[tuple[str, str, int]]:
    claims = {name: cards for name, cards in owed.items() if cards > 0}
    for payer in (name for name, cards in owed.items() if cards < 0):
        left = min(-owed[payer], draw[payer])
        for payee in claims:
            if cards := min(left, claims[payee]):
                left, claims[payee] = left - cards, claims[payee] - cards
                yield payer, payee, cards


def _why_not(view: Viewpoint, tap: Sequence[Observation]) -> Tap:
    """In a video, says so if a ruling changes hands and the counts at the end do not."""
    preview = view.referee.preview(*tap)
    unmoved = preview.state.cards == view.referee.preview().state.cards and not view.referee.game.mid_game
    regiven = any(each.kind == "win" and each.cards for each in preview.rulings)
    return (
        (Notice(view.t, "move_cards", why=Message(Code.CARDS_STAY)),) if not view.live and unmoved and regiven else ()
    )
