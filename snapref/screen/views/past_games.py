"""Past games and the family's records, for the page."""

from datetime import datetime

from snapref.formats.gallery_file import IN_RECORDING, load_pictures
from snapref.recording import PhotoFinish, Recording, family_records
from snapref.recording.family_stats import superseded, usual_names
from snapref.recording.folder import folder_named
from snapref.recording.highlights import Highlights
from snapref.recording.rivalries import head_to_head, reactions_over_time
from snapref.recording.summary import Damaged, GameSummary, summaries, summarise
from snapref.rules import MAX_PLAYERS
from snapref.screen.screens.base import View
from snapref.screen.views.picture_deck import card_jpeg
from snapref.screen.views.results import results_view
from snapref.screen.views.wording import ruling_view


def overview() -> View:
    """The list of kept games, with the standings and records."""
    kept = summaries()
    readable = [each for each in kept if isinstance(each, GameSummary)]
    records, left_out = family_records(readable), superseded(readable)
    standings = [
        {"name": name, "won": records.games_won.get(name, 0), "played": played}
        for name, played in records.games_played.items()
    ]
    return {
        "games": [_row(each) | {"superseded": each.name in left_out} for each in kept],
        "standings": sorted(standings, key=lambda row: (-row["won"], row["played"])),
        "fastest": _record(records.fastest),
        "biggest_pile": _record(records.biggest_pile),
        "head_to_head": [pair._asdict() for pair in head_to_head(readable)],
        "reactions": [
            {"name": name, "games": [{"started": started.isoformat(), "ms": ms} for started, ms in trend]}
            for name, trend in reactions_over_time(readable).items()
        ],
        "looks": _looks(readable),
    }


def game_view(name: str) -> View:
    """One kept game, with its results and rulings."""
    recording = Recording(folder_named(name))
    game = recording.game
    return _row(summarise(recording)) | {
        "handicaps": [game.handicap_ms(name) for name in game.players],
        "results": results_view(game, recording.statistics),
        "rulings": [ruling_view(ruling) for ruling in recording.log.ruled],
    }


def photo_finish(name: str, key: str) -> PhotoFinish | None:
    """The photo finish of one ruling in a kept game, if there is one."""
    recording = Recording(folder_named(name))
    ruling = next((ruling for ruling in recording.log.ruled if ruling.key == key), None)
    return recording.photo_finish(ruling) if ruling else None


def highlights(name: str) -> Highlights:
    """The highlights of a kept game."""
    recording = Recording(folder_named(name))
    table = recording.table()
    return Highlights.of(
        recording.game, recording.log.observations, recording.photo_finish, table.centre if table else None
    )


def _looks(games: list[GameSummary]) -> list[View]:
    """Each player's seat and animal in the latest game that they had company in, or else in their latest of all."""
    names, looks = usual_names(games), dict[str, View]()
    for game in sorted(games, key=lambda each: (len(each.players) > 1, each.started)):
        if game.robot:
            looks.setdefault(game.robot, {"seat": MAX_PLAYERS, "animal": "robot"})
        for seat, (name, animal) in enumerate(zip(game.players, game.animals, strict=True)):
            looks[names[name]] = {"seat": seat, "animal": animal}
    return [{"name": name, **look} for name, look in looks.items()]


def card_picture(name: str, card: str) -> bytes | None:
    """A JPEG of a picture deck's card in a kept game, if there is one."""
    return card_jpeg(load_pictures(folder_named(name) / IN_RECORDING), card)


def _row(game: GameSummary | Damaged) -> View:
    row: View = {"name": game.name, "started": game.started.isoformat()}
    if isinstance(game, Damaged):
        return row | {"problem": game.problem}
    shown = game.model_dump(include={"title", "players", "animals", "finished", "winner"})
    return row | shown | {"megabytes": round(game.size_bytes / 1e6, 1)}


def _record(record: tuple[str, float, datetime] | None) -> View | None:
    return record and {"name": record[0], "value": record[1], "started": record[2].isoformat()}
