"""The result of one check, as set-up's gauges and `snapref doctor` show it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Grade = Literal["ok", "warning", "problem", "skipped"]
"""A game can be played despite a warning, but not despite a problem."""


@dataclass(frozen=True)
class Finding:
    """What a check found, good or bad, and what to do about it if anything."""

    check: str
    status: Grade
    message: str
    remedy: str | None = None
    facts: Mapping[str, object] = field(default_factory=dict)
    """What was measured, for scripts."""
