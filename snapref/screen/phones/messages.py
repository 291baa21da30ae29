"""What a phone sends. Every message is a line of JSON, and after it the pictures or the sound that the line lists.

Times are in seconds on the phone's own clock.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from snapref.capture import Device
from snapref.errors import BadInput

LARGEST_MESSAGE = 8 * 1024 * 1024
"""Bytes."""


class _Message(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, str_max_length=256)

    run: str
    """Names this loading of the page, whose clock began at zero."""


class Tick(_Message):
    """Sent ten times a second, and at once after a press."""

    kind: Literal["tick"]
    sent: float
    echo: tuple[float, float] | None = None
    """The computer's time in its last answer, and when the phone received that."""
    presses: list[tuple[int, float]] = Field([], max_length=64)
    """Each press of the buzzer that has not been acknowledged: its number and its time."""
    hidden: bool = False
    refused: tuple[Device, ...] = ()
    job: str | None = None
    """A job that its user has just chosen, or "" for none."""


class Media(_Message):
    """JPEGs, each with the time it was taken; or lots of 16-bit sound, each with the time of its end."""

    kind: Literal["pictures", "sound"]
    parts: list[tuple[float, Annotated[int, Field(gt=0)]]] = Field(max_length=256)
    """The time and the size in bytes of each."""
    lost: int = Field(0, ge=0, le=1_000_000)
    """How many the phone had to drop before these."""


_MESSAGE: TypeAdapter[Tick | Media] = TypeAdapter(Annotated[Tick | Media, Field(discriminator="kind")])


def parse(data: bytes) -> tuple[Tick | Media, list[tuple[float, bytes]]]:
    """A message, and each of its parts with its time. Raises BadInput for anything else."""
    line, _, rest = data.partition(b"\n")
    try:
        message = _MESSAGE.validate_json(line)
    except ValidationError:
        raise BadInput("That is not a message from snapref's page. Load the page again.") from None
    parts, start = [], 0
    for t, size in message.parts if isinstance(message, Media) else ():
        parts.append((t, rest[start : start + size]))
        start += size
    if start != len(rest):
        raise BadInput("The message is not as long as it says.")
    return message, parts
