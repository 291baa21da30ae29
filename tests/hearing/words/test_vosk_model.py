import hashlib
import io
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import snapref.hearing
from snapref.cli.hear import offer_vosk_model
from snapref.errors import BadInput
from snapref.hearing import choose_engine, fetch_vosk_model, vosk_model_folder
from snapref.hearing.words import vosk_model

NOT_A_MODEL = {
    f"model/{name}": b"not a model" for name in ("am/final.mdl", "conf/mfcc.conf", "graph/HCLr.fst", "graph/Gr.fst")
}


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.delenv("SNAPREF_VOSK_MODEL", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return archive.getvalue()


@contextmanager
def site(body, status=200, missing=0):
    """A server on loopback. With `body` None, it hangs up without a word."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if body is not None:
                self.send_response(status)
                self.send_header("Content-Length", str(len(body) + missing))
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/model.zip"
        finally:
            server.shutdown()


def test_a_fetched_model_becomes_the_default(vosk, data_folder):
    files = (path for path in vosk.folder.rglob("*") if path.is_file())
    body = zipped({f"any name/{path.relative_to(vosk.folder).as_posix()}": path.read_bytes() for path in files})
    assert "built-in" in choose_engine().note
    progress = []
    with site(body) as url:
        folder = fetch_vosk_model(lambda *now: progress.append(now), url, hashlib.sha256(body).hexdigest())
    assert progress == sorted(progress) and progress[0][0] < progress[-1][0] == progress[-1][1] == len(body)
    assert list((data_folder / "vosk").iterdir()) == [folder]
    assert (choose_engine().name, choose_engine().folder, choose_engine().note) == ("vosk", folder, None)
    assert choose_engine("builtin").folder is None


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"body": None}, "cannot be reached; check the internet connection"),
        ({"body": b"", "status": 404}, "answered 404"),
        ({"body": b"PK", "missing": 100}, "cut off"),
        ({"body": b"<html>Sign in to the Wi-Fi</html>"}, "not a whole zip"),
        ({"body": zipped(NOT_A_MODEL).replace(b"not a", b"hot a")}, "not a whole zip"),
        ({"body": zipped({"README": b""})}, "holds no model"),
        ({"body": zipped({"../stray": b""} | NOT_A_MODEL)}, "outside its folder"),
        ({"body": zipped(NOT_A_MODEL)}, "does not load"),
        ({"body": bytes(20_000)}, "too large"),
    ],
)
def test_a_failed_fetch_says_why_and_leaves_nothing(data_folder, monkeypatch, answer, cause):
    monkeypatch.setattr(vosk_model, "MAX_BYTES", 10_000)
    with site(**answer) as url, pytest.raises(BadInput, match=cause):
        fetch_vosk_model(url=url, sha256=hashlib.sha256(answer["body"] or b"").hexdigest())
    assert list((data_folder / "vosk").iterdir()) == []
    assert vosk_model_folder() is None


def test_any_archive_but_the_pinned_one_is_thrown_away(data_folder):
    with site(zipped(NOT_A_MODEL)) as url, pytest.raises(BadInput, match="checksum"):
        fetch_vosk_model(url=url)
    assert list((data_folder / "vosk").iterdir()) == []


def test_a_cancelled_fetch_leaves_nothing(data_folder):
    def cancel(*_):
        raise KeyboardInterrupt

    with site(zipped(NOT_A_MODEL)) as url, pytest.raises(KeyboardInterrupt):
        fetch_vosk_model(cancel, url)
    assert list((data_folder / "vosk").iterdir()) == []


@pytest.mark.parametrize(
    ("terminal", "typed", "fetched"), [(True, "y\n", True), (True, "n\n", False), (False, "y\n", False)]
)
def test_the_model_is_fetched_only_for_a_person_who_agrees(monkeypatch, capsys, terminal, typed, fetched):
    keyboard = io.StringIO(typed)
    keyboard.isatty = lambda: terminal
    monkeypatch.setattr("sys.stdin", keyboard)
    with site(b"", status=503) as url:
        monkeypatch.setattr(snapref.hearing, "fetch_vosk_model", partial(fetch_vosk_model, url=url))
        offer_vosk_model()
    assert ("answered 503" in capsys.readouterr().err) == fetched


def test_a_bad_choice_of_engine_is_explained(tmp_path, monkeypatch):
    for arguments, cause in [
        (("whisper",), "use vosk or builtin"),
        (("vosk",), "no Vosk model.*doctor"),
        ((None, tmp_path / "gone"), "--vosk-model.*not a folder"),
    ]:
        with pytest.raises(BadInput, match=cause):
            choose_engine(*arguments)
    monkeypatch.setenv("SNAPREF_VOSK_MODEL", str(tmp_path))
    with pytest.raises(BadInput, match=r"SNAPREF_VOSK_MODEL.*has no am/final\.mdl"):
        choose_engine()
