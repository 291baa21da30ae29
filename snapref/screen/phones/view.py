"""What a phone is shown: its own player's cards and the ruling, and never the picture or past games."""

from snapref.capture.phones.phone import CAMERA_PHONE, PHONES, PLAYERS_PHONE, Phone, phone_of
from snapref.screen.screens.base import View

_OF_A_GAME = ("title", "turn", "started", "over", "ask", "paused", "problems", "verdict")


def buzzer_players(view: View) -> list[str]:
    """Those who have a buzzer in the live game that the page shows."""
    return [seat["name"] for seat in view["seats"] if seat["key"]] if _is_live_game(view) else []


def phone_view(view: View, phone: Phone) -> View:
    """From the page's view, the little that this phone needs."""
    players = _players(view)
    seat = next((each for each in view["seats"] if each["name"] == phone.player), None) if _is_live_game(view) else None
    return {
        "job": phone.job,
        "is_camera": phone.job == CAMERA_PHONE,
        "player": phone.player,
        "players": [
            {"name": name, "job": phone_of(name), "taken": _is_taken(phone_of(name), phone)} for name in players
        ],
        "camera": {"job": CAMERA_PHONE, "taken": _is_taken(CAMERA_PHONE, phone)},
        "animals": view.get("animals") if view.get("screen") in ("lobby", "game") else None,
        "ready": phone.clock.offset is not None,
        "send": {"pictures": bool(phone.picture_sink), "sharp": phone.wants_sharp, "sound": bool(phone.sound_sink)},
        "game": seat and {"seat": seat, **{key: view[key] for key in _OF_A_GAME}},
        "in_set_up_as": _use_in_set_up(view, phone.player),
    }


def _players(view: View) -> list[str]:
    return list(view.get("everybody") or view.get("players") or ()) if view.get("live", True) else []


def _is_live_game(view: View) -> bool:
    return view.get("screen") == "game" and bool(view["live"])


def _is_taken(job: str, phone: Phone) -> bool:
    other = PHONES.with_job(job)
    return other is not None and other is not phone and other.is_present


def _use_in_set_up(view: View, player: str | None) -> str | None:
    for seat in view["seats"] if view.get("screen") == "setup" else ():
        if seat["name"] == player:
            return "buzzer" if seat["key"] else "microphone" if seat["mic"] == PLAYERS_PHONE else None
    return None
