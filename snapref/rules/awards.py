"""Giving the rulings that decide who gets cards: a win, a tie, an ask or a miscall."""

from dataclasses import replace
from typing import NamedTuple

from snapref.rules import ending
from snapref.rules.codes import Code, Message
from snapref.rules.observations import Answer, Id
from snapref.rules.outputs import Ruling, RulingKind
from snapref.rules.position import Position, Race


class Move(NamedTuple):
    """Cards that have just changed places in the position, and how the players should do the same on the table."""

    cards: int | None
    """How many, or None if that is not known."""
    todo: Message


def win(position: Position, race: Race, player: str, why: Message) -> None:
    """Gives a race, and the cards of its match, to this player. The robot takes no cards (B3)."""
    position.points[player] += 1
    if player == position.game.robot:
        position.robot_won = True
        todo = position.variant.leave(position, race.match).todo
        ruling = Ruling(position.t, "win", player, 0, claims=race.claims, reaction_ms=race.reaction_ms, why=why)
        position.rule(replace(ruling, todo=todo))
        ending.settle(position, claims=race.claims)
        return
    move = position.variant.collect(position, race.match, player)
    award(position, "win", player, why, move, race.claims, race.reaction_ms)


def tie(position: Position, race: Race, why: Message, move: Move) -> None:
    """Rules that nobody won a race."""
    award(position, "tie", None, why, move, race.claims, race.reaction_ms)


def ask(position: Position, race: Race, players: tuple[str, ...], why: Message, how: Code | None = None) -> None:
    """Asks which of these players won a race. Claims are ignored until that is settled."""
    position.asking, position.asked_about = players, race
    todo = Message(how or position.variant.settle_an_ask)
    position.rule(
        Ruling(position.t, "ask", players=players, claims=race.claims, reaction_ms=race.reaction_ms, why=why, todo=todo)
    )


def take_answer(position: Position, answer: Answer) -> None:
    """Settles the open `ask`, unless there is none or the answer names a player who is out (R10)."""
    race = position.asked_about
    if race is None or answer.player in position.out or not (answer.player or position.variant.can_go_on(position)):
        return
    position.close_ask()
    if answer.id is not None:
        race = replace(race, claims=(*race.claims, answer.id))
    if answer.player is None:
        position.variant.nobody_first(position, race)
    else:
        code = Code.SEEN_TAKING if answer.source == "seen" else Code.CHOSEN
        win(position, race, answer.player, Message(code, answer.player))


def leave_centre(position: Position) -> None:
    """Follows an answer that names nobody, in a game with no ties: the pile stays where it is (R10)."""
    position.notice("pile_stays", Message(Code.NOBODY_FIRST), todo=Message(Code.LEAVE_CENTRE))
    position.idle_since = position.now
    ending.settle(position)


def miscall(position: Position, player: str, claims: tuple[Id, ...]) -> None:
    """Penalises a claim that fitted nothing (R8), or only warns about it if the house rules say so (H2)."""
    position.miscalled_at[player] = position.now
    if position.first_miscall_at is None:
        position.first_miscall_at = position.now
    why = position.variant.why_miscall(position, player)
    if position.rules.warn_only:
        position.notice("warning", why, player, Message(Code.ONLY_A_WARNING))
        return
    position.points[player] = max(0, position.points[player] - 1)
    by_robot = player == position.game.robot
    move = Move(0, Message(Code.ROBOT_SLIPPED)) if by_robot else position.variant.penalise(position, player)
    award(position, "miscall", player, why, move, claims)


def award(
    position: Position,
    kind: RulingKind,
    player: str | None,
    why: Message,
    move: Move,
    claims: tuple[Id, ...] = (),
    reaction_ms: int | None = None,
    flips: tuple[Id, ...] = (),
) -> None:
    """Gives the ruling for cards that have moved, with or without a race, and then those that follow from it."""
    ruling = Ruling(
        position.t,
        kind,
        player,
        move.cards,
        claims=claims,
        reaction_ms=reaction_ms,
        why=why,
        todo=move.todo,
        flips=flips,
    )
    position.rule(ruling)
    if kind == "win" and player and position.variant.winner_leads:
        position.leader = player
    elif kind == "tie":
        position.chances = {hopeful: ties + 1 for hopeful, ties in position.chances.items()}
    ending.settle(position, position.variant.chances_lost(position, ruling), claims)
