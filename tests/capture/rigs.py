"""Stand-ins for devices, which the real OpenCV and the real PortAudio can open."""

import base64
import os
import shutil
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from snapref.capture import DeviceFailed, Recovered
from snapref.capture.audio import portaudio

PATIENCE_S = 30
"""How long a test waits for something that takes two seconds on an idle machine."""


def jpeg(image, quality=90):
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def grainy(seed, size=(320, 180)):
    return np.random.default_rng(seed).integers(100, 140, (size[1], size[0], 3), np.uint8)


STILL, BLACK = jpeg(grainy(0)), jpeg(np.zeros((180, 320, 3), np.uint8))
STREAM_FAULTS = {
    "repeats one picture": ("frozen", "picture", lambda n: STILL),
    "sends nothing": ("frozen", "picture", lambda n: None),
    "goes black": ("covered", "picture", lambda n: BLACK),
    "crawls": ("slow", "fps", 4),
    "drops out": ("unplugged", "plugged", False),
}
"""The kind of fault, and the attribute of a PhoneCamera that brings it about."""


def wait_for(live, wanted):
    """The first event of `live` that `wanted` accepts."""
    deadline, notices = time.monotonic() + PATIENCE_S, []
    while time.monotonic() < deadline:
        event = live.get(0.1)
        if event is not None and wanted(event):
            return event
        if isinstance(event, DeviceFailed | Recovered):
            notices.append(event)
    raise AssertionError(f"It never came. Meanwhile: {notices}")


def wait_for_fault(live, kind):
    def wanted(event):
        return (
            isinstance(event, DeviceFailed)
            and event.problem.kind == kind
            and "not started" not in event.problem.message
        )

    return wait_for(live, wanted).problem


def wait_for_recovery(live):
    return wait_for(live, lambda event: isinstance(event, Recovered))


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "It never came."
        time.sleep(0.02)


class PhoneCamera:
    """An MJPEG stream on loopback, as a phone's camera app serves it. Its attributes may be changed as it runs."""

    def __init__(self):
        grain = [jpeg(grainy(seed)) for seed in range(7)]
        self.picture = lambda n: grain[n % len(grain)]
        """The nth JPEG of a connection; None holds the stream."""
        self.fps = 30
        self.multipart = True
        """If not, the "pictures" are sent as they are, as pieces of a video."""
        self.login = None
        self.status = 200
        self.plugged = True
        self.viewers = 0
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Viewer)
        self._server.camera = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}/video"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self.plugged = False
        self._server.shutdown()
        self._server.server_close()


class _Viewer(BaseHTTPRequestHandler):
    def do_GET(self):
        camera = self.server.camera
        if not camera.plugged:
            return
        if (
            camera.login
            and self.headers["Authorization"] != f"Basic {base64.b64encode(camera.login.encode()).decode()}"
        ):
            self._answer(401, {"WWW-Authenticate": 'Basic realm="camera"', "Content-Length": "0"})
        elif camera.status != 200 or not self.path.startswith("/video"):
            self._answer(camera.status, {"Content-Type": "text/html"})
            self.wfile.write(b"<html>The camera app's own page</html>")
        else:
            kind = "multipart/x-mixed-replace; boundary=frame" if camera.multipart else "video/mp2t"
            self._answer(200, {"Content-Type": kind})
            camera.viewers += 1
            with suppress(OSError):
                self._stream(camera)
            camera.viewers -= 1

    def _answer(self, status, headers):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()

    def _stream(self, camera):
        n, due = 0, time.perf_counter()
        while camera.plugged:
            if data := camera.picture(n):
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(data)}\r\n\r\n"
                self.wfile.write(head.encode() + data + b"\r\n" if camera.multipart else data)
                n += 1
            due += 1 / camera.fps
            time.sleep(max(due - time.perf_counter(), 0))

    def log_message(self, *_):
        pass


class SoundServer:
    """A PulseAudio of the test's own, with a null sink behind each microphone. The first is the default."""

    MICS = ("table", "north")

    def __init__(self, folder, socket):
        self._folder, self._socket = folder, socket
        self._server, self._players = None, []
        devices = {"!default": self.MICS[0]} | {f"{sink}_mic": sink for sink in self.MICS}
        alsa = [f'pcm.{name} {{ type pulse device "{sink}.monitor" }}' for name, sink in devices.items()]
        (folder / "alsa.conf").write_text("\n".join(alsa))
        (folder / "client.conf").write_text("autospawn = no\nenable-shm = no\n")
        self.environment = {
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
            "PULSE_CLIENTCONFIG": str(folder / "client.conf"),
            "PULSE_COOKIE": str(folder / "cookie"),
            "PULSE_SERVER": f"unix:{socket}",
            "PULSE_RUNTIME_PATH": str(folder / "run"),
            "PULSE_STATE_PATH": str(folder / "state"),
        }

    @staticmethod
    def require():
        try:
            portaudio.library()
            present = shutil.which("pulseaudio") and shutil.which("pacat")
        except OSError:
            present = False
        if not present:
            pytest.skip("needs pulseaudio, pulseaudio-utils, libportaudio2 and libasound2-plugins")

    def start(self):
        modules = [f"module-native-protocol-unix socket={self._socket} auth-anonymous=1"]
        modules += [f"module-null-sink sink_name={sink} rate=48000 channels=2 norewinds=1" for sink in self.MICS]
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        command += ["--realtime=no", "--high-priority=no", *(f"--load={module}" for module in modules)]
        self._server = self._run(command)
        until(lambda: self._run(["pactl", "get-sink-mute", self.MICS[-1]]).wait() == 0)

    def play(self, samples, sink=MICS[0], rate=48000):
        """Starts playing floats, a column for each channel."""
        path = self._folder / f"{len(self._players)}.raw"
        np.asarray(samples, "<f4").tofile(path)
        shape = [f"--rate={rate}", f"--channels={samples.shape[1] if samples.ndim > 1 else 1}", "--format=float32le"]
        self._players.append(self._run(["pacat", "--raw", f"--device={sink}", "--latency-msec=400", *shape, path]))
        return self._players[-1]

    def stop(self):
        for process in [*self._players, self._server]:
            process.kill()
            process.wait()
        self._socket.unlink(missing_ok=True)

    def _run(self, command):
        nowhere = f"unix:path={self._folder / 'no-bus'}"
        private = {"HOME": str(self._folder), "DBUS_SESSION_BUS_ADDRESS": nowhere, "DBUS_SYSTEM_BUS_ADDRESS": nowhere}
        environment = {"PATH": os.environ["PATH"]} | self.environment | private
        return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
