"""A simulated game as frames, sound and a true log. Nothing is painted until it is looked at."""

import heapq
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from calibration.table import PicturePoint, Seat, Table
from snapref.sound import Block, save_sound
from training.drawn.hands import Pose
from training.drawn.sounds import RATE
from training.sim.anatomy import Anatomy
from training.sim.camera import Camera
from training.sim.lighting import Lighting
from training.sim.material import Material
from training.sim.options import Options
from training.sim.painter import Painter
from training.sim.real import RealMaterial
from training.sim.room import Room, clutter
from training.sim.script import Script
from training.sim.seating import Chair, seat_players, table_shape
from training.sim.soundtrack import Soundtrack
from training.sim.sprites import Originals, Sprites
from training.sim.stage import Showing
from vision.frame import Frame, Image

SPRITE_SHARPNESS = 1.25
"""Sprite pixels for each pixel of the picture: enough to survive being turned, too few to shimmer."""
BLOCK_S = 0.02


class Film:
    """`material` is what it is made of, in place of what the options say."""

    def __init__(self, options: Options, material: Material | None = None) -> None:
        self.options = options
        self.camera = Camera(options)
        self.chairs = seat_players(options, self.camera)
        self.script = Script(options, self.camera, self.chairs)
        self.game, self.truth, self.duration = self.script.game, self.script.truth, self.script.duration
        self.has_sound = options.spoken or not options.silent
        self._material = material or (RealMaterial(options, options.real) if options.real else Material(options))
        self._lighting = Lighting(options, self.script.stage, self.duration)
        self._originals = Originals(self._material, self.chairs, self._px_per_mm(options.height))
        self._painter = cache(self._make_painter)
        self._painting = threading.Lock()  # a painter draws in buffers of its own, and a replay asks from two threads

    def __iter__(self) -> Iterator[Frame | Block]:
        """Frames and sound in the order in which a camera and a microphone would deliver them."""
        return heapq.merge(
            self.frames(), self.blocks(), key=lambda each: each.end if isinstance(each, Block) else each.t
        )

    def frames(self) -> Iterator[Frame]:
        return (self.frame_at(n / self.options.fps) for n in range(round(self.duration * self.options.fps)))

    def frame_at(self, t: float) -> Frame:
        return _PaintedFrame(self, t)

    def blocks(self, block_s: float = BLOCK_S) -> Iterator[Block]:
        return self._soundtrack.blocks(block_s) if self.has_sound else iter(())

    def picture(self, t: float, size: tuple[int, int] | None = None, grain: bool = True) -> Image:
        """The picture at any time, painted directly at this width and height."""
        return self.labelled(t, size, grain)[0]

    def labelled(self, t: float, size: tuple[int, int] | None = None, grain: bool = True) -> tuple[Image, Image]:
        """The picture, and at each pixel the player who is seen there, counted from 1, before any shake or drift."""
        painter = self._painter(size or (self.options.width, self.options.height))
        with self._painting:
            painting = painter.paint(t, self.showings_at(t), self.bodies)
        return self._lighting.develop(painting.canvas, t, grain), painting.owners

    def showings_at(self, t: float) -> list[Showing]:
        return [each for each in self._showings_by_second[int(t)] if each.start_t <= t < each.end_t]

    @cached_property
    def bodies(self) -> list[Anatomy]:
        """In the order of the chairs. Each gives its joints at any time."""
        players = self.script.players
        return [Anatomy(self._matched(p.chair), (p.hand, p.other_hand), p.head, self.options) for p in players]

    def table(self, voices_folder: Path | None = None) -> Table:
        """What set-up would have learned. Where calls count, the sample calls are written into `voices_folder`."""
        seats = []
        for number, chair in enumerate(self.chairs):
            samples: dict[Path, Block] = {}
            if voices_folder and self.options.spoken:
                for take, call in enumerate(self._soundtrack.sample_calls(number, self.game.words), start=1):
                    samples[voices_folder / f"{chair.name}-{take}.wav"] = Block(0.0, call[:, None], RATE)
            for path, block in samples.items():
                save_sound(block, path)
            seats.append(Seat(chair.name, chair.at, self._roughly(chair.pile), tuple(samples)))
        return Table(tuple(seats), centre=self._roughly(0))

    def _roughly(self, at: complex) -> PicturePoint:
        x, y = self.camera.to_picture(at)
        return PicturePoint(round(x, 2), round(y, 2))

    def _matched(self, chair: Chair) -> Chair:
        """The arms of a player with photographed hands have those hands' colour."""
        if (hand := self._material.hand(chair.person, Pose.FLAT)) is None:
            return chair
        blue, green, red = (1.1 * np.median(hand[hand[..., 3] > 200][:, :3], axis=0)).tolist()
        return replace(chair, person=replace(chair.person, skin=(blue, green, red)))

    def _px_per_mm(self, height: int) -> float:
        return SPRITE_SHARPNESS * height * self.camera.focal / self.camera.distance_mm

    def _make_painter(self, size: tuple[int, int]) -> Painter:
        things = clutter(self.script.tabletop.things, self.options.rng("things"))
        sprites = Sprites(self._originals, self._px_per_mm(size[1]))
        return Painter(size, self.camera, self._lighting, sprites, self._room, things)

    @cached_property
    def _room(self) -> Room:
        return Room(self._material, self.camera, table_shape(self.options, self.camera))

    @cached_property
    def _soundtrack(self) -> Soundtrack:
        return Soundtrack(self._material, self.script.stage, self.duration)

    @cached_property
    def _showings_by_second(self) -> list[list[Showing]]:
        seconds: list[list[Showing]] = [[] for _ in range(int(self.duration) + 1)]
        for showing in self.script.stage.showings:
            for second in seconds[int(showing.start_t) : int(min(showing.end_t, self.duration)) + 1]:
                second.append(showing)
        return seconds


class _PaintedFrame(Frame):
    def __init__(self, film: Film, t: float) -> None:
        super().__init__(t, film.options.width, film.options.height, lambda: film.picture(t))
        self._film = film

    def small(self, width: int, height: int) -> Image:
        return self._film.picture(self.t, (width, height))
