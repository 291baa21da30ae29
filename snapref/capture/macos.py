"""What macOS needs before it gives a camera or a microphone. On other systems these functions do nothing."""

import sys
import threading
from typing import Any

from snapref.capture import messages
from snapref.capture.events import Device, DeviceError

_UNDECIDED, _AUTHORIZED = 0, 3
"""Two of AVAuthorizationStatus. The others are refusals."""
_asked: set[Device] = set()


def require_permission(device: Device, name: str | None) -> None:
    """Raises DeviceError until the user has allowed the device. The first time, it has macOS ask them."""
    if (framework := _framework()) is None:
        return
    media = framework.AVMediaTypeVideo if device == "camera" else framework.AVMediaTypeAudio
    status = framework.AVCaptureDevice.authorizationStatusForMediaType_(media)
    if status == _UNDECIDED and device not in _asked:
        _asked.add(device)
        framework.AVCaptureDevice.requestAccessForMediaType_completionHandler_(media, lambda granted: None)
    if status != _AUTHORIZED:
        raise DeviceError(messages.device_problem(device, "asking" if status == _UNDECIDED else "refused", name))


def notice_new_devices() -> None:
    """Turns the main thread's run loop once. Until that turns, a camera that is plugged in again stays unlisted."""
    if threading.current_thread() is threading.main_thread() and (framework := _framework()):
        framework.NSRunLoop.currentRunLoop().runUntilDate_(framework.NSDate.date())


def _framework() -> Any:
    system: str = sys.platform
    if system != "darwin":
        return None
    import AVFoundation

    return AVFoundation
