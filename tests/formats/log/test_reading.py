import json
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest

from snapref.errors import BadInput
from snapref.formats.log import Overrides, parse_log, read_log, reading, to_json
from snapref.messages import in_english
from snapref.rules import Call, Game, Referee, Retract, Rules, judge
from tests.rules.random_games import random_game, random_log

SAMPLE = Path(__file__).parents[3] / "fixtures" / "formats" / "log-1.jsonl"
GAME = '{"type":"game","game":"snap","players":["north","south"]}\n'
FLIP = '{"t":1.0,"type":"flip","player":"north","card":"10H"}\n'
CALL = '{"t":2.5,"type":"call","player":"south","words":"snap pot"}\n'
CLEAN = GAME + FLIP + CALL


def parse(text, overrides=None):
    warnings = []
    [log] = parse_log(text, "a.jsonl", overrides, warnings.append)
    return log, warnings


def game_with(**fields):
    return json.dumps(json.loads(GAME) | fields)


def test_version_1_is_read_and_judged_as_it_was():
    [log] = read_log(SAMPLE)
    assert [(ruling.kind, ruling.player, ruling.cards) for ruling in log.ruled] == [
        ("win", "north", 2),
        ("ask", None, None),
        ("win", "south", 2),
        ("game_over", "north", None),
    ]
    assert judge(log.game, log.observations).rulings == list(log.ruled)
    assert log.ruled[2].claims == (7, 8)


@pytest.mark.parametrize("seed", range(20))
def test_what_is_written_reads_back_the_same(seed):
    rng = Random(seed)
    game = random_game(rng)
    referee, lines = Referee(game), [game]
    for observation in random_log(rng, game, overruled=True):
        lines += [observation, *referee.observe(observation), *referee.advance(observation.t)]
    log, _ = parse("\n".join(map(to_json, [*lines, referee.state])))
    assert log.lines == tuple(map(in_english, lines))
    assert list(log.ruled) == referee.rulings


def test_a_retract_line_withdraws_its_ruling():
    [log] = read_log(SAMPLE)
    taken_back, _ = parse("\n".join(map(to_json, [log.game, *log.ruled, Retract(80, log.ruled[0])])))
    assert taken_back.ruled == log.ruled[1:]


def test_numbers_from_numpy_are_written():
    line = to_json(Call(np.float32(1.5), None, sigma_ms=np.float32(8), id=np.int64(3)))
    assert line == '{"t":1.5,"type":"call","player":null,"words":"snap","sigma_ms":8.0,"id":3}'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \t\n\n  ").encode(),
        CLEAN.rstrip().encode(),
        CLEAN.upper().replace("NORTH", "north", 1).replace("SOUTH", "south", 1).encode(),
        CLEAN.replace('":"', '" : " ').encode(),
        CLEAN.replace("10H", "t♥").replace("snap pot", "Snap  Pool!").encode(),
        CLEAN.replace("1.0", '"1"').encode(),
        CLEAN.replace("}", ',"note":{"a":[1]},"source":"test","confidence":0.5}').encode(),
        (CLEAN + '{"type":"ruling","kind":"novel"}\n{"type":"state"}\n{"type":"notice"}').encode(),
        CLEAN.encode() + b"\0" * 50,
    ],
)
def test_a_log_as_people_type_and_save_it(saved, tmp_path):
    path, warnings = tmp_path / "игра 1.jsonl", []
    path.write_bytes(saved)
    assert (read_log(path, warn=warnings.append), warnings) == ([parse(CLEAN)[0]], [])


def test_a_log_torn_at_any_byte_keeps_its_whole_lines(tmp_path):
    last = '{"t":-0.5e1,"type":"slap","player":null,"bottom":true,"note":["é\\u00e9",{"a":1}]}'.encode()
    for cut in range(1, len(last)):
        (tmp_path / "a.jsonl").write_bytes(CLEAN.encode() + last[:cut])
        warnings = []
        assert read_log(tmp_path / "a.jsonl", warn=warnings.append) == [parse(CLEAN)[0]]
        assert "line 4: the last line is cut off" in warnings[0]


def test_a_file_may_hold_several_games():
    assert [len(log.observations) for log in parse_log(CLEAN + "\ufeff" + GAME + FLIP, "a")] == [2, 1]


def test_a_joker_is_unread():
    assert parse(GAME + FLIP.replace("10H", "Joker"))[0].observations[0].card is None


