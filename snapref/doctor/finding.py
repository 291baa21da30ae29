"""The result of one check."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Status = Literal["ok", "warning", "problem", "skipped"]


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    """A game can be played despite a warning, but not despite a problem."""
    message: str
    remedy: str | None = None
    facts: Mapping[str, object] = field(default_factory=dict)
    """What was measured, for scripts."""
