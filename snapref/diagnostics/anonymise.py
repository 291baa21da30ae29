"""Takes every name, and all other text that somebody typed, out of a game.

Nothing is searched and replaced, as a name can be any word, or part of one. Each text field is rebuilt from what it is
known to hold, a field that is not known is emptied, and the English of the rulings is written afresh.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from snapref.diagnostics.case import Case, case_of_evidence
from snapref.formats.evidence_log import EvidenceRun, geometry_of
from snapref.rules import NOISES, Card, Game, Line, Notice, Observation, Retract, Ruling, State, judge
from snapref.rules.matches import tidy_words

_Value = TypeVar("_Value")

_PLAYER_FIELDS = ("player", "players", "turn", "voices", "name")
_BY_PLAYER_FIELDS = ("draw", "cards", "piles")
_ID_FIELDS = ("id", "of", "claims")
_FIXED_FIELDS = ("kind", "source", "sense", "fault")  # each holds one of a few words of snapref's own
_OWN_ID = re.compile(r"(kept-)*(tap-|pause-)?[0-9]{1,9}")
_OWN_PAUSES = ("players", "view", "camera", "microphone", "hearing", "sleep", "restart", "replay")
_OWN_WORDS = ("snap", "pot", *NOISES, *NOISES.values())
LEFT_OUT = "(The text is left out, as it may name a device or a file.)"


class Anonymiser:
    """Renames one game's players "Player 1", "Player 2" and so on, in seat order."""

    def __init__(self, game: Game) -> None:
        self.names = {name: f"Player {seat}" for seat, name in enumerate(game.players, 1)}
        chosen = {name: tidy_words(animal) for name, animal in game.rules.animals.items()}
        spare = (animal for animal in reversed(list(NOISES)) if animal not in chosen.values())
        # An animal of the players' own choosing may well be the name of their pet.
        self._animals = {animal: animal if animal in NOISES else next(spare) for animal in chosen.values()}
        self._numbered: dict[tuple[str, str], str] = {}
        handicaps = {name: game.handicap_ms(name) for name in game.players}
        rules = replace(
            game.rules,
            animals={self.names[name]: self._animals[animal] for name, animal in chosen.items()},
            # Children's ages are private, so only the handicaps that they come to are kept.
            handicap_ms=self._by_player(handicaps if game.rules.ages else game.rules.handicap_ms),
            ages={},
        )
        hands = game.hands and self._by_player(game.hands)
        self.game = replace(
            game, players=tuple(self.names.values()), dealer=self.names[game.dealer], rules=rules, hands=hands
        )

    def case(self, case: Case) -> Case:
        """The same game with no video, judged again under the new names."""
        original = self.log(case.original)
        if not case.runs:
            return Case(self.game, self.value(geometry_of(case.table)), (), self.log(case.log), original)
        again = case_of_evidence([self.run(run) for run in case.runs], "the game", original=original)
        return replace(again, speech_engine=case.speech_engine)

    def run(self, run: EvidenceRun) -> EvidenceRun:
        """One run of evidence."""
        inputs, unexplained = tuple(map(self.value, run.inputs)), tuple(map(self.value, run.unexplained))
        return EvidenceRun(self.game, self.value(geometry_of(run.table)), inputs, run.lost, unexplained)

    def log(self, lines: Sequence[Line]) -> tuple[Line, ...]:
        """A game log. A ruling or notice gets its English back if judging the observations gives it again."""
        renamed = [self.value(line) for line in lines if not isinstance(line, Game | State)]
        judged = judge(self.game, [line for line in renamed if isinstance(line, Observation)]).lines
        worded = {_key(line): line for line in judged if isinstance(line, Ruling | Notice)}
        return (
            self.game,
            *(worded.get(_key(each), each) if isinstance(each, Ruling | Notice) else each for each in renamed),
        )

    def value(self, value: _Value) -> _Value:
        """An input, a table, or a line of the log other than the game and the state."""
        renamed: _Value = self._rebuilt("", value)
        return renamed

    def _rebuilt(self, field: str, value: Any) -> Any:
        match value:
            case str():
                return self._text(field, value)
            case Card():
                return value
            case Notice():
                text = LEFT_OUT if value.kind in ("fault", "advice", "dropped") else ""
                return Notice(value.t, value.kind, text, self.names.get(value.player or ""))
            case Retract():
                return Retract(value.t, self._rebuilt("ruling", value.ruling))
            case Ruling():
                return replace(self._fields(replace(value, why=None, todo=None)), reason="", next="")
            case Mapping():
                return self._by_player(value) if field in _BY_PLAYER_FIELDS else value if field == "probs" else {}
            case tuple() if not hasattr(value, "_fields"):  # a named tuple is a point
                return tuple(self._rebuilt(field, each) for each in value)
        return self._fields(value) if is_dataclass(value) else value

    def _fields(self, value: Any) -> Any:
        return replace(
            value, **{each.name: self._rebuilt(each.name, getattr(value, each.name)) for each in fields(value)}
        )

    def _text(self, field: str, text: str) -> str:
        if field in _PLAYER_FIELDS:
            return text if self.game.is_robot(text) else self.names.get(text, "somebody")
        if field in _ID_FIELDS:
            return text if _OWN_ID.fullmatch(text) and text not in self.names else self._number("id", text)
        if field == "reason":
            return text if text in _OWN_PAUSES or not text else self._number("reason", text)
        if field == "words":
            words = tidy_words(text)
            known = words and all(word in _OWN_WORDS for word in words.split())
            return self._animals.get(words) or (words if known else "other words")
        return text if field in _FIXED_FIELDS else ""

    def _number(self, kind: str, text: str) -> str:
        return self._numbered.setdefault((kind, text), f"{kind}-{len(self._numbered) + 1}")

    def _by_player(self, values: Mapping[str, _Value]) -> dict[str, _Value]:
        return {self.names[name]: value for name, value in values.items()}


def _key(line: Ruling | Notice) -> object:
    return line if isinstance(line, Ruling) else (line.t, line.kind, line.player)
