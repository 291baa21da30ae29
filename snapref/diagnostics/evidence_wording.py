"""Each piece of evidence as a sentence."""

from collections.abc import Iterable, Sequence
from math import dist

from snapref.arbiter.inputs import Buzz, Input
from snapref.diagnostics.case import Case
from snapref.hearing.reports import DOUBTFUL, HeardCall, Impact
from snapref.messages import listed
from snapref.rules import Answer, Call, Card, Correction, Flip, Pack, Pause, Recount, Resume, RuleError, Slap, Turnover
from vision import evidence as camera
from vision.evidence import TablePoint, TopCard

CARD_WIDTHS_PER_METRE = 16
_SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_WORTH_NAMING = 0.05  # the least probability of a second reading or voice
_SURE = 0.95
_GENTLE = 12.0  # card widths a second; slaps are hardly ever slower
_WITH_A_FLIP_S = 0.2


def percent(probability: float) -> str:
    """Never 0% or 100%, as nothing is certain."""
    return "over 99%" if probability >= 0.995 else "under 1%" if probability < 0.005 else f"{probability:.0%}"


def card_name(card: Card) -> str:
    """Such as "the Jack of hearts", or "an 8" if the suit is not known."""
    if card.is_picture:
        return f"picture {card.rank[1:]}"
    if card.suit:
        return f"the {card.rank_name} of {_SUITS[card.suit]}"
    return f"{'an' if card.rank in ('A', '8') else 'a'} {card.rank_name}"


class EvidenceWording:
    """Words the evidence of one game, whose seats it knows."""

    def __init__(self, case: Case) -> None:
        inputs = [item for run in case.runs for item in run.inputs]
        self._size = next((item.size for item in inputs if isinstance(item, camera.Scale)), (1, 1))
        self._seats = case.table.seats if case.table else ()
        self._tops = {each.top.track: each.top for each in inputs if isinstance(each, camera.Found | camera.Landing)}

    def lines(self, evidence: Iterable[Input], decks_matter: bool = False) -> list[str]:
        """In order of time, each with its time. What is routine is left out, and nothing is told twice."""
        items = [item for item in evidence if decks_matter or not isinstance(item, camera.Survey)]
        told = dict.fromkeys(
            (item.t, text)
            for item in items
            if hasattr(item, "t") and not self._is_routine(item, items) and (text := self._tell(item))
        )
        return [f"{t:7.2f} s  {text}" for t, text in sorted(told, key=lambda each: each[0])]

    def _is_routine(self, item: Input, items: Sequence[Input]) -> bool:
        """The stir, the touch and the tap that go with every flip, and a card that is seen again as it was."""
        match item:
            case camera.Resighting():
                first = self._tops.get(item.top.track, item.top).probs
                return all(abs(first.get(card, 0) - now) < _WORTH_NAMING for card, now in item.top.probs.items())
            case camera.Occlusion():
                return any(_accounts_for(other, item) for other in items)
            case Impact() | camera.Touch() if getattr(item, "speed", 0) < _GENTLE:
                return any(
                    isinstance(other, camera.Landing) and abs(other.t - item.t) < _WITH_A_FLIP_S for other in items
                )
        return False

    def _tell(self, item: Input) -> str | None:
        match item:
            case camera.Landing():
                doubt = " It may have been in somebody's hand." * (item.on_table < 0.5)
                doubt += " It may be an old card that was uncovered." * (item.laid < 0.3)
                return f"A new top card: {_reading(item.top)}.{self._arm(item.arm)}{doubt}"
            case camera.Found():
                return f"A card was already there: {_reading(item.top)}."
            case camera.Occlusion():
                return f"Something came over {self._track(item.track)}."
            case camera.Obstruction():
                return f"Something that I could not read stayed on {self._track(item.track)}."
            case camera.Resighting():
                return f"I saw a card again: {_reading(item.top)}."
            case camera.Clearing():
                return f"The pile with {self._track(item.track)} on top went.{self._arm(item.arm)}"
            case camera.Touch():
                speed = f"{max(0, item.speed) / CARD_WIDTHS_PER_METRE:.1f} m/s"
                lands = "with another hand there too" if item.on_hands else f"and hid {item.cover:.0%} of the card"
                lands = "on top of another hand" if (item.on_top or 0) >= 0.5 else lands
                return f"{_hand(item.hand)} came to the pile at {speed}, {lands}.{self._arm(item.arm)}"
            case camera.Hovering():
                return f"{_hand(item.hand)} stayed over the pile.{self._arm(item.arm)}"
            case camera.Survey():
                return f"I counted the face-down decks: {len(item.decks)}."
            case camera.Visibility():
                return f"I could not see the table: {item.fault}." if item.fault else "I could see the table again."
            case HeardCall():
                heard = "I may have heard" if item.confidence <= DOUBTFUL else "I heard"
                return f'{heard} "{item.words}". {_voice(item)}'
            case Impact():
                return f"I heard a bang, {item.strength_db:.0f} dB above the room's noise."
            case Buzz():
                return f"{item.player} pressed their buzzer."
        return _logged(item)

    def _track(self, track: int) -> str:
        top = self._tops.get(track)
        return _named(max(top.probs, key=top.probs.__getitem__)) if top and top.probs else "a card"

    def _arm(self, arm: TablePoint | None) -> str:
        if arm is None:
            return ""
        width, height = self._size
        if not self._seats:
            row, column = (min(2, max(0, int(3 * share))) for share in (arm.y / height, arm.x / width))
            place = " ".join(filter(None, (("top", "", "bottom")[row], ("left", "", "right")[column])))
            return f" The arm came from the {place or 'middle'} of the picture."
        nearest = min(self._seats, key=lambda seat: dist(arm, (seat.at[0] * width, seat.at[1] * height)))
        return f" The arm came in nearest to {nearest.name}'s seat."


