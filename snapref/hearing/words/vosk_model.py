"""Finds the Vosk model, or fetches it from its makers."""

import hashlib
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from snapref.errors import BadInput
from snapref.formats.text import move_into_place, remedy_for
from snapref.home import data_folder

MODEL_VARIABLE = "SNAPREF_VOSK_MODEL"
MODEL_NAME = "vosk-model-small-en-us-0.15"
MODEL_URL = f"https://alphacephei.com/vosk/models/{MODEL_NAME}.zip"
MODEL_SHA256 = "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498"
"""The makers publish none. This is the one that Arch Linux's vosk-api package and a Yocto recipe give for MODEL_URL."""
VOSK_OFFER = "Calls are heard better with Vosk's small English model, about 40 MB from alphacephei.com."

MAX_BYTES = 500_000_000
"""Packed or unpacked: several times the model's size."""
TIMEOUT_S = 20
_PIECE_BYTES = 1 << 16
_NEEDED = ("am/final.mdl", "conf/mfcc.conf", "graph/HCLr.fst", "graph/Gr.fst")
"""Only the small models have the last two, without which Vosk ignores the list of words."""
_MEANWHILE = "the built-in engine works meanwhile"

Progress = Callable[[int, int | None], None]
"""Takes the bytes fetched so far, and their total if it is known. It may raise to cancel."""


def vosk_model_folder() -> Path | None:
    """The model that the environment names, or else the one that was fetched, if it is there."""
    folder = Path(os.environ.get(MODEL_VARIABLE) or _fetched_folder()).expanduser()
    return None if _missing(folder) else folder


def check_model_folder(folder: Path, named_by: str) -> Path:
    """Returns the folder if it holds a small Vosk model. Otherwise raises BadInput, which blames `named_by`."""
    folder = folder.expanduser()
    if not folder.is_dir():
        raise BadInput(f"{named_by}: {folder} is not a folder; name the unpacked folder of a small Vosk model")
    if missing := _missing(folder):
        raise BadInput(f"{named_by}: {folder} has no {missing}; name the unpacked folder of a small Vosk model")
    return folder


def fetch_vosk_model(
    progress: Progress = lambda done, total: None, url: str = MODEL_URL, sha256: str = MODEL_SHA256
) -> Path:
    """Puts the model in the user's data folder once its checksum fits and it has loaded. A failure leaves nothing."""
    from snapref.hearing.words.vosk_engine import load_model

    folder = _fetched_folder()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fetching-", dir=folder.parent, ignore_cleanup_errors=True) as scratch:
            archive = Path(scratch, "model.zip")
            _download(url, archive, progress)
            if hashlib.sha256(archive.read_bytes()).hexdigest() != sha256:
                raise _damaged("its checksum is not that of the model")
            model = _unpack(archive, Path(scratch, "unpacked"))
            try:
                if str(model).isascii():  # Any other load would move the working folder under a game's threads.
                    load_model.__wrapped__(model)
            except BadInput:
                raise _damaged("it does not load") from None
            shutil.rmtree(folder, ignore_errors=True)
            move_into_place(model, folder)
    except OSError as error:
        raise BadInput(f"{folder}: cannot be written ({error.strerror}); {remedy_for(error)}") from None
    return folder


def _fetched_folder() -> Path:
    return data_folder() / "vosk" / MODEL_NAME


def _missing(folder: Path) -> str | None:
    return next((name for name in _NEEDED if not (folder / name).is_file()), None)


def _download(url: str, archive: Path, progress: Progress) -> None:
    import requests

    try:
        with requests.get(url, stream=True, timeout=TIMEOUT_S) as response, archive.open("wb") as file:
            response.raise_for_status()
            length = response.headers.get("Content-Length", "")
            for piece in response.iter_content(_PIECE_BYTES):
                file.write(piece)
                if file.tell() > MAX_BYTES:
                    raise _damaged("it is far too large")
                progress(file.tell(), int(length) if length.isdecimal() else None)
    except requests.HTTPError:
        raise BadInput(f"{url}: the site answered {response.status_code}; try again later; {_MEANWHILE}") from None
    except requests.exceptions.ChunkedEncodingError:
        raise _damaged("it was cut off") from None
    except requests.RequestException:
        raise BadInput(f"{url}: cannot be reached; check the internet connection; {_MEANWHILE}") from None


def _unpack(archive: Path, into: Path) -> Path:
    """Checks every file against the archive's own checksums, and returns the model's folder."""
    try:
        with zipfile.ZipFile(archive) as packed:
            if sum(member.file_size for member in packed.infolist()) > MAX_BYTES:
                raise _damaged("it is far too large")
            if not all((into / name).resolve().is_relative_to(into.resolve()) for name in packed.namelist()):
                raise _damaged("it holds a file that belongs outside its folder")
            packed.extractall(into)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise _damaged("it is not a whole zip file") from None
    for folder in (into, *into.glob("*")):
        if not _missing(folder):
            return folder
    raise _damaged("it holds no model")


def _damaged(cause: str) -> BadInput:
    return BadInput(f"the download of the Vosk model was thrown away, as {cause}; try again; {_MEANWHILE}")
