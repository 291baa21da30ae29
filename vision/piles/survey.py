"""Surveys the whole table for decks and stray cards after it has changed."""

from collections.abc import Iterable, Sequence
from math import dist, inf

from vision import rounding
from vision.evidence import Detection, Survey, TablePoint
from vision.geometry import Footprint
from vision.object_detector import LEAST_CONFIDENCE
from vision.piles.detector import CropDetector
from vision.scene.scene_frame import SceneFrame

# By judgement.
_EVERY_S = 0.5  # at most: a survey costs as much as ten frames
_WAIT_S = 0.5  # for the arm to leave
_ARM_LEFT = 0.1  # share of a card's place that is still under an arm


class SurveySchedule:
    """Runs the object detector on the whole frame once after each landing or clearing."""

    def __init__(self, detector: CropDetector) -> None:
        self._detector = detector
        self._changed: list[Footprint] = []
        self._decks: list[Footprint] = []
        self._due, self._last = inf, -inf

    def request(self, t: float, places: Iterable[Footprint] = ()) -> None:
        """Asks for a survey as soon as no arm is on these places, or on a deck, which would then seem to be gone."""
        self._changed += places
        self._due = min(self._due, t + _WAIT_S)

    def update(self, scene: SceneFrame, tracked: Sequence[TablePoint]) -> list[Survey]:
        """The survey of this frame, if one is due. Face-up cards at the `tracked` places are left out."""
        if self._due == inf or scene.t - self._last < _EVERY_S:
            return []
        places = (*self._changed, *self._decks)
        if scene.t < self._due and any(place.share(scene.arm_mask) > _ARM_LEFT for place in places):
            return []
        self._changed, self._due, self._last = [], inf, scene.t
        decks, faces, self._decks = [], [], []
        for each in self._detector.all_objects(LEAST_CONFIDENCE):
            found = Detection(rounding.point(each.at), rounding.probability(each.confidence))
            if each.kind == "back":
                decks.append(found)
                self._decks.append(Footprint(each.box, scene.arm_mask.shape))
            elif each.kind == "face" and all(dist(each.at, other) > self._detector.card_width for other in tracked):
                faces.append(found)
        return [Survey(rounding.seconds(scene.t), tuple(decks), tuple(faces))]