def test_a_correction_of_nothing_is_named():
    _, [warning] = parse(CLEAN + '{"t":3,"type":"correction","of":7,"cancel":true}')
    assert "line 4: this correction names the id '7', which no observation has" in warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no game"),
        (FLIP, "line 1: no game has begun"),
        (GAME[:30], "line 1: not valid JSON"),
        (GAME + FLIP[:30] + "\n" + CALL, "line 2: not valid JSON"),
        (GAME + FLIP.replace(',"card"', ' "card"'), "line 2: not valid JSON"),
        (GAME + FLIP.replace('"', "\u201c"), "straight double quotes"),
        ("# my game\n" + GAME, "a log has no comments"),
        ("[\n" + GAME + "]", "a log is not a list"),
        (GAME + "[1]", "line 2: not a JSON object"),
        (GAME + FLIP.replace("10H", "1H"), "line 2: key 'card': '1H' is not a card"),
        (GAME + FLIP.replace("north", "nroth"), "line 2: key 'player': unknown player 'nroth'; did you mean 'north'?"),
        (GAME + FLIP.replace('"north"', "null"), "key 'player': a player must be named"),
        (GAME + FLIP.replace("flip", "filp"), "unknown type 'filp'; did you mean 'flip'?"),
        (GAME + FLIP.replace("type", "tpye"), "unknown key 'tpye'; did you mean 'type'?"),
        (GAME + FLIP.replace("player", "plyer"), "unknown key 'plyer'; did you mean 'player'?"),
        (GAME + FLIP.replace('"t"', '"time"'), "key 't' is missing"),
        (GAME + FLIP.replace('"t":1.0', '"t":1.0,"t":2'), "key 't' is given twice"),
        (GAME + FLIP.replace('"t":1.0', '"t":1.0,"T":2'), "given twice"),
        *(
            (GAME + FLIP.replace("1.0", t), "key 't' cannot be")
            for t in ("NaN", "1e999", "true", '"1,5"', "-99", "1e11")
        ),
        (GAME + FLIP.replace("1.0", "9" * 5000), "too many digits"),
        (GAME + '{"t":1,"type":"slap","player":null,"botom":true}', "did you mean 'bottom'?"),
        (GAME + '{"t":1,"type":"recount","cards":{"north":-1}}', "key 'cards' cannot be"),
        (GAME + '{"t":1,"type":"recount","draw":{"west":1}}', "key 'draw': unknown player 'west'"),
        (GAME + '{"t":1,"type":"correction","of":1}', "changes nothing"),
        (game_with(version=2, players=7), "newer snapref"),
        (game_with(game="poker"), "unknown game 'poker'"),
        (game_with(players="north,south"), "key 'players' cannot be"),
        (game_with(players=list("abcdefghi")), "2 to 8 players"),
        (game_with(dealer="west"), "key 'dealer': unknown player"),
        (game_with(rule={}), "unknown key 'rule'; did you mean 'rules'?"),
        (game_with(rules={"tie_sm": 5}), "unknown setting 'tie_sm'; did you mean 'tie_ms'?"),
        (game_with(rules={"doubles": "maybe"}), "setting 'doubles' cannot be 'maybe'; give true or false"),
        (game_with(rules={"animals": ["cow", "dog", "cat"]}), "3 values for 2 players"),
        (game_with(hands={"north": 10**9, "south": 1}), "key 'hands' cannot be"),
        pytest.param(GAME + "[" * 100_000, "nested more than 32 deep", id="very deep"),
        (GAME + FLIP.replace("}", ',"a":' + "[" * 40 + "]" * 40 + "}"), "nested more than 32 deep"),
        pytest.param(GAME + " ".join([FLIP.strip()] * 5000), "line 2: longer than 262,144 characters", id="long"),
        pytest.param(GAME + FLIP * 1001, "line 1002: more than 1000 observations in one second", id="dense"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(BadInput, match=f"^a.jsonl.*{re.escape(message)}"):
        parse(text)


def test_files_that_are_no_logs(tmp_path, monkeypatch):
    (tmp_path / "latin.jsonl").write_bytes(CLEAN.replace("snap pot", "é").encode("latin-1"))
    for name, message in (("none", "no such file"), ("", "is a folder"), ("latin.jsonl", "line 3: not UTF-8")):
        with pytest.raises(BadInput, match=message):
            read_log(tmp_path / name)
    monkeypatch.setattr(reading, "MAX_BYTES", 1024)
    with pytest.raises(BadInput, match="larger than the 1 KB"):
        read_log(SAMPLE)


@pytest.mark.parametrize(
    ("typed", "rules"),
    [
        (["Tie-MS = 80", "minutes=2.5"], Rules(tie_ms=80, minutes=2.5)),
        (["last_chance=Yes", "say_snap=false", "minutes=none"], Rules(last_chance=True, say_snap=False)),
        (["call=Both Noises", "call=both-noises"], Rules(call="both_noises")),
        (['animals={"North":"Owl"}'], Rules(animals={"north": "owl"})),
        (["animals=owl,pig"], Rules(animals={"north": "owl", "south": "pig"})),
        (["handicap_ms=north:300, south:0"], Rules(handicap_ms={"north": 300, "south": 0})),
    ],
)
def test_settings_as_typed(typed, rules):
    assert Overrides.parse(None, typed, None).new_game(("north", "south")).rules == rules


def test_the_command_line_overrides_only_what_it_names():
    given = Overrides.parse("SlapJack", ["tie_ms=10"], "NORTH")
    text = game_with(rules={"tie_ms": 90, "minutes": 5})
    wanted = Game("slapjack", ("north", "south"), "north", Rules(tie_ms=10, minutes=5))
    assert parse(text, given)[0].game == given.apply(parse(text)[0].game) == wanted


def test_keys_named_like_the_codes_of_the_rules_are_skipped():
    ruling = '{"t":1,"type":"ruling","kind":"win","player":"north","reason":"As stored.","why":["late"],"todo":7}'
    log, _ = parse(GAME + ruling)
    assert [in_english(each).reason for each in log.ruled] == ["As stored."]
