"""The family's records, worked out from the games that are kept."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from snapref.recording.folder import Recording

QUICKEST_REACTION_MS = 100
"""A claim any sooner after the card was a guess, as in a sprinter's false start, and sets no record."""


class Record(NamedTuple):
    """Who holds a record, and with what figure."""

    player: str
    value: int
    started: datetime
    """When the game began."""


@dataclass(frozen=True)
class FamilyRecords:
    """The totals and the bests over every game that is kept."""

    games_won: Mapping[str, int]
    games_played: Mapping[str, int]
    """Games that were played to their end."""
    fastest: Record | None
    """The quickest winning claim, in milliseconds from the card."""
    biggest_pile: Record | None
    """The most cards won at once."""


def family_records(recordings: Iterable[Recording]) -> FamilyRecords:
    """Whoever set a record first keeps it until it is beaten."""
    won: Counter[str] = Counter()
    played: Counter[str] = Counter()
    reactions, piles = [], []
    for recording in sorted(recordings, key=lambda recording: recording.started):
        played.update(recording.game.players if recording.finished else ())
        won.update([recording.winner] if recording.winner else ())
        for ruling in recording.log.ruled:
            if ruling.kind == "win" and ruling.player:
                piles.append(Record(ruling.player, ruling.cards or 0, recording.started))
                if (ruling.reaction_ms or 0) >= QUICKEST_REACTION_MS:
                    reactions.append(Record(ruling.player, ruling.reaction_ms or 0, recording.started))
    return FamilyRecords(
        dict(won.most_common()),
        dict(played.most_common()),
        min(reactions, key=lambda record: record.value, default=None),
        max(piles, key=lambda record: record.value, default=None),
    )
