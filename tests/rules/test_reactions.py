"""Head starts from ages, and from how quick the players turn out to be (H3)."""

from tests.rules.script import make, single, slapjack


def races(count, north_s, south_s):
    return "; ".join(f"{t} n JH; {t + north_s} n slap; {t + south_s} s slap" for t in range(5, 5 * count + 1, 5))


def test_the_youngest_has_no_handicap_and_a_grown_up_the_most():
    game = make(players=3, ages={"n": 5, "e": 8})
    assert [game.handicap_ms(name) for name in game.players] == [0, 210, 400]


def test_the_handicap_follows_the_reactions_of_those_who_lose_too():
    played = slapjack(races(5, 0.5, 1.1), auto_handicap=True)
    assert played.state.handicap_ms == {"n": 600, "s": 0}
    assert slapjack(races(5, 0.5, 1.1)).state.handicap_ms == {}


def test_it_then_decides_a_race():
    script = f"{races(3, 0.5, 1.1)}; 30 n JS; 30.5 n slap; 30.9 s slap"
    assert slapjack(script, auto_handicap=True).judgement.rulings[-1].player == "s"
    assert slapjack(script).judgement.rulings[-1].player == "n"


def test_a_wrong_guess_from_the_ages_is_put_right():
    assert slapjack(races(5, 0.9, 0.6), auto_handicap=True, ages={"s": 5}).state.handicap_ms == {"n": 0, "s": 300}


def test_one_pile_snap_can_be_won_by_a_shout_alone():
    played = single("1 n 5H; 2 s 5C; 2.3 s slap; 2.5 n snap; 5 n 2H; 6 s 3H; 7.5 s snap", slap=False)
    assert played.rulings == "2.5 win n 2; 7.5 miscall s 1"
