import re
from dataclasses import replace
from random import Random

import pytest

import snapref
from snapref.messages import in_english, sentence
from snapref.messages.sentences import SENTENCES
from snapref.rules import NOISES, Answer, Code, Flip, Message, Notice, Pack, Recount, Referee, Retract, Ruling, judge
from tests.rules.random_games import random_game, random_log
from tests.rules.script import cards, make, observations, own, single, slapjack

PAIR = "1 n 5H; 2 s 5C"


def messages_of(judgement):
    lines = [line for line in judgement.lines if isinstance(line, Ruling | Notice)]
    assert all(line.why and (line.todo or isinstance(line, Notice)) for line in lines)
    return [judgement.state.waiting_for, *(each for line in lines for each in (line.why, line.todo) if each)]


def test_every_code_is_given_and_reads_as_a_sentence_with_no_call_word():
    rare = [
        own("; ".join(f"{t} {'sn'[t % 2]} {2 + t % 2}H" for t in range(1, 13)), deck=4),
        own("1 n 2H; 70 tick", Recount(80, cards={"n": 40}), minutes=1),
        own(f"{PAIR}; 3 n snap; 3 s snap", hands=(1, 1)),
        own(f"{PAIR}; 3 ? snap", Answer(5, "n", "seen")),
        slapjack("1 n JH; 2 n hover"),
        slapjack("1 n P1; 3 s P2; 4 n slap", Pack(0, cards="pictures"), Pack(2, slap=cards("P1")[0]), Pack(5, size=9)),
        own(PAIR, Pack(0, cards="pictures"), Pack(3, cards="ranks")),
        single("1 n 5H; 2 e 5C; 3 e slap; 3 s slap; 5 s 5D; 6 e slap; 6 s slap", hands=(1, 5, 5)),
        own("1 n 2H; 3 n snap pot; 3 s snap pot", Recount(2, pots=(cards("5H"), cards("5C")))),
    ]
    messages = [each for played in rare for each in messages_of(played.judgement)]
    waiting = Referee(make("ratscrew"), observations("1 n 5H; 2 s JC; 3 n 5S")).state.waiting_for
    messages += [waiting, Message(Code.ENDLESS)]  # The endless deal is played in test_tribute_game.py.
    after_a_tap = (Code.PUT_BACK, Code.PUT_BACK_POT, Code.PENALTY_BACK, Code.HAND_OVER, Code.CARDS_STAY)
    messages += [Message(code, "n", "s", cards=2) for code in after_a_tap]  # tests/session/taps has them given.
    for rng in map(Random, range(700)):
        game = replace(random_game(rng), mid_game=rng.random() < 0.1)
        messages += messages_of(judge(game, random_log(rng, game, overruled=rng.random() < 0.5)))
    assert {message.code for message in messages} == set(Code) == set(SENTENCES)
    for text in set(map(sentence, messages)):
        assert text[-1] in ".!?"
        assert not {"snap", "none", *NOISES, *NOISES.values()} & set(re.findall("[a-z]+", text.lower()))


@pytest.mark.parametrize(
    ("played", "reason", "todo"),
    [
        (own(f"{PAIR}; 3 n snap"), "Two 5s! n called first.", "n, take both piles"),
        (own(f"{PAIR}; 3 n snap", players=3), "Two 5s! n called first.", "n, take s's pile and your pile,"),
        (own("1 n 8H; 2 s 2C; 3 n snap", match="ten"), "A 2 and an 8 make 10! n called first.", "n, take"),
        (own(f"{PAIR}; 3 n snap; 3 ? snap"), "Two 5s! n and somebody else called at the same time.", "Put s's pile"),
        (single(f"{PAIR}; 3 ? slap; 3 ? slap"), "Two 5s in a row! two of you slapped at the same time.", "Leave"),
        (slapjack("1 n JH; 2 n slap; 2 s bottom"), "A Jack! It was close, but s's hand landed first.", "s, take"),
        (slapjack("1 n AH; 2 s slap"), "s slapped an ace, not a Jack.", "s, put 1 card on top of n's deck"),
        (
            slapjack("1 n QH; 2 n slap", mid_game=True, penalty="underneath"),
            "n slapped a Queen, not a Jack.",
            "n, put as",
        ),
    ],
)
def test_rulings_in_words(played, reason, todo):
    ruling = in_english(played.judgement.rulings[0])
    assert ruling.reason == reason
    assert ruling.next.startswith(todo)


def test_a_notice_may_have_two_sentences():
    [warning] = own("1 n 5H; 2 n snap", warn_only=True).judgement.notices
    assert in_english(warning).text == "n called, but no two top cards match. Look carefully! Nothing is lost."


def test_a_retraction_gets_the_words_of_its_ruling():
    [win] = own(f"{PAIR}; 3 n snap").judgement.rulings
    assert in_english(Retract(4, win)).ruling.reason == "Two 5s! n called first."


@pytest.mark.parametrize(
    "line", [Ruling(1, "win", "n", reason="As it was stored."), Notice(1, "fault", "No camera."), Flip(1, "n", None)]
)
def test_a_line_with_no_codes_is_left_alone(line):
    assert in_english(line) is line


def test_a_name_is_never_read_as_part_of_the_sentence():
    assert sentence(Message(Code.CHOSEN, "{other} {0")) == "You chose {other} {0."


def test_a_missing_value_is_an_error_and_not_the_word_none():
    with pytest.raises(ValueError, match="lacks a value"):
        sentence(Message(Code.CHOSEN))


def test_public_results_carry_words():
    result = snapref.judge(make(), observations(f"{PAIR}; 3 n snap"))
    [ruling], [record] = result.rulings, [line for line in result.log if line["type"] == "ruling"]
    assert (ruling.reason, ruling.next) == (record["reason"], record["next"])
    assert ruling.reason == "Two 5s! n called first."
