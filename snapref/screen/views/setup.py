"""Set-up as the page shows it."""

from calibration.table import Seat
from snapref.capture import public_name
from snapref.screen.screens.base import View
from snapref.screen.views.pictures import shape_of
from snapref.setup.draft import Draft
from snapref.setup.steps.av_sync import AvSyncStep
from snapref.setup.steps.camera import CameraStep, gauges
from snapref.setup.steps.deck import DeckStep
from snapref.setup.steps.seats import SeatsStep
from snapref.setup.steps.voices import SHOUTS, VoiceStep
from snapref.setup.wizard import Wizard

METER_DB = 60
"""The level meter's range, below full scale."""


def setup_view(wizard: Wizard) -> View:
    table, status = wizard.draft.table, wizard.bench.source.status()
    return {
        "step": wizard.step,
        "picture": shape_of(wizard.bench.frame),
        "troubles": wizard.bench.troubles(),
        "cameras": wizard.cameras,
        "mics": wizard.mics,
        "camera": table.camera and public_name(table.camera),
        "mic": table.mic,
        "camera_in_use": status.camera,
        "mic_in_use": next(iter(status.mics), None),
        "levels": [round(min(1, max(0, 1 + level / METER_DB)), 2) for level in status.levels_db],
        "gauges": [vars(gauge) for gauge in gauges(wizard.sight, status.fps)],
        "players": table.players,
        "seats": [_seat_view(seat, seat.name in wizard.draft.placed) for seat in table.seats],
        "to_place": wizard.to_place,
        "told_apart_by": _told_apart_by(wizard.draft),
        "alike": wizard.alike,
        "has_deck": table.deck is not None,
        "task": _task_view(wizard),
    }


def _seat_view(seat: Seat, placed: bool) -> View:
    own = {"name": seat.name, "at": seat.at, "key": seat.key, "mic": seat.mic, "channel": seat.channel}
    return own | {"placed": placed, "pile": seat.pile if placed else None, "heard": bool(seat.voice)}


def _told_apart_by(draft: Draft) -> str:
    if all(seat.key for seat in draft.table.seats):
        return "buzzers"
    return "microphones" if draft.has_own_mics else "voices"


def _task_view(wizard: Wizard) -> View:
    match task := wizard.task:
        case CameraStep():
            return {"cards": [{"outline": card.outline, "card": card.reading.card} for card in task.sight.cards]}
        case SeatsStep():
            return {"ready": task.cards.ready}
        case VoiceStep():
            return {"player": task.player, "shouts": len(task.shouts), "of": SHOUTS}
        case AvSyncStep():
            return {"slaps": len(task.delays_ms), "unseen": task.unseen, "delay_ms": wizard.draft.table.sound_delay_ms}
        case DeckStep():
            progress = {"shown": len(task.shown), "of": len(task.wanted), "ready": task.ready}
            return {"teaching": True, "asked": task.asked, "problem": task.problem, **progress}
    return {}
