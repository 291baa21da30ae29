"""The referee must never take its own voice or tunes for a call or a slap."""

import shutil
import subprocess

import numpy as np
import pytest

from snapref.formats.log import read_log
from snapref.hearing import HeardCall, Listener, choose_engine
from snapref.rules import Game, Rules, judge
from snapref.screen.game.announcer import Announcer
from snapref.screen.game.viewmodel import GameViewModel
from snapref.screen.views.wording import speech_view
from snapref.sound import Block, load_sound
from tests.screen.test_entry import DEMO

SCENARIOS = sorted((DEMO.parent / "scenarios").glob("*.jsonl"))
MENAGERIE = Rules(call="noise", animals={"south": "cat"})


@pytest.mark.parametrize(
    "name", ["Snap", "SNAPPY", "s.n.a.p", "Snäpp", "Team Potter", "Deadpool", "Kat", "Cowboy", "Moose", "Miaow", "名前"]
)
def test_a_name_that_sounds_like_a_call_or_cannot_be_said_becomes_its_colour(name):
    announcer = Announcer(Game("snap", (name, "south"), rules=MENAGERIE))
    said = announcer.say(f"{name} wins! south, take {name}'s pile.")
    assert said == "the red player wins! south, take the red player's pile."


def test_no_tune_is_played_where_it_could_be_a_moo():
    assert not Announcer(Game("snap", ("north", "south"), rules=MENAGERIE)).plays_tunes


def test_an_animal_that_is_not_in_play_may_be_said():
    assert Announcer(Game("snap", ("Cat", "south"))).say("Cat wins!") == "Cat wins!"


def test_a_call_word_in_a_sentence_is_left_out():
    announcer = Announcer(Game("snap", ("north", "south"), rules=MENAGERIE))
    assert announcer.say("Snap Pot! Say meow for the cat, north.") == "! Say for the , north."
    assert announcer.say("Make a pot.") == "Make a heap."


def announcements():
    """All that is said in the worked examples of the rules, with their games."""
    for log in (log for path in SCENARIOS for log in read_log(path)):
        model, announcer = GameViewModel(log.game), Announcer(log.game)
        for line in judge(log.game, log.observations).lines:
            model.add([line])
            if model.moment:
                yield log.game, speech_view(model.moment, announcer)


def test_no_ruling_is_spoken_with_a_call_word_or_with_a_gap_where_one_was():
    said = {(speech["tune"], speech["text"], game.words) for game, speech in announcements()}
    assert {"win", "tie", "miscall", "ask", "game_over", "late"} <= {tune for tune, _, _ in said}
    for _, text, words in said:
        assert not any(word in text.lower() for call in ("snap pot", *words) for word in call.split()), text
        assert not any(gap in text for gap in (" .", " ,", " !", "the with")), text


def heard_in(samples, rate, words):
    room = np.random.default_rng(0).normal(0, 0.001, len(samples) + 2 * rate)
    room[rate:-rate] += samples
    listener = Listener(words, (), choose_engine())
    reports = listener.feed(Block(0, room.astype(np.float32)[:, None], rate)) + listener.finish()
    return [heard for report in reports for heard in report.heard]


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng to speak")
def test_spoken_rulings_are_not_heard_as_calls(tmp_path):
    one_of_each = {speech["tune"]: speech["text"] for game, speech in announcements() if game.own_piles}
    subprocess.run(
        ["espeak-ng", "-v", "en-us", "-w", tmp_path / "said.wav", " ".join(one_of_each.values())], check=True
    )
    sound = load_sound(tmp_path / "said.wav")
    heard = heard_in(0.5 * sound.samples[:, 0], sound.rate, ("snap", "snap pot"))
    assert [each for each in heard if isinstance(each, HeardCall)] == []


def test_the_tunes_are_heard_as_neither_calls_nor_impacts(page, serve):
    page.goto(serve(lambda ui: None).address.url)
    samples = page.evaluate(
        """async () => {
          const { TUNES, chime } = await import("/_/static/js/game/chimes.js");
          const context = new OfflineAudioContext(1, 16000 * 11, 16000);
          Object.keys(TUNES).forEach((kind, index) => chime(context, kind, 1.5 * index));
          const sound = await context.startRendering();
          return Array.from(sound.getChannelData(0), (sample) => sample.toFixed(5)).join(" ");
        }"""
    )
    tunes = np.array(samples.split(), float)
    assert np.abs(tunes).max() > 0.1
    words = Game("snap", tuple("abcdefgh"), rules=Rules(call="animal")).words
    assert heard_in(tunes, 16000, ("snap", *words)) == []
