"""The order of set-up's steps. It starts each step on the devices, and writes what the step finds into the draft."""

import time
from collections.abc import Sequence
from typing import Literal, get_args

from calibration.av_delay import agreed_delay_ms
from calibration.table import PicturePoint
from snapref.capture import inputs_for, list_cameras, list_microphones, needs_sharp
from snapref.capture.phones.phone import CAMERA_PHONE, PHONES, is_phone
from snapref.errors import BadInput
from snapref.hearing import MicrophoneCheck, check_microphone, too_alike
from snapref.rules import NOISES, RuleError
from snapref.setup.device_loop import DeviceLoop, Step
from snapref.setup.draft import Draft, samples_by_word
from snapref.setup.steps.av_sync import AvSyncStep
from snapref.setup.steps.camera import CameraCheck, CameraStep
from snapref.setup.steps.clap import ClapStep
from snapref.setup.steps.deck import DeckStep
from snapref.setup.steps.seats import SeatsStep
from snapref.setup.steps.voices import WORD, VoiceStep
from snapref.setup.table_cards import lazy_reader
from vision.cards import GOOD_CARD_PX

StepName = Literal["camera", "players", "seats", "voices", "slap", "deck"]
STEPS: tuple[StepName, ...] = get_args(StepName)
BREATH_S = 1.2
"""Between two players' shouts, so that one shout too many is not taken for the next player's."""
STREAMS = ("http://", "https://", "rtsp://")


