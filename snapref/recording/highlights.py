"""What goes into a game's highlights film: its closest races, and its final score."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf

from snapref.messages import some_cards, title
from snapref.messages.cheers import margin_words
from snapref.recording.lettering import Label
from snapref.recording.photo_finish import PhotoFinish
from snapref.rules import Answer, Game, Observation, Referee, Ruling

RACES_SHOWN = 3
OPENING, SLOW_MOTION, FINAL_SCORE = (Label("words", text) for text in ("Highlights", "Slow motion", "Final score"))


@dataclass(frozen=True)
class Race:
    """A race that is worth seeing again."""

    ruling: Ruling
    margin_ms: int | None
    """Between the first two players. None if only one claimed."""
    verdict: Label
    detail: Label


@dataclass(frozen=True)
class Highlights:
    """All of a game that its film needs but the footage, which `finish_of` gives for any ruling that still has it."""

    game: Game
    races: tuple[Race, ...]
    """The closest first, and then those that one player had to themselves, the quickest first."""
    scores: tuple[tuple[str, Label], ...]
    """The best first."""
    result: Label
    winner: str | None
    finish_of: Callable[[Ruling], PhotoFinish | None]
    focus: tuple[float, float] | None
    """The centre pile's place, as fractions of the picture. None where the cards lie all over the table."""

    @staticmethod
    def of(
        game: Game,
        observations: Sequence[Observation],
        finish_of: Callable[[Ruling], PhotoFinish | None],
        centre: tuple[float, float] | None = None,
    ) -> "Highlights":
        """Judges the game, and ranks its races."""
        referee = Referee(game, observations)
        referee.finish()
        raced = (each for each in referee.rulings if each.kind in ("win", "tie") and each.claims)
        races = sorted(filter(None, (_race(referee, ruling) for ruling in raced)), key=_closeness)
        state, for_points = referee.state, game.variant_rules.plays_for_points
        counted = not for_points and None not in state.cards.values()
        marks = {name: cards or 0 for name, cards in state.cards.items()} if counted else state.points
        words = some_cards if counted else lambda won: f"{won} won"
        scores = tuple((name, Label("words", words(marks[name]))) for name in sorted(marks, key=lambda n: -marks[n]))
        result = f"{state.winner} wins!" if state.winner else "A draw!" if state.over else "Not finished"
        focus = None if game.own_piles else centre or (0.5, 0.5)
        return Highlights(game, tuple(races), scores, Label("words", result), state.winner, finish_of, focus)

    @property
    def title(self) -> Label:
        """The game's name."""
        return Label("words", title(self.game))

    def labels(self) -> list[Label]:
        """Every label that the film may show. Races that have lost their footage make way for the next."""
        names = (Label(kind, name) for name in self.game.claimants for kind in ("tag", "face"))
        races = (label for race in self.races[: 4 * RACES_SHOWN] for label in (race.verdict, race.detail))
        fixed = (OPENING, SLOW_MOTION, FINAL_SCORE, self.title, self.result, *(score for _, score in self.scores))
        return list(dict.fromkeys((*fixed, *names, *races)))

    def shown(self) -> Iterator[tuple[Race, PhotoFinish]]:
        """The races of the film with their footage, building up to the closest."""
        found: list[tuple[Race, PhotoFinish]] = []
        for race in self.races[: 4 * RACES_SHOWN]:
            if len(found) < RACES_SHOWN and (finish := self.finish_of(race.ruling)) and finish.stills:
                found.append((race, finish))
        return reversed(found)


def _race(referee: Referee, ruling: Ruling) -> Race | None:
    claims = referee.race(ruling)
    if not claims:
        return None
    first = claims[0]
    margin_ms = next(
        (each.ms - first.ms for each in claims[1:] if each.player != first.player or not each.player), None
    )
    answered = first.tapped or any(isinstance(each, Answer) for each in referee.named(ruling.claims))
    verdict = f"{ruling.player} wins!" if ruling.player else "A tie!"
    if answered or ruling.player is None:
        detail = "The players decided" if answered else "Too close to call"
    elif margin_ms is None:
        detail = f"In {ruling.reaction_ms / 1000:.2f} seconds" if ruling.reaction_ms else "Nobody else tried"
    elif first.player == ruling.player and margin_ms:
        verdict, detail = f"{ruling.player} wins {margin_words(margin_ms)}!", f"{margin_ms} ms ahead"
    else:
        detail = "With a head start" if margin_ms > referee.game.rules.tie_ms else "It was very close"
    return Race(ruling, margin_ms, Label("words", verdict), Label("words", detail))


def _closeness(race: Race) -> tuple[float, float]:
    return inf if race.margin_ms is None else race.margin_ms, race.ruling.reaction_ms or inf
