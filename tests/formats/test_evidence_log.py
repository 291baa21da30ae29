import json
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest

from calibration.table import Seat, Table
from snapref.arbiter.inputs import Buzz, End, Sensed, Watermark
from snapref.errors import BadInput
from snapref.formats.evidence_log import EvidenceRun, evidence_text, read_evidence
from snapref.hearing import HeardCall, Impact
from snapref.rules import Answer, Card, Correction, Flip, Game, Notice, Pause, Recount
from vision import evidence as camera

GAME = Game("snap", ("north", "süd"))
TABLE = Table((Seat("north", (0.5, 0.0), (0.5, 0.2)), Seat("süd", (0.5, 1.0))))
AT = camera.TablePoint(160.5, 90.25)
TOP = camera.TopCard(3, (AT, AT, AT, AT), {"10H": 0.1 + 0.2, "10D": 1e-9})
INPUTS = (
    camera.Scale(0.0, (320, 180), 21.5, True),
    camera.Visibility(0.1, "dark"),
    camera.Found(0.2, TOP),
    camera.Landing(1.0, TOP, 0.8, (1, 2), AT),
    camera.Occlusion(1.1, 3),
    camera.Obstruction(1.2, 3),
    camera.Resighting(1.3, TOP),
    camera.Clearing(1.4, 3),
    camera.Touch(1.5, 0.01, AT, AT, 20.0, 0.5, False, 0.9),
    camera.Hovering(1.6, AT, 0.9),
    camera.Survey(1.7, (camera.Detection(AT, 0.8),)),
    HeardCall(2.0, 2.4, "snap", 0.9, "süd", (("süd", 0.8), ("north", 0.2))),
    Impact(2.1, 20.0),
    Buzz(2.2, "north"),
    Watermark("calls", 2.3),
    Watermark("calls", None),
    Answer(3.0, None, id="tap-1"),
    Correction(3.1, (1, "tap-1"), card=Card("J"), id="tap-2"),
    Recount(3.2, cards={"north": 3}, id="tap-3"),
    Pause(3.3, "camera", id="pause-4"),
    Notice(3.4, "fault", "The camera has gone."),
    End(),
)
RUN = EvidenceRun(GAME, TABLE, INPUTS)
START = evidence_text([EvidenceRun(GAME, None)])


@pytest.fixture
def read(tmp_path):
    def read(text):
        (path := tmp_path / "evidence.jsonl").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_evidence(path)

    return read


def test_every_kind_of_input_is_read_as_it_was_written(read):
    runs = (
        RUN,
        EvidenceRun(GAME, None, (End(),), lost=2),
        EvidenceRun(GAME, None, unexplained=(Flip(1.0, "north", None, id=1),)),
    )
    assert set(get_args(Sensed)) <= set(map(type, INPUTS))
    assert read(evidence_text(runs)) == runs
    assert read(evidence_text(runs))[0].inputs[2].top.outline[0].x == 160.5


def test_only_the_geometry_of_a_table_is_written():
    seats = tuple(replace(seat, voice=(Path("secret.wav"),), mic="secret") for seat in TABLE.seats)
    table = replace(TABLE, seats=seats, deck=Path("secret.json"), camera="rtsp://parent:secret@camera.invalid/")
    assert evidence_text([EvidenceRun(GAME, table)]) == evidence_text([EvidenceRun(GAME, TABLE)])


def test_a_file_that_is_cut_anywhere_gives_the_inputs_that_are_whole(read):
    text = evidence_text([RUN])
    for length in range(0, len(text), 37):
        whole = text[: length + 1].count("\n")
        assert read(text[:length]) == ((replace(RUN, inputs=INPUTS[: whole - 1]),) if whole else ())


def test_unknown_keys_are_skipped_and_missing_ones_have_their_defaults(read):
    [run] = read(START + json.dumps({"type": "clearing", "t": 1, "track": 2, "colour": "red"}))
    assert run.inputs == (camera.Clearing(1.0, 2),)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (START.replace('"version":1', '"version":2', 1), "line 1: key 'version': made by a newer snapref"),
        ('{"type":"end"}\n', 'line 1: no "start" line comes first'),
        ('{"type":"start","version":1}\n', "line 1: key 'game'"),
        (START + "[1]\n", "line 2: damaged"),
        (START + "[" * 100_000 + "\n", "line 2: damaged"),
        (START + '{"type":"sneeze"}\n', "line 2: key 'type': 'sneeze' is not known"),
        (START + '{"type":"occlusion","t":1}\n', "line 2: key 'track'"),
        (START + '{"type":"occlusion","t":NaN,"track":1}\n', "line 2: key 't'"),
        (START + '{"type":"buzz","t":1,"player":"east"}\n', "line 2: .*'east'"),
        (START + '{"type":"answer","t":1,"player":"east"}\n', "line 2: .*'east'"),
        (START + START.replace("north", "east"), "line 2: its game or its seats"),
        (START.encode() + b"\xff\n", "line 2: not UTF-8"),
    ],
    ids=lambda each: str(each)[-30:],
)
def test_a_damaged_file_gets_an_error_with_its_line(read, text, named):
    with pytest.raises(BadInput, match=rf"evidence\.jsonl, {named}"):
        read(text)
