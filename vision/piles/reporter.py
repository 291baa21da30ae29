"""Puts what the card tracker has decided into the form of evidence."""

from collections.abc import Iterable, Sequence

from vision import rounding
from vision.cards import PictureReader
from vision.cards.probs import PictureProbs, likeliest
from vision.cards.reading import SURE
from vision.evidence import Clearing, Found, Landing, Obstruction, Occlusion, Resighting, TopCard
from vision.geometry import Footprint
from vision.piles import backdating
from vision.piles.track import CardTrack
from vision.scene.scene_frame import SceneFrame

PileEvidence = Found | Landing | Occlusion | Obstruction | Resighting | Clearing

_LAYING_S, _TAKING_S = 0.1, 0.25  # how long before a landing or a clearing its arm is sought; from simulated games


class PileReporter:
    """Collects the evidence about piles, and reports each change in a track's state once."""

    def __init__(self, history: Sequence[SceneFrame], pictures: PictureReader | None = None) -> None:
        self._history, self._pictures = history, pictures
        self._evidence: list[PileEvidence] = []
        self._changed_places: list[Footprint] = []
        self._readings: dict[CardTrack, tuple[object, bool] | None] = {}
        self._occluded: set[CardTrack] = set()
        self._obstructed: set[CardTrack] = set()

    def found(self, track: CardTrack) -> None:
        """A card has turned out to have lain there all along."""
        self._add(Found(rounding.seconds(track.landed), self._top(track)), track)

    def landed(self, track: CardTrack, covered: Sequence[CardTrack], laid: float, on_table: float) -> None:
        """A new top card has taken the place of the `covered` ones, if any."""
        t = track.landed
        arm = backdating.arm_between(self._history, track.outline, t - _LAYING_S, t + _LAYING_S / 2)
        hidden_since = max((old.uncovered for old in covered), default=(track.before or self._history[-1]).t)
        landing = Landing(
            t=rounding.seconds(t),
            top=self._top(track),
            hidden_since=rounding.seconds(min(hidden_since, t)),
            covers=tuple(old.id for old in covered),
            arm=arm and rounding.point(arm),
            laid=rounding.probability(laid),
            on_table=rounding.probability(on_table),
        )
        self._add(landing, track)
        if self._pictures and min(laid, on_table) >= 0.5:
            self._pictures.note_played(track.reading)

    def nudged(self, track: CardTrack) -> None:
        """A card has moved a little, and keeps its track."""
        self._readings[track] = None

    def cleared(self, track: CardTrack, history: Sequence[SceneFrame]) -> None:
        """A card has gone by the last of these frames."""
        t = backdating.left_at(history, track.place)
        arm = backdating.arm_between(history, track.outline, t - _TAKING_S, t)
        self._add(Clearing(rounding.seconds(t), track.id, arm and rounding.point(arm)), track)

    def take_evidence(self, tracks: Iterable[CardTrack]) -> list[PileEvidence]:
        """All since the last call, with what has changed in the state of the confirmed `tracks`."""
        t, readings = rounding.seconds(self._history[-1].t), {}
        for track in tracks:
            reading = readings[track] = likeliest(track.probs), track.sure
            was_occluded = track in self._occluded
            if (was_occluded and not track.maybe_occluded) or self._readings.get(track, reading) != reading:
                self._evidence.append(Resighting(t, self._top(track)))
                was_occluded = False
            if track.maybe_occluded and not was_occluded:
                self._evidence.append(Occlusion(t, track.id))
            if track.obstructed and track not in self._obstructed:
                self._evidence.append(Obstruction(t, track.id))
        self._readings = dict(readings)
        self._occluded = {track for track in readings if track.maybe_occluded}
        self._obstructed = {track for track in readings if track.obstructed}
        evidence, self._evidence = self._evidence, []
        return evidence

    def take_changed_places(self) -> list[Footprint]:
        """Where cards have come or gone since the last call."""
        places, self._changed_places = self._changed_places, []
        return places

    def _top(self, track: CardTrack) -> TopCard:
        """The card as it is reported. A new picture gets its number now."""
        probs, outline = track.probs, tuple(map(rounding.point, track.outline))
        if not isinstance(probs, PictureProbs):
            return TopCard(track.id, outline, rounding.card_probs(probs))
        named = self._pictures.gallery.names(probs.match, SURE) if self._pictures else {}
        return TopCard(track.id, outline, rounding.picture_probs(named))

    def _add(self, evidence: PileEvidence, track: CardTrack) -> None:
        self._evidence.append(evidence)
        self._changed_places.append(track.place)
