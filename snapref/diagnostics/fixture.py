"""A regression fixture: a game's evidence, and the rulings that it should give. docs/explaining.md defines the file."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, TypeAdapter, ValidationError

from snapref.diagnostics.case import Case, case_of_evidence
from snapref.errors import BadInput
from snapref.formats.evidence_log import MAX_BYTES, EvidenceRun, evidence_text, parse_evidence
from snapref.formats.log import parse_observation, to_record
from snapref.formats.text import decode, read_bytes
from snapref.formats.versions import check_version
from snapref.messages import some_cards
from snapref.rules import Observation, RuleError, Ruling, standing_rulings
from snapref.rules.outputs import RulingKind

VERSION = 1
USUAL_SLACK_S = 0.25
_WHAT = "a fixture or an evidence log"
_STRICT = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Expected(BaseModel):
    """A ruling that should be given. A player or a number of cards that is left out is not checked."""

    model_config = _STRICT

    type: Literal["expect"] = "expect"
    t: float
    kind: RulingKind
    player: str | None = None
    cards: NonNegativeInt | None = None
    within: float = Field(USUAL_SLACK_S, ge=0)
    """In seconds of `t`."""

    def fits(self, ruling: Ruling, counting_cards: bool = True) -> bool:
        """Whether this is the ruling that was expected."""
        same_cards = not counting_cards or self.cards in (None, ruling.cards)
        same = ruling.kind == self.kind and self.player in (None, ruling.player)
        return same and same_cards and abs(ruling.t - self.t) <= self.within


class _Header(BaseModel):
    model_config = _STRICT

    type: Literal["fixture"] = "fixture"
    version: int = VERSION
    about: str = ""
    between: tuple[float, float] | None = None
    corrected: tuple[dict[str, Any], ...] = ()


_LINE: TypeAdapter[_Header | Expected] = TypeAdapter(Annotated[_Header | Expected, Field(discriminator="type")])


@dataclass(frozen=True)
class Fixture:
    """What a fixture's file holds."""

    runs: tuple[EvidenceRun, ...]
    expected: tuple[Expected, ...] = ()
    between: tuple[float, float] | None = None
    """The moment that is checked, in which even a ruling that is withdrawn counts. None is the whole game."""
    corrected: tuple[Observation, ...] = ()
    """The observations that the corrections in the evidence name, as the arbiter first logged them."""
    about: str = ""

    def text(self) -> str:
        """The file's content."""
        corrected = tuple(map(to_record, self.corrected))
        header = _Header(about=self.about, between=self.between, corrected=corrected)
        records = [
            header.model_dump(mode="json", exclude_none=True, exclude=None if corrected else {"corrected"}),
            *(each.model_dump(mode="json", exclude_none=True) for each in self.expected),
        ]
        return "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in records) + evidence_text(self.runs)

    def judged(self, name: str = "the fixture") -> Case:
        """What this version of the arbiter makes of the evidence."""
        return case_of_evidence(self.runs, name, first_time=self.corrected)

    def failures(self) -> list[str]:
        """A sentence for each way in which this version rules otherwise than is expected."""
        log, (start, end) = self.judged().log, self.between or (0, float("inf"))
        standing = standing_rulings(log)
        withdrawn = [line for line in log if isinstance(line, Ruling) and line not in standing and self.between]
        return list(_failures(self.expected, standing, withdrawn, start, end))


def read_fixture(path: Path) -> Fixture:
    """Reads a fixture. A plain evidence log is read as one that expects nothing."""
    lines = decode(read_bytes(path, _WHAT, MAX_BYTES), str(path), _WHAT).split("\n")
    header, expected = _Header(), list[Expected]()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            break
        if not isinstance(record, dict) or record.get("type") not in ("fixture", "expect"):
            break
        check_version(record.get("version"), VERSION, path)
        try:
            read = _LINE.validate_python(record)
        except ValidationError as error:
            fault = error.errors()[0]
            key = ".".join(map(str, fault["loc"][1:]))[:60]
            raise BadInput(f"{path}, line {number}: key {key!r}: {fault['msg'].lower()}; mend the line") from None
        header, expected = (read, expected) if isinstance(read, _Header) else (header, [*expected, read])
        lines[number - 1] = ""  # so that the evidence keeps its line numbers
    if not (runs := parse_evidence("\n".join(lines).encode(), str(path))):
        raise BadInput(f"{path}: holds no evidence; name a video, a recording, or a file that `snapref export` made")
    try:
        corrected = tuple(parse_observation(each, runs[0].game) for each in header.corrected)
        for player in filter(None, (each.player for each in expected)):
            runs[0].game.check_player(player)
    except (BadInput, RuleError) as error:
        raise BadInput(f"{path}: {error}") from None
    return Fixture(runs, tuple(expected), header.between, corrected, header.about)


def _failures(
    expected: Sequence[Expected], standing: Sequence[Ruling], withdrawn: Sequence[Ruling], start: float, end: float
) -> Iterator[str]:
    left = list(standing)
    for each in expected:
        if found := next(filter(each.fits, left), None):
            left.remove(found)
        else:
            yield f"expected at {each.t:.1f} s, but not ruled: {_told(each)}"
    for ruling in left:
        if start <= ruling.t <= end:
            yield f"ruled at {ruling.t:.1f} s, but not expected: {_told(ruling)}"
    for ruling in withdrawn:
        if start <= ruling.t <= end and ruling.kind != "ask" and not any(e.fits(ruling, False) for e in expected):
            yield f"ruled at {ruling.t:.1f} s and withdrawn, but not expected: {_told(ruling)}"


def _told(ruling: Expected | Ruling) -> str:
    cards = None if ruling.cards is None else f"({some_cards(ruling.cards)})"
    return " ".join(filter(None, (ruling.kind, ruling.player, cards)))
