"""Checks that need no device: the models, the speed and the disk."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from snapref import hearing
from snapref.errors import BadInput
from snapref.home import data_folder
from snapref.session import Session, replay_video
from snapref.session.demo import bundled_demo
from snapref.setup.finding import Finding
from vision.nets import Net
from vision.onnx_runtime import RuntimeMissingError

_REINSTALL = "Install snapref again."
_TRIAL_S, _LOADING_S = 3.0, 60.0
_AMPLE_SPEED, _LEAST_SPEED = 2.0, 1.2
"""Times as fast as play. A live game also decodes the camera, keeps photo finishes and serves the page."""
_LEAST_FREE_BYTES = 200_000_000


def check_models() -> Finding:
    """Loads every model that is installed with snapref."""
    models = dict(_models(files("vision.weights")))
    if not models:
        return Finding("models", "problem", "No models are installed.", _REINSTALL)
    for name, file in sorted(models.items()):
        try:
            Net(file.read_bytes())
        except RuntimeMissingError as error:
            return Finding("models", "problem", str(error))
        except Exception as error:  # onnxruntime's errors share no narrower base.
            return Finding("models", "problem", f"The {name} model does not load: {error}", _REINSTALL)
    return Finding("models", "ok", f"All {len(models)} models load.", None, {"models": sorted(models)})


def _models(folder: Traversable) -> Iterator[tuple[str, Traversable]]:
    """Each model's name and weights. A model card stands for its model too, so that lost weights are noticed."""
    for file in folder.iterdir():
        name, _, suffix = file.name.rpartition(".")
        if suffix in ("onnx", "md") and name not in ("dictionary", "matcher"):  # These two cards are of no ONNX file.
            yield name, folder / f"{name}.onnx"


def check_words(engine: hearing.Engine) -> Finding:
    """Checks that the speech engine loads and can listen for the calls."""
    facts = {"engine": engine.name}
    try:
        hearing.check_words(["snap", "snap pot"], engine)
    except RuntimeMissingError:
        return Finding("words", "skipped", "It needs the models.", None, facts)
    except BadInput as error:
        return Finding("words", "problem", str(error), "Mend that, or play with --engine builtin.", facts)
    if engine.folder:
        return Finding("words", "ok", f"Vosk listens, with the model in {engine.folder}.", None, facts)
    if engine.note is None:
        return Finding("words", "ok", "The built-in engine listens.", None, facts)
    remedy = "While online, accept the download that the first screen offers, or `snapref doctor` in a terminal."
    return Finding(
        "words", "warning", "The built-in engine listens. Vosk hears better, but has no model.", remedy, facts
    )


def check_speed(engine: hearing.Engine) -> Finding:
    """Referees the start of the demo game, picture and sound, as fast as it will go."""
    try:
        speed = _speed(replay_video(*bundled_demo(), engine))
    except (OSError, BadInput) as error:
        return Finding("speed", "problem", f"The demo game does not run: {error}", _REINSTALL)
    return judge_speed(speed)


def judge_speed(speed: float) -> Finding:
    """Grades a speed, given as how many times faster than real time the demo game was refereed."""
    message, facts = f"It referees the demo game {speed:.1f} times as fast as it is played.", {"speed": round(speed, 2)}
    if speed >= _AMPLE_SPEED:
        return Finding("speed", "ok", message, None, facts)
    remedy = "Close other programs, plug the laptop in, and switch off its battery saver."
    return Finding("speed", "warning" if speed >= _LEAST_SPEED else "problem", message, remedy, facts)


def _speed(session: Session) -> float:
    """Timed from the first picture, so that loading does not count."""
    try:
        deadline = time.perf_counter() + _LOADING_S
        while not session.snapshot().now and not session.wait(0.005) and time.perf_counter() < deadline:
            pass
        began, first = time.perf_counter(), session.snapshot().now
        session.wait(_TRIAL_S)
        last = session.snapshot()
        if last.error:
            raise BadInput(last.error)
        return (last.now - first) / (time.perf_counter() - began)
    finally:
        session.stop()


def check_storage() -> Finding:
    """Checks that the data folder can be written to, and has room for games."""
    folder = data_folder()
    existing = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    try:
        tempfile.TemporaryFile(dir=existing).close()
        free = shutil.disk_usage(existing).free
    except OSError as error:
        remedy = "Games are played but not kept. Set SNAPREF_HOME to a folder of your own."
        return Finding("storage", "warning", f"{folder} cannot be written to: {error.strerror}.", remedy)
    message = f"Games are kept in {folder}, with {free / 1e9:.1f} GB free."
    facts = {"folder": str(folder), "free_bytes": free}
    if free < _LEAST_FREE_BYTES:
        return Finding(
            "storage", "warning", message, "Delete old games under Past games, or with `snapref recordings`.", facts
        )
    return Finding("storage", "ok", message, None, facts)
