"""Problems as the page shows them."""

from collections.abc import Iterable
from typing import TypedDict

from snapref.errors import Problem


class ProblemView(TypedDict):
    """What is wrong, what to do about it, and whether the game waits meanwhile."""

    message: str
    remedy: str
    pauses: bool


def problems_view(problems: Iterable[Problem]) -> list[ProblemView]:
    """Each problem as plain data for the page."""
    return [{"message": each.message, "remedy": each.remedy, "pauses": each.pauses} for each in problems]
