"""A table while it is being set up. Nothing of the user's is changed until it is saved."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from calibration.seats import MIDDLE, clockwise, edge_beyond, spread
from calibration.table import PicturePoint, Seat, Table
from snapref.capture import without_password
from snapref.errors import BadInput
from snapref.hearing import is_noise
from snapref.rules import Rules
from snapref.rules.names import check_players
from snapref.setup import tables
from snapref.setup.steps.voices import WORD
from snapref.sound import Block, sample_name, sample_word, save_sound

BUZZERS = "alzmqpcu"
"""Far apart on the keyboard, for elbows."""
BUZZER_TIE_MS = 20
"""The dead heat at a table of buzzers. Phones' clocks have been measured to differ by up to 10 ms each."""


def all_buzz(table: Table) -> bool:
    """Whether every player has a buzzer."""
    return bool(table.seats) and all(seat.key for seat in table.seats)


def tidy_names(names: Sequence[str]) -> tuple[str, ...]:
    """Removes stray spaces and empty rows from typed names. Raises RuleError if no game can have these players."""
    tidy = tuple(filter(None, (" ".join(unicodedata.normalize("NFC", name).split()) for name in names)))
    check_players(tidy)
    return tidy


def samples_by_word(seat: Seat) -> dict[str, list[Path]]:
    """A player's samples of each of Menagerie's noises, and under "snap" all their others."""
    samples: dict[str, list[Path]] = {}
    for file in seat.voice:
        samples.setdefault(sample_word(file) if is_noise(file) else WORD, []).append(file)
    return samples


class NameRow(NamedTuple):
    """One line of the list of names: what is typed in it, and the player whose line it was."""

    name: str
    was: str | None


