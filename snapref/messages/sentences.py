"""A sentence for each code of the rules, in words for a five-year-old.

They may be spoken near the microphone, so none holds a call word.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from snapref.messages.phrases import Phrases
from snapref.rules import Code, Message, Notice, Retract, Ruling

_Line = TypeVar("_Line")

SENTENCES: Mapping[Code, str] = {
    Code.FIRST: "{what_matched}! {player} {claimed} first.",
    Code.FIRST_BY_HEAD_START: "{what_matched}! {player} was first, with a head start of {ms} ms on {other}.",
    Code.LANDED_FIRST: "{what_matched}! It was close, but {player}'s hand landed first.",
    Code.LEVEL_WITH_ROBOT: "{what_matched}! {player} was level with the robot, and that is enough to win.",
    Code.LEVEL: "{what_matched}! {all_of_them} {claimed} at the same time.",
    Code.LEVEL_WITH_HEAD_START: "{what_matched}! {all_of_them} {claimed} at the same time, counting the head start.",
    Code.FIRST_UNKNOWN: "{what_matched}! I could not tell who {claimed} first.",
    Code.SEEN_TAKING: "{player} took the cards.",
    Code.CHOSEN: "You chose {player}.",
    Code.NOBODY_FIRST: "Nobody was first.",
    Code.TRIBUTE_PAID: "Nobody answered the {rank}, so {player} wins the pile.",
    Code.NOBODY_TO_FOLLOW: "Nobody has a card to play, so {player} wins the pile.",
    Code.TRIBUTE_UNSURE: "I cannot tell who has won this pile.",
    Code.TAKE_IF_EARNED: "Whoever has won it, take it. If nobody has, play on.",
    Code.ENDLESS: "The cards are where they were before, so this would never end. Everybody, shuffle your deck.",
    Code.TAKE_BOTH_PILES: "{player}, take both piles, and put the cards under your deck.",
    Code.TAKE_PILES: "{player}, take {piles_won}, and put the cards under your deck.",
    Code.TAKE_CENTRE: "{player}, take the pile, put it under your deck, and flip next.",
    Code.TAKE_CENTRE_AND_SHUFFLE: "{player}, take the pile, shuffle it into your deck, and flip next.",
    Code.POOL_PILES: "Put {player}'s pile on top of {other}'s, in the middle. That is a new pot.",
    Code.ADD_TO_POT: "Put {player}'s pile on the pot with the {rank}.",
    Code.LEAVE_POTS: "Leave the pots where they are, and play on.",
    Code.LEAVE_CENTRE: "Leave the pile where it is, and play on.",
    Code.AGREE_OR_POOL: "Whoever was first, take the cards. If you cannot agree, make a pot.",
    Code.AGREE_OR_PLAY_ON: "Whoever was first, take the cards. If you cannot agree, play on.",
    Code.ASK_A_WITNESS: "Ask a witness, or play rock-paper-scissors. The winner takes the pile.",
    Code.NO_PAIR: "{player} called, but no two top cards match.",
    Code.NO_PAIR_TO_TEN: "{player} called, but no two top cards make 10.",
    Code.NO_DOUBLE: "{player} {claimed}, but the top two cards do not match.",
    Code.NO_DOUBLE_TO_TEN: "{player} {claimed}, but the top two cards do not make 10.",
    Code.NOT_A_JACK: "{player} slapped {a_card}, not a Jack.",
    Code.NO_MATCH_ON_CARD: "{player} slapped {a_card}, and it made no match.",
    Code.NO_PATTERN: "{player} slapped, but there was nothing to slap.",
    Code.FORFEIT_PILE: "{player}, put your face-up pile in the middle. That is a new pot.",
    Code.NO_PILE_TO_LOSE: "{player} has no pile to lose. Play on.",
    Code.PAY_PLAYER: "{player}, put {penalty} on top of {other}'s deck, without looking.",
    Code.PAY_CENTRE: "{player}, put {penalty} face down under the pile.",
    Code.NO_CARD_TO_PAY: "{player} has no card to pay with.",
    Code.ROBOT_SLIPPED: "Even robots make mistakes. Play on.",
    Code.ONLY_A_WARNING: "Look carefully! Nothing is lost.",
    Code.WRONG_WORDS: "Those are not the right words. Anybody may still call.",
    Code.LATE: "Just too late: that match has gone. Nothing is lost.",
    Code.UNSURE_WHO: "I saw no match, and could not tell who that was. Nothing is lost.",
    Code.UNSURE_CARD: "I could not see every card, so nothing is lost. Tell me the card, and I will look again.",
    Code.LAST_CHANCE: "{player} has no cards, but has a last chance: win the next match to get back in.",
    Code.SLAP_BACK_IN: "{player} has no cards, but can still slap back in.",
    Code.OUT: "{player} has no cards left.",
    Code.OUT_BY_WIN: "{player} has no cards left, and somebody else won the next match.",
    Code.OUT_BY_MISCALL: "{player} has no cards left, and used their last chance when there was no match.",
    Code.OUT_BY_TIES: "{player} has no cards left, and two ties have gone by.",
    Code.OUT_BY_MISSED_MATCH: "{player} has no cards left, and let a match go by.",
    Code.OUT_BY_TURNOVER: "{player} has no cards left, and the last deck has been turned over.",
    Code.SIT_OUT: "Watch and cheer until the next game.",
    Code.BACK_IN: "{player} has cards after all, and is back in.",
    Code.NOBODY_CAN_FLIP: "Nobody has any cards left to flip.",
    Code.DEAL_AGAIN: "{player}, shuffle the pile and deal it out to everybody who is still in.",
    Code.NEW_DECK: "{player}, shuffle the pile to make a new deck.",
    Code.LAST_ONE_IN: "{player} is the last one in, and wins!",
    Code.NOBODY_LEFT: "Nobody has any cards left, so it is a draw.",
    Code.TIME_UP: "Time is up! {most_cards}",
    Code.GOING_ROUND: "The cards keep going round with no match. {most_cards}",
    Code.RESULT_RECOUNTED: "The cards were counted again. {most_cards}",
    Code.REACHED_TARGET: "{player} is the first to get to {cards}, and wins!",
    Code.MOST_MATCHES: "Time is up! {player} has won the most matches.",
    Code.MATCHES_LEVEL: "Time is up! The score is level, so it is a draw.",
    Code.PLAY_AGAIN: "Shuffle all the cards to play again.",
    Code.NO_CARDS: "By my count {player} has no cards, so I left that flip out. Set the counts if I am wrong.",
    Code.OUT_OF_TURN: "It was {other}'s turn, but {player}'s card counts.",
    Code.TURN_OVER: "{player}, turn your pile over to make a new deck. Do not shuffle it.",
    Code.EARLY_TURNOVER: "{player}, next time wait for your turn before you turn your pile over.",
    Code.SHUFFLE: "There has been no match for a long time. Everybody, shuffle your deck.",
    Code.HOVER: "{player}, no hovering! Keep your hand back.",
    Code.HOVER_UNKNOWN: "No hovering! Keep your hands back.",
    Code.PAUSED: "The game is paused.",
    Code.RESUMED: "Play on.",
    Code.PUT_BACK: "{player}, put the cards back where they were. If you play on, they stay yours.",
    Code.PUT_BACK_POT: "Put the cards that were moved aside back where they were.",
    Code.PENALTY_BACK: "If {player} has paid, give the penalty back.",
    Code.HAND_OVER: "{player}, give {those_cards} to {other}.",
    Code.CARDS_STAY: "Play went on from there, so the cards stay where they are. Use Set counts if any change hands.",
    Code.RECOUNT_SEEN: "The table differs from my count, so I follow the table.",
    Code.TABLE_SEEN: "I go by the cards that I see on the table.",
    Code.RECOUNT_TAPPED: "The cards were counted again.",
    Code.NEW_COUNTS: "Now {holdings}.",
    Code.PICTURE_DECK: "This is a picture deck, so two cards match when they show the same picture.",
    Code.ORDINARY_DECK: "These are ordinary playing cards after all.",
    Code.SIZE_UNKNOWN: "Tell me how many cards the deck has, and I will keep count too.",
    Code.DECK_SIZE: "The deck has {penalty}.",
    Code.PICTURE_TO_SLAP: "That is the picture to slap, every time that it comes up from now on.",
    Code.NOT_THE_PICTURE: "{player} slapped the wrong picture.",
    Code.GAME_IS_OVER: "The game is over.",
    Code.WHO_WAS_FIRST: "Who was first: {one_of_them}?",
    Code.WHOSE_PILE: "Who has won the pile: {one_of_them}?",
    Code.PILE_EARNED: "That was the last card for {player}'s pile.",
    Code.PAY_TRIBUTE: "{player} owes {other} {penalty}.",
    Code.PLAYER_TO_FLIP: "It is {player}'s turn to flip.",
    Code.ANYBODY_TO_FLIP: "Flip a card.",
    Code.CLAIM_OR_REDEAL: "If nobody wins the pile, shuffle it and deal it out.",
}
"""A name in braces is a property of `Phrases`, or else a field of `Message`."""


def sentence(*messages: Message | None) -> str:
    """Returns messages in English, one after the other, leaving out any that is None."""
    return " ".join(SENTENCES[message.code].format_map(Phrases(message)) for message in messages if message)


def in_english(line: _Line) -> _Line:
    """Returns a ruling, retraction or notice with words in place of its codes.

    Any other line comes back as it is. So does one that has no codes, such as a line read from a log.
    """
    if isinstance(line, Ruling) and line.why:
        return replace(line, reason=sentence(line.why), next=sentence(line.todo), why=None, todo=None)
    if isinstance(line, Notice) and line.why:
        return replace(line, text=sentence(line.why, line.todo), why=None, todo=None)
    if isinstance(line, Retract):
        return replace(line, ruling=in_english(line.ruling))
    return line
