"""A stand-in for AVFoundation: its permissions, and a list of cameras that changes only in the main run loop."""

import sys
import threading

from snapref.capture import macos

UNDECIDED, DENIED, ALLOWED = 0, 2, 3


class Mac:
    AVMediaTypeVideo, AVMediaTypeAudio = "vide", "soun"

    def __init__(self, monkeypatch, status=UNDECIDED):
        self.AVCaptureDevice = self.NSRunLoop = self.NSDate = self
        self.status, self.questions, self.notifications = status, [], []
        monkeypatch.setattr(sys, "platform", "darwin")
        monkeypatch.setitem(sys.modules, "AVFoundation", self)
        monkeypatch.setattr(macos, "_asked", set())

    def authorizationStatusForMediaType_(self, media):  # noqa: N802
        return self.status

    def requestAccessForMediaType_completionHandler_(self, media, handler):  # noqa: N802
        self.questions.append(media)

    def currentRunLoop(self):  # noqa: N802
        return self

    def date(self):
        return 0

    def runUntilDate_(self, date):  # noqa: N802
        while self.notifications and threading.current_thread() is threading.main_thread():
            self.notifications.pop()()
