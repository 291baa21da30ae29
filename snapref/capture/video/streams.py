"""A camera at a network address, such as a phone."""

import base64
import http.client
import os
from contextlib import closing
from urllib.parse import unquote, urlsplit

import cv2

from snapref.capture import messages
from snapref.capture.events import DeviceError, FaultKind
from snapref.capture.names import public_name, with_scheme
from snapref.capture.reader import Clock
from snapref.capture.video.grabber import Grabber, JpegGrabber
from snapref.errors import Problem

_TIMEOUT_MS = 4000
_ASKING_S = 1.0
_UNDECODED = -1
_FFMPEG_OPTIONS = "rtsp_flags;prefer_tcp|analyzeduration;100000|fpsprobesize;0|http_proxy;none"
"""Left alone, FFmpeg studies a stream for seconds before its first picture, and sends a home camera to a proxy."""
_STATUS_FAULTS: dict[int, FaultKind] = {401: "refused", 403: "refused", 409: "busy", 429: "busy", 503: "busy"}


class Stream:
    """A camera that is read over HTTP or RTSP. It has the same methods as `Webcam`."""

    can_hang = False

    def __init__(self, address: str) -> None:
        self._address = with_scheme(address)
        self.name: str | None = public_name(address)
        os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", _FFMPEG_OPTIONS)

    def open(self, now: Clock) -> Grabber:
        """Connects to the stream, or raises DeviceError."""
        settings = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _TIMEOUT_MS]
        settings += [cv2.CAP_PROP_N_THREADS, 1]  # Each further thread holds a picture back.
        capture = cv2.VideoCapture(self._address, cv2.CAP_FFMPEG, settings)
        if not capture.isOpened():
            raise DeviceError(self.diagnose())
        codec = int(capture.get(cv2.CAP_PROP_FOURCC)).to_bytes(8, "little", signed=True)[:4]
        if codec.upper() not in (b"MJPG", b"MJPE", b"JPEG"):
            return Grabber(capture, now, compressed=True)
        return JpegGrabber(capture, now) if capture.set(cv2.CAP_PROP_FORMAT, _UNDECODED) else Grabber(capture, now)

    def worked(self) -> None:
        """Does nothing, as an address always means the same camera."""

    def try_next_backend(self) -> bool:
        """Returns False, as there is only one way to open a stream."""
        return False

    def diagnose(self) -> Problem:
        """Works out why the stream did not open. OpenCV does not say, so a web address is asked once more."""
        try:
            status = self._status()
        except (OSError, ValueError, http.client.HTTPException):
            status = None
        if status is None or status in _STATUS_FAULTS:
            return self.problem(_STATUS_FAULTS[status] if status else "missing")
        remedy = "Use the address that the camera app gives for its video; it often ends in /video."
        return Problem("camera", f"There is no video at {self.name}.", remedy, kind="missing")

    def problem(self, kind: FaultKind) -> Problem:
        """Describes a fault of this stream, without its password."""
        return messages.stream_problem(kind, public_name(self._address))

    def _status(self) -> int | None:
        parts = urlsplit(self._address)
        connect = {"http": http.client.HTTPConnection, "https": http.client.HTTPSConnection}.get(parts.scheme)
        if connect is None or not parts.hostname:
            return None
        headers = {}
        if parts.username:
            login = unquote(f"{parts.username}:{parts.password or ''}")
            headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
        with closing(connect(parts.hostname, parts.port, timeout=_ASKING_S)) as connection:
            connection.request("GET", (parts.path or "/") + (f"?{parts.query}" if parts.query else ""), headers=headers)
            with connection.getresponse() as response:
                return int(response.status)