def _accounts_for(other: Input, occlusion: camera.Occlusion) -> bool:
    match other:
        case camera.Landing():
            return occlusion.track in other.covers
        case camera.Resighting():
            return other.top.track == occlusion.track and other.t >= occlusion.t
        case camera.Clearing() | camera.Obstruction():
            return other.track == occlusion.track
        case camera.Touch():
            return abs(other.t - occlusion.t) < _WITH_A_FLIP_S
    return False


def _logged(item: Input) -> str | None:
    match item:
        case Flip():
            return f"{item.player} flipped {card_name(item.card) if item.card else 'a card that was not read'}."
        case Slap():
            return f"{item.player or 'Somebody'} slapped."
        case Call():
            return f'{item.player or "Somebody"} called "{item.words}".'
        case Turnover():
            return f"{item.player} turned their pile over."
        case Answer() if item.source == "seen":
            return f"{item.player} took the cards." if item.player else "The players made a pot."
        case Answer():
            return f"The players said that {item.player or 'nobody'} was first."
        case Correction() | Recount():
            return "The players corrected me." if item.source == "tapped" else "I corrected myself."
        case Pack():
            return "I noticed what deck this is." if item.source == "seen" else "The players said what deck this is."
        case Pause():
            return "The game was paused."
        case Resume():
            return "A pause ended."
    return None


def _named(card: str) -> str:
    try:
        return card_name(Card.parse(card))
    except RuleError:
        return card


def _reading(top: TopCard) -> str:
    """Only the rank matters to the rules, so the certainty is that of the rank."""
    ranks: dict[str, float] = {}
    for card in sorted(top.probs, key=top.probs.__getitem__, reverse=True):
        likeliest_of_rank = next((other for other in ranks if other[:-1] == card[:-1]), card)
        ranks[likeliest_of_rank] = ranks.get(likeliest_of_rank, 0.0) + top.probs[card]
    named = [f"{_named(card)} ({percent(share)})" for card, share in ranks.items() if share >= _WORTH_NAMING][:2]
    return ", or ".join(named) or "I could not read it"


def _hand(probability: float) -> str:
    return "A hand" if probability >= _SURE else f"Something ({percent(probability)} likely a hand)"


def _voice(call: HeardCall) -> str:
    voices = [f"{name}'s ({percent(share)})" for name, share in call.voices if share >= _WORTH_NAMING]
    if voices:
        return f"The voice was {listed(voices, 'or')}."
    return f"The voice was {call.player}'s." if call.player else "I could not tell whose voice it was."
