"""One player's body: the gestures of a game as moves of two arms and a head."""

from dataclasses import replace

import numpy as np

from training.drawn.hands import Pose
from training.drawn.skeleton import ADULT_HAND_MM
from training.sim.camera import Camera
from training.sim.motion import Place, Track, peak_of_strike, unit
from training.sim.options import Options
from training.sim.seating import Chair
from training.sim.stage import Contact, Heap, Limb, Noise, Showing, Stage, Turn
from vision.evidence import Gesture

HAND_ON_CARD_MM = 8.0
HAND_THICKNESS_MM = 26.0
PEERING_HEAD_MM = 300.0
HELD_DECK_MM = 35.0
SLAP_SPEEDS = (1500.0, 3000.0)
"""Top speed along the table, in millimetres a second. Ordinary reaches in real clips peak at 500 to 1200."""
QUICKEST_SLAP_S = 0.14
FASTEST_MEAN_REACH = 850.0
"""Millimetres a second; the top speed of such a reach is 1600."""
GRASP_S = 0.07
HINGE_MM = 32.0
PALM_BEHIND_FINGERTIPS = 0.33
"""In hand lengths."""


class Player:
    def __init__(self, number: int, chair: Chair, options: Options, camera: Camera, stage: Stage) -> None:
        self.number, self.chair, self.name = number, chair, chair.name
        self.free_t = 0.0
        """When the hands can start something new."""
        self._options, self._camera, self._stage = options, camera, stage
        self._rng = rng = options.rng(f"player {number}")
        self._pace = rng.uniform(0.85, 1.15) * (0.8 if options.brisk else 1)
        strong_rest, weak_rest = self._resting_places(rng)
        self.hand = Limb(number, chair.shoulder(), strong_rest, left=chair.left_handed)
        self.other_hand = Limb(number, chair.shoulder(strong=False), weak_rest, left=not chair.left_handed)
        self.slapping_hand = self.other_hand if rng.random() < 0.25 and not chair.holds_deck else self.hand
        # How a move looks has its own random numbers, so that it never changes when anything happens.
        self._style = style = options.rng(f"style {number}")
        self._two_handed = options.two_hands and not chair.holds_deck and style.random() < 0.5
        self._arcs = 1.0 if options.straight_arms else style.uniform(0.8, 2.2)
        height = (440 + style.uniform(-30, 40)) * chair.person.hand_mm / ADULT_HAND_MM
        self.head = Limb(number, chair.body, Place(chair.body, height))
        stage.limbs += [self.hand, self.other_hand]
        if chair.holds_deck:
            self.other_hand.take_pose(-1, Pose.PINCH)

    def _resting_places(self, rng: np.random.Generator) -> tuple[Place, Place]:
        chair = self.chair
        strong = chair.edge - chair.forward * 75 + chair.strong_side * 100
        weak = chair.edge - chair.forward * 75 - chair.strong_side * 130
        on_deck, inwards = rng.random() < 0.5, rng.uniform(130, 200, 2)
        if self._options.resting_arms:
            strong = (
                chair.deck - chair.forward * 25
                if on_deck
                else strong + chair.forward * inwards[0] + chair.strong_side * 100
            )
            weak += chair.forward * inwards[1] - chair.strong_side * 25
        if chair.holds_deck:
            return Place(strong, HAND_ON_CARD_MM), Place(chair.deck + chair.strong_side * 10, HELD_DECK_MM - 15)
        return Place(strong, HAND_ON_CARD_MM), Place(weak, HAND_ON_CARD_MM)

    def travel_s(self, start: complex, end: complex, hurry: float = 1.0) -> float:
        distance = abs(end - start)
        return max((0.24 + distance / 1000) * self._pace * hurry, distance / FASTEST_MEAN_REACH)

    def way_to(self, at: complex, limb: Limb | None = None) -> complex:
        return unit(at - (limb or self.hand).shoulder)

    def reach(
        self, t: float, at: complex, pose: Pose, z: float = HAND_ON_CARD_MM, seconds: float | None = None
    ) -> float:
        """Puts the fingertips at a place. Returns when they arrive."""
        seconds = seconds or self.travel_s(self.hand.track.at(t).at, at)
        self.hand.track.go(t, t + seconds, Place(at, z), self._rng.uniform(15, 45) * self._arcs, self._rng.normal(0, 8))
        self.hand.take_pose(t + seconds / 2, pose)
        self.free_t = t + seconds
        return self.free_t

    def touch(self, t: float, gesture: Gesture, at: complex) -> None:
        """Notes what the hand that flips has come down for."""
        self._stage.contacts.append(Contact(t, self.hand, gesture, at))

    def withdraw(self, t: float, limb: Limb | None = None) -> None:
        limb = limb or self.hand
        seconds = self.travel_s(limb.track.at(t).at, limb.rest.at) * self._rng.uniform(0.8, 1.15)
        limb.track.go(t, t + seconds, limb.rest, self._rng.uniform(25, 60) * self._arcs, self._rng.normal(0, 12))
        limb.take_pose(t + 0.15, Pose.FIST if self._rng.random() < 0.15 else Pose.RELAXED)
        self.free_t = t + 0.05

    def convey(
        self,
        t: float,
        seconds: float,
        heap: Heap,
        start: Place,
        end: Place,
        *,
        turned: Heap | None = None,
        limb: Limb | None = None,
    ) -> None:
        """Moves a heap with the hand that is already on it. It is `turned` over on the way, if that is given."""
        limb = limb or self.hand
        lift, swerve = self._rng.uniform(25, 55) * self._arcs if turned else 2.0, self._rng.normal(0, 7)
        grip = limb.track.at(t).at - start.at
        grip *= self.way_to(end.at, limb) / self.way_to(start.at, limb)
        limb.track.go(t, t + seconds, Place(end.at + grip, HAND_ON_CARD_MM), lift, swerve)
        track = Track(start)
        track.go(t, t + seconds, end, lift, swerve)
        self.free_t = t + seconds
        if turned is None:
            self._stage.show(Showing(heap, track, t, self.free_t))
            return
        turn = Turn(t + seconds * self._rng.uniform(0.42, 0.62), 0.28 * seconds, -HINGE_MM * self.way_to(end.at, limb))
        self._stage.show(Showing(heap, track, t, turn.edge_on_t, turn))
        self._stage.show(Showing(turned, track, turn.edge_on_t, self.free_t, turn))

    def slap(self, t: float, at: complex, hands_beneath: int = 0, pose: Pose | None = None) -> None:
        """The palm lands on `at` at time `t`."""
        limb, rng, style = self.slapping_hand, self._rng, self._style
        impact, speed = rng.uniform(0.7, 1.6), rng.uniform(*SLAP_SPEEDS)
        lift, swerve = rng.uniform(50, 100), rng.normal(0, 12)
        pose = pose or (Pose.FLAT if rng.random() < 0.5 else Pose.SPREAD)
        self._strike(Contact(t, limb, "slap", at, hands_beneath), pose, impact, speed, lift, swerve)
        if self._two_handed and style.random() < 0.6:
            other, later = self.hand if limb is self.other_hand else self.other_hand, t + style.uniform(0.02, 0.12)
            beside = at + self.chair.strong_side * style.uniform(15, 60) * (1 if other is self.hand else -1)
            self._strike(Contact(later, other, "slap", beside, hands_beneath + 1), pose, impact, speed, lift, -swerve)
            other.track.go(later + 0.25, later + 0.7, other.rest, 50)

    def feint(self, t: float, at: complex) -> float:
        """A slap that is checked in the air at time `t`. Returns when the hand starts back."""
        limb, style = self.slapping_hand, self._style
        short = Place(at - self.way_to(at, limb) * style.uniform(-50, 70), style.uniform(70, 150))
        limb.track.go(t - style.uniform(0.25, 0.4), t, short, style.uniform(20, 90))
        limb.take_pose(t - 0.25, Pose.SPREAD)
        self.withdraw(end_t := t + style.uniform(0, 0.2), limb)
        return end_t

    def _strike(self, contact: Contact, pose: Pose, impact: float, speed: float, lift: float, swerve: float) -> None:
        """Most slaps come down from above, and some of those skid or bounce. The rest skim in and stop dead."""
        t, limb, style = contact.t, contact.limb, self._style
        way = self.way_to(contact.at, limb)
        fingertips = contact.at + way * PALM_BEHIND_FINGERTIPS * self.chair.person.hand_mm
        place = Place(fingertips, HAND_ON_CARD_MM + HAND_THICKNESS_MM * contact.hands_beneath)
        seconds, drop, skid, bounce = QUICKEST_SLAP_S, None, 0.0, 0.0
        if not self._options.straight_arms and style.random() < 0.85:
            seconds, drop, impact = style.uniform(0.18, 0.38), style.uniform(1, 2.1), style.uniform(0, 1)
            lift = style.uniform(50, 230) * self.chair.person.hand_mm / ADULT_HAND_MM
            skid, bounce = style.uniform(0, (22 * impact, 16)) * (style.random(2) < 0.5)
        while abs(fingertips - limb.track.at(t - seconds).at) * peak_of_strike(impact) > speed * seconds:
            seconds += 0.005
        limb.track.go(t - seconds, t, replace(place, at=fingertips - way * skid), lift, swerve, impact, drop)
        if skid or bounce:
            limb.track.go(t, t + 0.09, place, bounce)
        limb.take_pose(t - 0.9 * seconds, pose)
        self._stage.contacts.append(contact)
        self._stage.noises.append((t, Noise.SLAP_ON_HAND if contact.hands_beneath else Noise.SLAP))

    def hover(self, t: float, over: complex) -> float:
        """Holds a hand in the air over a place for a while. Returns when it starts back."""
        at = over + self.way_to(over) * self._rng.uniform(-20, 50)
        t = self.reach(t, at, Pose.SPREAD, z=self._rng.uniform(70, 130))
        for _ in range(self._rng.integers(2, 5)):
            here = self.hand.track.at(t)
            self.hand.track.go(t, t + 0.35, replace(here, at=at + complex(*self._rng.normal(0, 7, 2))))
            t += 0.35
        self.withdraw(t)
        return t

    def sweep(self, t: float, over: complex) -> float:
        """Brings the palm over a place in no hurry, and rests it there or moves on. Returns when it starts back."""
        style, way = self._style, self.way_to(over)
        pose = (Pose.FLAT, Pose.SPREAD, Pose.RELAXED, Pose.FIST, Pose.PINCH)[style.integers(5)]
        at = over + way * style.uniform(0.1, 0.7) * self.chair.person.hand_mm + complex(*style.normal(0, 15, 2))
        aside, rests = 1j * way * style.choice([-1, 1]) * style.uniform(70, 200), style.random() < 0.6
        z = HAND_ON_CARD_MM if rests else style.uniform(15, 90)
        if not rests or style.random() < 0.4:
            t = self.reach(t, at + aside, pose, z + style.uniform(0, 40))
        end = at if rests else at - aside
        t = self.reach(t, end, pose, z, self.travel_s(self.hand.track.at(t).at, end) * style.uniform(1, 1.8))
        if rests:
            self.touch(t - GRASP_S, "reach", over)
        self.withdraw(t := t + style.uniform(0, 0.5), self.hand)
        return t

    def lean(self, t: float, over: complex) -> float:
        """Puts the head between the camera and a place for a while. Returns when it has gone."""
        camera, height = self._camera, min(PEERING_HEAD_MM, self.head.rest.z)
        at = over - self.chair.forward * 250 if camera.is_low else camera.to_table(camera.to_picture(over), height)
        there, leaves = t + 0.9, t + 0.9 + self._rng.uniform(0.8, 2.0)
        self.head.track.go(t, there, Place(at, height))
        self.head.track.go(there, leaves, Place(at + complex(*self._rng.normal(0, 12, 2)), height))
        self.head.track.go(leaves, leaves + 0.9, self.head.rest)
        self.free_t = leaves + 0.9
        return self.free_t

    def fidget(self, until: float) -> None:
        """Keeps the idle hand stirring for the whole film."""
        limb, t = self.other_hand, self._rng.uniform(1, 5)
        idle = limb is not self.slapping_hand and not self._two_handed and not self.chair.holds_deck
        while idle and t < until:
            limb.track.go(t, t + 0.6, replace(limb.rest, at=limb.rest.at + complex(*self._rng.normal(0, 14, 2))), 10)
            limb.take_pose(t + 0.3, (Pose.RELAXED, Pose.FIST, Pose.FLAT, Pose.POINT)[self._rng.integers(4)])
            t += self._rng.uniform(2, 8)
