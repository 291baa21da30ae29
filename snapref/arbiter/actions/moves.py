"""Explanations of a landing that play no new card: a heap that is moved or bared, or something that is no card."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean

from snapref.arbiter.actions.flips import LANDING_SPREAD, UNREADABLE
from snapref.arbiter.actions.takes import PUT_DOWN_WITHIN_S, likeliest, moving_chance
from snapref.arbiter.context import TABLE_AREA, Context
from snapref.arbiter.model.account import Account, Action, Fork, Option
from snapref.arbiter.model.card_prior import Likelihood, after_showing
from snapref.arbiter.model.heaps import Heap
from snapref.arbiter.model.relocation import Location, locate, relocate
from snapref.arbiter.rates import UNLIKELY
from snapref.rules import Answer
from vision.evidence import Landing

CLUTTER = 0.005
"""Landings of cards that are not in the game, such as a Joker laid aside, for each flip."""
AT_PLACE = 1.9
"""Card widths from where a player flips, within which a pile that is put down is still that player's pile."""
ONTO_ANOTHER = 0.15
"""How likely a heap that is being cleared is to be put on a given other one, for each square card width."""
HANDLED_AGAIN = 0.3
"""The probability that a heap which has just been moved or bared is so again before the next flip."""
HANDLING_S = 2.5
"""How long that lasts."""
KEPT_LOOSE = 16
"""Heaps with no cards that are remembered: far more than a table holds."""


def moves(context: Context, account: Account, landing: Landing, reading: Likelihood) -> Iterator[Option | Fork]:
    """The landing is of a card that was already on the table, or of clutter."""
    covered = account.tracked(*landing.covers)
    arms = context.arm_odds(account, landing.arm)
    for heap in account.heaps:
        if heap.last is None:
            continue
        buried = [reading.of_played(each) for each in heap][:-1]
        never_played = heap.last.flip is None  # so nobody knows what lies under it
        under = fmean([*buried, *[reading.of_unknown] * never_played] or [0.0])
        as_top = (1 - context.rates.bared) * reading.of_played(heap.last)
        as_buried = context.rates.bared * under * 2 * (1 - landing.laid)
        arm = (fmean(arms.values()) + arms.get(heap.mover or heap.owner or "", 1.0)) / 2
        weight = _chance(context, account, heap, landing, heap in covered) * (as_top + as_buried) * arm
        weight *= max(landing.on_table, UNLIKELY)
        action = Action("bare" if as_buried > as_top else "move", landing.t, likeliest(arms))
        yield Fork(weight * ONTO_ANOTHER, partial(_moved, context, account, heap, landing, action, weight))
    stray = CLUTTER / TABLE_AREA * (1.0 if reading.legible else 1 / UNREADABLE)
    held = (1 - landing.on_table) * context.density(landing.top.at, landing.top.at, 2.0)
    yield Option((stray + held) * reading.of_unknown, partial(_cluttered, account, landing, covered))


def _chance(context: Context, account: Account, heap: Heap, landing: Landing, covered: bool) -> float:
    """The probability that this heap is the next to be put down."""
    if heap.kind == "taken":
        return 1.0 if heap.awaited else context.rates.unruled_take * UNLIKELY
    if heap.lifted_at is not None:
        return 1.0
    latest = account.actions[-1] if account.actions else None
    again = latest and latest.kind in ("move", "bare") and landing.t - latest.t < HANDLING_S
    unplayed = heap.last is not None and heap.last.flip is None and context.game.mid_game
    chance = max(moving_chance(context, account, heap), HANDLED_AGAIN if again or unplayed else 0.0)
    touched = covered or heap.track is None or heap.track in context.occluded
    return chance if touched else chance * UNLIKELY


def _moved(
    context: Context, account: Account, heap: Heap, landing: Landing, action: Action, weight: float
) -> Iterator[Option]:
    for share, moved in _put_down(context, account, heap, landing, account.tracked(*landing.covers), action.player):
        yield Option(weight * share, partial(moved.did, *action))


