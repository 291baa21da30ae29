"""A challenger who reaches for the pile that they have earned, although the referee has not seen it earned."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Option
from snapref.arbiter.model.heaps import Heap
from snapref.rules.variants.tribute_game import LONGEST_CHALLENGE
from vision.evidence import Touch

COLLECTS_WITHIN_S = 1.5
"""By then a hand that came to collect the pile has moved it."""
MISJUDGED = 0.004
"""Of open challenges: the players hold it paid, as they have miscounted or the camera has misread a card."""
UNREAD_COURT = 0.3
"""Of unread cards: 16 in 52 are court cards."""


def earners(context: Context, account: Account) -> dict[str, float]:
    """The probability that the players hold each of these to have earned the pile, although no ruling says so."""
    state, pile, chances = account.state, account.pile(None), dict[str, float]()
    if not (context.game.variant_rules.has_tribute and pile and state.centre):
        return chances
    for paid, played in enumerate(reversed(pile.runs[-1][-LONGEST_CHALLENGE - 1 :])):
        if context.game.variant_rules.demand(played.card):
            break
        if paid and played.flip and played.card is None:
            chances[played.flip.player] = UNREAD_COURT / 4  # one of the four demands just so many
    if state.earned_by:
        chances[state.earned_by] = 1.0
    elif challenge := state.challenge:
        chances[challenge.challenger] = chances.get(challenge.challenger, 0.0) + MISJUDGED
    return chances


def collecting(
    context: Context, account: Account, touch: Touch, arms: dict[str, float], fit: float
) -> Iterator[Option]:
    """The hand, however fast, has come to take the pile. That must then leave, or this counts against the account."""
    pile = account.pile(None)
    if pile and not account.state.matches:
        for player, chance in earners(context, account).items():
            yield Option(chance * arms[player] * fit, partial(_grasped, account, pile, player, touch.t))


def _grasped(account: Account, pile: Heap, player: str, t: float) -> Account:
    grasped = replace(pile, due=t + COLLECTS_WITHIN_S, mover=player)
    return account.with_heaps(grasped, without=(pile,)).did("reach", t, player)
