"""Everything the referee says, in words for a five-year-old. It may be spoken, so no call word appears here."""

from collections.abc import Sequence

from snapref.rules.cards import Card
from snapref.rules.game import Game
from snapref.rules.observations import Source
from snapref.rules.position import Position
from snapref.rules.state import Match

WRONG_WORDS = "Those are not the right words. Anybody may still call."
LATE = "Just too late: that match has gone. Nothing is lost."
UNSURE_WHO = "I saw no match, and could not tell who that was. Nothing is lost."
UNSURE_CARD = "I could not see every card, so nothing is lost. Tell me the card, and I will look again."
NOBODY_FIRST = "Nobody was first."
LEAVE_THE_PILE = "Leave the pile where it is, and play on."
ONLY_A_WARNING = "Look carefully! Nothing is lost."
OUT_BY_WIN = "somebody else won the next match"
OUT_BY_MISCALL = "used their last chance when there was no match"
OUT_BY_TIES = "two ties have gone by"
OUT_BY_MISSING = "let a match go by"
OUT_BY_TURNOVER = "the last deck has been turned over"
SIT_OUT = "Watch and cheer until the next game."
REDEAL = "Nobody has any cards left to flip."
TIME_UP = "Time is up!"
GOING_ROUND = "The cards keep going round with no match."
COUNTED_AGAIN = "The cards were counted again."
PLAY_AGAIN = "Shuffle all the cards to play again."
SHUFFLE = "There has been no match for a long time. Everybody, shuffle your deck."
PAUSED = "The game is paused."
PLAY_ON = "Play on."


def listed(names: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(names[:-1])} {joint} {names[-1]}" if len(names) > 1 else "".join(names)


def some_cards(cards: int) -> str:
    return "1 card" if cards == 1 else f"{cards} cards"


def _a(card: Card) -> str:
    return f"{'an' if card.rank in ('A', '8') else 'a'} {card.rank_name}"


def _shown(game: Game, match: Match) -> str:
    top, partner = match.cards[0], match.cards[-1]
    two = f"{_a(top)} and {_a(partner)} make 10" if game.adds_to_ten else f"two {top.rank_name}s"
    sentence = {
        "pair": two,
        "double": two if game.adds_to_ten else f"{two} in a row",
        "pot": f"{two}, and one is on a pot",
        "pots": f"{two}, both on pots",
        "jack": "a Jack",
        "sandwich": f"a sandwich: {two} with one card between",
        "count": f"{_a(top)}, just when the count was {top.rank_name}",
    }[match.kind]
    return f"{sentence[0].upper()}{sentence[1:]}!"


def _claimed(game: Game) -> str:
    return "called" if game.own_piles else "slapped"


def won(game: Game, match: Match, player: str, waited: str | None) -> str:
    """`waited` was quicker, but not by their handicap."""
    if waited is None:
        return f"{_shown(game, match)} {player} {_claimed(game)} first."
    head_start = game.handicap_ms(waited) - game.handicap_ms(player)
    return f"{_shown(game, match)} {player} was first, with a head start of {head_start} ms on {waited}."


def won_underneath(game: Game, match: Match, player: str) -> str:
    return f"{_shown(game, match)} It was close, but {player}'s hand is at the bottom."


def level(game: Game, match: Match, named: Sequence[str], *, unknown: bool) -> str:
    others = ["somebody else" if named else "two of you"] if unknown else []
    uneven = len({game.handicap_ms(player) for player in named}) > 1
    when = "at the same time, counting the head start" if uneven else "at the same time"
    return f"{_shown(game, match)} {listed([*named, *others])} {_claimed(game)} {when}."


def ask_who(game: Game, match: Match) -> str:
    return f"{_shown(game, match)} I could not tell who {_claimed(game)} first."


def settle_it(game: Game) -> str:
    if game.game == "slapjack":
        return "Ask a witness, or play rock-paper-scissors. The winner takes the pile."
    return f"Whoever was first, take the cards. If you cannot agree, {'make a pot' if game.own_piles else 'play on'}."


def answered(player: str, source: Source) -> str:
    return f"{player} took the cards." if source == "seen" else f"You chose {player}."


