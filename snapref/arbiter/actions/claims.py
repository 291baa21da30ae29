"""Why a player would claim now: for a match, by mistake, or for a match that the camera misread or missed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from snapref.arbiter.actions.flips import MATCH_CHANCE
from snapref.arbiter.actions.turns import flip_unseen, in_tempo, last_flip_at, last_flipper, trace_of_flip
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Claims
from snapref.arbiter.model.heaps import PlayedCard
from snapref.rules import RANKS, Call, Card, Flip, Slap
from vision.evidence import Touch

RACE_S = 0.5
"""The later claims of a race are spread over this long."""
FOLLOWS_MISCALL = 0.1
"""How much less often a second player joins a claim when there is no match."""
ANY_TIME = 0.2
"""The density, for each second, of a claim that no recent flip has set off."""
TOO_LATE = 0.3
"""Of matches that are covered unclaimed: somebody claims it all the same."""
NEW_PICTURE = 0.8
"""Of named pictures that are none of those in their reading: it is one not seen before, which can match nothing."""
NEGLIGIBLE = 1e-5
"""A reason for a claim that is less probable than this is not worked out."""


class Motive(NamedTuple):
    """An account as it would have to be for somebody to claim, and the probability that they then do."""

    chance: float
    account: Account
    on_match: bool


def motives(context: Context, account: Account, t: float) -> Iterator[Motive]:
    """Each reason for a claim at this time. Its chance is a density, for each second."""
    state, rates, race = account.state, context.rates, account.race
    reaction = rates.reaction(t - last_flip_at(account))
    if race and t - race.t <= context.game.longest_race_ms / 1000:
        yield Motive(rates.joins_race * (1 if race.on_match else FOLLOWS_MISCALL) / RACE_S, account, race.on_match)
    elif state.matches:
        yield Motive((1 - rates.missed_match) * reaction, account, True)
    elif state.paused or state.ask or (race and race.on_match):
        yield Motive(rates.miscall * ANY_TIME, account, bool(race and race.on_match))
    else:
        yield Motive(rates.miscall * reaction + _too_late(context, account, t), account, False)
        yield from _misread(context, account, t, (1 - rates.missed_match) * reaction)
        yield from _unseen(context, account, t)


def claimed(
    context: Context, motive: Motive, claim: Call | Slap, claimant: Mapping[str, float], touch: Touch | None = None
) -> Account:
    """The account with a claim in its ledger. One on a match that the rules cannot see names nobody, so it is free."""
    account, touches = motive.account, (touch,) if touch else ()
    ledger = account.ledger.add(claim)
    if motive.on_match and ledger.state.matches == account.state.matches and _is_unseen(context, account):
        claim = replace(claim, player=None)
        ledger = account.ledger.add(claim)
    if not (context.game.own_piles or motive.on_match):  # whether a penalty is paid cannot be seen
        account = account.doubting(context.rates.unpaid_penalty, claim.player, last_flipper(account))
    race = account.race
    if race and (claim.t - race.t <= context.game.longest_race_ms / 1000 or not account.state.matches):
        race = race._replace(claims=(*race.claims, claim), touches=(*race.touches, *touches))
        race = race._replace(on_match=race.on_match or motive.on_match)
    else:
        race = Claims(claim.t, motive.on_match, (claim,), claimant, touches)
    return replace(account, ledger=ledger, race=race).did("slap" if touch else "call", claim.t, claim.player)


def _too_late(context: Context, account: Account, t: float) -> float:
    """The density of a claim for a match that the last flip has just covered."""
    late_s = context.game.rules.late_ms / 1000
    flips = (ledger for ledger, event in account.ledger.history(t - late_s) if isinstance(event, Flip))
    return TOO_LATE / max(late_s, RACE_S) if any(each.parent and each.parent.state.matches for each in flips) else 0.0


def _is_unseen(context: Context, account: Account) -> bool:
    """Whether the rules, which have read every card that matters, would take a claim for a miscall."""
    state = account.state
    ruled = account.race and account.race.on_match and account.race.claims[0].player is not None
    return not (state.matches or state.ask or ruled) and all(each.card for each in _looked_at(context, account))


def _looked_at(context: Context, account: Account) -> list[PlayedCard]:
    """The cards that could make a match, the newest first."""
    game = context.game
    if game.own_piles:
        tops = [heap.last for heap in account.heaps if heap.last and heap.kind != "taken"]
        return sorted(tops, key=lambda each: -each.flip.t if each.flip else 0.0)
    pile = account.pile(None)
    run = pile.runs[-1] if pile and account.state.centre else ()
    return [run[-depth] for depth in game.variant_rules.depths_in(len(run))]


def _misread(context: Context, account: Account, t: float, claims: float) -> Iterator[Motive]:
    """A card is another than it was taken for: one that its reading lists too, or one that it does not."""
    unlisted = 0.0
    for place, played in enumerate(_looked_at(context, account)):
        if played.flip and account.ledger.as_corrected(played.flip) != played.flip:
            continue  # the players have named it
        known = 1.0 if played.card and not played.ranks else sum(played.ranks.values())
        if played.card and played.card.is_picture:
            known += NEW_PICTURE * (1 - known)
        unlisted += max(0.0, 1 - known) * (1 / len(RANKS) if place else MATCH_CHANCE)
        for rank, p in played.ranks.items():
            if played.flip and p >= NEGLIGIBLE and not (played.card and played.card.rank == rank):
                card = Card(rank)
                renamed = account.with_card(played, replace(played, card=card, flip=replace(played.flip, card=card)))
                if renamed.state.matches:
                    yield Motive(claims * p, renamed.did("misread", played.flip.t, played.flip.player, card), True)
    if unlisted:
        yield Motive(claims * min(unlisted, 1.0), account.did("unseen_match", t), True)


def _unseen(context: Context, account: Account, t: float) -> Iterator[Motive]:
    """The player whose turn it was has flipped a matching card, which the camera has not reported."""
    player, rates = account.state.turn, context.rates
    if player:
        chance = (
            rates.unseen_flip * trace_of_flip(context, account, player, t) * MATCH_CHANCE * in_tempo(account, t, 1.5)
        )
        if chance >= NEGLIGIBLE:
            yield Motive(chance * (1 - rates.missed_match), flip_unseen(context, account, player, t, acts=2), True)
