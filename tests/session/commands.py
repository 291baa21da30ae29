"""Runs the real commands on the start of the demo video."""

import json
import os
import subprocess
from contextlib import contextmanager

import av
import pytest

from benchmarks.fixture_films import DEMO, SNAPREF, settings
from snapref.cli import main
from snapref.formats.log import read_log

SETTINGS = settings(DEMO)
TRUTH = read_log(DEMO / "truth.jsonl")[0]
NO_HURRY = {
    "snapref.capture.event_queue._MAX_PIXELS": 10**12,
    "snapref.recording.video.MAX_WAITING_FRAMES": 10**6,
    "snapref.recording.race_buffer.KEEP_S": 30,
    "snapref.recording.race_buffer.MAX_BYTES": 10**9,
    "snapref.session.faults.STALLED_S": 600,
    "snapref.session.live_hearing.MAX_BACKLOG_S": 600,
    "snapref.session.hearing_supervisor.ANSWER_S": 600,
    "snapref.session.hearing_supervisor.LAST_WORDS_S": 600,
}
"""With these limits, a live game on a busy machine falls behind and catches up, and drops nothing."""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def write_opening(path):
    """As far as a little after the first ruling."""
    with av.open(str(DEMO / "game.mp4")) as whole, av.open(str(path), "w") as part:
        streams = [part.add_stream_from_template(stream) for stream in whole.streams]
        for packet in whole.demux():
            if packet.dts is not None and packet.dts * packet.time_base < TRUTH.ruled[0].t + 1.5:
                packet.stream = streams[packet.stream.index]
                part.mux(packet)
    return path


def run(capsys, *arguments):
    """In this process. Returns the status, and what was printed and warned."""
    status = main([str(argument) for argument in arguments])
    return status, *capsys.readouterr()


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def rulings(log):
    return [(line["kind"], line.get("player"), line.get("cards")) for line in log if line["type"] == "ruling"]


@contextmanager
def started(*arguments, **options):
    """In a process and a group of its own, as a terminal would run it."""
    command = [*SNAPREF, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, **fields):
    """The lines up to the first that has these fields."""
    log = []
    for line in process.stdout:
        log.append(json.loads(line))
        if fields.items() <= log[-1].items():
            return log
    pytest.fail(f"no line had {fields}: {process.stderr.read()}")
