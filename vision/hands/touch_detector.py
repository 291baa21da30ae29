"""Reports each hand that comes down on the centre pile: when, whose it is, what for, and whether it lies on another."""

from collections import deque
from dataclasses import dataclass, field, replace
from math import dist, inf, radians
from typing import TypeVar

import cv2
import numpy as np

from vision import rounding
from vision.evidence import Clearing, Hovering, Landing, TablePoint, Touch
from vision.geometry import Outline, centre_of, window_round
from vision.hands.entry_point import to_edge
from vision.hands.hand_model import REMEMBERS_S, HandModel, SeenHand
from vision.hands.hovering import HoverTimer
from vision.hands.pile_view import PileView, arm_colours, heading, model_input, turn_between
from vision.hands.verification import HandVerifier
from vision.plane import TablePlane
from vision.scene.background import MEMORY_S
from vision.scene.scene_frame import SceneFrame

# These were set on simulated games.
_SAME_ARM = radians(20)  # that a forearm turns between frames
_SAME_CONTACT_S = 0.12  # by which two frames may date one contact differently
# The most by which two sightings of one broad hand differ.
_SAME_HAND_S, _SAME_HAND_FOREARM, _SAME_HAND_OWNER = 0.03, radians(45), radians(12)
_NO_SECOND_S = 0.3  # no hand comes down twice within this
_SETTLED_S = 0.07  # after a contact, until frames have shown that the hand stopped
_LIKELY = 0.5  # the probability that a contact must reach in some frame
_LEAST_STEP_S = 0.024  # the model knows 15 to 30 frames a second, so a faster camera's are thinned
_NOTICE_S = 0.04  # from a contact to its first sighting
_STIR_WITHIN, _STIR_PIXELS = 2.5, 4  # card widths from the pile, and how much must move there to wake the model
_AWAKE_S = 0.25
_CAUGHT_UP = 3  # frames that the model is shown on waking, as it was trained with so many before a contact
_LAYING_S, _TAKING_S = 0.25, 0.6  # how long before a landing or a clearing its hand is sought

PileChange = TypeVar("PileChange", Landing, Clearing)


@dataclass
class _Contact:
    """One contact, as each frame has seen it."""

    views: list[tuple[float, SeenHand]] = field(default_factory=list)
    reported: bool = False

    @property
    def t(self) -> float:
        return self.mean([t - hand.age_s for t, hand in self.views])

    def mean(self, values: list[float]) -> float:
        """Views count for more the surer they are."""
        return float(np.average(values, weights=[(hand.contact / hand.sigma_s) ** 2 for _, hand in self.views]))

    def is_same_hand(self, other: "_Contact") -> bool:
        """Whether both are of one hand, which the model has found in two directions at once."""
        mine, theirs = self.views[-1][1], other.views[-1][1]
        forearms, owners = turn_between(mine.forearm, theirs.forearm), turn_between(mine.owner, theirs.owner)
        return (
            abs(self.t - other.t) < _SAME_HAND_S
            and abs(forearms) < _SAME_HAND_FOREARM
            and abs(owners) < _SAME_HAND_OWNER
        )

    def mismatch(self, t: float, hand: SeenHand) -> float:
        """Below 1 if a hand in a later frame may be this one."""
        seen, last = self.views[-1]
        turn, shift = turn_between(last.forearm, hand.forearm), t - hand.age_s - self.t
        within_s = _NO_SECOND_S if self.reported else _SAME_CONTACT_S
        return inf if seen == t else max(abs(turn) / _SAME_ARM, abs(shift) / within_s)