def take(game: Game, match: Match, player: str) -> str:
    if not game.own_piles:
        put = "shuffle it into" if game.game == "slapjack" else "put it under"
        return f"{player}, take the pile, {put} your deck, and flip next."
    piles = ["your pile" if owner == player else f"{owner}'s pile" for owner in match.players]
    if match.pot is not None:
        piles.append(f"the {'older ' * (match.kind == 'pots')}pot with the {match.cards[-1].rank_name}")
    what = "both piles" if match.kind == "pair" and len(game.players) == 2 else listed(piles)
    return f"{player}, take {what}, and put the cards under your deck."


def pool(match: Match) -> str:
    if match.kind == "pair":
        newer, older = match.players
        return f"Put {newer}'s pile on top of {older}'s, in the middle. That is a new pot."
    if match.kind == "pot":
        return f"Put {match.players[0]}'s pile on the pot with the {match.cards[-1].rank_name}."
    return "Leave the pots where they are, and play on." if match.kind == "pots" else LEAVE_THE_PILE


def no_match(position: Position, player: str) -> str:
    game = position.game
    if game.variant == "slapjack" and (top := position.centre[-1]):
        only_jacks = not (game.rules.doubles or game.rules.sandwiches or game.rules.counting)
        return f"{player} slapped {_a(top)}, {'not a Jack' if only_jacks else 'and it made no match'}."
    cards = "no two top cards" if game.own_piles else "the top two cards do not"
    return f"{player} {_claimed(game)}, but {cards} {'make 10' if game.adds_to_ten else 'match'}."


def forfeit(player: str, cards: int) -> str:
    if not cards:
        return f"{player} has no pile to lose. {PLAY_ON}"
    return f"{player}, put your face-up pile in the middle. That is a new pot."


def pay(game: Game, player: str, cards: int, payee: str | None) -> str:
    if not cards:
        return f"{player} has no card to pay with."
    unseen = game.mid_game and game.rules.penalty == "underneath"
    owed = "as many cards as lie under that one" if unseen else some_cards(cards)
    if payee is None:
        return f"{player}, put {owed} face down under the pile."
    return f"{player}, put {owed} on top of {payee}'s deck, without looking."


def last_chance(player: str) -> str:
    return f"{player} has no cards, but has a last chance: win the next match to get back in."


def out(player: str, chance_lost: str | None) -> str:
    return f"{player} has no cards left" + (f", and {chance_lost}." if chance_lost else ".")


def back_in(player: str) -> str:
    return f"{player} has cards after all, and is back in."


def deal_again(game: Game) -> str:
    return f"{game.dealer}, shuffle the pile and deal it out to everybody who is still in."


def last_one(winner: str | None) -> str:
    return f"{winner} is the last one in, and wins!" if winner else "Nobody has any cards left, so it is a draw."


def most_cards(why: str, leaders: Sequence[str], cards: int) -> str:
    if len(leaders) == 1:
        return f"{why} {leaders[0]} has the most cards, {cards}, and wins!"
    return f"{why} {listed(leaders)} have {some_cards(cards)} each, so it is a draw."


def no_cards(player: str) -> str:
    return f"By my count {player} has no cards, so I left that flip out. Set the counts if I am wrong."


def out_of_turn(player: str, turn: str | None) -> str:
    return f"It was {turn}'s turn, but {player}'s card counts."


def turn_over(player: str) -> str:
    return f"{player}, turn your pile over to make a new deck. Do not shuffle it."


def early_turnover(player: str) -> str:
    return f"{player}, next time wait for your turn before you turn your pile over."


def hover(player: str | None) -> str:
    return f"{player}, no hovering! Keep your hand back." if player else "No hovering! Keep your hands back."


def recounted(position: Position, source: Source) -> str:
    why = "The table differs from my count, so I follow the table." if source == "seen" else COUNTED_AGAIN
    counts = [f"{player} has {position.held(player)}" for player in position.game.players]
    return why if position.game.mid_game else f"{why} Now {listed(counts)}."


def waiting_for(position: Position, to_turn_over: Sequence[str]) -> str:
    if position.result:
        return "The game is over."
    if position.pauses:
        return PAUSED
    if position.asking:
        return f"Who was first: {listed(position.asking, 'or')}?"
    if to_turn_over:
        return turn_over(to_turn_over[0])
    if position.turn:
        return f"It is {position.turn}'s turn to flip."
    return "Flip a card." if position.holders else "If nobody wins the pile, shuffle it and deal it out."
