"""Short labelled clips of hands at a pile, cut from simulated games, for the hand model."""

import math
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from training.drawn.deck import BACK, cut_card
from training.drawn.hands import Person, Pose
from training.drawn.pen import CARD_MM, PX_PER_MM
from training.drawn.tables import Size
from training.scenes.paint import Random, pick, resized, u8
from training.scenes.shards import shard_path
from training.scenes.stock import Stock, training_stock
from training.sim import labels
from training.sim.film import Film
from training.sim.material import Material
from training.sim.options import Options
from vision.evidence import TablePoint
from vision.frame import Image
from vision.hands.hand_model import REMEMBERS_S, SECTORS, SPEED_UNIT, TIME_UNIT_S, TURN_UNIT
from vision.hands.pile_view import PileView, bearing, turn_between
from vision.scene.log_image import lookup_table

FIRST_SEED = 5_000_000
"""Far from any seed that the benchmarks use."""
GAMES_PER_SHARD, FRAMES = 50, 13
CLIPS_PER_GAME = {"slap": 7, "flip": 3, "reach": 4, "any": 3}
CHANCES = {
    **dict.fromkeys(("blur", "close_seats", "resting_arms", "untidy", "fingers", "scattering", "small_table"), 0.5),
    "sweeps": 0.6,
    **dict.fromkeys(("shadows", "decks_in_hand", "clutter", "tidying", "grabbing", "hovering", "feints"), 0.3),
    **dict.fromkeys(("near_misses", "dragging", "quick_flips", "straight_arms", "slant"), 0.22),
    **dict.fromkeys(("dim", "heads", "two_hands", "dead_heats", "out_of_turn"), 0.1),
}
VAGUE_S = 0.02
"""So near to the start or the end of the time for which a contact is reported, either answer will do."""
TARGETS = ("hand", "contact", "counts", "own", "age", "gesture", "on_hands", "owner", "speed", "cover", "waiting")
_SECTOR_BEARINGS = (np.arange(SECTORS) + 0.5) * math.tau / SECTORS
_LEVELS = lookup_table(np.ones(3, np.float32))


@dataclass(frozen=True)
class Clip:
    views: Image
    """The background, the frame before the first, and each frame."""
    in_picture: NDArray[np.bool_]
    tilt: float
    step_s: float
    targets: NDArray[np.float16]
    """Each of `TARGETS`, for each frame and sector. "counts" weighs "contact", and "own" what describes one."""


class StockMaterial(Material):
    """Tables, decks and photographed hands from the training stock, which no benchmark uses."""

    def __init__(self, options: Options, stock: Stock, rng: Random) -> None:
        super().__init__(options)
        self._faces, self._back = pick(rng, stock.decks).faces, pick(rng, stock.backs)
        self._top, self._arms = resized(pick(rng, stock.tables), *[rng.uniform(350, 900)] * 2), stock.arms
        overhead = (options.tilt or 0) < 45
        self._cut_outs = overhead * (0.9 if options.straight_arms else 0.3)

    def card(self, name: str) -> Image:
        """Any face will do for any card, as none is read."""
        picture = self._back if name == BACK else pick(self.options.rng(name), self._faces).image
        return cut_card(resized(picture[..., :3], *(int(side * PX_PER_MM) for side in CARD_MM)))

    def table(self, size: Size) -> Image:
        return u8(cv2.copyMakeBorder(self._top, 0, size[0], 0, size[1], cv2.BORDER_REFLECT)[: size[0], : size[1]])

    def hand(self, person: Person, pose: Pose) -> Image | None:
        arm = self._arms[person.seed % len(self._arms)]
        return arm.picture[: arm.hand_rows] if person.seed % 1009 < 1009 * self._cut_outs else None


def render_clips(number: int) -> None:
    path = shard_path("clips", number)
    if path.exists():
        return
    rng = np.random.default_rng([number, FIRST_SEED])
    stock, clips = _stock(), list[Clip]()
    for seed in range(GAMES_PER_SHARD):
        options = any_game(rng, FIRST_SEED + 1000 * number + seed)
        clips += cut_clips(Film(options, StockMaterial(options, stock, rng)), rng)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_bytes(pickle.dumps(clips))
    path.with_suffix(".part").replace(path)


@cache
def _stock() -> Stock:
    return training_stock(np.random.default_rng(FIRST_SEED))


def any_game(rng: Random, seed: int) -> Options:
    options = Options(
        rules={"deck": 72, "doubles": True, "penalty": pick(rng, ["one", "underneath"])},
        players=pick(rng, [2, 2, 3, 3, 4, 4, 4, 5, 6, 8]),
        seed=seed,
        seconds=32,
        height=180,
        brisk=True,
        miscall_rate=0.15,
        gap_ms=pick(rng, [None, None, None, rng.uniform(10, 40), rng.uniform(20, 90)]),
        tilt=pick(rng, [None] * 6 + [rng.uniform(25, 55), rng.uniform(55, 70), rng.uniform(60, 76)]),
    )
    options = options.troubled_by(*(name for name, chance in CHANCES.items() if rng.random() < chance))
    return replace(options, close_seats=options.close_seats or options.tilt is not None)


