"""What the arbiter may ask the camera about the present moment."""

from typing import Protocol

from vision.evidence import Top
from vision.geometry import Point


class Eyes(Protocol):
    @property
    def now(self) -> float: ...

    @property
    def until(self) -> float: ...

    @property
    def card_width(self) -> float: ...

    @property
    def tops(self) -> list[Top]: ...

    def in_doubt(self, top_id: int) -> bool: ...

    def last_seen(self, top_id: int) -> float | None: ...

    def sees_hand(self, point: Point) -> bool: ...

    def decks_near(self, point: Point) -> list[Point]: ...
