"""Judges from the picture alone whether a new top card was put down or bared, and whether it is a card on the table."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.cards.classifier import sigmoid
from vision.cards.probs import PictureProbs, rank_is_sure
from vision.geometry import Footprint, Window, filled, width_of, window_round
from vision.piles.detector import CropDetector
from vision.piles.track import CardTrack
from vision.scene.scene_frame import SceneFrame

_CERTAIN = 0.98  # no cue in the picture is trusted further

# These were set on simulated games with dragged piles, and on real clips of cards being flipped and slid away.
# A pair is the range over which a cue goes from saying nothing to saying all that it can.
_UNDER_HAND = 0.3  # share of the card
_DWELL_S = (0.15, 0.35)  # for which a hand lay on the place before the card showed; a flip takes less
_RETREAT = (0.0, 0.15)  # share of the surroundings that the arm gave up as the card showed; in a flip it gains
_RETREAT_S = 0.2
_SEEN_LAID = 3.0  # logit, for a card that came in with the hand
_KEPT_EVEN, _KEPT_WEIGHT = 0.75, 12.0  # share of the old card's edges that says nothing, and logits for each unit more
_KEPT_LOGITS = (-4.0, 3.0)
_KEPT_IF_SEEN = 0.35  # weight of the edges when the card was seen to come, as a flip may nudge the pile
_EDGE = 40.0  # Sobel response in levels: a step of a tenth in brightness
_SAME_EDGE = 0.6  # twice the dot product of two gradients over the sum of their squares; 1 if they are equal
_RIM = 1.15  # times its size that a card covers with its edge, its shadow and the finder's error
_SURROUNDINGS = 2.0  # times its size
_ARM_FRINGE = np.ones((3, 3), np.uint8)

_FACE_CONFIDENCES, _FACE_PROBS = (0.0, 0.1, 0.35), (0.1, 0.6, 0.95)  # the object detector's, for an unread card
_FACE_NEAR = 0.7  # card widths
_GRIP, _IN_THE_GRIP = 1.5, (0.65, 0.85)  # times the card's size, and the share of that which is arm
_WRONG_SIZE = (0.3, 0.5)  # natural logarithm of its width over a card's: nearer to the camera, or no card
_DOUBTED = 0.1


def laid_prob(track: CardTrack, covered: Sequence[CardTrack], history: Sequence[SceneFrame]) -> float:
    """The probability that a card was put down, and not bared by taking away the `covered` cards or a hand.

    A card that comes in with a hand was put down. If it shows only as a hand leaves, the card under it decides: what
    sticks out of that stays as it was under a new card, and changes when it is slid away.
    """
    if any(track.lies_at(old.outline) and track.could_be(old.probs) for old in track.buried):
        return 1 - _CERTAIN
    before = max((old.seen_in for old in covered), key=lambda scene: scene.t, default=track.before or history[0])
    unseen = _came_unseen(track, [scene for scene in history if scene.t <= track.landed] or [history[0]], before.t)
    edges = _edges_logit(track, covered, before, history[-1]) if covered else 0.0
    logit = (1 - unseen) * _SEEN_LAID + edges * (_KEPT_IF_SEEN + (1 - _KEPT_IF_SEEN) * unseen)
    return float(np.clip(sigmoid(logit), 1 - _CERTAIN, _CERTAIN))


def on_table_prob(track: CardTrack, now: SceneFrame, detector: CropDetector) -> float:
    """The probability that a track is of a card that lies on the table, and not of a held card or of something else."""
    prob = _CERTAIN
    if not rank_is_sure(track.probs) and isinstance(track.probs, PictureProbs):
        prob = min(prob, track.reading.top_prob)  # the object detector knows only ordinary cards
    elif not rank_is_sure(track.probs):
        faces = [each.confidence for each in detector.objects_near(track.at, _FACE_NEAR) if each.kind == "face"]
        prob = float(np.interp(max(faces, default=0.0), _FACE_CONFIDENCES, _FACE_PROBS))
    gripped = Footprint(track.outline, now.arm_mask.shape, _GRIP).share(now.arm_mask)
    off_size = abs(np.log(width_of(track.outline) / detector.plane.width_at(track.at))) if detector.measured else 0.0
    prob *= float(np.interp(gripped, _IN_THE_GRIP, (1, _DOUBTED)) * np.interp(off_size, _WRONG_SIZE, (1, _DOUBTED)))
    return max(prob, 1 - _CERTAIN)


def _came_unseen(track: CardTrack, history: Sequence[SceneFrame], since: float) -> float:
    """From 0 for a card that came in with a hand to 1 for one that showed as it left. `history` ends as it lands."""
    dwell_s = sum(
        later.t - scene.t
        for scene, later in pairwise(history)
        if scene.t >= since and track.place.share(scene.arm_mask) > _UNDER_HAND
    )
    around = Footprint(track.outline, history[-1].arm_mask.shape, _SURROUNDINGS)
    earlier = min(history, key=lambda scene: abs(track.landed - _RETREAT_S - scene.t))
    retreat = around.share(earlier.arm_mask) - around.share(history[-1].arm_mask)
    return float(np.interp(dwell_s, _DWELL_S, (0, 1)) + np.interp(retreat, _RETREAT, (0, 1))) / 2


def _edges_logit(track: CardTrack, covered: Sequence[CardTrack], before: SceneFrame, now: SceneFrame) -> float:
    """Positive if the edges of the old cards that stick out from under the new one are still there."""
    width = width_of(track.outline)
    window = window_round(track.at, _SURROUNDINGS * width, now.arm_mask.shape)
    edges, kept = _compare_edges(before, now, window)
    old_cards = np.any([filled(old.outline, window, _RIM) for old in covered], axis=0)
    sticking_out = kept[edges & old_cards & ~filled(track.outline, window, _RIM)]
    if not len(sticking_out):
        return 0.0
    logit = np.clip(_KEPT_WEIGHT * (sticking_out.mean() - _KEPT_EVEN), *_KEPT_LOGITS)
    return float(logit * len(sticking_out) / (len(sticking_out) + width))  # a short stretch of edge says little


def _compare_edges(before: SceneFrame, now: SceneFrame, window: Window) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Where the earlier frame has an edge that no arm hides in either, and where the two have the same edge."""
    (old_x, old_y), (new_x, new_y) = (
        [cv2.Sobel(scene.levels[window][..., 1], cv2.CV_32F, dx, 1 - dx).astype(np.float32) for dx in (1, 0)]
        for scene in (before, now)
    )
    old, new = old_x**2 + old_y**2, new_x**2 + new_y**2
    shown = cv2.dilate(before.arm_mask[window] | now.arm_mask[window], _ARM_FRINGE) == 0
    return shown & (old > _EDGE**2), 2 * (old_x * new_x + old_y * new_y) > _SAME_EDGE * (old + new)