def cut_clips(film: Film, rng: Random) -> Iterator[Clip]:
    contacts, centre = film.script.stage.contacts, film.script.tabletop.centre.home
    firsts = [each for each in contacts if not each.hands_beneath and abs(each.at - centre) < 2 * labels.ON_PILE_MM]
    for gesture, count in CLIPS_PER_GAME.items():
        times = [each.t for each in firsts if each.gesture == gesture] or _busy_times(film, rng, centre, count)
        for t in rng.permutation(times)[:count]:
            step_s = 1 / pick(rng, [30] * 9 + [25, 24, 20, 15])
            yield _clip(film, rng, max(t - step_s * rng.uniform(3, 7), 0.2), step_s)


def _busy_times(film: Film, rng: Random, pile: complex, count: int) -> list[float]:
    """Any times, but mostly ones at which a hand is passing a place with no contact of its own near."""
    stage, times = film.script.stage, rng.uniform(2, film.duration - 3, 20 * count).tolist()

    def is_passing(t: float) -> bool:
        there = (limb for limb in stage.limbs if abs(limb.track.at(t).at - pile) < labels.AT_PILE_MM)
        return any(all(abs(each.t - t) > 0.5 for each in stage.contacts if each.limb is limb) for limb in there)

    return [times[0], *sorted(times[1:], key=is_passing)[1 - count :]]


def _clip(film: Film, rng: Random, start: float, step_s: float) -> Clip:
    camera, size = film.camera, np.array((film.options.width, film.options.height))
    flips = [each for each in film.script.stage.contacts if each.gesture == "flip" and each.t < start + 0.3]
    pile = flips[-1].at if flips else film.script.tabletop.centre.home
    middle = size * camera.to_picture(pile + complex(*rng.normal(0, pick(rng, [4, 12, 24]), 2))) - 0.5
    width = CARD_MM[0] * camera.focal * size[1] / camera.distance_mm * math.exp(rng.normal(0, 0.09))
    times = start + step_s * np.arange(-1, FRAMES)
    # Some cameras send every frame twice, and a picture that has been held still may yet tremble.
    shown = times - step_s * (np.arange(len(times)) % 2) * (step_s < 0.035 and rng.random() < 0.04)
    tremble = np.cumsum(rng.normal(0, pick(rng, [0] * 8 + [0.2, 0.6]), (len(times) + 1, 2)), axis=0)
    frames = [film.labelled(t, grain=False) for t in (_calm_before(film, rng, start), *shown)]
    views = [
        PileView(TablePoint(*middle + each), width, size[::-1].tolist())
        for each in tremble[: None if tremble.any() else 1]
    ]
    sampled = [views[n % len(views)].sample(u8(cv2.LUT(each[0], _LEVELS))) for n, each in enumerate(frames)]
    targets = [_targets(film, t, start, pile, middle, each[1]) for t, each in zip(times[1:], frames[2:], strict=True)]
    tilt = math.radians(camera.tilt + rng.normal(0, 3)) * (camera.is_low and rng.random() < 0.93)
    return Clip(np.stack(sampled), views[0].in_picture, tilt, step_s, np.stack(targets, axis=1).astype(np.float16))


def _calm_before(film: Film, rng: Random, t: float) -> float:
    """A time whose picture will do as the background. Now and then it has an arm in it that has since gone."""
    times = np.maximum(t - rng.uniform(0.2, 4, pick(rng, [1, *[12] * 7])), 0)
    limbs = film.script.stage.limbs
    return float(min(times, key=lambda t: sum(abs(limb.track.at(t).at - limb.rest.at) for limb in limbs)))


def _targets(film: Film, t: float, start: float, pile: complex, middle: np.ndarray, owners: Image) -> np.ndarray:
    rows = {name: np.zeros(SECTORS) for name in TARGETS}
    rows["counts"] += 1
    size = np.array(owners.shape[::-1])
    for hand in labels.hands_at(film, t, pile, VAGUE_S):
        off = np.abs(
            (_SECTOR_BEARINGS - bearing(tuple(middle), tuple(size * hand.forearm)) + math.pi) % math.tau - math.pi
        )
        near = np.minimum(1.3 * np.exp(-((off * SECTORS / math.tau) ** 2) / 2), 1)
        own, seat = near > rows["hand"], bearing(tuple(middle), tuple(size * film.chairs[hand.player].at))
        rows["hand"][own], rows["waiting"][own] = near[own], hand.waiting
        rows["owner"][own] = [turn_between(each, seat) / TURN_UNIT for each in _SECTOR_BEARINGS[own]]
        if (contact := hand.contact) is None or (age := t - contact.t) > REMEMBERS_S + VAGUE_S:
            continue
        if age < VAGUE_S / 2 or age > REMEMBERS_S - VAGUE_S or contact.t < start + 0.04:
            rows["counts"][near > 0.1] = 0
            continue
        own = near > rows["contact"]
        rows["contact"][own], rows["own"][own], rows["age"][own] = near[own], near[own] ** 2, age / TIME_UNIT_S
        rows["gesture"][own] = ("slap", "flip", "reach").index(contact.gesture)
        rows["on_hands"][own], rows["cover"][own] = contact.hands_beneath > 0, labels.cover(film, owners, pile)
        rows["speed"][own] = math.log(max(labels.arrival_speed(contact.limb, contact.t), 1) / SPEED_UNIT)
    return np.stack([rows[name] for name in TARGETS])