class TouchDetector:
    """Shows the hand model the surroundings of the pile while anything stirs there, and joins its sightings up."""

    def __init__(self, verifier: HandVerifier) -> None:
        self._verifier, self._model, self._hover = verifier, HandModel(), HoverTimer()
        self._view: PileView | None = None
        self._last: SceneFrame | None = None
        self._unseen: deque[tuple[SceneFrame, SceneFrame]] = deque(maxlen=_CAUGHT_UP + 1)
        """The newest frames that the model has slept through, each after the one before it."""
        self._contacts: list[_Contact] = []
        self._sightings: deque[tuple[float, SeenHand]] = deque()
        self._stirred = -inf

    @property
    def until(self) -> float:
        """No touch before this is still to be reported."""
        pending = (each.t - _NOTICE_S / 2 for each in self._contacts if not each.reported)
        return min([self._last.t - _NOTICE_S if self._last else -inf, *pending])

    @property
    def slapped_at(self) -> float:
        """The time of a slap that has just been reported, or infinity. Its ruling need not wait for later cards."""
        slaps = (each for each in self._contacts if each.reported and each.views[-1][1].gestures[0] >= _LIKELY)
        return min((each.t for each in slaps), default=inf)

    def update(
        self, now: SceneFrame, pile: Outline, plane: TablePlane, has_card: bool = True
    ) -> list[Touch | Hovering]:
        """Takes the next frame, with the top card's outline or where one is expected."""
        view, last = self._view_of(centre_of(pile), plane, now.levels.shape), self._last or now
        near = window_round(view.centre, _STIR_WITHIN * view.card_width, now.moving.shape)
        if cv2.countNonZero(now.moving[near]) >= _STIR_PIXELS:
            self._stirred = now.t
        if last is not now and now.t - last.t < _LEAST_STEP_S:
            return []
        self._last, hands = now, []
        self._unseen.append((last, now))
        is_awake = now.t - max(self._stirred, self._sightings[-1][0] if self._sightings else -inf) <= _AWAKE_S
        while is_awake and self._unseen:
            before, scene = self._unseen.popleft()
            views = np.stack([view.sample(each) for each in (scene.background, before.levels, scene.levels)])
            hands = self._model.see(model_input(views, view.in_picture, plane.tilt, scene.t - before.t))
        self._note(now.t, hands)
        found: list[Touch | Hovering] = [*self._touches(now, pile, view)]
        if (waiting := self._hover.update(now.t, hands)) and has_card:
            hand = rounding.probability(self._verifier.waiting(now, pile))
            found.append(Hovering(rounding.seconds(now.t), self._arm(waiting), hand))
        return found

    def with_owner(self, event: PileChange) -> PileChange:
        """With the direction of the player who laid or took the pile's top card, if the model saw their hand."""
        hand = self._hand_that_laid(event.t) if isinstance(event, Landing) else self._hand_that_took(event.t)
        return replace(event, arm=self._arm(hand), arm_sigma=round(hand.owner_sigma, 3)) if hand else event

    def _hand_that_laid(self, t: float) -> SeenHand | None:
        near = [hand for seen, hand in self._sightings if abs(seen - t) <= _LAYING_S and hand.hand >= _LIKELY]
        return max(near, key=lambda hand: (0.2 + hand.contact * hand.gestures[1]) / hand.owner_sigma, default=None)

    def _hand_that_took(self, t: float) -> SeenHand | None:
        near = [hand for seen, hand in self._sightings if 0 <= t - seen <= _TAKING_S and hand.hand >= _LIKELY]
        same = [hand for hand in near if abs(turn_between(hand.forearm, near[-1].forearm)) <= _SAME_ARM]
        return min(same, key=lambda hand: hand.owner_sigma, default=None)

    def _view_of(self, centre: TablePoint, plane: TablePlane, shape: tuple[int, ...]) -> PileView:
        """It keeps still while a contact is being timed."""
        view, width = self._view, plane.width_at(centre)
        stale = not view or dist(view.centre, centre) + 3 * abs(view.card_width - width) > 0.15 * width
        if not view or (stale and all(each.reported for each in self._contacts)):
            view = self._view = PileView(centre, width, shape)
        return view

    def _note(self, t: float, hands: list[SeenHand]) -> None:
        self._sightings += [(t, hand) for hand in hands]
        while self._sightings and self._sightings[0][0] < t - MEMORY_S:
            self._sightings.popleft()
        self._contacts = [each for each in self._contacts if t - each.t <= REMEMBERS_S + _NO_SECOND_S * each.reported]
        for hand in sorted((hand for hand in hands if hand.contact >= _LIKELY / 2), key=lambda hand: -hand.contact):
            contact = min(self._contacts, key=lambda each: each.mismatch(t, hand), default=None)
            if contact is None or contact.mismatch(t, hand) > 1:
                self._contacts.append(contact := _Contact())
            if not contact.reported:
                contact.views.append((t, hand))

    def _touches(self, now: SceneFrame, pile: Outline, view: PileView) -> list[Touch]:
        touches = []
        for contact in self._contacts:
            if contact.reported or now.t - contact.t < _SETTLED_S:
                continue
            sure = sorted(hand.contact for _, hand in contact.views)[-2:]
            if sure[-1] >= _LIKELY and (len(sure) == 2 or now.t - contact.t >= REMEMBERS_S / 2):
                if not any(each.reported and each.is_same_hand(contact) for each in self._contacts):
                    touches.append(self._touch(contact, sum(sure) / 2, now, pile, view))
                contact.reported = True
        return sorted(touches, key=lambda touch: touch.t)

    def _touch(self, contact: _Contact, confidence: float, now: SceneFrame, pile: Outline, view: PileView) -> Touch:
        hands = [hand for _, hand in contact.views]
        best = max(hands, key=lambda hand: hand.contact / hand.owner_sigma)
        on_top = contact.mean([hand.on_hands for hand in hands])
        likely = (each for each in self._contacts if each.views[-1][1].contact >= _LIKELY)
        others = (each for each in likely if not each.is_same_hand(contact))
        return Touch(
            t=rounding.seconds(contact.t),
            sigma_s=rounding.seconds(min(hand.sigma_s for hand in hands)),
            at=rounding.point(view.centre),
            arm=self._arm(best),
            speed=round(contact.mean([hand.speed for hand in hands]), 1),
            cover=rounding.probability(hands[-1].cover),
            on_hands=on_top >= _LIKELY or any(abs(each.t - contact.t) <= _SETTLED_S for each in others),
            hand=rounding.probability(self._verifier.touching(now, pile, confidence)),
            slap=rounding.probability(contact.mean([hand.gestures[0] for hand in hands])),
            flip=rounding.probability(contact.mean([hand.gestures[1] for hand in hands])),
            on_top=rounding.probability(on_top),
            arm_sigma=round(best.owner_sigma, 3),
            colours=arm_colours(view.sample(now.levels), view.in_picture, hands[-1].forearm),
        )

    def _arm(self, hand: SeenHand) -> TablePoint:
        assert self._view and self._last
        return rounding.point(to_edge(self._view.centre, heading(hand.owner), self._last.levels.shape))
