"""The size of a deck cannot be seen, only whether it is empty. These are the ways in which a count proves wrong."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Option, Situation
from snapref.arbiter.model.ledger import Ledger, inferred_id
from snapref.arbiter.model.seating import Seating
from snapref.arbiter.rates import UNLIKELY
from snapref.rules import Flip, Recount
from vision.evidence import Survey

JUST_BEFORE_S = 0.01
"""What has to be logged before a flip is dated this much before it."""
MISCOUNT = 0.02
"""The probability that a count is wrong although nothing has happened to cast doubt on it."""
GUESSED = 0.08
"""The doubt that is added by each thing that moves cards and had to be guessed."""
FAR_OUT = 0.02
"""The odds of a count that is wrong by a whole pile, against one that is wrong by a card."""
LOOK_BACK_S = 45.0
"""Longer than a round of eight players with several races."""
DECK_RADIUS = 3.2
"""Card widths from a player's pile to their deck."""
SURE_DECK = 0.45
"""The object detector's confidence from which a deck counts as seen."""
FALSE_DECK = 0.05
"""The probability that a deck is seen at the place of a player who has just run out."""
THIN_DECK = 4
"""Cards. While a deck is counted thinner than this, a survey that misses it teaches nothing of how often it shows."""
DECK_MEMORY = 0.15
"""How far each survey moves the estimate of how often a player's deck shows."""
FACE_FOUND, FALSE_FACE = 0.8, 0.02
"""How often a survey finds an untracked card at a pile's place, if one lies there and if none does."""
AT_PLACE = 1.9
"""Card widths from where a player flips, within which a card is on that player's pile."""


def running_out(account: Account, player: str) -> float:
    """The probability that a player's deck has been empty since their last flip, although the count says otherwise."""
    draw = account.state.draw[player] or 1
    return _doubt(account, player) * (0.4**draw + FAR_OUT * min(1.0, THIN_DECK / draw))


def having_more(account: Account, player: str) -> float:
    """The probability that a player who is counted empty has a card. It is small once their turn has gone by."""
    flips = (event.player for _, event in account.ledger.history() if isinstance(event, Flip))
    lately = list(islice(flips, len(account.state.players_in) + 1))
    return _doubt(account, player) * (1.0 if player in lately or not lately else FAR_OUT)


def last_cards(account: Account, since: float, t: float) -> Iterator[Option]:
    """Whoever has flipped their last card since a time, by the count, may have another."""
    yield Option(1.0, lambda: account)
    for ledger, flip in account.ledger.history(since):
        if isinstance(flip, Flip) and ledger.state.draw[flip.player] == 0 == account.state.draw[flip.player]:
            doubt = _doubt(account, flip.player)
            yield Option(doubt / (1 - doubt), partial(has_more, account, flip.player, t))


def ran_out(account: Account, player: str, t: float) -> Account:
    """The account in which a player's last flip was of their last card."""
    return _recounted(account, player, 0, t)


