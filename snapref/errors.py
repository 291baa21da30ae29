"""The ways of saying that something is wrong: errors, and a problem that lasts until it is put right."""

from dataclasses import KW_ONLY, dataclass


class BadInput(ValueError):  # noqa: N818
    """Input that a person can put right. The message is one line that names the file or key, the cause and a remedy."""


class VisionError(RuntimeError):
    """Perception failed so often in a video that its rulings cannot be trusted."""


@dataclass(frozen=True)
class Problem:
    """Something that is wrong with a part of the referee, and what the players can do about it."""

    part: str
    """What is affected, such as "camera", "microphone", "hearing" or "disk"."""
    message: str
    remedy: str
    _: KW_ONLY
    kind: str | None = None
    """A short code for programs, such as "unplugged"."""
    pauses: bool = False
    """Whether the game waits until it is put right."""

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"
