"""Set-up as the page shows it."""

from base64 import b64encode
from functools import lru_cache
from typing import Literal, TypedDict

import cv2

from calibration.table import PicturePoint, Seat
from snapref.capture import public_name, without_password
from snapref.rules import NOISES
from snapref.screen.views.pictures import PictureShape, shape_of
from snapref.screen.views.problems import ProblemView, problems_view
from snapref.setup.draft import Draft, NameRow, samples_by_word
from snapref.setup.finding import Finding, Grade
from snapref.setup.steps.av_sync import AvSyncStep
from snapref.setup.steps.camera import CameraCheck, CameraStep, judge_angle, judge_camera
from snapref.setup.steps.clap import ClapStep
from snapref.setup.steps.deck import DeckStep
from snapref.setup.steps.seats import SeatsStep
from snapref.setup.steps.voices import VoiceStep
from snapref.setup.table_cards import CardInPicture
from snapref.setup.wizard import StepName, Wizard
from vision.cards import Shown
from vision.cards.appearance import Appearance

METER_DB = 60
"""The level meter's range, below full scale."""
_GAUGE_TITLES = {"cards": "Card size", "light": "Light", "camera": "Frame rate", "angle": "Angle"}

TellApartBy = Literal["voices", "buzzers", "microphones"]


class _Gauge(TypedDict):
    title: str
    value: str
    grade: Grade
    advice: str | None


class _Seat(TypedDict):
    name: str
    at: PicturePoint
    pile: PicturePoint | None
    placed: bool
    samples: int
    key: str | None
    mic: str | None
    channel: int | None


class _Card(TypedDict):
    outline: list[tuple[float, float]]
    card: str | None


class _Progress(TypedDict, total=False):
    """How far the step has got. Each step fills in the keys that it needs."""

    ready: bool
    clap: bool
    cards: list[_Card]
    player: str
    animal: str | None
    """Whose noise the player is to make, in place of the call word."""
    shouts: int
    refused: bool
    of: int
    target: PicturePoint | None
    slaps: int
    unseen: bool
    delay_ms: float
    learning: bool
    asked: str | None
    shown: int
    taken: list[dict[str, str]]
    """Each card that was taken, with its picture as a data address."""
    doubt: dict[str, object] | None
    failed: tuple[str, ...]
    problem: str | None


class SetupView(TypedDict):
    """All that the page needs to draw set-up."""

    step: StepName
    progress: _Progress
    picture: PictureShape | None
    problems: list[ProblemView]
    cameras: list[str]
    mics: list[str]
    camera: str | None
    mic: str | None
    camera_in_use: str | None
    mic_in_use: str | None
    levels: list[float]
    gauges: list[_Gauge]
    players: tuple[str, ...]
    seats: list[_Seat]
    rows: list[NameRow]
    to_place: str | None
    centre: PicturePoint | None
    has_seat_settings: bool
    lost_files: str | None
    drops_password: bool
    """Whether the camera's address has a password that will not be saved."""
    phones_lined_up: bool
    told_apart_by: TellApartBy
    alike: list[tuple[str, str]]
    own_word: bool
    animals: list[str]
    taught: list[str]
    """The animals whose noise every caller has made."""
    narrow_band: bool
    tells_direction: bool
    same_direction: tuple[tuple[str, str], ...]
    has_deck: bool
    before_play: bool
    """Whether a game follows, which it does not for `snapref calibrate`."""
    slapjack: bool
    """Whether the players have chosen Slapjack because their voices are too alike."""


