"""The steps of set-up: gives the bench each one's task, and writes what the task finds into the draft."""

import time
from collections.abc import Sequence
from typing import Literal, get_args

from calibration.av_delay import agreed_delay_ms
from snapref.capture import inputs_for, list_cameras, list_microphones, needs_sharp
from snapref.errors import BadInput
from snapref.hearing import too_alike
from snapref.rules.game import check_players
from snapref.setup.device_loop import DeviceLoop, Step
from snapref.setup.draft import Draft
from snapref.setup.new_cards import Eyes
from snapref.setup.steps.av_sync import AvSyncStep
from snapref.setup.steps.camera import CameraStep, Sight
from snapref.setup.steps.deck import DeckStep
from snapref.setup.steps.seats import SeatsStep
from snapref.setup.steps.voices import VoiceStep
from vision.cards import GOOD_CARD_PX

StepName = Literal["camera", "players", "seats", "voices", "slap", "deck"]
STEPS: tuple[StepName, ...] = get_args(StepName)
BREATH_S = 1.2
"""Between two players' shouts, so that one shout too many is not taken for the next player's."""
STREAMS = ("http://", "https://", "rtsp://")


class Wizard:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.cameras, self.mics = list_cameras(), list_microphones()
        self.step: StepName = "camera"
        self.task = Step()
        self.sight = Sight()
        self.alike: list[tuple[str, str]] = []
        self._given_camera = draft.table.camera
        self._sharp = needs_sharp(draft.table)
        self._eyes = Eyes(draft.table.deck)
        self._used_cards = 0
        self._next_voice_at: float | None = None
        self.bench = DeviceLoop(draft.table.camera, inputs_for(draft.table), self._sharp)
        self.go_to("camera")

    @property
    def to_place(self) -> str | None:
        return next((name for name in self.draft.table.players if name not in self.draft.placed), None)

    def go_to(self, step: StepName) -> None:
        if STEPS.index(step) > STEPS.index("players"):
            check_players(self.draft.table.players)
        if step != "seats":
            self.draft.put_in_order()
        self.step = step
        if step == "voices":
            self._next_voice()
        elif step == "seats":
            self._watch_for_cards()
        else:
            self._take_up(AvSyncStep() if step == "slap" else Step() if step == "players" else CameraStep(self._eyes))

    def tick(self) -> None:
        try:
            self._note_findings()
        except BadInput as error:
            self.task = Step()
            self.bench.give_up(str(error))

    def look_for_devices(self) -> None:
        self.cameras, self.mics = list_cameras(), list_microphones()

    def use_camera(self, camera: str | None) -> None:
        """The page may name a stream, but never a file."""
        camera = (camera or "").strip() or None
        if camera not in (None, self._given_camera, *self.cameras) and not str(camera).lower().startswith(STREAMS):
            raise BadInput("Type the address that the phone's camera app shows. It starts with http:// or rtsp://.")
        self.bench.source.use_camera(camera)
        self.draft.change(camera=camera)
        self._sharp, self._eyes = False, Eyes(self.draft.table.deck)
        self.go_to(self.step)

    def reopen_mics(self) -> None:
        self.bench.source.use_mics(inputs_for(self.draft.table))
        self.go_to(self.step)

    def unplace(self, names: Sequence[str]) -> None:
        self.draft.placed -= set(names)
        self.go_to("seats")

    def listen_to(self, name: str) -> None:
        self._next_voice_at = None
        self._take_up(VoiceStep(self.draft.seat(name).name))

    def teach(self, suits: Sequence[str]) -> None:
        self._take_up(DeckStep(self._eyes, suits) if suits else CameraStep(self._eyes))

    def close(self) -> None:
        self.bench.close()
        self.draft.close()

    def _take_up(self, task: Step) -> None:
        self.task = task
        self.bench.take_up(task)

    def _note_findings(self) -> None:
        match self.task:
            case CameraStep() if self.step == "camera":
                self._note_sight(self.task.sight)
            case SeatsStep():
                self._note_cards(self.task)
            case VoiceStep() if self.task.done:
                self._note_voice(self.task)
            case AvSyncStep() if self.task.delays_ms:
                self.draft.change(sound_delay_ms=agreed_delay_ms(self.task.delays_ms))
            case DeckStep():
                self._note_lesson(self.task)

    def _note_sight(self, sight: Sight) -> None:
        self.sight = sight
        if sight.card_px is None:
            return
        self.draft.change(
            card_width=sight.card_px / sight.cards[0].frame.width,
            centre=sight.centre or self.draft.table.centre,
            mirrored=sight.mirrored,
        )
        if sight.card_px < GOOD_CARD_PX and not self._sharp and self.draft.table.camera in (None, *self.cameras):
            self._sharp = True
            self.bench.source.use_camera(self.draft.table.camera, sharp=True)

    def _watch_for_cards(self) -> None:
        seats = self.draft.table.seats
        self._used_cards = 0
        self._take_up(
            SeatsStep(self._eyes, [seat.pile for seat in seats if seat.pile and seat.name in self.draft.placed])
        )

    def _note_cards(self, laying: SeatsStep) -> None:
        for laid in laying.laid[self._used_cards :]:
            self._used_cards += 1
            if name := self.to_place:
                self.draft.place(name, laid.pile, laid.at)
                width = laid.card.reading.width / laid.card.frame.width
                self.draft.change(card_width=width, mirrored=self._eyes.reader.mirrored)

    def _note_voice(self, shouting: VoiceStep) -> None:
        if self._next_voice_at is None:
            self.draft.set_voice(shouting.player, shouting.shouts)
            self._next_voice_at = time.monotonic() + BREATH_S
        elif time.monotonic() >= self._next_voice_at:
            self._next_voice()

    def _next_voice(self) -> None:
        seats = () if self.draft.has_own_mics else self.draft.table.seats
        unheard = [seat.name for seat in seats if not seat.voice and not seat.key]
        self.alike = []
        if unheard:
            self.listen_to(unheard[0])
        else:
            self._take_up(Step())
            self.alike = too_alike([seat for seat in seats if seat.voice and not seat.key])

    def _note_lesson(self, teaching: DeckStep) -> None:
        if not (teaching.asked or teaching.problem) and teaching.learn(deck := self.draft.new_file(".json")):
            self.draft.change(deck=deck)
            self._eyes = Eyes(deck, self.draft.table.mirrored)
            self._take_up(CameraStep(self._eyes))
