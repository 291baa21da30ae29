"""Whatever a log or a table file holds, it is read, or refused in one line."""

import json
import tomllib
from pathlib import Path

import pytest
import tomlkit
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from snapref.errors import BadInput
from snapref.formats.log import read_log, to_json
from snapref.formats.table_file import load_table, save_table
from snapref.rules import SETTINGS, judge

FORMATS = Path(__file__).parents[3] / "fixtures" / "formats"
LOG, TABLE = (FORMATS / "log-1.jsonl").read_bytes(), (FORMATS / "table-1.toml").read_bytes()

fuzz = settings(max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
KEYS = (
    "t",
    "id",
    "type",
    "of",
    "player",
    "card",
    "cards",
    "centre",
    "hands",
    "turn",
    "mid_game",
    "north",
    "at",
    *SETTINGS,
)
TEXTS = ("north", "south", "7H", "flip", "game", "recount", "correction", "ruling", "retract", "slapjack", "single", "")
keys = st.sampled_from(KEYS) | st.text(max_size=5)
atoms = st.booleans() | st.integers(-3, 20) | st.integers() | st.floats() | st.sampled_from(TEXTS) | st.text(max_size=8)


def nested(leaves):
    return st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3), max_leaves=4
    )


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        patch = draw(st.binary(max_size=4) | st.text('{}[]",:=.\\\n-0e9 ', max_size=4).map(str.encode))
        data = data[:start] + patch + data[start + draw(st.sampled_from((0, 1, 3, 40, len(data)))) :]
    return data


def meddle(draw, sections, values):
    for _ in range(draw(st.integers(1, 2))):
        section = sections[draw(st.integers(0, len(sections) - 1))]
        section[draw(st.sampled_from(sorted(section)) | keys)] = draw(values)


@st.composite
def odd_logs(draw):
    records = [json.loads(line) for line in LOG.splitlines()]
    meddle(draw, [records[0]["rules"], records[0], *records], nested(atoms | st.none()))
    return "\n".join(map(json.dumps, records)).encode()


@st.composite
def odd_tables(draw):
    document = tomllib.loads(TABLE.decode())
    meddle(draw, [document, *document["seat"]], nested(atoms))
    return tomlkit.dumps(document).encode()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "given"


def check_refusal(error, path):
    assert str(error).startswith(str(path))
    assert len(str(error).splitlines()) == 1
    assert len(str(error)) < len(str(path)) + 500


@pytest.mark.parametrize("source", [damaged(LOG), odd_logs()], ids=["bytes", "values"])
@fuzz
@given(data=st.data())
def test_logs(source, path, data):
    path.write_bytes(data.draw(source))
    try:
        logs = read_log(path)
    except BadInput as error:
        check_refusal(error, path)
    else:
        path.write_text("\n".join(to_json(line) for log in logs for line in judge(log.game, log.observations).lines))
        assert [log.game for log in read_log(path)] == [log.game for log in logs]


@pytest.mark.parametrize("source", [damaged(TABLE), odd_tables()], ids=["bytes", "values"])
@fuzz
@given(data=st.data())
def test_table_files(source, path, data):
    path.write_bytes(data.draw(source))
    try:
        table = load_table(path)
    except BadInput as error:
        check_refusal(error, path)
    else:
        save_table(table, path)
        assert load_table(path).players == table.players