def setup_view(wizard: Wizard, *, before_play: bool, slapjack: bool) -> SetupView:
    """The state of set-up at this moment."""
    table, status = wizard.draft.table, wizard.devices.source.status()
    is_blind = any(problem.part == "camera" and problem.kind != "slow" for problem in status.problems)
    report, fps = (CameraCheck(), 0.0) if is_blind else (wizard.camera_report, status.fps)
    return {
        "step": wizard.step_name,
        "progress": {**_progress(wizard), "cards": []} if is_blind else _progress(wizard),
        "picture": shape_of(wizard.devices.frame),
        "problems": problems_view(wizard.devices.problems()),
        "cameras": wizard.cameras,
        "mics": wizard.mics,
        "camera": table.camera and public_name(table.camera),
        "mic": table.mic,
        "camera_in_use": status.camera,
        "mic_in_use": next(iter(status.mics), None),
        "levels": [round(min(1, max(0, 1 + level / METER_DB)), 2) for level in status.levels_db],
        "gauges": [_gauge(finding) for finding in (judge_angle(report), *judge_camera(report, fps))],
        "players": table.players,
        "seats": [_seat(seat, seat.name in wizard.draft.placed) for seat in table.seats],
        "rows": wizard.draft.rows or [NameRow(name, name) for name in table.players] or [NameRow("", None)] * 2,
        "centre": table.centre and PicturePoint(round(table.centre.x, 3), round(table.centre.y, 3)),
        "has_seat_settings": wizard.draft.has_seat_settings,
        "lost_files": wizard.draft.lost_files,
        "phones_lined_up": wizard.phones_lined_up,
        "drops_password": without_password(table.camera) != table.camera and not wizard.draft.keeps_password,
        "to_place": wizard.to_place,
        "told_apart_by": _told_apart_by(wizard.draft),
        "alike": wizard.alike,
        "own_word": wizard.own_word,
        "animals": list(NOISES),
        "taught": _taught([seat for seat in table.seats if not seat.key]),
        "narrow_band": wizard.microphone.narrow_band,
        "tells_direction": wizard.microphone.tells_direction,
        "same_direction": wizard.microphone.same_direction,
        "has_deck": table.deck is not None,
        "before_play": before_play,
        "slapjack": slapjack,
    }


def _gauge(finding: Finding) -> _Gauge:
    return _Gauge(
        title=_GAUGE_TITLES[finding.check], value=finding.message, grade=finding.status, advice=finding.remedy
    )


def _seat(seat: Seat, placed: bool) -> _Seat:
    return {
        "name": seat.name,
        "at": seat.at,
        "pile": seat.pile if placed else None,
        "placed": placed,
        "samples": len(seat.voice),
        "key": seat.key,
        "mic": seat.mic,
        "channel": seat.channel,
    }


def _taught(callers: list[Seat]) -> list[str]:
    made = [samples_by_word(seat) for seat in callers]
    return [animal for animal, noise in NOISES.items() if made and all(noise in words for words in made)]


def _card(card: CardInPicture) -> _Card:
    return {"outline": [(round(x, 3), round(y, 3)) for x, y in card.outline], "card": card.name}


def _told_apart_by(draft: Draft) -> TellApartBy:
    if all(seat.key for seat in draft.table.seats):
        return "buzzers"
    return "microphones" if draft.has_own_mics else "voices"


def _progress(wizard: Wizard) -> _Progress:
    table = wizard.draft.table
    match step := wizard.step:
        case CameraStep():
            return {"cards": [_card(card) for card in step.report.cards]}
        case ClapStep():
            return {"clap": True}
        case SeatsStep():
            return {"ready": step.table.ready}
        case VoiceStep():
            return {
                "player": step.player,
                "animal": next((animal for animal, noise in NOISES.items() if noise == step.word), None),
                "shouts": len(step.shouts),
                "of": step.wanted,
                "refused": step.refused,
            }
        case AvSyncStep():
            return {
                "ready": step.table.ready,
                "target": step.target and PicturePoint(round(step.target.x, 3), round(step.target.y, 3)),
                "slaps": len(step.delays_ms),
                "unseen": step.unseen,
                "delay_ms": table.sound_delay_ms,
            }
        case DeckStep():
            doubt = step.doubt
            return {
                "learning": True,
                "ready": step.ready,
                "asked": step.asked,
                "shown": len(step.taken),
                "taken": [{"card": each.card, "src": _thumbnail(each)} for each in step.shown],
                "doubt": {"why": doubt.why, "like": doubt.like, "may_insist": bool(doubt.card)} if doubt else None,
                "failed": tuple(card for card in step.failed if card not in step.taken),
                "of": len(step.wanted),
                "problem": step.problem,
            }
    return {}


@lru_cache(maxsize=64)
def _thumbnail(card: Shown) -> str:
    portrait = cv2.resize(Appearance.within(card.image, card.outline).portrait, None, None, 0.5, 0.5, cv2.INTER_AREA)
    return f"data:image/jpeg;base64,{b64encode(cv2.imencode('.jpg', portrait)[1].tobytes()).decode()}"
