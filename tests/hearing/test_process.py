import os
import signal
import subprocess
import sys

import pytest

from snapref.errors import BadInput
from snapref.hearing import Engine, HearingStopped, ListenerProcess
from tests.hearing.scenes import SNAP, calls_in, pieces, reports_of, said, scene

BUILTIN = Engine("builtin")


def test_it_reports_what_a_listener_does_and_keeps_its_lessons(seats, listener):
    blocks = pieces(scene((0.7, said("north")), seconds=3), 320)
    with ListenerProcess(SNAP, seats, BUILTIN) as process:
        for block in blocks:
            process.send(block)
        reports = process.wait(1.0)
        assert reports[-1].at >= 1.0
        reports += process.finish()
        assert process.poll() == []
        process.learn(calls_in(reports)[0].t, "south")
        assert len(process.learned()) == 1
    assert [lesson.player for lesson in process.learned()] == ["south"]
    expected = reports_of(listener, *blocks)
    assert [report.calls_until for report in reports] == pytest.approx([report.calls_until for report in expected])
    assert [call.player for call in calls_in(reports)] == ["north"]


def test_bad_input_reaches_the_caller():
    with ListenerProcess(["zzyzzle"], (), BUILTIN) as process, pytest.raises(BadInput, match="zzyzzle"):
        process.wait_until_ready()


def test_a_dead_process_is_noticed():
    with ListenerProcess((), (), BUILTIN) as process:
        process.wait_until_ready()
        os.kill(process.pid, signal.SIGTERM)
        with pytest.raises(HearingStopped):
            process.finish()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal that stops a process")
def test_a_process_that_hangs_is_ended():
    with ListenerProcess((), (), BUILTIN, deadline_s=0.5) as process:
        process.wait_until_ready()
        os.kill(process.pid, signal.SIGSTOP)
        with pytest.raises(HearingStopped):
            process.finish()


def test_it_ends_with_a_parent_that_is_killed():
    script = (
        "import os; from snapref.hearing import *; "
        "process = ListenerProcess((), (), Engine('builtin')); process.wait_until_ready(); os._exit(7)"
    )
    # The child shares the parent's standard error, so this returns only once both have ended.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=300)
    assert (done.returncode, done.stderr) == (7, b"")
