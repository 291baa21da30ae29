"""Finds where the rules have a heap's cards, and logs the recount that puts them where they really are."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from snapref.arbiter.model.account import Account
from snapref.arbiter.model.heaps import Heap, Run, cards_of
from snapref.rules import Pile, State
from snapref.rules.recount import recount_to

LOOK_BACK = 40
"""Events. No heap lies about for longer after the ruling that gave it away."""


class Location(NamedTuple):
    """A place for cards, as the rules see the table."""

    kind: Literal["pile", "pot", "deck"]
    owner: str | None = None
    """Of the pile or the deck. None is the centre pile, or a deck of which it is not known whose it is."""
    pot: int | None = None
    """Which pot, counted from the oldest. None is a new one."""
    under: int = 0
    """Face-down penalty cards that went with a centre pile."""


def locate(account: Account, heap: Heap, run: Run | None = None) -> Location:
    """Where the rules have a heap's top run, or another of its runs."""
    run = run or heap.runs[-1]
    home = Location("pile", heap.owner) if heap.kind == "pile" and run is heap.runs[-1] else None
    if location := _on_table(account.state, run, home):
        return location
    for ledger, _ in islice(account.ledger.history(), LOOK_BACK):
        if ledger.parent is None:
            break
        before, flip = ledger.parent.state, ledger.earning_flip
        if _on_table(replace(before, centre=(*before.centre, flip.card)) if flip else before, run, home):
            gains = {name: (draw or 0) - (before.draw[name] or 0) for name, draw in ledger.state.draw.items()}
            winner = next((each.player for each in ledger.verdicts if each.kind == "win"), None)
            gainers = [name for name, gain in gains.items() if gain > 0]
            return Location("deck", winner or (gainers[0] if len(gainers) == 1 else None), under=before.under)
    return Location("deck")


def relocate(account: Account, heap: Heap, to: Location, t: float, turn: str | None = None) -> Account:
    """The account whose rules have all of a heap's cards at a location, by a recount if they are anywhere else."""
    state = account.state
    moves = [(run, source) for run in heap.runs if not _is_at(source := locate(account, heap, run), to)]
    if not moves or state.over:  # the cards are being gathered up, and that must not revive the game
        return account
    piles: dict[Location, Pile] = dict(_face_up(state))
    gains: dict[str | None, int] = {}
    for run, source in moves:
        under = state.under if source == Location("pile") else source.under
        cards = (None,) * under + cards_of(run)
        if source.kind == "deck":
            gains[source.owner] = gains.get(source.owner, 0) - len(cards)
        else:
            piles[source] = _without(piles[source], cards_of(run))
        if to.kind == "deck":
            gains[to.owner] = gains.get(to.owner, 0) + len(cards)
        else:
            piles[to] = piles.get(to, ()) + cards
    draw = {name: max(0, had + gains[name]) for name, had in state.draw.items() if gains.get(name) and had is not None}
    after = replace(
        state,
        draw={**state.draw, **draw},
        piles={name: piles[Location("pile", name)] for name in state.players},
        pots=tuple(pile for location, pile in piles.items() if location.kind == "pot" and pile),
        centre=piles[Location("pile")],
        under=state.under if piles[Location("pile")] == state.centre else 0,
    )
    return account.logging(replace(recount_to(state, after, t), turn=turn))


def _is_at(source: Location, to: Location) -> bool:
    if source.kind == to.kind == "deck":
        return None in (source.owner, to.owner) or source.owner == to.owner
    return source.kind == to.kind and source.owner == to.owner


def _face_up(state: State) -> Iterator[tuple[Location, Pile]]:
    yield Location("pile"), state.centre
    yield from ((Location("pile", name), pile) for name, pile in state.piles.items())
    yield from ((Location("pot", pot=index), pot) for index, pot in enumerate(state.pots))


def _on_table(state: State, run: Run, home: Location | None) -> Location | None:
    """A pile is known by its place. Other cards are known by their faces, of which two rule out a twin."""
    if home and (state.piles[home.owner] if home.owner else state.centre):
        return home
    cards = cards_of(run)
    named = [card for card in cards if card][-2:]
    for location, pile in _face_up(state):
        if pile and not (home and location.kind == "pile"):
            unread_too = pile == cards or (location.kind == "pot" and pile.count(None) >= len(cards))
            if all(card in pile for card in named) if named else unread_too:
                return location
    return None


def _without(pile: Pile, cards: Pile) -> Pile:
    """A pile less so many cards: the same ones where it has them, and else its lowest."""
    rest = list(pile)
    for card in cards:
        if rest:
            rest.remove(card if card in rest else rest[0])
    return tuple(rest)
