from random import Random

from snapref.messages.cheers import awards
from snapref.rules import statistics
from tests.rules.random_games import random_game, random_log
from tests.rules.script import make, observations


def test_everybody_gets_an_award_in_every_game():
    for rng in map(Random, range(60)):
        game = random_game(rng)
        assert tuple(awards(game, statistics(game, random_log(rng, game)))) == game.players


def test_an_award_for_being_best_goes_only_to_the_best():
    game = make("slapjack", players=4, minutes=1)
    script = "1 n JH; 1.4 n slap; 4 n 2H; 5 e 3H; 6 s JS; 6.9 e slap; 9 e JD; 9.8 s slap; 12 s 4H; 12.5 w slap; 70 tick"
    given = awards(game, statistics(game, observations(script)))
    assert [award.title for award in given.values()] == ["Quickest paw", "Champion", "Eagle eye", "Brave heart"]
