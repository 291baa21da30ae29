"""On real clips of ordinary reaches: whether each is given to the right side, and whether any is taken for a slap.

The clips have no piles. The survey model finds the hand, and a pile is supposed to lie where that went furthest.
"""

import json
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import dist
from pathlib import Path

import numpy as np

from snapref.arbiter.actions.slaps import is_plain_slap
from snapref.capture import FileSource
from vision.evidence import TablePoint, Touch
from vision.frame import Frame
from vision.geometry import Footprint, Outline, PicturePixels, centre_of, upright_card, width_of
from vision.hands.entry_point import arm_on
from vision.hands.touch_detector import TouchDetector
from vision.hands.verification import HandVerifier
from vision.object_detector import ObjectDetector
from vision.plane import TablePlane
from vision.scene.background import BackgroundModel
from vision.scene.scene_frame import SceneFrame

CARD_WIDTHS = {"chess": 0.085, "dice": 0.2, "blackjack": 0.1}
"""63 mm as a share of the picture's width, going by the palms in each scene."""
FRAMES_TRACED = 8
SLACK_S = 0.3
LIKELY = 0.5
"""A touch is taken for a slap when it is likelier than this to be a hand, and to be slapping."""


@dataclass(frozen=True)
class Reach:
    clip: str
    start: float
    side: str
    given_to: str | None
    fastest: float
    slap: bool
    touches: tuple[Touch, ...]


def side_of(entry: TablePoint, shape: tuple[int, ...]) -> str:
    gaps = {"left": entry[0], "right": shape[1] - entry[0], "top": entry[1], "bottom": shape[0] - entry[1]}
    return min(gaps, key=gaps.__getitem__)


def traced_hands(
    seen: Sequence[tuple[Frame, SceneFrame]], card_width: float, table: Sequence[float]
) -> Iterator[tuple[Outline, TablePoint]]:
    """A card's place under each moving hand over the table, and where its arm enters the picture."""
    for frame, scene in seen[:: max(1, len(seen) // FRAMES_TRACED)]:
        found = ObjectDetector().detect(frame.image, card_width * frame.width)
        for hand in (each for each in found if each.kind == "hand"):
            if not (table[0] <= hand.centre[0] <= table[2] and table[1] <= hand.centre[1] <= table[3]):
                continue
            at = scene.registration.to_point(PicturePixels(np.array([hand.centre], np.float32)))
            place = upright_card(at, card_width * scene.arm_mask.shape[1])
            moves = Footprint(place, scene.moving.shape).share(scene.moving) > 0
            if moves and (entry := arm_on(scene, place)):
                yield place, entry


def touches_on(pile: Outline, scenes: Sequence[SceneFrame]) -> list[Touch]:
    detector, found = TouchDetector(HandVerifier(lambda *_: ())), []
    for scene in scenes:
        found += detector.update(scene, pile, TablePlane((scene.levels.shape[1], len(scene.levels)), width_of(pile)))
    return [touch for touch in found if isinstance(touch, Touch)]


def measure(folder: Path) -> Iterator[Reach]:
    for row in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        if row["kind"] != "clip":
            continue
        name, frames = Path(row["file"]).name, list(FileSource(folder / row["file"]).frames())
        background = BackgroundModel(frames[0])
        seen = [(frame, background.see(frame)) for frame in frames]
        for label in row["labels"]["hands"]:
            start, end = label["t"]
            during = [each for each in seen if start <= each[0].t <= end]
            table = np.multiply(row["labels"]["regions"][label["region"]], frames[0].width / row["labels"]["size"][0])
            hands = list(traced_hands(during, CARD_WIDTHS[name.split("_")[0]], table.tolist()))
            sides = Counter(side_of(entry, background.size[::-1]) for _, entry in hands)
            furthest = max(hands, key=lambda hand: dist(centre_of(hand[0]), hand[1]), default=None)
            around = [scene for _, scene in seen if start - SLACK_S <= scene.t <= end + SLACK_S]
            touches = touches_on(furthest[0], around) if furthest else []
            fastest = max((touch.speed for touch in touches), default=0.0)
            slap = any(min(touch.hand, touch.slap or 0) > LIKELY for touch in touches)
            given_to = max(sides, key=sides.__getitem__, default=None)
            yield Reach(name, start, label["side"], given_to, fastest, slap, tuple(touches))


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.reaches", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds labels.jsonl and clips/")
    reaches = list(measure(parser.parse_args().folder))
    for each in reaches:
        print(f"{each.clip:24}{each.start:6.1f} s  {each.side:7}{each.given_to or '-':7}{each.fastest:4.0f} widths/s")
    right, slaps = sum(each.side == each.given_to for each in reaches), sum(each.slap for each in reaches)
    print(f"{right} of {len(reaches)} reaches given to the right side; {slaps} taken for a slap")
    plain = sum(any(map(is_plain_slap, each.touches)) for each in reaches)
    print(f"{plain} are enough like one for the arbiter to weigh a miscall")


if __name__ == "__main__":
    main()
