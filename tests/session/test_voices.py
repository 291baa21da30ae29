from dataclasses import replace

import numpy as np
import pytest

from snapref.formats.table_file import load_table
from snapref.hearing import Lesson, ListenerProcess
from snapref.recording import Recording
from snapref.rules import Answer
from snapref.session import voices
from snapref.session.voices import keep_voices
from snapref.sound import Block, load_sound
from tests.recording.media import RATE, stream
from tests.session.rig import PAIR, SNAP, outcome, until
from training.drawn.voices import load_voice

TYPED = """# The kitchen table
[[Seat]]
name = "north"  # by the window
at = [0.5, 0.0]

[[Seat]]
name = "south"
at = [0.5, 1.0]
Voice = []
"""


@pytest.fixture
def table_file(tmp_path):
    (path := tmp_path / "kitchen.toml").write_text(TYPED)
    return path


@pytest.fixture
def asking(rig, table_file):
    """A game in which an unknown voice has called."""
    rig.listener = ListenerProcess
    session = rig.play(SNAP, PAIR, table=load_table(table_file), table_file=table_file)
    take = np.ravel(load_voice(0)["snap"][0])

    def with_shout(block):
        times = block.t + np.arange(len(block.samples)) / RATE
        shout = np.interp(times, 1 + np.arange(len(take)) / 16_000, take, left=0, right=0)
        return replace(block, samples=(block.samples + shout[:, None]).astype(np.float32))

    rig.devices.give(*(with_shout(each) if isinstance(each, Block) else each for each in stream(0, 3)))
    until(lambda: session.snapshot().state.ask or rig.devices.run(0.04, sound=False))
    return session


def learned(table):
    return [len(seat.voice) for seat in table.seats]


def test_a_tapped_answer_teaches_the_voice_and_the_table_keeps_it(rig, asking, table_file):
    asking.answer("south")
    rig.devices.run(0.2)
    asking.stop()
    assert outcome(asking.rulings) == [("ask", None), ("win", "south")]
    for table in load_table(table_file), Recording(asking.folder).table(), asking.table():
        assert learned(table) == [0, 1]
        assert np.abs(load_sound(table.seats[1].voice[0]).samples).max() > 0.1
    assert "# by the window" in table_file.read_text()


def test_a_voice_is_on_disk_while_the_game_goes_on_and_leaves_it_on_undo(rig, asking, table_file):
    def on_disk(counts):
        rig.devices.run(0.1)
        return learned(load_table(table_file)) == learned(Recording(asking.folder).table()) == counts

    asking.answer("south")
    until(lambda: on_disk([0, 1]))
    assert load_table(table_file).seats[1].voice[0].name.endswith("-snap.wav")
    asking.undo()
    until(lambda: on_disk([0, 0]))
    assert not list(table_file.with_name("kitchen-voices").iterdir())


def test_undo_unlearns(rig, asking, table_file):
    asking.answer("south")
    rig.devices.run(0.2)
    asking.undo()
    asking.answer("north")
    rig.devices.run(0.2)
    asking.stop()
    assert learned(load_table(table_file)) == [1, 0]


def test_whoever_grabs_the_cards_teaches_nothing(rig, asking, table_file):
    asking.tell(Answer(0, "south", source="seen"))
    asking.stop()
    assert outcome(asking.rulings)[-1] == ("win", "south")
    assert table_file.read_text() == TYPED


def test_the_oldest_learned_calls_give_way_but_never_those_from_set_up(table_file, monkeypatch):
    monkeypatch.setattr(voices, "MAX_LEARNED", 2)
    table_file.write_text(TYPED.replace("[]", '["set-up.wav"]'))
    kept = []
    for level in (0.1, 0.2, 0.3):
        keep_voices(table_file, [Lesson(0, "south", "snap", Block(0, np.full((800, 1), level, np.float32), 16_000))])
        kept.append(load_table(table_file).seats[1].voice[-1])
    assert load_table(table_file).seats[1].voice == (table_file.with_name("set-up.wav"), *kept[1:])
    assert set(kept[0].parent.iterdir()) == set(kept[1:])
