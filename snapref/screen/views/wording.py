"""Games and rulings in few enough words to be read from across the table."""

from snapref.messages import in_english
from snapref.messages.cheers import margin_words
from snapref.rules import Notice, Retract, Ruling
from snapref.screen.game.announcer import Announcer
from snapref.screen.game.viewmodel import Moment
from snapref.screen.screens.base import View
from snapref.screen.views.picture_words import ruling_pictures

RACES = ("win", "tie", "ask")
_NOTICE_HEADLINES = {
    "open": "Not quite!",
    "late": "Just too late!",
    "unsure": "I'm not sure",
    "warning": "Careful!",
    "shuffle": "Time to shuffle",
    "pile_stays": "The pile stays",
}


def headline(ruling: Ruling) -> str:
    """A ruling in a few words."""
    cards = f"{ruling.cards} card{'s' * (ruling.cards != 1)}"
    return {
        "win": f"{ruling.player} wins {cards}!" if ruling.cards else f"{ruling.player} wins!",
        "tie": "It's a tie!",
        "miscall": f"Oops, {ruling.player}!",
        "ask": "Who was first?" if ruling.claims else "Whose pile?",
        "out": f"{ruling.player} is out",
        "redeal": "Deal again",
        "game_over": f"{ruling.player} wins the game!" if ruling.player else "It's a draw!",
    }[ruling.kind]


def ruling_view(ruling: Ruling) -> View:
    """A ruling with its words, and what the page may offer to do with it."""
    match, ruling = ruling.why.match if ruling.why else None, in_english(ruling)
    return {
        "cards": [str(card) for card in match.cards] if match else [],
        "key": ruling.key,
        "t": ruling.t,
        "kind": ruling.kind,
        "player": ruling.player,
        "headline": headline(ruling),
        "reason": ruling.reason,
        "next": ruling.next,
        "has_finish": ruling.kind in (*RACES, "miscall") and bool(ruling.claims),
        "can_give": ruling.kind in ("win", "tie", "miscall"),
    }


def verdict_view(moment: Moment, margin_ms: int | None = None) -> View:
    """The rulings of one moment: the first in full, and any others beside it."""
    first, *rest = moment.lines
    also = [line for line in rest if isinstance(line, Ruling)]
    return {
        "number": moment.number,
        "also": [ruling_view(line) for line in also],
        "margin": None if margin_ms is None else {"words": margin_words(margin_ms), "ms": margin_ms},
        **_line_view(first),
        **(ruling_pictures(first) if isinstance(first, Ruling) else {}),
        **_to_move(moment),
    }


def speech_view(moment: Moment, announcer: Announcer) -> View:
    """What is said aloud for a moment. It is short, as the next card is soon on its way, and gives no reason."""
    last = moment.lines[-1]
    is_the_end = isinstance(last, Ruling) and last.kind == "game_over"
    lines = [_line_view(line) for line in ((last,) if is_the_end else moment.lines)]
    lines[0] |= {} if is_the_end else _to_move(moment)
    parts = [part for line in lines for part in (line["headline"], line["next"]) if part]
    text = " ".join(part if part[-1] in ".!?" else f"{part}." for part in parts)
    tune = lines[0]["kind"] if announcer.plays_tunes else None
    return {"number": moment.number, "tune": tune, "text": announcer.say(text)}


def _to_move(moment: Moment) -> View:
    said = dict.fromkeys(in_english(notice).text for notice in moment.to_move)
    return {"next": " ".join(said), "step": None} if said else {}


def _line_view(line: Ruling | Notice | Retract) -> View:
    match line:
        case Ruling():
            return ruling_view(line)
        case Notice():
            words = {"headline": _NOTICE_HEADLINES[line.kind], "reason": in_english(line).text, "next": ""}
            return {"kind": line.kind, "player": line.player, **words}
        case Retract():
            reason = f"\u201c{headline(line.ruling)}\u201d no longer counts."
            return {"kind": "retract", "player": None, "headline": "Taken back", "reason": reason, "next": ""}
