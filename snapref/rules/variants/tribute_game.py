"""What the games in which court cards demand tribute share. Section T of docs/rules.md."""

from collections.abc import Mapping
from dataclasses import replace

from snapref.rules import awards, ending
from snapref.rules.awards import Move
from snapref.rules.cards import Card, Pile
from snapref.rules.codes import Code, Message
from snapref.rules.matches import Match
from snapref.rules.observations import Flip, Recount
from snapref.rules.outputs import Ruling
from snapref.rules.position import Position, Race
from snapref.rules.state import Challenge
from snapref.rules.variants.centre_game import CentreGame

TRIBUTE: Mapping[str, int] = {"J": 1, "Q": 2, "K": 3, "A": 4}
"""The cards that each court card demands (T2)."""
LONGEST_CHALLENGE = max(TRIBUTE.values())
_WHOLE_PILE = Match("tribute", ())


class TributeGame(CentreGame):
    """A court card challenges the next player to find another, and earns the pile if they cannot."""

    settle_an_ask = Code.ASK_A_WITNESS
    has_tribute = True

    def demand(self, card: Card | None) -> int:
        return TRIBUTE.get(card.rank, 0) if card else 0

    # Turns

    def turn(self, position: Position) -> str | None:
        return None if position.earned_by else self._due(position)

    def _due(self, position: Position) -> str | None:
        """Nobody pays their own challenge, or follows their own card (T3)."""
        challenge, leader = position.challenge, position.leader
        barred = challenge.challenger if challenge else position.last_flipper if position.centre else None
        order = (leader, *self.game.clockwise_after(leader))
        return next((player for player in order if player != barred and position.holds_cards(player)), None)

    def before_flip(self, position: Position, flip: Flip) -> None:
        """A flip that counts, or the earner's own, shows that the earned pile has been taken (T5)."""
        if position.earned_by and (position.holds_cards(flip.player) or flip.player == position.earned_by):
            self.end_wait(position)

    def flip(self, position: Position, flip: Flip) -> None:
        position.play_from_deck(flip.player)
        position.add_to_centre(flip.card)
        position.latest_flip = flip
        if flip.card and (owed := self.demand(flip.card)):
            position.challenge, position.court_flip = Challenge(flip.player, flip.card, owed), flip
        elif position.challenge:
            position.challenge = replace(position.challenge, owed=position.challenge.owed - 1)
        if position.challenge:
            position.leader = flip.player
        else:
            position.pass_turn(flip.player)
        ending.settle(position)

    # Earning the pile

    def follow_up(self, position: Position) -> None:
        """Notes when the pile has been earned (T4), and awards it unless it can still be slapped (T5)."""
        challenge = position.challenge
        if position.asking or position.result or not position.centre:
            return
        if not position.earned_by and ((challenge and not challenge.owed) or not self._due(position)):
            position.earned_by = challenge.challenger if challenge else position.last_flipper
            position.wait_until = position.clock + self.rules.grace_ms
        if position.earned_by and not self.matches(position):
            self.end_wait(position)

    def end_wait(self, position: Position) -> None:
        """Gives the earned pile to its earner, or asks if the referee cannot be sure who that is (T6)."""
        earner, challenge = position.earned_by, position.challenge
        assert earner is not None
        position.close_ask()
        if earner in position.out or None in self._since_court(position.centre)[1]:
            self._end_challenge(position)
            why = Message(Code.TRIBUTE_UNSURE)
            awards.ask(position, Race(_WHOLE_PILE, (), None), position.players_in, why, Code.TAKE_IF_EARNED)
            return
        unanswered = challenge.card if challenge and not challenge.owed else None
        why = Message(Code.TRIBUTE_PAID if unanswered else Code.NOBODY_TO_FOLLOW, earner, card=unanswered)
        behind = (position.court_flip if challenge else position.latest_flip, position.latest_flip)
        flips = tuple(flip.id for flip in behind if flip and flip.id is not None)
        awards.award(position, "win", earner, why, self.collect(position, None, earner), flips=flips)

    def _since_court(self, centre: Pile) -> tuple[Card | None, Pile]:
        """Returns the newest court card, if there is one, and the cards that lie on it."""
        for place in reversed(range(len(centre))):
            if self.demand(centre[place]):
                return centre[place], centre[place + 1 :]
        return None, centre

    def _end_challenge(self, position: Position) -> None:
        if position.challenge and position.last_flipper:
            position.pass_turn(position.last_flipper)
        position.challenge = position.earned_by = position.wait_until = None

    # Outcomes

    def collect(self, position: Position, match: Match | None, player: str) -> Move:
        """Any win ends the challenge, and makes claims table talk until the next flip (T7)."""
        self._end_challenge(position)
        position.table_talk = True
        return super().collect(position, match, player)

    def level(self, position: Position, race: Race, players: tuple[str, ...], why: Message) -> None:
        awards.ask(position, race, players, why)

    def can_go_on(self, position: Position) -> bool:
        return bool(position.earned_by or self._due(position))

    def nobody_first(self, position: Position, race: Race) -> None:
        """Ends the wait for an earned pile (T5). Otherwise the pile stays."""
        if position.earned_by:
            self.end_wait(position)
        else:
            awards.leave_centre(position)

    # The end

    def must_redeal(self, position: Position) -> bool:
        return False

    def chances_lost(self, position: Position, ruling: Ruling) -> dict[str, Code]:
        """Everybody else's, once a win leaves one player with all the cards (T10)."""
        swept = ruling.kind == "win" and len(position.holders) == 1 and not position.centre
        return dict.fromkeys(position.players_in if swept else (), Code.OUT)

    # Recounts

    def lay_out(self, position: Position, recount: Recount) -> None:
        """Reads the challenge off a pile that has changed. One that was paid and then played on is over."""
        before, was_open = position.centre, position.challenge is not None
        super().lay_out(position, recount)
        if position.centre == before:
            return
        court, paid = self._since_court(position.centre)
        owed, flip = self.demand(court) - len(paid), position.court_flip
        challenger = flip.player if flip and flip.card == court else None if paid else position.last_flipper
        self._end_challenge(position)
        if court and challenger and (owed > 0 or (owed == 0 and was_open)):
            position.challenge = Challenge(challenger, court, owed)
            position.leader = position.last_flipper or challenger
