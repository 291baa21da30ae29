"""Taking stamped pictures from an open camera."""

import threading
from collections import deque
from contextlib import suppress

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from snapref.capture.reader import Clock
from snapref.capture.video.frames import to_image
from vision.frame import Image

_WAITING_JPEGS = 15
"""Half a second's worth."""


class Grabber:
    """Takes pictures from an OpenCV capture, decoding each as it comes. The driver drops any not taken in time."""

    def __init__(
        self, capture: cv2.VideoCapture, now: Clock, *, compressed: bool = False, waits_in_retrieve: bool = False
    ) -> None:
        """`waits_in_retrieve` is for DirectShow, whose `grab` returns before the picture has come."""
        self._waits_in_retrieve = waits_in_retrieve
        self._capture = capture
        self._now = now
        self.compressed = compressed
        """Whether the pictures come as differences from earlier ones."""

    def take(self) -> tuple[float, Image | None, int]:
        """Waits for a picture. Returns its time, the picture (None if it failed), and how many were dropped first."""
        grabbed = self._capture.grab()
        t = self._now()  # Before decoding, which takes longer for some pictures than for others.
        ok, image = self._capture.retrieve() if grabbed else (False, None)
        if self._waits_in_retrieve:
            t = self._now()
        return t, np.asarray(image, np.uint8) if ok else None, 0

    def close(self) -> None:
        """Lets go of the camera."""
        self._capture.release()


class JpegGrabber(Grabber):
    """Stamps a stream's JPEGs undecoded, on a thread of its own.

    A network drops nothing. If a busy computer read the stream only as fast as it decodes, the picture would fall
    ever further behind the sound, unnoticed.
    """

    def __init__(self, capture: cv2.VideoCapture, now: Clock) -> None:
        super().__init__(capture, now)
        self._decoder = av.CodecContext.create("mjpeg", "r")
        self._reformatter = VideoReformatter()
        self._waiting: deque[tuple[float, bytes]] = deque(maxlen=_WAITING_JPEGS)
        self._changed = threading.Condition()
        self._dropped = 0
        self._over = False
        self._thread = threading.Thread(target=self._stamp, name="snapref-stream", daemon=True)
        self._thread.start()

    def take(self) -> tuple[float, Image | None, int]:
        """Decodes the oldest JPEG that is waiting, and returns it as `Grabber.take` does."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._over)
            if not self._waiting:
                return self._now(), None, 0
            (t, jpeg), dropped, self._dropped = self._waiting.popleft(), self._dropped, 0
        return t, self._decode(jpeg), dropped

    def close(self) -> None:
        """Ends the thread, and lets go of the stream."""
        self._over = True
        self._thread.join()
        super().close()

    def _stamp(self) -> None:
        while not self._over:
            jpeg = self._next_jpeg()
            with self._changed:
                if jpeg is None:
                    self._over = True
                else:
                    self._dropped += len(self._waiting) == _WAITING_JPEGS
                    self._waiting.append((self._now(), jpeg))
                self._changed.notify()

    def _next_jpeg(self) -> bytes | None:
        with suppress(cv2.error):
            ok, packet = self._capture.read()
            if ok:
                return packet.tobytes()
        return None

    def _decode(self, jpeg: bytes) -> Image | None:
        """By FFmpeg, as OpenCV's own decoder prints a complaint for each untidy JPEG."""
        with suppress(av.FFmpegError):
            for decoded in self._decoder.decode(av.Packet(jpeg)):
                return to_image(self._reformatter, decoded)
        return None