def has_more(account: Account, player: str, t: float) -> Account:
    """The account in which a player who was counted empty had one more card, or a few if that has happened before."""
    again = any(each.kind == "miscount" and each.player == player for each in account.actions)
    return _recounted(account, player, max(1, min(3 if again else 1, _spare(account) // 2)), t)


def decks_in(context: Context, seating: Seating, survey: Survey) -> frozenset[str]:
    """The players at whose place a survey found a deck."""
    places = {name: place for name in seating.players if (place := seating.pile_of(name))}
    found = set()
    for deck in survey.decks:
        distances = {name: context.widths(deck.at, place) for name, place in places.items()}
        nearest = min(distances, key=distances.__getitem__, default=None)
        if nearest and deck.confidence >= SURE_DECK and distances[nearest] <= DECK_RADIUS:
            found.add(nearest)
    return frozenset(found)


def surveys(context: Context, account: Account, survey: Survey, seen: frozenset[str]) -> Iterator[Option]:
    """A deck that shows is not empty, and one that has stopped showing may be. An unseen flip may show too."""
    situations: list[Situation] = [(_faces(context, account, survey), account)]
    if None not in account.state.draw.values():
        flips = (event for _, event in account.ledger.history(context.surveyed_at) if isinstance(event, Flip))
        flipped = {flip.player for flip in flips}
        for player in context.game.players:
            if player in flipped or account.state.draw[player] == 0:
                situations = [
                    (odds * fit, outcome)
                    for odds, each in situations
                    for fit, outcome in _deck(context, each, player, survey.t, player in seen)
                ]
    return (Option(odds, partial(replace, outcome)) for odds, outcome in situations)


def surveyed(context: Context, best: Account, survey: Survey, seen: frozenset[str]) -> Context:
    """The context with what a survey showed."""
    decks_seen = dict(context.decks_seen)
    for name, draw in best.state.draw.items():
        if (draw or 0) >= (1 if name in seen else THIN_DECK):
            usual = decks_seen.get(name, 0.5)
            decks_seen[name] = usual + DECK_MEMORY * ((name in seen) - usual)
    return replace(context, decks_seen=decks_seen, surveyed_at=survey.t)


def _deck(context: Context, account: Account, player: str, t: float, seen: bool) -> Iterator[Situation]:
    """Odds are against an account in which the player has a deck. A count is doubted once, after each flip."""
    shows = min(max(context.decks_seen.get(player, 0.5), 0.1), 0.85)
    if_empty = FALSE_DECK / shows if seen else (1 - FALSE_DECK) / (1 - shows)
    if player in account.false_decks:  # the cards' box, or a neighbour's deck
        if_empty = 0.7 if seen else 1.0
    if account.state.draw[player] == 0:
        newly_false = seen and player not in account.false_decks
        yield if_empty, replace(account, false_decks=account.false_decks | {player}) if newly_false else account
    else:
        yield 1.0, account
        if (odds := running_out(account, player) * if_empty) >= UNLIKELY / 10:
            yield odds, ran_out(account, player, t)


def _doubt(account: Account, player: str) -> float:
    doubt = MISCOUNT + account.doubts.get(player, 0.0)
    return doubt if account.state.draw[player] or _spare(account) else doubt * UNLIKELY**2


def _spare(account: Account) -> int:
    """How many cards a recount can take from the biggest deck."""
    return max(max(draw or 0 for draw in account.state.draw.values()) - 1, 0)


def _faces(context: Context, account: Account, survey: Survey) -> float:
    odds = 1.0
    for heap in account.heaps:
        place = account.seating.pile_of(heap.owner) if heap.kind == "pile" and heap.top is None else None
        if place and heap.last and heap.last.flip and not account.laying:
            there = any(context.widths(face.at, place) <= AT_PLACE for face in survey.faces)
            odds *= FACE_FOUND / FALSE_FACE if there else 1 - FACE_FOUND
    return odds


def _recounted(account: Account, player: str, cards: int, t: float) -> Account:
    """The recount goes where the count went wrong, so that whatever followed from it is ruled at its own time."""
    last = _last_change(account.ledger, player)
    account = account.doubting(1.0, player).doubting(GUESSED, None)
    if last is None:
        return account.logging(Recount(t - JUST_BEFORE_S, draw={player: cards}, source="seen")).did(
            "miscount", t, player
        )
    assert last.event and last.parent
    # It comes before the flip, which might otherwise put the player out or have the pile dealt again.
    ms, draw = last.event.ms - 1, {player: cards + 1}
    recount = Recount(ms / 1000, draw=draw, source="seen", id=inferred_id(f"Recount@{ms}"))
    earlier = [event for _, event in last.history(ms / 1000) if event.id == recount.id]
    wanted = [] if earlier and last.parent.parent and last.parent.parent.state.draw[player] == cards + 1 else [recount]
    return replace(account, ledger=account.ledger.edit(earlier, wanted)).did("miscount", t, player)


def _last_change(ledger: Ledger, player: str) -> Ledger | None:
    """The ledger that ends with a player's last flip, if their deck has not changed since."""
    draw = ledger.state.draw[player]
    for each, event in ledger.history(ledger.t - LOOK_BACK_S):
        if each.state.draw[player] != draw or (isinstance(event, Recount) and player in event.draw):
            return None
        if isinstance(event, Flip) and event.player == player:
            return each if each.parent and each.parent.state.draw[player] == (draw or 0) + 1 else None
    return None
