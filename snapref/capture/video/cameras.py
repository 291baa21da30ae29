"""Finding and opening the computer's own cameras."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2

from calibration.table import Table
from snapref.capture import macos, messages
from snapref.capture.events import DeviceError, FaultKind
from snapref.capture.names import best_match, told_apart
from snapref.capture.reader import Clock
from snapref.capture.video.grabber import Grabber
from snapref.errors import Problem

_BACKENDS = {"darwin": (cv2.CAP_AVFOUNDATION,), "win32": (cv2.CAP_DSHOW, cv2.CAP_MSMF)}
"""DirectShow opens in a moment, where Media Foundation can take many seconds but drives some cameras faster."""
_FACES_THE_USER = re.compile(
    r"facetime|macbook|integrated|built-?in|internal|front|user facing|virtual|\bIR\b|iphone|ipad"
    r"|truevision|wide vision|easycamera|uvc webcam|^(?:hd|fhd|vga) (?:web)?cam(?:era)?$|^hp (?:hd|5mp) camera",
    re.IGNORECASE,
)
"""Laptops' own cameras, and an iPhone that a Mac offers because it is near."""
_FPS = 30
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_SILENT = 0
"""OpenCV's LOG_LEVEL_SILENT."""
_SHARP_PLAYERS, _SHARP_CARD_WIDTH = 5, 55 / 1280
"""With this many players, or cards this narrow, 720p leaves too few pixels for a card."""


@dataclass(frozen=True)
class ListedCamera:
    """A camera as the system lists it."""

    name: str
    index: int
    path: str | None


def list_cameras() -> list[str]:
    """The names of the cameras, with those likeliest to be over a table first."""
    return [camera.name for camera in _listed(_backends()[0])]


def needs_sharp(table: Table | None, players: int = 0) -> bool:
    """Whether to ask the camera for 1080p in place of 720p, because cards are small or many play."""
    if table and table.card_width and table.card_width < _SHARP_CARD_WIDTH:
        return True
    return (len(table.seats) if table else players) >= _SHARP_PLAYERS


def prepare_opencv() -> None:
    """Shortens OpenCV's waits, and silences it, as its warnings would print a stream's password."""
    logging: Any = getattr(cv2.utils, "logging", cv2)  # It moved in OpenCV 4.13.
    logging.setLogLevel(_SILENT)
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "3")


class Webcam:
    """A camera by number or name, or the likeliest one. It is found again by name, as numbers change on replugging."""

    can_hang = True
    """Drivers go on repeating the last picture of an unplugged camera until it is opened afresh."""

    def __init__(self, wanted: str | None, *, sharp: bool) -> None:
        self.name = wanted
        self._size = (1920, 1080) if sharp else (1280, 720)
        self._wanted = wanted
        self._backend = 0
        self._found: ListedCamera | None = None

    def open(self, now: Clock) -> Grabber:
        """Finds and opens the camera, or raises DeviceError."""
        macos.require_permission("camera", self.name)
        backend = _backends()[self._backend]
        self._found = self._find(_listed(backend))
        self.name = self._found.name
        direct_show = backend == cv2.CAP_DSHOW
        # DirectShow starts the camera afresh for each setting, unless they all come with the opening.
        capture = cv2.VideoCapture(self._found.index, backend, self._opening_settings() if direct_show else [])
        if not capture.isOpened():
            self.try_next_backend()
            raise DeviceError(self.diagnose())
        if not direct_show:
            self._configure(capture)
        return Grabber(capture, now, waits_in_retrieve=direct_show)

    def worked(self) -> None:
        """Keeps to this camera from now on, so that the laptop's own does not stand in if it is unplugged."""
        self._wanted = self.name

    def try_next_backend(self) -> bool:
        """Moves on to the system's next camera interface. Returns False if that is the first again."""
        self._backend = (self._backend + 1) % len(_backends())
        return self._backend > 0

    def diagnose(self) -> Problem:
        """Works out why a camera that is listed gives no pictures."""
        return self.problem(_why_closed(self._found))

    def problem(self, kind: FaultKind) -> Problem:
        """Describes a fault of this camera."""
        return messages.device_problem("camera", kind, self.name)

    def _find(self, cameras: list[ListedCamera]) -> ListedCamera:
        wanted = self._wanted
        if wanted is None:
            found = next(iter(cameras), None)
        elif wanted.isdecimal():
            found = next((camera for camera in cameras if camera.index == int(wanted)), None)
        elif wanted.startswith("/dev/"):
            found = next((camera for camera in cameras if camera.path == str(Path(wanted).resolve())), None)
        else:
            place = best_match(wanted, [camera.name for camera in cameras])
            found = None if place is None else cameras[place]
        if found is None:
            raise DeviceError(messages.not_found("camera", wanted, [camera.name for camera in cameras]))
        return found

    def _opening_settings(self) -> list[int]:
        width, height = self._size
        return [cv2.CAP_PROP_FRAME_WIDTH, width, cv2.CAP_PROP_FRAME_HEIGHT, height, cv2.CAP_PROP_FOURCC, _MJPG]

    def _configure(self, capture: cv2.VideoCapture) -> None:
        """Asks, and takes what it gets: the size is read from the pictures and the rate is measured.

        Uncompressed, many webcams give 10 fps. Drivers disagree on whether MJPG is asked for first or last.
        """
        capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
        capture.set(cv2.CAP_PROP_FPS, _FPS)
        if capture.get(cv2.CAP_PROP_FOURCC) != _MJPG:
            capture.set(cv2.CAP_PROP_FOURCC, _MJPG)


def _backends() -> tuple[int, ...]:
    return _BACKENDS.get(sys.platform, (cv2.CAP_V4L2,))


def _listed(backend: int) -> list[ListedCamera]:
    from cv2_enumerate_cameras import enumerate_cameras

    found = sorted(enumerate_cameras(backend), key=lambda camera: camera.index)
    names = told_apart(camera.name or f"Camera {camera.index}" for camera in found)
    cameras = [ListedCamera(name, camera.index, camera.path) for name, camera in zip(names, found, strict=True)]
    return sorted(cameras, key=lambda camera: _FACES_THE_USER.search(camera.name) is not None)


def _why_closed(camera: ListedCamera | None) -> FaultKind:
    system: str = sys.platform
    if system == "darwin":
        return "unplugged"  # Permission was given, and macOS shares cameras between programs.
    if system == "win32":
        return "refused" if _windows_forbids_cameras() else "busy"
    if camera is None or camera.path is None or not Path(camera.path).exists():
        return "missing"
    return "busy" if os.access(camera.path, os.R_OK | os.W_OK) else "refused"


def _windows_forbids_cameras() -> bool:
    if sys.platform == "win32":
        import contextlib
        import winreg

        consent = r"SOFTWARE\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\webcam"
        for root in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            for key in (consent, consent + r"\NonPackaged"):
                with contextlib.suppress(OSError), winreg.OpenKey(root, key) as opened:
                    if winreg.QueryValueEx(opened, "Value")[0] == "Deny":
                        return True
    return False
