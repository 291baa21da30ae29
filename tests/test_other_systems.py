"""What Windows and macOS do otherwise than Linux, through stand-ins. Devices are tested in capture/."""

import builtins
import errno
import sys
from pathlib import Path

import pytest

from snapref.capture.messages import stream_problem
from snapref.doctor import check_models
from snapref.errors import BadInput
from snapref.formats.text import write_atomically
from snapref.hearing.words import vosk_engine


def test_the_vosk_model_loads_under_a_user_name_with_an_accent(tmp_path, monkeypatch):
    def narrow_model(path):
        """Vosk gives Windows the path as UTF-8, and Windows reads that in its own code page."""
        return Path(path.encode().decode("cp1252"), "final.mdl").read_text()

    (folder := tmp_path / "José" / "model").mkdir(parents=True)
    (folder / "final.mdl").write_text("loaded")
    monkeypatch.setattr(vosk_engine.vosk, "Model", narrow_model)
    before = Path.cwd()
    assert vosk_engine.load_model.__wrapped__(folder) == "loaded"
    assert Path.cwd() == before


def test_windows_without_the_visual_c_runtime_is_told_what_to_install(monkeypatch):
    def without_the_dll(name, *arguments, _import=builtins.__import__, **options):
        if name == "onnxruntime":
            raise ImportError("DLL load failed while importing onnxruntime_pybind11_state")
        return _import(name, *arguments, **options)

    monkeypatch.setattr(builtins, "__import__", without_the_dll)
    monkeypatch.setattr(sys, "platform", "win32")
    assert "Visual C++ x64 Redistributable" in check_models().message


def test_a_file_that_a_virus_scanner_holds_is_saved_and_a_locked_folder_is_not_blamed_on_space(tmp_path, monkeypatch):
    refusals, replace = [1, 2], Path.replace

    def scanned(draft, path):
        if refusals and refusals.pop():
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", scanned)
    with pytest.raises(BadInput, match="check that files can be saved"):
        write_atomically(tmp_path / "table.toml", "kept")
    monkeypatch.setattr(sys, "platform", "win32")
    write_atomically(tmp_path / "table.toml", "kept")
    assert ((tmp_path / "table.toml").read_text(), refusals) == ("kept", [])


def test_a_mac_that_cannot_reach_a_stream_is_told_of_the_local_network_permission(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "Local Network" in stream_problem("missing", "the phone").remedy
