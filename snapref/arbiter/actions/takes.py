"""A heap has left the table: into somebody's deck, or into a hand that will put it down again."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean

from snapref.arbiter.actions.counts import GUESSED, ran_out, running_out
from snapref.arbiter.actions.tribute import earners
from snapref.arbiter.actions.turns import QUICKEST_FLIP_S
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Option
from snapref.arbiter.model.card_prior import after_taking
from snapref.arbiter.model.heaps import Heap
from snapref.arbiter.model.relocation import Location, locate, relocate
from snapref.arbiter.rates import UNLIKELY
from snapref.rules import RANKS, Answer, Card, Turnover
from snapref.rules.variants.tribute_game import LONGEST_CHALLENGE
from vision.evidence import Clearing

HANDED_OVER = 0.1
"""Of piles that go to another player's deck: the arm that lifts it is its owner's."""
FROM_THE_ROBOT = 0.1
"""Of matches that the robot wins: a player takes the cards all the same."""
PUT_DOWN_WITHIN_S = 2.2
"""By then most piles that were only lifted are back on the table."""


def clearings(context: Context, account: Account, clearing: Clearing) -> Iterator[Option]:
    """The ways to explain that a top card has gone."""
    heap = next(iter(account.tracked(clearing.track)), None)
    if heap is None or not heap.runs:
        has_lain = heap and heap.left_at and clearing.t - heap.left_at > PUT_DOWN_WITHIN_S  # as a card in play would
        chance = context.rates.tidying if has_lain else context.rates.put_down
        yield Option(chance, lambda: account.with_heaps(without=(heap,)))
        return
    arms = context.handler_odds(account, clearing, heap.at)
    chances, moving = takers(context, account, heap), moving_chance(context, account, heap)
    owners_arm = arms[heap.owner] if heap.owner else fmean(arms.values())
    if heap.last and heap.last.flip and clearing.t - heap.last.flip.t < QUICKEST_FLIP_S:
        arms = {name: odds * UNLIKELY**2 for name, odds in arms.items()}  # no hand lays a card and takes it at once
        owners_arm *= UNLIKELY**2
    for player, chance in chances.items():
        arm = arms[player] if player else fmean(arms.values())
        fit = arm + (HANDED_OVER if heap.owner else 0) * (owners_arm - arm)
        yield Option(chance * fit, partial(taken, context, account, heap, player, clearing.t))
    if heap.kind == "pile" and heap.owner and account.ruled_pile(heap.owner) and account.state.draw[heap.owner]:
        spent = running_out(account, heap.owner) * owners_arm
        yield Option(spent, partial(_turned_over_early, context, account, heap, heap.owner, clearing.t))
    likely_arm = sum(chance * (arms[player] if player else 1) for player, chance in chances.items())
    fit = (likely_arm / sum(chances.values()) + owners_arm) / 2
    yield Option(moving * fit, partial(_lifted, account, heap, clearing.t, likeliest(arms)))


def takers(context: Context, account: Account, heap: Heap) -> dict[str | None, float]:
    """The probability that each player's deck gets this heap next. None stands for a new deal."""
    state, rates, location = account.state, context.rates, locate(account, heap)
    players, stays = state.players, 1 - rates.put_down
    if location.kind == "deck":
        if location.owner is None:
            return {None: stays}
        takes = (each for each in account.actions if each.kind == "take" and account.race and each.t > account.race.t)
        taker = next((each.player for each in takes), location.owner)  # whoever took one pile takes its partner
        others = stays * rates.wrong_taker / max(len(players) - 1, 1)
        return {name: stays * (1 - rates.wrong_taker) if name == taker else others for name in players}
    if not any(state.cards.values()) and None not in state.cards.values():
        return {None: stays}
    chances: dict[str | None, float] = dict.fromkeys(players, rates.unruled_take / len(players))
    if account.race and is_unsettled(account):
        asked = state.ask or players
        first, *later = account.race.claims
        level = any(claim.ms - first.ms <= context.game.rules.tie_ms for claim in later)
        trust = 0.0 if level else 0.9
        for name in players:
            share = trust * account.race.claimant.get(name, 0.0) + (1 - trust) / len(asked)
            chances[name] += stays * share * (1.0 if name in asked else rates.wrong_taker)
    elif state.ask or state.matches or account.race:  # a claim has gone unnoticed, or the players overrule
        for name in players:
            chances[name] += (stays if state.ask else UNLIKELY) / len(players)
    for name, chance in earners(context, account).items():
        chances[name] += stays * (1.0 if heap.due and heap.mover == name else chance)
    if context.game.robot and account.race and context.game.is_robot(account.race.claims[0].player):
        chances = {name: chance + FROM_THE_ROBOT / len(players) for name, chance in chances.items()}
    if location.kind == "pile" and location.owner and state.draw[location.owner] in (0, None) and not state.ask:
        chances[location.owner] += stays if state.draw[location.owner] == 0 else UNLIKELY
    return chances


def moving_chance(context: Context, account: Account, heap: Heap) -> float:
    """The probability that a heap is next moved to some other spot on the table."""
    location, race = locate(account, heap), account.race
    if location.kind == "pot" and heap.kind == "pile":
        return 1 - context.rates.ignored_ruling
    spent = location.kind == "pile" and location.owner is not None and account.state.draw[location.owner] == 0
    if spent or location.kind == "deck" or account.state.ask or (race and not any(_ruled(account, race.t))):
        return context.rates.put_down
    if location.kind == "pot" and race:  # two piles are being made into one pot
        return context.rates.put_down
    return context.rates.tidying


