"""Where the cards go after a race, an answer or a miscall."""

from collections.abc import Sequence
from dataclasses import replace

from snapref.rules import ending, reasons
from snapref.rules.observations import Answer, Id
from snapref.rules.outputs import Ruling
from snapref.rules.position import Position, Race
from snapref.rules.state import Match


def win(position: Position, race: Race, player: str, reason: str) -> None:
    """O1, O2, C1. The winner puts the cards under their draw deck, and in centre games leads (D3)."""
    match = race.match
    if position.game.own_piles:
        cards = sum(len(position.lift_pile(owner)) for owner in match.players)
        cards += 0 if match.pot is None else len(position.lift_pot(match.pot))
    else:
        cards, position.leader = position.lift_centre(), player
    position.draw[player] += cards
    todo = reasons.take(position.game, match, player)
    ruling = Ruling(position.t, "win", player, position.known(cards), (), reason, todo, race.claims, race.reaction_ms)
    ending.conclude(position, ruling)


def level(position: Position, race: Race, players: Sequence[str | None]) -> None:
    """O4, C3. A tie in Snap; in Slapjack the players are asked."""
    named = tuple(player for player in position.game.players if player in players)
    reason = reasons.level(position.game, race.match, named, unknown=None in players)
    if position.game.game == "snap":
        _tie(position, race, reason)
    else:
        ask(position, race, position.players_in if None in players else named, reason)


def ask(position: Position, race: Race, players: tuple[str, ...], reason: str) -> None:
    position.asking, position.asked_about = players, race
    todo = reasons.settle_it(position.game)
    position.rule(Ruling(position.t, "ask", None, None, players, reason, todo, race.claims, race.reaction_ms))


def take_answer(position: Position, answer: Answer) -> None:
    """R10."""
    race = position.asked_about
    if race is None or answer.player in position.out:
        return
    position.close_ask()
    if answer.id is not None:
        race = replace(race, claims=(*race.claims, answer.id))
    if answer.player is not None:
        win(position, race, answer.player, reasons.answered(answer.player, answer.source))
    elif position.game.game == "snap":
        _tie(position, race, reasons.NOBODY_FIRST)
    else:
        position.notice("pile_stays", f"{reasons.NOBODY_FIRST} {reasons.LEAVE_THE_PILE}")
        position.idle_since = position.now
        ending.settle(position)


def miscall(position: Position, player: str, claims: tuple[Id, ...]) -> None:
    """R8, and H2."""
    position.miscalled_at[player] = position.now
    if position.first_miscall_at is None:
        position.first_miscall_at = position.now
    reason = reasons.no_match(position, player)
    if position.rules.warn_only:
        position.notice("warning", f"{reason} {reasons.ONLY_A_WARNING}", player)
        return
    cards, todo = _forfeit_pile(position, player) if position.game.own_piles else _pay_penalty(position, player)
    known = position.known(cards) if position.game.own_piles or position.rules.penalty != "one" else cards
    ending.conclude(position, Ruling(position.t, "miscall", player, known, (), reason, todo, claims))


def _tie(position: Position, race: Race, reason: str) -> None:
    cards, todo = position.known(_pool(position, race.match)), reasons.pool(race.match)
    ending.conclude(position, Ruling(position.t, "tie", None, cards, (), reason, todo, race.claims, race.reaction_ms))


def _pool(position: Position, match: Match) -> int:
    """O4. Puts the matched piles in a pot, the newer on top, and returns that pot's size."""
    cards = tuple(card for owner in reversed(match.players) for card in position.lift_pile(owner))
    if not cards:
        return 0
    if match.pot is None:
        position.pots += (cards,)
        return len(cards)
    position.pots = tuple(pot + cards if index == match.pot else pot for index, pot in enumerate(position.pots))
    return len(position.pots[match.pot])


def _forfeit_pile(position: Position, player: str) -> tuple[int, str]:
    """O5."""
    pile = position.lift_pile(player)
    if pile:
        position.pots += (pile,)
    return len(pile), reasons.forfeit(player, len(pile))


def _pay_penalty(position: Position, player: str) -> tuple[int, str]:
    """C4."""
    beneath = len(position.centre) + position.under - 1
    owed = max(1, beneath) if position.rules.penalty == "underneath" else 1
    cards = owed if position.game.mid_game else min(owed, position.draw[player])
    position.draw[player] -= cards
    payee = position.last_flipper
    if payee is None or payee == player or payee in position.out:
        position.under += cards
        return cards, reasons.pay(position.game, player, cards, None)
    position.draw[payee] += cards
    return cards, reasons.pay(position.game, player, cards, payee)
