"""Past games and the family's records, for the page."""

from datetime import datetime

from snapref.errors import BadInput
from snapref.messages import title
from snapref.recording import PhotoFinish, Recording, family_records, recordings
from snapref.screen.screens.base import View
from snapref.screen.views.results import results_view
from snapref.screen.views.wording import ruling_view


def overview() -> View:
    """The list of kept games, with the standings and records."""
    kept = recordings()
    records = family_records(kept)
    standings = [
        {"name": name, "won": records.games_won.get(name, 0), "played": played}
        for name, played in records.games_played.items()
    ]
    return {
        "games": [_summary(recording) for recording in kept],
        "standings": sorted(standings, key=lambda row: (-row["won"], row["played"])),
        "fastest": _record(records.fastest),
        "biggest_pile": _record(records.biggest_pile),
    }


def game_view(name: str) -> View:
    """One kept game, with its results and rulings."""
    recording = _find(name)
    game = recording.game
    return _summary(recording) | {
        "handicaps": [game.handicap_ms(name) for name in game.players],
        "results": results_view(game, recording.statistics),
        "rulings": [ruling_view(ruling) for ruling in recording.log.ruled],
    }


def photo_finish(name: str, key: str) -> PhotoFinish | None:
    """The photo finish of one ruling in a kept game, if there is one."""
    recording = _find(name)
    ruling = next((ruling for ruling in recording.log.ruled if ruling.key == key), None)
    return recording.photo_finish(ruling) if ruling else None


def delete(name: str) -> None:
    """Deletes a kept game."""
    _find(name).delete()


def _find(name: str) -> Recording:
    """By looking through the list, so that what the page sends never becomes a path."""
    found = next((recording for recording in recordings() if recording.name == name), None)
    if found is None:
        raise BadInput("That game is no longer there.")
    return found


def _summary(recording: Recording) -> View:
    return {
        "name": recording.name,
        "started": recording.started.isoformat(),
        "title": title(recording.game),
        "players": recording.game.players,
        "finished": recording.finished,
        "winner": recording.winner,
        "megabytes": round(recording.size_bytes / 1e6, 1),
    }


def _record(record: tuple[str, float, datetime] | None) -> View | None:
    return record and {"name": record[0], "value": record[1], "started": record[2].isoformat()}
