from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest

from snapref.rules import Flip, Recount, Ruling, Slap, Turnover, judge
from training.sim.film import Film
from training.sim.options import NUISANCES, Options
from training.sim.player import SLAP_SPEEDS
from training.sim.programme import SEEDED, plain_game

SEEDS = range(len(SEEDED))


@cache
def worst_table(seed):
    return Film(replace(plain_game(seed).troubled_by(*NUISANCES), brisk=True, seconds=100))


def of_type(film, kind):
    return [line for line in film.truth if isinstance(line, kind)]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cards_on_the_table_are_those_of_the_true_state(seed):
    film = worst_table(seed)
    tabletop, state = film.script.tabletop, film.truth[-1]
    held = {player.name: len(deck) + len(tabletop.piles[player].heap) for player, deck in tabletop.decks.items()}
    assert held == state.cards
    assert [pot.heap[-1].card for pot in tabletop.pots] == [str(pot[-1]) for pot in state.pots]
    assert len(tabletop.centre.heap) == state.centre_size


@pytest.mark.parametrize("seed", SEEDS)
def test_judging_the_true_log_gives_its_rulings(seed):
    film = worst_table(seed)
    observations = [line for line in film.truth[1:-1] if not isinstance(line, Ruling)]
    assert list(judge(film.game, observations).rulings) == of_type(film, Ruling)


def test_the_programme_brings_every_ruling_and_careless_players():
    films = [worst_table(seed) for seed in SEEDS]
    kinds = {ruling.kind for film in films for ruling in of_type(film, Ruling)}
    assert kinds >= {"win", "tie", "miscall", "ask", "out", "game_over"}
    assert any(of_type(film, Recount) for film in films) and any(of_type(film, Turnover) for film in films)
    assert {len(film.game.players) for film in films} == set(range(2, 9))


def test_a_centre_pile_that_holds_every_card_is_dealt_again():
    film = Film(
        Options(game="snap", rules={"piles": "single", "deck": 4}, players=2, match_rate=0, miscall_rate=0, seed=1)
    )
    assert "redeal" in {ruling.kind for ruling in of_type(film, Ruling)}
    assert len(of_type(film, Flip)) > 4


def test_no_card_is_in_two_places():
    tabletop = worst_table(1).script.tabletop
    cards = Counter(card for deck in tabletop.decks.values() for card in deck if card)
    cards.update(laid.card for pile in (*tabletop.piles.values(), *tabletop.pots) for laid in pile.heap)
    assert len(cards) > 10 and set(cards.values()) == {1}


def test_a_nuisance_of_the_picture_leaves_the_game_as_it_was():
    plain = Options(seconds=20)
    assert Film(plain).truth == Film(plain.troubled_by("blur", "shadows", "drift", "dim", "silent")).truth
    assert Film(plain).truth != Film(replace(plain, seed=1)).truth


def test_quick_flips_come_half_a_second_apart():
    film = Film(Options(game="snap", players=4, quick_flips=True, match_rate=0, miscall_rate=0, seconds=20))
    assert min(later.t - flip.t for flip, later in pairwise(of_type(film, Flip))) < 0.6


def test_slaps_come_at_the_chosen_gap_and_come_down_on_the_pile():
    film = Film(Options(gap_ms=40, brisk=True, miscall_rate=0, seconds=40))
    slaps = of_type(film, Slap)
    assert len(slaps) >= 10
    for first, second in zip(slaps[::2], slaps[1::2], strict=True):
        assert first.bottom and not second.bottom and second.t - first.t == pytest.approx(0.04, abs=0.0011)
    for slap in slaps:
        arms = [limb for limb in film.script.stage.limbs if film.game.players[limb.player] == slap.player]
        track = min(arms, key=lambda limb: abs(limb.track.at(slap.t).at)).track
        way = [track.at(slap.t - 0.001 - ms / 1000) for ms in range(130)]
        speeds = [1000 * abs(a.at - b.at) for a, b in pairwise(way)]
        assert 1000 * (way[1].z - way[0].z) > 300 and max(speeds) < 1.1 * SLAP_SPEEDS[1]
        assert track.at(slap.t + 0.1) == track.at(slap.t + 0.2)
        assert abs(track.at(slap.t).at - film.script.tabletop.centre.at) < 110