def taken(context: Context, account: Account, heap: Heap, player: str | None, t: float) -> Account:
    """The account in which a heap has gone into a player's deck, with whatever the log needs to say so."""
    unexplained = is_unsettled(account) or player in earners(context, account)
    if player and unexplained and not account.state.ask and (won := _won_on_unread_card(account, heap, player)):
        account, heap = won, won.heaps[account.heaps.index(heap)]
    state, location = account.state, locate(account, heap)
    turns_over = location == Location("pile", player) and player is not None and not state.ask and len(heap.runs) == 1
    if not turns_over and location != Location("deck", player, under=location.under):
        account = account.doubting(GUESSED, None)
    if turns_over and player:
        account = replace(account.logging(Turnover(t, player)), doubts={**account.doubts, player: GUESSED / 2})
    elif state.ask and player in state.players_in and location.kind != "deck":
        account = account.logging(Answer(_first_move(account, t), player, "seen"))
    awarded_soon = player is not None and player == state.earned_by and not state.ask
    if (any(state.cards.values()) or None in state.cards.values() or player) and not awarded_soon:
        account = relocate(account, heap, Location("deck", player), t, None if context.game.own_piles else player)
    if player is None:
        return replace(account.with_heaps(without=(heap,)), decks={}).did("take", t)
    gone = replace(heap, kind="taken", owner=player, tracked=False, held=False, due=None)
    account = after_taking(account.with_heaps(gone, without=(heap,)), heap, player)
    return account.did("turn_over" if turns_over else "take", t, player)


def made_a_pot(account: Account, heap: Heap, t: float) -> Account:
    """The account in which a loose heap is a pot, with whatever the log needs to say so."""
    location = locate(account, heap)
    if account.state.ask and location.kind == "pile":
        return account.logging(Answer(_first_move(account, t), None, "seen")).did("pot", t)
    if location.kind == "pile" and location.owner:
        account = _owned_up(account, location.owner)
    pot = next((each for run in heap.runs if (each := locate(account, heap, run)).kind == "pot"), Location("pot"))
    return relocate(account, heap, pot, t).did("pot", t, location.owner)


def _won_on_unread_card(account: Account, heap: Heap, player: str) -> Account | None:
    """Whoever takes the cards after their claim or challenge shows what an unread card was, if only one would do."""
    found = []
    in_centre = heap.runs[-1][-LONGEST_CHALLENGE - 1 : -1] if heap.kind == "pile" and heap.owner is None else ()
    for played in (*in_centre, *(each.last for each in account.heaps if each.kind != "taken")):
        if played and played.flip and played.card is None and account.ledger.as_corrected(played.flip) == played.flip:
            for card in _could_be(account):
                named = account.with_card(played, replace(played, card=card, flip=replace(played.flip, card=card)))
                same = named.heaps[account.heaps.index(heap)]
                won = all(locate(named, same, run)[:2] == ("deck", player) for run in same.runs)
                if won and not named.state.centre:
                    found.append(named.did("misread", played.flip.t, played.flip.player, card))
    return found[0] if len(found) == 1 else None


def _could_be(account: Account) -> list[Card]:
    """What an unread card may be that matters: any rank, or any picture that lies on the table or is to be slapped."""
    if not account.state.pictures:
        return list(map(Card, RANKS))
    lying = (each.card for heap in account.heaps if heap.kind != "taken" for each in tuple(heap)[-3:])
    return list(dict.fromkeys(filter(None, (account.state.slap_picture, *lying))))


def _first_move(account: Account, t: float) -> float:
    """An answer is dated from when the players began to move the cards, however long they then took."""
    since = account.race.t if account.race else t
    return min([t, *(heap.left_at for heap in account.heaps if heap.left_at and heap.left_at > since)])


def is_unsettled(account: Account) -> bool:
    """Whether there has been a race on a match, and no ruling has said where the cards go."""
    return bool(
        account.state.ask or (account.race and account.race.on_match and not any(_ruled(account, account.race.t)))
    )


def _owned_up(account: Account, owner: str) -> Account:
    """A player who makes their pile a pot after a miscall by an unknown voice has shown whose voice it was."""
    race = account.race
    unnamed = [claim for claim in race.claims if claim.player is None] if race and not race.on_match else []
    if not race or not unnamed:
        return account
    unlike_first = unnamed[0] is race.claims[0] and race.claimant.get(owner, 0.0) < 1 / len(account.state.players)
    theirs = unnamed[1] if unlike_first and len(unnamed) > 1 else unnamed[0]
    if account.ledger.as_corrected(theirs) != theirs:
        return account
    call = replace(theirs, player=owner)
    ledger = account.ledger.edit([theirs], [call])
    claims = tuple(call if claim is theirs else claim for claim in race.claims)
    return account if ledger.state.piles[owner] else replace(account, ledger=ledger, race=race._replace(claims=claims))


def likeliest(odds: dict[str, float]) -> str | None:
    """The player who is likelier than all the others together, if one is."""
    player = max(odds, key=odds.__getitem__)
    return player if odds[player] > sum(odds.values()) / 2 else None


def _ruled(account: Account, since: float) -> Iterator[bool]:
    """For each ruling since a time, whether it moved cards."""
    return (each.kind != "ask" for ledger, _ in account.ledger.history(since - 0.1) for each in ledger.verdicts)


def _turned_over_early(context: Context, account: Account, heap: Heap, player: str, t: float) -> Account:
    return taken(context, ran_out(account, player, t), heap, player, t)


def _lifted(account: Account, heap: Heap, t: float, mover: str | None) -> Account:
    lifted = replace(heap, tracked=False, held=True, due=t + PUT_DOWN_WITHIN_S, mover=mover, left_at=heap.left_at or t)
    return account.with_heaps(lifted, without=(heap,)).did("lift", t, mover)