def _put_down(
    context: Context, account: Account, heap: Heap, landing: Landing, covered: list[Heap], mover: str | None
) -> Iterator[tuple[float, Account]]:
    """Each thing that the heap can be once it lies here, with how likely it is to be put just here."""
    at, location = landing.top.at, locate(account, heap)
    under = [each for each in covered if each is not heap and each.runs]
    clearing_up = location.kind != "pile" or bool(account.state.ask) or account.race is not None
    stays = 0.3 if clearing_up else 0.9
    density = stays * context.density(at, heap.at, 2 * LANDING_SPREAD) + (1 - stays) / TABLE_AREA
    if under:
        density = ONTO_ANOTHER * (1.0 if clearing_up else UNLIKELY)
    if heap.kind == "taken":
        account = after_showing(account, (each.card for each in heap), heap.owner)
    put_down_by = (heap.lifted_at or 0.0) + PUT_DOWN_WITHIN_S
    account = replace(account, deadlines=tuple(each for each in account.deadlines if each[0] != put_down_by))
    runs = (*(run for each in under for run in each.runs), *heap.runs)
    lying = replace(heap.showing(landing.top), runs=runs, mover=mover or heap.mover)
    gone = (heap, *covered)

    home = next((each for each in (*under, heap) if each.kind == "pile"), None)
    owner = home.owner if home else location.owner
    is_pile = home is not None or (location.kind == "pile" and account.pile(owner) is None)
    place = account.seating.pile_of(owner) if is_pile else None
    in_place = owner is None or place is None or context.widths(at, place) <= AT_PLACE
    if is_pile and not under and (in_place or location.kind == "pile"):
        yield density, account.with_heaps(replace(lying, kind="pile", owner=owner), without=gone)
        if in_place:
            return
    loose = replace(lying, kind="loose", owner=None)
    aside = account.with_heaps(loose, without=gone)
    if location.kind != "pile":
        yield density, aside
    elif account.state.ask:
        if under:
            yield density, aside  # gathered up by whoever is about to take them
        if context.game.own_piles and not (is_pile and in_place):
            yield density, aside.logging(Answer(landing.t, None, "seen")).did("pot", landing.t)
    elif under and (owner is None or (account.race and account.race.on_match)):
        yield density, aside
    elif owned := _owned_up(aside, location.owner, landing.t):
        yield density * 3, owned
    else:
        yield density * (1.0 if under else 0.3), _made_a_pot(aside, loose, landing.t, location.owner)


def _owned_up(account: Account, owner: str | None, t: float) -> Account | None:
    """A player who makes their pile a pot after a miscall by an unknown voice has shown whose voice it was."""
    race = account.race
    if not race or race.on_match or race.claims[0].player or owner is None:
        return None
    call = replace(race.claims[0], player=owner)
    ledger = account.ledger.edit(race.claims[:1], [call])
    if ledger.state.piles[owner] or ledger.as_corrected(call) != call:
        return None
    return replace(account, ledger=ledger, race=race._replace(claims=(call, *race.claims[1:]))).did("pot", t, owner)


def _made_a_pot(account: Account, heap: Heap, t: float, owner: str | None) -> Account:
    pots = (locate(account, heap, run) for run in heap.runs)
    pot = next((each for each in pots if each.kind == "pot"), Location("pot"))
    return relocate(account, heap, pot, t).did("pot", t, owner)


def _cluttered(account: Account, landing: Landing, covered: list[Heap]) -> Account:
    """Whatever lies on a heap hides it, and changes nothing in it."""
    under = next((heap for heap in covered if heap.runs), Heap("loose", None, ()))
    hidden = [replace(heap, tracked=False) for heap in covered if heap.runs and heap is not under]
    oldest = [heap for heap in account.heaps if not heap.runs][:-KEPT_LOOSE]
    return account.with_heaps(*hidden, under.showing(landing.top), without=(*covered, *oldest)).did(
        "clutter", landing.t
    )
