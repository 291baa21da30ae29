"""Explanations of a landing that play no new card: a heap that is moved or bared, or something that is no card."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean

from snapref.arbiter.actions.flips import LANDING_SPREAD, NEW_PILE_SPREAD
from snapref.arbiter.actions.takes import likeliest, made_a_pot, moving_chance
from snapref.arbiter.context import TABLE_AREA, Context
from snapref.arbiter.model.account import Account, Action, Fork, Option
from snapref.arbiter.model.card_prior import Likelihood, Naming, after_showing
from snapref.arbiter.model.heaps import Heap
from snapref.arbiter.model.relocation import locate
from snapref.arbiter.rates import UNLIKELY
from vision.evidence import Landing

CLUTTER, ILLEGIBLE_CLUTTER = 0.005, 0.015
"""Landings of things that are not in the game, for each flip: spare cards, and such as a Joker or the box."""
IN_HAND = 0.3
"""The same for cards that are held up in a hand, and for glimpses between fingers."""
HELD_FOR_S = 2.0
"""A card that seemed to lie on the table, and is still there after this long, was not in a hand."""
TAKEN_WITHIN_S = 3.0
"""By then cards that were gathered on the table have usually gone on to their winner's deck."""
LEVEL = 0.3
"""Of races that the referee could not rule on: the players hold it level, and make a pot."""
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
    arms = context.handler_odds(account, landing, landing.top.at)
    for heap in account.heaps:
        if heap.last is None:
            continue
        buried = [reading.of_played(each) for each in heap][:-1]
        never_played = heap.last.flip is None  # so nobody knows what lies under it
        under = fmean([*buried, *[reading.of_unknown] * never_played] or [0.0])
        as_top = (1 - context.rates.bared) * reading.of_played(heap.last)
        as_buried = context.rates.bared * under * 2 * (1 - landing.laid)
        arm = (fmean(arms.values()) + arms.get(heap.mover or heap.owner or "", fmean(arms.values()))) / 2
        weight = _chance(context, account, heap, landing, heap in covered) * (as_top + as_buried) * arm
        weight *= max(landing.on_table, UNLIKELY)
        action = Action("bare" if as_buried > as_top else "move", landing.t, likeliest(arms))
        yield Fork(weight * ONTO_ANOTHER, partial(_moved, context, account, heap, landing, action, weight))
    stray = (CLUTTER if reading.legible else ILLEGIBLE_CLUTTER) / TABLE_AREA
    held = IN_HAND * (1 - landing.on_table) ** 2 * context.density(landing.top.at, landing.top.at, 2.0)
    gone_by = landing.t + HELD_FOR_S if held > stray and landing.on_table > 0.5 else None
    yield Option((stray + held) * reading.of_unknown, partial(_cluttered, account, landing, covered, gone_by))


def _chance(context: Context, account: Account, heap: Heap, landing: Landing, covered: bool) -> float:
    """The probability that this heap is the next to be put down."""
    if heap.kind == "taken":
        return 1.0 if heap.awaited else context.rates.unruled_take * UNLIKELY
    if heap.held:
        return 1.0
    latest = account.actions[-1] if account.actions else None
    again = latest and latest.kind in ("move", "bare") and landing.t - latest.t < HANDLING_S
    unplayed = heap.last is not None and heap.last.flip is None and context.game.mid_game
    if unplayed and heap.top is None:  # the camera found no such pile when it began to look
        return context.rates.tidying * UNLIKELY
    chance = max(moving_chance(context, account, heap), HANDLED_AGAIN if again or unplayed else 0.0)
    touched = covered or heap.track is None or heap.track in context.occluded
    return chance if touched else chance * UNLIKELY


def _moved(
    context: Context, account: Account, heap: Heap, landing: Landing, action: Action, weight: float
) -> Iterator[Option]:
    last = heap.last
    if action.kind == "move" and last and last.flip and last.probs is None:  # an unseen flip shows its card at last
        reading = Likelihood(landing.top.probs, context.game.card_set, context.rates.misread)
        played = Naming(reading, context.game, account, last.flip.player).played
        place = account.heaps.index(heap)
        account = account.with_card(last, replace(played, flip=replace(last.flip, card=played.card)))
        heap = account.heaps[place]
    for share, moved in _put_down(context, account, heap, landing, account.tracked(*landing.covers), action.player):
        yield Option(weight * share, partial(moved.did, *action))


def _put_down(
    context: Context, account: Account, heap: Heap, landing: Landing, covered: list[Heap], mover: str | None
) -> Iterator[tuple[float, Account]]:
    """Each thing that the heap can be once it lies here, with how likely it is to be put just here."""
    at, location = landing.top.at, locate(account, heap)
    under = [each for each in covered if each is not heap and each.runs]
    clearing_up = location.kind != "pile" or bool(account.state.ask) or account.race is not None
    anywhere = (0.7 if clearing_up else 0.1) / TABLE_AREA
    nearby = (0.3 if clearing_up else 0.9) * context.density(at, heap.at, 2 * LANDING_SPREAD)
    if under:
        in_play = not context.game.own_piles and account.race is None and account.pile(None) in under
        anywhere, nearby = ONTO_ANOTHER * (1.0 if clearing_up and not in_play else UNLIKELY), 0.0
    if heap.kind == "taken":
        account = after_showing(account, (each.card for each in heap), heap.owner)
    runs = (*(run for each in under for run in each.runs), *heap.runs)
    lying, gone = (
        replace(heap.showing(landing.top), runs=runs, mover=mover or heap.mover, left_at=heap.left_at or landing.t),
        (heap, *covered),
    )

    was_pile = heap.kind == "pile" or (location.kind == "pile" and account.pile(location.owner) is None)
    if was_pile and not under:
        owner = heap.owner if heap.kind == "pile" else location.owner
        home = context.density(at, account.seating.pile_of(owner), NEW_PILE_SPREAD) if heap.kind != "pile" else 0.0
        stays = nearby + home + anywhere * (UNLIKELY if clearing_up else 1)
        yield stays, account.with_heaps(replace(lying, kind="pile", owner=owner), without=gone)
        nearby = 0.0
    loose = replace(lying, kind="loose", owner=None)
    if all(locate(account, heap, run).kind != "pile" for run in heap.runs):
        yield anywhere + nearby, account.with_heaps(loose, without=gone)
        return
    on_its_way = replace(loose, due=landing.t + TAKEN_WITHIN_S)
    won = account.state.ask or (account.race and account.race.on_match)
    yield (anywhere + nearby) * (1.0 if won else UNLIKELY), account.with_heaps(on_its_way, without=gone)
    if context.game.own_piles:
        level = LEVEL if won else 1.0 if account.race else UNLIKELY
        yield anywhere * level, made_a_pot(account.with_heaps(loose, without=gone), loose, landing.t)


def _cluttered(account: Account, landing: Landing, covered: list[Heap], gone_by: float | None) -> Account:
    """Whatever lies on a heap hides it, and changes nothing in it."""
    under = next((heap for heap in covered if heap.runs), Heap("loose", None, (), left_at=landing.t))
    hidden = [replace(heap, tracked=False) for heap in covered if heap.runs and heap is not under]
    oldest = [heap for heap in account.heaps if not heap.runs][:-KEPT_LOOSE]
    shown = replace(under.showing(landing.top), due=None if under.runs else gone_by)
    return account.with_heaps(*hidden, shown, without=(*covered, *oldest)).did("clutter", landing.t)