class Wizard:
    """One run of set-up. It holds the devices until it is closed, and is used from the page's thread alone."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.cameras, self.mics = list_cameras(), list_microphones()
        self.step_name: StepName = "camera"
        """The step that the page shows."""
        self.step = Step()
        """What is using the devices for it."""
        self.camera_report = CameraCheck()
        self.alike: list[tuple[str, str]] = []
        """Pairs of players whose voices cannot be told apart."""
        self.microphone = MicrophoneCheck()
        """What the players' samples show of the microphone."""
        self.own_word = False
        """The family has a call word of its own, or says "snap" in a way that the engine does not know."""
        self.phones_lined_up = False
        """Whether a clap has shown the delay of each phone that is a microphone."""
        self._noises_due: list[tuple[str, str]] = []
        self._given_camera = draft.table.camera
        self._sharp = needs_sharp(draft.table)
        self._reader = lazy_reader(draft.table.deck)
        self._seats_used = 0
        self._next_voice_at: float | None = None
        self._centre_follows_card = not draft.placed
        self._inputs = inputs_for(draft.table)
        self.devices = DeviceLoop(draft.table.camera, self._inputs, self._sharp)
        self.go_to("camera")

    @property
    def to_place(self) -> str | None:
        """The next player whose seat is not known."""
        return next((name for name in self.draft.table.players if name not in self.draft.placed), None)

    def go_to(self, name: StepName) -> None:
        """Starts a step afresh. Those after "players" need a valid list of names."""
        if STEPS.index(name) > STEPS.index("players"):
            self.require_names()
        if name != "seats":
            self.draft.put_in_order()
        if name != "camera" and self.draft.table.centre:
            self._centre_follows_card = False
        self.step_name, self._noises_due = name, []
        match name:
            case "camera" | "deck":
                self._start(CameraStep(self._reader, self.draft.table))
            case "players":
                self._start(Step())
            case "seats":
                self._find_seats()
            case "voices":
                self._next_voice()
            case "slap":
                self._start(AvSyncStep(self._reader, self.draft.table))

    def require_names(self) -> None:
        """Takes the typed names. If they will not do, it shows their step and raises."""
        try:
            self.draft.require_names()
        except (BadInput, RuleError):
            self.go_to("players")
            raise
        if (inputs := inputs_for(self.draft.table)) != self._inputs:
            self._inputs = inputs
            self.devices.source.use_mics(inputs)

    def move_centre(self, centre: PicturePoint) -> None:
        """Puts the table's middle where the user says. No card moves it after that."""
        self._centre_follows_card = False
        self.draft.change(centre=centre)

    def tick(self) -> None:
        """Writes what the step has found into the draft. It is called several times a second."""
        try:
            self._take_results()
        except BadInput as error:
            self.step = Step()
            self.devices.fail_step(str(error))

    def look_for_devices(self) -> None:
        """Lists the cameras and microphones again."""
        self.cameras, self.mics = list_cameras(), list_microphones()

    def use_camera(self, camera: str | None) -> None:
        """Changes to another camera. The page may name a stream, but never a file."""
        camera = (camera or "").strip() or None
        if camera not in (None, self._given_camera, CAMERA_PHONE, *self.cameras) and not str(camera).lower().startswith(
            STREAMS
        ):
            raise BadInput("Type the camera's video address. It starts with http:// or rtsp://.")
        self.devices.source.use_camera(camera)
        if camera != self.draft.table.camera:
            self.draft.change(camera=camera, sound_delay_ms=0.0)
        self.camera_report = CameraCheck()
        self._sharp, self._reader = False, lazy_reader(self.draft.table.deck)
        self.go_to(self.step_name)

    def reopen_mics(self, *, lined_up: bool = False) -> None:
        """Opens the microphones that the draft now names."""
        self.phones_lined_up = lined_up
        self._inputs = inputs_for(self.draft.table)
        self.devices.source.use_mics(self._inputs)
        self.go_to(self.step_name)

    def unplace(self, names: Sequence[str]) -> None:
        """Has these players lay a card again."""
        self.draft.placed -= set(names)
        self.go_to("seats")

    def listen_to(self, name: str, word: str = WORD) -> None:
        """Takes this player's sample calls of a word."""
        self._next_voice_at = None
        self._start(VoiceStep(self.draft.seat(name).name, word, own_way=self.own_word or word != WORD))

    def use_own_word(self, own: bool) -> None:
        """Takes whatever word the players shout from now on, or only "snap". Whoever is shouting starts again."""
        self.own_word = own
        if isinstance(self.step, VoiceStep) and not self.step.done:
            self.listen_to(self.step.player, self.step.word)

    def learn_noises(self, animals: Sequence[str]) -> None:
        """Has every player who calls make the noise of each animal. With no animals, it stops asking."""
        if unknown := [animal for animal in animals if animal not in NOISES]:
            raise BadInput(f"No noise is known for {unknown[0]!r}.")
        callers = [seat.name for seat in self.draft.table.seats if not seat.key]
        self._noises_due = [(name, NOISES[animal]) for animal in dict.fromkeys(animals) for name in callers]
        self._next_voice()

    def learn_deck(self, suits: Sequence[str]) -> None:
        """Asks for every card of these suits. With no suits, it stops asking."""
        table = self.draft.table
        self._start(DeckStep(self._reader, suits, table) if suits else CameraStep(self._reader, table))

    def forget_deck(self) -> None:
        """Goes back to reading cards without the learned deck."""
        self.draft.change(deck=None)
        self._reader = lazy_reader(None, self.draft.table.mirrored)
        self.learn_deck(())

    def close(self) -> None:
        """Lets go of the devices, and of whatever was not saved."""
        self.devices.close()
        self.draft.close()

    def _start(self, step: Step) -> None:
        self.step = step
        self.devices.start_step(step)

    def _take_results(self) -> None:
        match self.step:
            case CameraStep() if self.step_name == "camera":
                self._take_camera_report(self.step.report)
            case SeatsStep():
                self._take_seats(self.step)
            case VoiceStep() if self.step.done:
                self._take_voice(self.step)
            case AvSyncStep() if self.step.delays_ms:
                self.draft.change(sound_delay_ms=agreed_delay_ms(self.step.delays_ms))
                self._keep_device_names(mic=True)
            case ClapStep() if self.step.heard_at:
                self._line_up_phones(self.step.heard_at)
            case DeckStep():
                self._take_deck(self.step)

    def _take_camera_report(self, report: CameraCheck) -> None:
        self.camera_report = report
        if report.card_px is None:
            return
        self._keep_device_names(mic=False)
        centre = (report.centre if self._centre_follows_card else None) or self.draft.table.centre
        self.draft.change(card_width=report.card_width, centre=centre, mirrored=report.mirrored)
        if (
            report.card_px < GOOD_CARD_PX
            and not self._sharp
            and self.draft.table.camera in (None, CAMERA_PHONE, *self.cameras)
        ):
            self._sharp = True
            self.devices.source.use_camera(self.draft.table.camera, sharp=True)

    def _keep_device_names(self, *, mic: bool) -> None:
        """What is measured holds for these devices alone, and another evening the usual ones may be others."""
        status, table = self.devices.source.status(), self.draft.table
        if table.camera is None and status.camera in self.cameras:
            self.draft.change(camera=status.camera)
        if mic and table.mic is None and len(status.mics) == 1 and status.mics[0] in self.mics:
            self.draft.change(mic=status.mics[0])
            self._inputs = inputs_for(self.draft.table)

    def _find_seats(self) -> None:
        piles = [seat.pile for seat in self.draft.table.seats if seat.pile and seat.name in self.draft.placed]
        self._seats_used = 0
        self._start(SeatsStep(self._reader, piles, self.draft.table))

    def _take_seats(self, step: SeatsStep) -> None:
        for seat in step.found[self._seats_used :]:
            self._seats_used += 1
            if name := self.to_place:
                self.draft.place(name, seat.card.centre, seat.at)
                self.draft.change(card_width=seat.card.width, mirrored=self._reader().mirrored)

    def _take_voice(self, step: VoiceStep) -> None:
        if self._next_voice_at is None:
            self.draft.set_voice(step.player, step.word, step.shouts)
            self._next_voice_at = time.monotonic() + BREATH_S
        elif time.monotonic() >= self._next_voice_at:
            self._next_voice()

    def _next_voice(self) -> None:
        seats = () if self.draft.has_own_mics else self.draft.table.seats
        unheard = [seat.name for seat in seats if WORD not in samples_by_word(seat) and not seat.key]
        self.alike, self.microphone = [], MicrophoneCheck()
        if unheard:
            self.listen_to(unheard[0])
        elif len(self._inputs) > 1 and any(is_phone(each.mic) for each in self._inputs) and not self.phones_lined_up:
            self._start(ClapStep())
        elif self._noises_due:
            self.listen_to(*self._noises_due.pop(0))
        else:
            self._start(Step())
            callers = [seat for seat in seats if seat.voice and not seat.key]
            self.alike, self.microphone = too_alike(callers), check_microphone(callers)

    def _line_up_phones(self, heard_at: Sequence[float]) -> None:
        """With the computer's own microphone if that is in use, and otherwise with the quickest phone."""
        heard = list(zip((each.mic for each in self._inputs), heard_at, strict=False))
        reference = next((t for mic, t in heard if not is_phone(mic)), 0.0)
        for mic, t in dict(heard).items():
            if mic and (phone := PHONES.with_job(mic)):
                phone.sound_delay_s = round(min(1.0, max(-1.0, phone.sound_delay_s + t - reference)), 4)
        self.reopen_mics(lined_up=True)

    def _take_deck(self, step: DeckStep) -> None:
        if step.checked and step.learn(deck := self.draft.new_file(".json")):
            self.draft.change(deck=deck)
            self._reader = lazy_reader(deck, self.draft.table.mirrored)
            self.learn_deck(())
