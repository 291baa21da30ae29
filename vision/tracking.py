"""Tracks cards and hands for as long as the table can be seen without a break."""

from math import dist, inf

from vision.cards import Reading
from vision.evidence import Clearing, Evidence, Landing
from vision.geometry import Outline, upright_card
from vision.hands.centre_pile import CentrePile
from vision.hands.touch_detector import TouchDetector
from vision.hands.verification import HandVerifier
from vision.piles.detector import CropDetector
from vision.piles.scheduler import DetectionScheduler
from vision.piles.survey import SurveySchedule
from vision.piles.tracker import CardTracker
from vision.scene.background import BackgroundModel
from vision.scene.first_hands import FirstHands

_HAND = 0.35  # the object detector's confidence, which over 90% of whole hands reach in real clips


class TableTracking:
    """The trackers that share one background. `background` has seen the first frame, which `detector` holds.

    Hands are watched only if there is a `centre` pile.
    """

    def __init__(
        self, background: BackgroundModel, detector: CropDetector, centre: CentrePile | None, first_track: int
    ) -> None:
        self.background, self._detector, self._centre = background, detector, centre
        boxes = (each.box for each in detector.all_objects(_HAND) if each.kind == "hand")
        first_hands = FirstHands(background.history[-1].levels, boxes)
        background.normaliser.beware_of(first_hands)
        self.tracker = CardTracker(background.history, detector, first_hands, first_track)
        self._scheduler = DetectionScheduler(background.history, detector, self.tracker, centre.at if centre else None)
        self._touches = TouchDetector(HandVerifier(detector.objects_near))
        self._surveys = SurveySchedule(detector)
        self._surveys.request(background.history[-1].t)

    @property
    def until(self) -> float:
        """Nothing that happened before this is still to be reported, unless a hand hides it."""
        cards = self._scheduler.until(self._touches.slapped_at)
        return min(cards, self._touches.until if self._centre else inf)

    def update(self, readable: bool) -> list[Evidence]:
        """Takes in the background's newest frame. Unless it is `readable`, cards wait for a better one."""
        now = self.background.history[-1]
        evidence: list[Evidence] = [*self._scheduler.update(readable)]
        while self.tracker.taken_for_arms:
            self.background.take_in(self.tracker.taken_for_arms.pop())
        if self._centre:
            evidence = self._with_hands(self._centre, evidence)
        if places := self.tracker.reporter.take_changed_places():
            self._surveys.request(now.t, places)
        if readable:
            evidence += self._surveys.update(now, [track.at for track in self.tracker.tracks])
        return evidence

    def take_clear_view(self) -> Reading | None:
        """The reading of a card that has been in clear view since the last call."""
        view, self.tracker.clear_view = self.tracker.clear_view, None
        return view.reading if view else None

    def _with_hands(self, centre: CentrePile, evidence: list[Evidence]) -> list[Evidence]:
        """Adds touches. At the centre pile the hand model also knows better than the arm mask whose a hand is."""
        width, old_top = self._detector.card_width, centre.track
        centre.follow(evidence, width)
        top, now = self._centre_top(centre, width), self.background.history[-1]
        pile = upright_card(centre.at, width) if top is None else top
        touches = self._touches.update(now, pile, self._detector.plane, top is not None)
        for index, each in enumerate(evidence):
            match each:
                case Landing() if each.top.track == centre.track:
                    evidence[index] = self._touches.with_owner(each)
                case Clearing() if each.track == old_top:
                    evidence[index] = self._touches.with_owner(each)
        return [*evidence, *touches]

    def _centre_top(self, centre: CentrePile, card_width: float) -> Outline | None:
        tracks = (*self.tracker.confirmed, *self.tracker.tentative)
        near = [track.outline for track in tracks if dist(track.at, centre.at) < card_width]
        return near[-1] if near else None
