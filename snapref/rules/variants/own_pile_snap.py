"""Snap in which everybody flips onto a pile of their own, and calls. Section O of docs/rules.md."""

from collections.abc import Iterable
from itertools import permutations
from typing import TYPE_CHECKING

from snapref.rules import awards, ending, picture_deck
from snapref.rules.awards import Move
from snapref.rules.cards import Card, Pile
from snapref.rules.codes import Code, Message
from snapref.rules.errors import RuleError
from snapref.rules.matches import Match, tidy_words
from snapref.rules.observations import Call, Claim, Flip, Recount, Turnover
from snapref.rules.position import Position, Race
from snapref.rules.settings import NOISES
from snapref.rules.variants.base import Variant

if TYPE_CHECKING:
    from snapref.rules.game import Game

DRY_ROUNDS = 3
"""The game ends after this many decks' worth of flips with no match (O10)."""


class OwnPileSnap(Variant):
    """The first to call on two matching top cards takes both piles. Ties and miscalls make pots."""

    own_piles = True
    claim_types = (Call,)
    forgives_late_claims = True
    counts_flips_in_a_race = True
    winner_leads = False
    can_win_with_no_cards = False
    settle_an_ask = Code.AGREE_OR_POOL

    def __init__(self, game: "Game") -> None:
        super().__init__(game)
        self.menagerie = self.rules.call != "snap"
        self.adds_to_ten = self.rules.match == "ten"
        self.has_last_chance = self.rules.last_chance

    def check(self) -> None:
        for animal in self.game.animals.values() if self.rules.call in ("noise", "both_noises") else ():
            if animal not in NOISES:
                raise RuleError(f"no noise is known for {animal!r}; set call=animal, or use: {', '.join(NOISES)}")

    def words(self) -> tuple[str, ...]:
        for_pairs = (words for pair in permutations(self.game.players, 2) for words in self.game.pair_words(*pair))
        return (*dict.fromkeys(for_pairs), "snap pot")

    def words_for(self, match: Match | None) -> str:
        if match is None:
            return self.game.words[0]
        return self.game.pair_words(*match.players)[0] if match.kind == "pair" else "snap pot"

    def deal(self) -> tuple[dict[str, int], Pile]:
        return self.game.starting_hands(self.game.deck), ()

    def join_midway(self, position: Position) -> None:
        position.piles = dict.fromkeys(self.game.players, (None,))

    # Turns

    def flip(self, position: Position, flip: Flip) -> None:
        position.cover_matches()
        implies_turnover = position.draw[flip.player] == 0 and position.counted
        lost = _turn_over(position, flip.player) if implies_turnover else {}
        position.play_from_deck(flip.player)
        position.piles[flip.player] += (flip.card,)
        position.pass_turn(flip.player)
        ending.settle(position, lost)
        if not position.result:
            self._count_dry_flips(position)

    def see_turnover(self, position: Position, turnover: Turnover) -> None:
        player = turnover.player
        if position.asking or self.game.is_robot(player) or not position.holds_cards(player):
            return
        if self.rules.turn_over == "on_turn" and position.piles[player] and position.turn != player:
            position.notice("early_turnover", Message(Code.EARLY_TURNOVER, player), player)
        position.cover_matches()
        position.idle_since = position.now
        picture_deck.note_empty_deck(position, player)
        ending.settle(position, _turn_over(position, player))

    def due_to_turn_over(self, position: Position) -> tuple[str, ...]:
        """Those who have flipped their last card, but nobody while a match stands (O7)."""
        if not position.counted or position.result or position.asking:
            return ()
        spent = [player for player, pile in position.piles.items() if pile and not position.draw[player]]
        due = tuple(player for player in spent if self.rules.turn_over == "at_once" or player == position.turn)
        return () if due and self.matches(position) else due

    def _count_dry_flips(self, position: Position) -> None:
        """Asks for a shuffle when the decks go round with no match, and in the end stops the game (O10)."""
        position.dry_flips = 0 if self.matches(position) else position.dry_flips + 1
        rounds, part = divmod(
            position.dry_flips, position.total if position.pictures and position.total else self.game.deck
        )
        if rounds == DRY_ROUNDS and position.counted:
            ending.end_on_count(position, Code.GOING_ROUND)
        elif rounds and not part:
            position.notice("shuffle", Message(Code.SHUFFLE))

    # Matches

    def matches(self, position: Position) -> tuple[Match, ...]:
        piles = position.piles
        tops = [(player, top) for player in reversed(position.landed) if piles[player] and (top := piles[player][-1])]
        return tuple(filter(None, (self._pair(tops), self._pot_match(tops, position.pots))))

    def _pair(self, tops: list[tuple[str, Card]]) -> Match | None:
        """Finds the newest top card that has a partner, with its newest partner (O1). `tops` is newest first."""
        for place, (newer, card) in enumerate(tops):
            for older, partner in tops[place + 1 :]:
                if self.go_together(card, partner):
                    return Match("pair", (card, partner), (newer, older), to_ten=self.adds_to_ten)
        return None

    def _pot_match(self, tops: list[tuple[str, Card]], pots: tuple[Pile, ...]) -> Match | None:
        """Finds the newest pile that matches a pot, or failing that the oldest pot that matches another (O2)."""
        if not pots:
            return None
        pot_tops = [(index, top) for index, pot in enumerate(pots) if (top := pot[-1])]
        for player, card in tops:
            for index, partner in pot_tops:
                if self.go_together(card, partner):
                    return Match("pot", (card, partner), (player,), index, self.adds_to_ten)
        for place, (index, card) in enumerate(pot_tops):
            for _, partner in pot_tops[place + 1 :]:
                if self.go_together(card, partner):
                    return Match("pots", (partner, card), (), index, self.adds_to_ten)
        return None

    def claimed_by(self, claim: Claim, standing: tuple[Match, ...]) -> Match | None:
        words = _words(claim)
        pair = next((match for match in standing if match.kind == "pair"), None)
        if words == "snap pot":
            return next((match for match in standing if match.kind != "pair"), None if self.menagerie else pair)
        return pair if pair and words in self.game.pair_words(*pair.players) else None

    def looked_at(self, position: Position) -> Iterable[Card | None]:
        return (pile[-1] for pile in (*position.piles.values(), *position.pots) if pile)

    def may_fit_unseen(self, position: Position, claim: Claim) -> bool:
        return self.game.mid_game and _words(claim) == "snap pot"

    def made_by(self, position: Position, match: Match) -> str | None:
        return next(iter(match.players), None)

    # Outcomes

    def collect(self, position: Position, match: Match, player: str) -> Move:
        cards = sum(len(position.lift_pile(owner)) for owner in match.players)
        cards += 0 if match.pot is None else len(position.lift_pot(match.pot))
        position.draw[player] += cards
        both = match.kind == "pair" and len(self.game.players) == 2
        todo = Message(Code.TAKE_BOTH_PILES, player) if both else Message(Code.TAKE_PILES, player, match=match)
        return Move(position.known(cards), todo)

    def leave(self, position: Position, match: Match) -> Move:
        return _pool(position, match)

    def level(self, position: Position, race: Race, players: tuple[str, ...], why: Message) -> None:
        awards.tie(position, race, why, self.leave(position, race.match))

    def why_miscall(self, position: Position, player: str) -> Message:
        return Message(Code.NO_PAIR_TO_TEN if self.adds_to_ten else Code.NO_PAIR, player)

    def penalise(self, position: Position, player: str) -> Move:
        """Makes the player's face-up pile a new pot (O5)."""
        pile = position.lift_pile(player)
        if pile:
            position.pots += (pile,)
        return Move(position.known(len(pile)), Message(Code.FORFEIT_PILE if pile else Code.NO_PILE_TO_LOSE, player))

    def is_over(self, position: Position, hopeful: list[str]) -> bool:
        """A last holder of cards has won, unless a player on a last chance could still win a pot (O9)."""
        holders = len(position.holders)
        return holders == 0 or (holders == 1 and not (hopeful and position.pots))

    # Recounts

    def lay_out(self, position: Position, recount: Recount) -> None:
        for player in self.game.players:
            pile = tuple(recount.piles.get(player, position.piles[player]))
            if pile and (pile[-1:] != position.piles[player][-1:] or player not in position.landed):
                position.mark_newest(player)
            position.piles[player] = pile
        if recount.pots is not None:
            position.pots = tuple(tuple(pot) for pot in recount.pots if pot)

    def has_gone(self, match: Match, position: Position, before: Position) -> bool:
        pots_changed = match.pot is not None and len(position.pots) != len(before.pots)
        return pots_changed or not all(position.piles[player] for player in match.players)


def _words(claim: Claim) -> str:
    return tidy_words(claim.words) if isinstance(claim, Call) else ""


def _turn_over(position: Position, player: str) -> dict[str, Code]:
    """Makes a pile its player's deck (O7). Returns the last chances that this ends, if nobody else has cards (O9)."""
    position.draw[player] += len(position.lift_pile(player))
    return dict.fromkeys(position.chances if position.holders == [player] else (), Code.OUT_BY_TURNOVER)


def _pool(position: Position, match: Match) -> Move:
    """Puts the piles of a tied match in a pot, the newer on top. The cards of the move are that whole pot (O4)."""
    cards = tuple(card for owner in reversed(match.players) for card in position.lift_pile(owner))
    if not match.players:
        return Move(position.known(0), Message(Code.LEAVE_POTS))
    if match.pot is None:
        position.pots += (cards,) if cards else ()
        return Move(position.known(len(cards)), Message(Code.POOL_PILES, match.players[0], match.players[1]))
    position.pots = tuple(pot + cards if index == match.pot else pot for index, pot in enumerate(position.pots))
    todo = Message(Code.ADD_TO_POT, match.players[0], card=match.cards[-1])
    return Move(position.known(len(position.pots[match.pot]) if cards else 0), todo)
