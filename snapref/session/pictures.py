"""Keeps a picture deck's pictures with the recording and the table, and remembers how many cards the deck has."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from snapref.errors import BadInput
from snapref.formats.gallery_file import IN_RECORDING, beside, load_pictures, save_pictures
from snapref.rules import Flip, Line, Pack, State
from vision.cards.gallery import Gallery, Picture

RECOGNISED = 2
"""So many pictures from an earlier game show that this is the same deck."""


class PictureKeeper:
    """A live game's gallery. It starts with the table's pictures, and a resumed game's keep their numbers."""

    def __init__(self, table_file: Path | None, resumed: Path | None, log: Sequence[Line]) -> None:
        self.trouble: str | None = None
        """Why kept pictures could not be read. Their file is then left as it is."""
        self._table_file = table_file and beside(table_file)
        own = self._load(resumed / IN_RECORDING) if resumed else []
        self.gallery = Gallery(own or (self._load(self._table_file) if self._table_file else []))
        logged = (line.card for line in log if isinstance(line, Flip))
        numbers = (int(card.rank[1:]) for card in logged if card and card.is_picture)
        self.gallery.named = max([self.gallery.named, *numbers])
        self._size_offered = resumed is not None
        self._saved: object = (self.gallery.named, None)

    def remembered_size(self, pictures: Sequence[Picture], state: State) -> Pack | None:
        """The size that the players gave for this deck in an earlier game. It is offered once."""
        sizes = [each.deck_size for each in pictures if each.name and each.deck_size]
        if self._size_offered or not state.pictures or state.deck_size or len(sizes) < RECOGNISED:
            return None
        self._size_offered = True
        return Pack(0, size=sizes[0]) if len(set(sizes)) == 1 else None

    def has_news(self, pictures: Sequence[Picture], state: State) -> bool:
        """Whether a picture has been named, or the deck's size given, since this last said so."""
        saved, self._saved = self._saved, (self.gallery.named, state.deck_size if state.pictures else None)
        return saved != self._saved and any(each.name for each in pictures)

    def save(self, pictures: Sequence[Picture], state: State, recording: Path | None) -> None:
        """Writes both files, if this was a game with pictures. Raises `BadInput` or `OSError` if it cannot."""
        if not state.pictures or not any(each.name for each in pictures):
            return
        sized = [replace(each, deck_size=state.deck_size or each.deck_size) if each.name else each for each in pictures]
        if recording:
            save_pictures(sized, recording / IN_RECORDING)
        if self._table_file and not self.trouble:
            latest_last = sorted(sized, key=lambda each: each.name is not None)
            save_pictures([replace(each, name=None) for each in latest_last], self._table_file)

    def _load(self, path: Path) -> list[Picture]:
        try:
            return load_pictures(path)
        except BadInput as error:
            self.trouble = str(error)
            return []
