"""Runs the camera and microphone for a few seconds, and judges them as set-up does."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from snapref.capture import Device, LiveSource, MicChannel, SourceStatus, list_cameras, list_microphones
from snapref.capture.health import PATIENCE_S
from snapref.capture.macos import notice_new_devices
from snapref.capture.meters import SILENCE_DB
from snapref.errors import Problem
from snapref.setup.finding import Finding
from snapref.setup.steps.camera import CameraCheck, CameraStep, judge_camera
from snapref.setup.table_cards import LoadReader
from snapref.sound import Block
from vision.frame import Frame

_TRIAL_S = PATIENCE_S + 1.0
"""Long enough for any fault to show, and for a webcam to find its exposure."""
_LONGEST_S = 15.0
_ANSWER_S = 60.0
"""How long the user may take over the system's question about permission."""
_NOISY_DB = -30.0
"""A room this loud, below full scale, leaves a shout too little height to stand out."""
_CLIPPED_SHARE = 0.01


def check_devices(
    camera: str | None,
    mics: Sequence[MicChannel],
    reader: LoadReader | None,
    *,
    sharp: bool,
    stop: threading.Event | None = None,
) -> Iterator[Finding]:
    """Checks the camera, the microphone, the light and the cards' size. With no `reader`, the last two are skipped."""
    with LiveSource(camera, mics, sharp=sharp) as live:
        blocks = _run_devices(live, stop or threading.Event())
        status, frame = live.status(), live.frame
    problems = {problem.part: problem for problem in status.problems}
    seen = frame if "camera" not in problems or problems["camera"].kind == "slow" else None
    report = _look(reader, seen) if reader and seen else CameraCheck()
    cards, light, rate = judge_camera(report, status.fps)
    yield _with_facts(_camera(status, problems.get("camera"), seen, rate), found=list_cameras())
    yield _with_facts(_microphone(status, problems.get("microphone"), blocks), found=list_microphones())
    if report.light is None:
        yield from (Finding(check, "skipped", "It needs the camera and the models.") for check in ("light", "cards"))
        return
    yield _judged(light, f"{light.message}.", level=round(report.light))
    if report.card_px is None:
        yield Finding("cards", "skipped", "No card is in view.", "Lay one face up under the camera, and check again.")
    else:
        names = [card.name for card in report.cards]
        message = f"A card is {cards.message} wide. In view: {', '.join(name or 'unread' for name in names)}."
        yield _judged(cards, message, width_px=round(report.card_px), cards=names)


def _run_devices(live: LiveSource, stop: threading.Event) -> list[Block]:
    """Until each device has either run for a while or failed. Returns the sound."""
    blocks: list[Block] = []
    began: dict[Device, float] = {}
    deadline = _LONGEST_S
    while not live.ended and live.now() < deadline and not stop.is_set():
        notice_new_devices()
        event = live.get(0.1)
        if isinstance(event, Frame | Block):
            began.setdefault("camera" if isinstance(event, Frame) else "microphone", live.now())
        if isinstance(event, Block):
            blocks.append(event)
        problems = live.status().problems
        if any(problem.kind == "asking" for problem in problems):
            deadline = min(live.now(), _ANSWER_S) + _LONGEST_S
        settled = {problem.part for problem in problems if problem.kind not in ("slow", "asking")}
        if len(settled | {device for device, t in began.items() if live.now() - t > _TRIAL_S}) == 2:
            break
    return blocks


def _look(reader: LoadReader, frame: Frame) -> CameraCheck:
    step = CameraStep(reader)
    step.see(frame)
    step.look(frame)
    return step.report


def _camera(status: SourceStatus, problem: Problem | None, frame: Frame | None, rate: Finding) -> Finding:
    if problem:
        return _failed(problem)
    if frame is None:
        return Finding("camera", "problem", "It gave no picture.", "Plug it in again, or choose another camera.")
    message = f"{status.camera}: {frame.width} by {frame.height} pixels, {status.fps:.0f} pictures a second."
    size = {"width": frame.width, "height": frame.height}
    return _judged(rate, message, name=status.camera, fps=round(status.fps, 1), **size)


def _microphone(status: SourceStatus, problem: Problem | None, blocks: Sequence[Block]) -> Finding:
    if problem:
        return replace(_failed(problem), remedy=f"{problem.remedy} Slapjack can be played without one.")
    if not blocks:
        return Finding("microphone", "problem", "It gave no sound.", "Plug it in again, or choose another microphone.")
    loudness = np.median([block.samples.std(axis=0).max() for block in blocks])
    room_db = float(20 * np.log10(max(loudness, 10 ** (SILENCE_DB / 20))))
    clipped = np.mean([np.mean(np.abs(block.samples) > 0.99) for block in blocks]) > _CLIPPED_SHARE
    message = f"{'; '.join(status.mics)}: the room is at {room_db:.0f} dB."
    facts = {"names": list(status.mics), "room_db": round(room_db, 1)}
    if status.advice:
        return Finding("microphone", "warning", status.advice[0].message, status.advice[0].remedy, facts)
    if clipped or room_db > _NOISY_DB:
        remedy = "That is loud. Turn its input volume down, and switch off music, fans and the television."
        return Finding("microphone", "warning", message, remedy, facts)
    return Finding("microphone", "ok", message, None, facts)


def _failed(problem: Problem) -> Finding:
    return Finding(problem.part, "problem", problem.message, problem.remedy, {"fault": problem.kind})


def _judged(gauge: Finding, message: str, **facts: object) -> Finding:
    return replace(gauge, message=message, facts=facts)


def _with_facts(result: Finding, **facts: object) -> Finding:
    return replace(result, facts={**result.facts, **facts})
