import json
import threading
from dataclasses import replace

import pytest

from snapref.errors import BadInput
from snapref.formats.log import to_json
from snapref.recording import Recording, recordings, resumable
from snapref.rules import Call, Card, Flip, Game, Recount, Rules, Ruling, Slap, State, judge
from snapref.session import rematch
from tests.recording.media import time_shown
from tests.session.rig import PAIR, SLAPJACK, SNAP, jack, killed_copy, outcome, until


def log_text(session):
    return (session.folder / "game.jsonl").read_text()


def test_every_line_is_on_disk_before_it_is_shown(rig, monkeypatch):
    monkeypatch.setattr("snapref.engine.thread.DISK_WAIT_S", 120)
    session, on_disk = rig.play(SLAPJACK, jack(0.2)), []
    shown = session.subscribe(
        lambda lines: on_disk.extend((type(line), to_json(line) in log_text(session)) for line in lines)
    )
    rig.devices.run(1)
    session.stop()
    shown.join()
    assert {(Game, True), (Ruling, True), (State, True)} <= set(on_disk)
    assert all(written for _, written in on_disk)
    assert log_text(session).splitlines() == list(map(to_json, session.lines))


def test_stopping_lets_go_of_everything_once(rig):
    session = rig.play(SLAPJACK, jack(0.2))
    rig.devices.run(1)
    assert resumable() is None
    session.stop()
    session.stop()
    assert not session.undo()
    assert rig.devices.closed
    assert resumable().folder == session.folder
    assert [json.loads(line)["type"] for line in log_text(session).splitlines()].count("state") == 1


def test_a_photo_finish_is_kept_for_every_race(rig):
    session = rig.play(SLAPJACK, [each for t in range(1, 19, 3) for each in jack(t)])
    rig.devices.run(17)
    session.stop()
    recording = Recording(session.folder)
    assert (len(recording.log.ruled), recording.has_video) == (6, False)
    for ruling in recording.log.ruled:
        for finish in session.photo_finish(ruling), recording.photo_finish(ruling):
            assert time_shown(finish.stills[0].jpeg) < ruling.t - 0.5 < ruling.t + 0.5 < finish.end
            assert finish.margin_ms == 120


def test_a_killed_game_resumes_where_it_was(rig, tmp_path):
    first = rig.play(replace(SLAPJACK, rules=Rules(minutes=1)), jack(0.2), camera="Webcam", video=True)
    rig.devices.run(2)
    first.pause("replay")
    until(lambda: Recording(first.folder).video().duration > 1)
    folder = killed_copy(first, tmp_path)
    with (folder / "game.jsonl").open("a") as log:
        log.write('{"t":2.1,"ty')
    second = rig.resume(folder, jack(5, "south"))
    assert (rig.devices.camera, second.snapshot().paused) == ("Webcam", {"restart"})
    assert second.rulings == first.rulings
    rig.devices.run(4)
    second.stop()
    recording = Recording(folder)
    assert outcome(recording.log.ruled) == [("win", "north"), ("win", "south")]
    assert judge(recording.game, recording.log.observations).rulings == list(recording.log.ruled)
    times = [frame.t for frame in recording.video().frames()]
    assert times == sorted(times)
    assert times[0] == 0
    assert times[-1] > 6


def test_a_ruling_that_the_kill_came_before_is_given_on_resuming(rig, tmp_path):
    first = rig.play(SLAPJACK, jack(0.2))
    rig.devices.run(0.68)
    assert first.rulings == ()
    folder = killed_copy(first, tmp_path)
    rig.resume(folder).stop()
    assert outcome(Recording(folder).log.ruled) == [("win", "north")]


def test_a_game_cannot_be_resumed_twice_at_once(rig):
    session = rig.play(SLAPJACK)
    before = log_text(session)
    with pytest.raises(BadInput, match="being played now"):
        rig.resume(session.folder)
    assert log_text(session) == before


def test_a_table_for_other_players_is_refused_and_leaves_nothing(rig):
    with pytest.raises(BadInput, match="its seats are north, south"):
        rig.play(Game("snap", ("east", "west")))
    assert recordings() == []


def test_a_password_in_the_cameras_address_is_not_kept(rig):
    session = rig.play(SLAPJACK, camera="http://parent:secret@127.0.0.1:9/video")
    assert not any(b"secret" in path.read_bytes() for path in session.folder.glob("*.*"))


def test_the_players_have_the_last_word_and_undo_goes_back_through_it(rig):
    session = rig.play(SLAPJACK, (*jack(0.2), *jack(2, "south")))
    rig.devices.run(4)
    session.give(session.rulings[1], "north")
    session.tell(Recount(0, cards={"north": 40, "south": 12}))
    rig.devices.run(0.2)
    steps = [(outcome(session.rulings), session.snapshot().state.cards["north"])]
    while session.undo():
        steps.append((outcome(session.rulings), session.snapshot().state.cards["north"]))
    north, south = ("win", "north"), ("win", "south")
    # Play went on after the first win, so north keeps its card.
    assert steps == [([north, north], 40), ([north, north], 27), ([north, south], 26), ([north], 26), ([], 26)]
    session.stop()
    assert Recording(session.folder).log.ruled == ()


def test_naming_an_unread_card_gives_the_ruling_with_its_photo_finish(rig):
    session = rig.play(SLAPJACK, (Flip(0.2, "north", None, id="flip"), Slap(1.0, "south")))
    rig.devices.run(8)
    session.name_card("flip", Card("J"))
    assert outcome(session.rulings) == [("win", "south")]
    assert session.photo_finish(session.rulings[0]).start < 1


def test_the_end_of_a_game_can_be_undone(rig):
    session = rig.play(replace(SNAP, hands={"north": 1, "south": 1}), (*PAIR, Call(1.0, "north")))
    rig.devices.run(2)
    assert session.snapshot().state.over
    session.undo()
    assert not session.snapshot().state.over


def test_a_buzzer_is_stamped_when_pressed_however_busy_the_referee_is(rig):
    session = rig.play(SNAP, PAIR)
    rig.devices.run(1)
    busy = threading.Event()
    session._thread.post(busy.wait)
    session.buzz("south")
    rig.devices.t += 0.08
    session.buzz("north")
    busy.set()
    rig.devices.run(2)
    assert outcome(session.rulings) == [("win", "south")]
    assert session.photo_finish(session.rulings[0]).margin_ms == 80


def test_in_a_rematch_the_deal_moves_on():
    game = Game("slapjack", ("north", "east", "south"), rules=Rules(doubles=True), centre=(Card("4"),))
    assert rematch(game) == Game("slapjack", game.players, "north", game.rules)