class Draft:
    """The table as set-up has it so far. New sounds and decks wait in a temporary folder until it is saved."""

    def __init__(
        self, table: Table | None, path: Path | None, players: Sequence[str], camera: str | None, mic: str | None
    ) -> None:
        table, self.lost_files = tables.without_lost_files(table or Table(()))
        self.keeps_password = without_password(table.camera) != table.camera and camera in (None, table.camera)
        """Whether a password in the camera's address is to be saved."""
        self.rows: list[NameRow] | None = None
        """The list of names as it is being typed, until it is taken."""
        self._had_buzzers = all_buzz(table)
        self.first_names = {name: name for name in table.players}
        """What each player who was at the table before set-up was called then."""
        self.table = replace(table, camera=camera or table.camera, mic=mic or table.mic)
        self.placed = set(table.players)
        """Those whose seat is known, and not only a place to drag it from."""
        self._path = path
        self._scratch = TemporaryDirectory(prefix="snapref-")
        self._numbers = count()
        if players:
            self.name_players(players)

    @property
    def has_own_mics(self) -> bool:
        """Whether any player has a microphone or a channel of their own."""
        return any(seat.mic or seat.channel for seat in self.table.seats)

    def change(self, **changes: Any) -> None:
        """Sets fields of the table."""
        self.table = replace(self.table, **changes)

    def seat(self, name: str) -> Seat:
        """The seat of this player. Raises BadInput if nobody is called that."""
        seat = next((seat for seat in self.table.seats if seat.name == name), None)
        if seat is None:
            raise BadInput(f"Nobody at this table is called {name!r}.")
        return seat

    def change_seat(self, name: str, **changes: Any) -> None:
        """Sets fields of this player's seat."""
        changed = replace(self.seat(name), **changes)
        self.change(seats=tuple(changed if seat.name == name else seat for seat in self.table.seats))

    def name_players(self, names: Sequence[str]) -> None:
        """Sets who plays, where each name is either that of a player so far or a new player's."""
        self.rows = [NameRow(name, None) for name in tidy_names(names)]
        self.take_rows()

    def take_rows(self) -> None:
        """Makes the typed rows the players. Raises RuleError, and keeps the rows, if no game can have those names.

        Whoever stays keeps their seat, voice, buzzer and microphone, under a new name too.
        """
        if self.rows is None:
            return
        names = tidy_names([row.name.strip() or f"Player {number}" for number, row in enumerate(self.rows, 1)])
        before = {seat.name: seat for seat in self.table.seats}
        kept = {name: before.pop(name) for name in names if name in before}
        for name, row in zip(names, self.rows, strict=True):
            if name not in kept and row.was in before:
                kept[name] = before.pop(row.was)
        spare_keys = (key for key in BUZZERS if all(seat.key != key for seat in kept.values()))
        seats = [
            replace(kept[name], name=name)
            if name in kept
            else Seat(name, at, key=next(spare_keys) if all_buzz(self.table) else None)
            for name, at in zip(names, spread(len(names)), strict=True)
        ]
        self.placed = {name for name, seat in kept.items() if seat.name in self.placed}
        self.first_names = {name: self.first_names[s.name] for name, s in kept.items() if s.name in self.first_names}
        self.change(seats=tuple(seats))
        self.rows = None

    @property
    def has_seat_settings(self) -> bool:
        """Whether anything is known of the players but their names."""
        return bool(self.placed) or any(seat.voice or seat.key or seat.mic or seat.channel for seat in self.table.seats)

    def place(self, name: str, pile: PicturePoint, at: PicturePoint | None = None) -> None:
        """Sets a player's pile and seat. Without `at`, they are taken to sit straight behind the pile."""
        self.change_seat(name, pile=pile, at=at or edge_beyond(pile, self.table.centre or MIDDLE))
        self.placed.add(name)

    def put_in_order(self) -> None:
        """Sorts the seats clockwise, once all of them are known."""
        if self.table.seats and self.placed == set(self.table.players):
            self.change(seats=clockwise(self.table.seats, bool(self.table.mirrored)))

    def set_voice(self, name: str, word: str, shouts: Sequence[Block]) -> None:
        """Keeps these sample calls in place of all the player's others of the word."""
        files = tuple(self.new_file(sample_name("", word)) for _ in shouts)
        for shout, file in zip(shouts, files, strict=True):
            save_sound(shout, file)
        replaced = samples_by_word(self.seat(name)).get(word, ())
        self.change_seat(name, voice=(*(file for file in self.seat(name).voice if file not in replaced), *files))

    def give_buzzers(self, on: bool) -> None:
        """Gives every player a key of their own, or takes all keys away."""
        keys = BUZZERS if on else (None,) * len(BUZZERS)
        self.change(seats=tuple(replace(seat, key=key) for seat, key in zip(self.table.seats, keys, strict=False)))

    def fitted(self, rules: Rules) -> Rules:
        """The rules with the usual dead heat for buzzers or voices, if set-up has changed from one to the other."""
        old, new = (
            BUZZER_TIE_MS if buzzers else Rules().tie_ms for buzzers in (self._had_buzzers, all_buzz(self.table))
        )
        return replace(rules, tie_ms=new) if rules.tie_ms == old else rules

    def set_key(self, name: str, key: str | None) -> None:
        """Sets or clears one player's buzzer. Raises BadInput if the key is somebody else's."""
        if key is not None and (other := next((s for s in self.table.seats if s.key == key and s.name != name), None)):
            raise BadInput(f"That key is {other.name}'s. Press another.")
        self.change_seat(name, key=key)

    def give_microphones(self, on: bool, names: Sequence[str]) -> None:
        """Gives every player one of these microphones, or a channel each if there are too few; or undoes that."""
        enough = len(names) >= len(self.table.seats)
        for number, name in enumerate(self.table.players):
            mic = names[number] if on and enough else None
            self.change_seat(name, mic=mic, channel=number + 1 if on and not enough else None)

    def new_file(self, suffix: str) -> Path:
        """An unused path in the temporary folder."""
        return Path(self._scratch.name, f"{next(self._numbers)}{suffix}")

    def require_names(self) -> None:
        """Takes the typed rows. Raises BadInput if there are no players yet."""
        self.take_rows()
        if not self.table.players:
            raise BadInput("First type the players' names.")

    def save(self) -> Path:
        """Writes the table file and returns its path. Raises BadInput if somebody has no seat yet."""
        self.require_names()
        if missing := [name for name in self.table.players if name not in self.placed]:
            raise BadInput(f"{missing[0]} has no seat yet. Lay a card, or drag the name into place.")
        self.put_in_order()
        camera = self.table.camera if self.keeps_password else without_password(self.table.camera)
        return tables.keep(replace(self.table, camera=camera), self._path)

    def close(self) -> None:
        """Deletes the temporary folder."""
        self._scratch.cleanup()
