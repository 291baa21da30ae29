import pytest


@pytest.fixture(autouse=True)
def _patient_video(monkeypatch):
    """These tests give frames much faster than a camera would."""
    monkeypatch.setattr("snapref.recording.video.MAX_WAITING_FRAMES", 10_000)
