"""What the referee has to say, as codes with their values. `snapref.messages` turns them into sentences."""

from enum import StrEnum, auto
from typing import Literal, NamedTuple

from snapref.rules.cards import Card
from snapref.rules.matches import Match

ClaimKind = Literal["call", "slap"]


class Code(StrEnum):
    """One thing that the referee can say. Each comment names the fields of `Message` that go with the code."""

    # How a race came out
    FIRST = auto()  # match, claim, player
    FIRST_BY_HEAD_START = auto()  # match, player, other, ms
    LANDED_FIRST = auto()  # match, player
    LEVEL_WITH_ROBOT = auto()  # match, player
    LEVEL = auto()  # match, claim, players
    LEVEL_WITH_HEAD_START = auto()  # match, claim, players
    FIRST_UNKNOWN = auto()  # match, claim
    SEEN_TAKING = auto()  # player
    CHOSEN = auto()  # player
    NOBODY_FIRST = auto()

    # Tribute
    TRIBUTE_PAID = auto()  # player, card
    NOBODY_TO_FOLLOW = auto()  # player
    TRIBUTE_UNSURE = auto()
    TAKE_IF_EARNED = auto()
    ENDLESS = auto()

    # What to do after a race
    TAKE_BOTH_PILES = auto()  # player
    TAKE_PILES = auto()  # player, match
    TAKE_CENTRE = auto()  # player
    TAKE_CENTRE_AND_SHUFFLE = auto()  # player
    POOL_PILES = auto()  # player, other
    ADD_TO_POT = auto()  # player, card
    LEAVE_POTS = auto()
    LEAVE_CENTRE = auto()
    AGREE_OR_POOL = auto()
    AGREE_OR_PLAY_ON = auto()
    ASK_A_WITNESS = auto()

    # Why a claim was a miscall
    NO_PAIR = auto()  # player
    NO_PAIR_TO_TEN = auto()  # player
    NO_DOUBLE = auto()  # player, claim
    NO_DOUBLE_TO_TEN = auto()  # player, claim
    NOT_A_JACK = auto()  # player, card
    NO_MATCH_ON_CARD = auto()  # player, card
    NO_PATTERN = auto()  # player

    # What a miscall costs
    FORFEIT_PILE = auto()  # player
    NO_PILE_TO_LOSE = auto()  # player
    PAY_PLAYER = auto()  # player, other, cards
    PAY_CENTRE = auto()  # player, cards
    NO_CARD_TO_PAY = auto()  # player
    ROBOT_SLIPPED = auto()
    ONLY_A_WARNING = auto()

    # Claims that cost nothing
    WRONG_WORDS = auto()
    LATE = auto()
    UNSURE_WHO = auto()
    UNSURE_CARD = auto()

    # Running out of cards
    LAST_CHANCE = auto()  # player
    SLAP_BACK_IN = auto()  # player
    OUT = auto()  # player
    OUT_BY_WIN = auto()  # player
    OUT_BY_MISCALL = auto()  # player
    OUT_BY_TIES = auto()  # player
    OUT_BY_MISSED_MATCH = auto()  # player
    OUT_BY_TURNOVER = auto()  # player
    SIT_OUT = auto()
    BACK_IN = auto()  # player
    NOBODY_CAN_FLIP = auto()
    DEAL_AGAIN = auto()  # player
    NEW_DECK = auto()  # player

    # The end
    LAST_ONE_IN = auto()  # player
    NOBODY_LEFT = auto()
    TIME_UP = auto()  # players, cards
    GOING_ROUND = auto()  # players, cards
    RESULT_RECOUNTED = auto()  # players, cards
    REACHED_TARGET = auto()  # player, cards
    MOST_MATCHES = auto()  # player
    MATCHES_LEVEL = auto()
    PLAY_AGAIN = auto()

    # Remarks during play
    NO_CARDS = auto()  # player
    OUT_OF_TURN = auto()  # player, other
    TURN_OVER = auto()  # player
    EARLY_TURNOVER = auto()  # player
    SHUFFLE = auto()
    HOVER = auto()  # player
    HOVER_UNKNOWN = auto()
    PAUSED = auto()
    RESUMED = auto()
    RECOUNT_SEEN = auto()
    TABLE_SEEN = auto()
    RECOUNT_TAPPED = auto()
    NEW_COUNTS = auto()  # counts

    # Picture decks
    PICTURE_DECK = auto()
    ORDINARY_DECK = auto()
    SIZE_UNKNOWN = auto()
    DECK_SIZE = auto()  # cards
    PICTURE_TO_SLAP = auto()
    NOT_THE_PICTURE = auto()  # player

    # What to move after a correction
    PUT_BACK = auto()  # player
    PUT_BACK_POT = auto()
    PENALTY_BACK = auto()  # player
    HAND_OVER = auto()  # player, other, cards
    CARDS_STAY = auto()

    # What the referee is waiting for
    GAME_IS_OVER = auto()
    WHO_WAS_FIRST = auto()  # players
    WHOSE_PILE = auto()  # players
    PILE_EARNED = auto()  # player
    PAY_TRIBUTE = auto()  # player, other, cards
    PLAYER_TO_FLIP = auto()  # player
    ANYBODY_TO_FLIP = auto()
    CLAIM_OR_REDEAL = auto()


class Message(NamedTuple):
    """A code, and the values that its sentence needs."""

    code: Code
    player: str | None = None
    """Whom it is about."""
    other: str | None = None
    """A second player, such as the one who is paid."""
    players: tuple[str | None, ...] = ()
    """In seat order. A None at the end stands for players who are not known."""
    match: Match | None = None
    claim: ClaimKind | None = None
    card: Card | None = None
    cards: int | None = None
    """A number of cards, or None if it is not known."""
    ms: int | None = None
    counts: tuple[tuple[str, int], ...] = ()
    """Each player, with the number of cards that they hold."""
