import json
import shutil
import sys
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from snapref import doctor
from snapref.capture import MicChannel
from snapref.capture.audio import portaudio
from snapref.cli import main
from snapref.doctor import computer, devices
from snapref.hearing import Engine
from snapref.setup.table_cards import lazy_reader
from tests.capture.videos import Kind, room, write_video
from training.drawn.deck import Brand, draw_card

CHECKS = ["camera", "microphone", "light", "cards", "models", "words", "speed", "storage"]


@pytest.fixture
def no_devices(monkeypatch):
    monkeypatch.delenv("SNAPREF_VOSK_MODEL", raising=False)
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda backend: [])
    monkeypatch.setattr(portaudio, "microphones", list)
    monkeypatch.setattr(portaudio, "names_now", list)


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(computer, "_TRIAL_S", 0.5)


def test_with_no_devices_every_check_is_reported_with_its_remedy(no_devices, quick, capsys):
    assert main(["doctor", "--json"]) == 0
    found = {line["check"]: line for line in map(json.loads, capsys.readouterr().out.splitlines())}
    assert list(found) == CHECKS
    for device in ("camera", "microphone"):
        assert (found[device]["status"], found[device]["fault"], found[device]["found"]) == ("problem", "missing", [])
        assert found[device]["remedy"]
    assert [found[check]["status"] for check in CHECKS[2:6]] == ["skipped", "skipped", "ok", "warning"]
    assert found["speed"]["speed"] > 0


def test_a_person_is_offered_the_model_and_sees_their_text_as_typed(no_devices, monkeypatch, capsys):
    asked = []
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("typer.confirm", lambda question, *_, **__: asked.append(question))
    monkeypatch.setattr(computer, "check_speed", lambda engine: computer.judge_speed(9))
    assert main(["doctor", "--camera", "[bold]Brio\x1b"]) == 0
    out = capsys.readouterr().out
    assert "[bold]Brio\\x1b" in out
    assert out.endswith("To put right: camera, microphone.\n")
    assert "Vosk" in asked[0]


def test_the_demo_video_passes_as_a_camera(no_devices):
    found = list(
        doctor.check_devices(str(files("snapref.demo") / "game.mp4"), [MicChannel()], lazy_reader(), sharp=False)
    )
    assert [finding.status for finding in found[:3]] == ["ok", "ok", "ok"]


def table_with_a_queen(width, light):
    table = np.full((360, 640, 3), (60, 110, 40), np.uint8)
    card = cv2.resize(draw_card("QH", Brand()), (width, round(width * 1.4)), interpolation=cv2.INTER_AREA)
    place, alpha = table[100 : 100 + len(card), 300 : 300 + width], card[..., 3:] / 255
    place[:] = place * (1 - alpha) + card[..., :3] * alpha
    return (table * light).astype(np.uint8)


@pytest.mark.parametrize(
    ("width", "light", "fps", "noise", "statuses"),
    [
        (90, 1.0, 30, 1, ["ok", "ok", "ok", "ok"]),
        (90, 0.2, 15, 1, ["warning", "ok", "problem", "ok"]),
        (36, 1.0, 30, 60, ["ok", "warning", "ok", "problem"]),
    ],
    ids=["a good table", "a dark room", "far away and noisy"],
)
def test_what_the_devices_give_is_judged(no_devices, tmp_path, monkeypatch, width, light, fps, noise, statuses):
    monkeypatch.setattr(devices, "_TRIAL_S", 1.0)
    kind, picture = Kind("a.mp4", size=(640, 360), fps=fps), table_with_a_queen(width, light)
    video = write_video(tmp_path / "a.mp4", kind, [(t, picture) for t in kind.times(3)], room(3, click_at=3) * noise)
    found = list(doctor.check_devices(str(video), [MicChannel()], lazy_reader(), sharp=False))
    assert [finding.status for finding in found] == statuses
    assert all(finding.remedy for finding in found if finding.status != "ok")
    assert found[0].facts["fps"] == fps
    assert found[3].facts["width_px"] == pytest.approx(width, abs=4)


@pytest.mark.parametrize(("speed", "status"), [(8, "ok"), (1.5, "warning"), (0.9, "problem")])
def test_speed_is_judged(speed, status):
    assert computer.judge_speed(speed).status == status


MODELS = sorted(file.name for file in files("vision.weights").iterdir() if file.name.endswith(".onnx"))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b"damaged")], ids=["lost", "damaged"])
def test_any_model_that_is_lost_or_damaged_is_named(tmp_path, monkeypatch, model, spoil):
    folder = shutil.copytree(str(files("vision.weights")), tmp_path / "weights")
    monkeypatch.setattr(computer, "files", lambda package: folder)
    spoil(folder / model)
    finding = doctor.check_models()
    assert finding.status == "problem"
    assert finding.message.startswith(f"The {Path(model).stem} model")


def test_a_broken_vosk_model_is_named(tmp_path):
    assert doctor.check_words(Engine("vosk", tmp_path)).status == "problem"


def test_a_full_or_unwritable_disk_is_a_warning(monkeypatch, data_folder):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    assert "snapref recordings" in doctor.check_storage().remedy
    data_folder.write_text("a file where the folder should be")
    assert "SNAPREF_HOME" in doctor.check_storage().remedy
