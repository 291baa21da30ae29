"""A bug report: one zip file with no picture, sound, name, path or device in it."""

import hashlib
import io
import json
import platform
import re
import zipfile
import zlib
from collections.abc import Sequence
from importlib import metadata, resources
from pathlib import Path

from snapref.diagnostics.anonymise import Anonymiser
from snapref.diagnostics.case import Case, case_of_evidence
from snapref.diagnostics.explanations import explanation_record, explanations, of_moment
from snapref.diagnostics.fixture_maker import TimeWindow
from snapref.diagnostics.wording import in_words
from snapref.errors import BadInput
from snapref.formats.evidence_log import MAX_BYTES, evidence_text, parse_evidence
from snapref.formats.log import Overrides, parse_log, to_json
from snapref.formats.text import decode, within_limit
from snapref.rules.outputs import RulingKind

VERSION = 1
EVIDENCE, LOG, VERSIONS = "evidence.jsonl", "game.jsonl", "versions.json"
_LIBRARIES = ("av", "numpy", "onnxruntime", "opencv-python-headless", "pydantic", "vosk")
_NO_DATE = (1980, 1, 1, 0, 0, 0)
_WHAT = "a bug report"
_READ_ME = """\
A bug report from snapref {version}

{about}

It holds no picture, sound or name. The players are numbered in seat order, and all text that somebody typed, or that
could name a file or a device, is left out. Every file is plain text, so it can be read before it is sent.

versions.json      snapref, its models and libraries, and the kind of computer
game.jsonl         the game log, as the players saw it
evidence.jsonl     what the camera and the microphone reported, as numbers; empty if the game did not keep it
explanation.txt    why it ruled as it did
explanation.jsonl  the same, as `snapref explain --json` prints it

`snapref explain` and `snapref export --as fixture` take this file as it is.
"""


def make_report(
    case: Case, moment: TimeWindow | None = None, said: Sequence[tuple[RulingKind, str | None]] | None = None
) -> bytes:
    """The whole game's evidence and log, with the explanation of one moment or of all. `said` is what was right."""
    anonymiser = Anonymiser(case.game)
    case = anonymiser.case(case)
    found = of_moment(moment.t, explanations(case)) if moment else explanations(case)
    about = f"It is about the moment at {moment.t:.1f} s." if moment else "It is about the whole game."
    if said is not None:
        right = (f"{kind} {anonymiser.names[player]}" if player else kind for kind, player in said)
        about += f" The right ruling was: {', '.join(right) or 'none'}."
    files = {
        "README.txt": _READ_ME.format(version=metadata.version("snapref"), about=about),
        VERSIONS: json.dumps(_versions(case), indent=2) + "\n",
        LOG: "".join(to_json(line) + "\n" for line in case.original),
        EVIDENCE: evidence_text(case.runs),
        "explanation.txt": "\n".join(in_words(found, case)) + "\n" if found else "Nothing was ruled or claimed.\n",
        "explanation.jsonl": "".join(json.dumps(explanation_record(each, case.log)) + "\n" for each in found),
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            entry = zipfile.ZipInfo(name, _NO_DATE)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def case_of_report(path: Path, overrides: Overrides) -> Case:
    """Opens a report that somebody sent."""
    try:
        with zipfile.ZipFile(path) as archive:
            evidence, log = (_unpacked(archive, name, path) for name in (EVIDENCE, LOG))
    except OSError as error:
        raise BadInput(f"{path}: cannot be read ({error.strerror or error}); check its name and permissions") from None
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
        raise BadInput(f"{path}: not a whole bug report; name a file that `snapref export --as report` made") from None
    original = parse_log(decode(log, f"{path}, {LOG}", _WHAT), f"{path}, {LOG}")[-1]
    if not (runs := parse_evidence(evidence, f"{path}, {EVIDENCE}")):
        raise BadInput(f"{path}: this game kept no evidence; unpack the report, and use `snapref judge {LOG}`")
    return case_of_evidence(runs, str(path), overrides, None, original.observations, original.lines)


def _unpacked(archive: zipfile.ZipFile, name: str, path: Path) -> bytes:
    with archive.open(name) as file:
        return within_limit(file.read(MAX_BYTES + 1), f"{path}, {name}", _WHAT, MAX_BYTES)


def _versions(case: Case) -> dict[str, object]:
    models = sorted(resources.files("vision.weights").iterdir(), key=lambda file: file.name)
    # Past its numbers, a system's release can be any text that its builder chose.
    release = re.match(r"[\d.]*", platform.mac_ver()[0] or platform.release())
    return {
        "version": VERSION,
        "snapref": metadata.version("snapref"),
        "python": platform.python_version(),
        "system": f"{platform.system()} {release[0] if release else ''} {platform.machine()}",
        "speech_engine": case.speech_engine,
        "libraries": {name: _installed(name) for name in _LIBRARIES},
        "models": {
            each.name: hashlib.sha256(each.read_bytes()).hexdigest()[:12] for each in models if ".onnx" in each.name
        },
    }


def _installed(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None
