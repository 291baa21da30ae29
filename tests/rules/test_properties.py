"""What holds in every game."""

from collections import Counter
from dataclasses import replace
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from snapref.messages import in_english
from snapref.rules import Notice, Referee, Retract, Ruling, Tick, give, judge, standing_rulings, undo
from tests.rules.random_games import play_sensibly, random_game, random_log

seeded = given(rng=st.integers(0, 2**32).map(Random))
many = settings(max_examples=150, deadline=None, derandomize=True)


def total(state):
    return sum(state.cards.values()) + sum(map(len, state.pots)) + state.centre_size


def in_full(outputs):
    """Rulings compare by their decision alone, so this adds their words and claims."""
    return [repr(in_english(output)) for output in outputs if isinstance(output, Ruling | Notice | Retract)]


def test_random_games_reach_every_ruling_in_every_variant():
    seen = Counter()
    for rng in map(Random, range(300)):
        game = random_game(rng)
        seen.update((game.variant, ruling.kind) for ruling in judge(game, random_log(rng, game)).rulings)
    kinds = {"win", "tie", "miscall", "ask", "out", "redeal", "game_over"}
    possible = {(variant, kind) for variant in ("own", "single", "slapjack") for kind in kinds}
    possible |= {("ratscrew", kind) for kind in kinds - {"tie", "redeal"}}
    possible |= {("beggar", kind) for kind in ("win", "ask", "out", "game_over")}
    assert set(seen) == possible - {("own", "redeal"), ("slapjack", "tie")}


@many
@seeded
def test_no_card_is_made_or_lost(rng):
    game = random_game(rng)
    referee = Referee(game)
    referee.finish()
    for observation in random_log(rng, game):
        referee.observe(observation)
        state = referee.state
        assert total(state) == game.deck
        assert min(state.draw.values()) >= 0
        assert all(state.cards[player] == 0 for player in game.players if player not in state.players_in)
        assert set(state.last_chance) == {player for player in state.players_in if not state.cards[player]}


@many
@seeded
def test_the_order_of_arrival_changes_nothing(rng):
    game = replace(random_game(rng), mid_game=rng.random() < 0.1)
    log = random_log(rng, game, overruled=True)
    delay = {observation.ms: rng.choice((0, 0, 0.3, 3, 30)) * rng.random() for observation in log}
    arriving = sorted(log, key=lambda observation: observation.t + delay[observation.ms])
    whole = judge(game, log)
    assert in_full(judge(game, arriving).lines) == in_full(whole.lines)

    referee, printed = Referee(game), []
    for observation in arriving:
        printed += referee.observe(observation)
        printed += referee.advance(observation.t)
    printed += referee.finish()
    assert standing_rulings(printed) == referee.rulings == whole.rulings
    assert in_full(referee.rulings) == in_full(whole.rulings)
    assert referee.state == whole.state


@many
@seeded
def test_live_rulings_are_exactly_those_of_the_whole_log(rng):
    game = random_game(rng)
    referee, printed, now = Referee(game), [], 0
    for observation in random_log(rng, game):
        printed += referee.advance(rng.uniform(now, observation.t))
        printed += referee.advance(now := observation.t)
        printed += referee.observe(observation)
    printed += referee.finish()
    assert in_full(printed) == in_full(judge(game, referee.observations).lines)
    assert [line for line in printed if isinstance(line, Tick)] == [
        each for each in referee.observations if each.id is None
    ]


@many
@seeded
def test_a_preview_is_what_would_happen(rng):
    game = random_game(rng)
    log = random_log(rng, game, 40, overruled=True)
    extra = [log.pop(rng.randrange(len(log))) for _ in range(rng.randint(0, 3))]
    referee = Referee(game)
    for observation in log:
        referee.observe(observation)
    referee.advance(log[-1].t - rng.choice((0, 0.1, 5)))
    before = referee.rulings, referee.state
    preview, whole = referee.preview(*extra), judge(game, [*referee.observations, *extra])
    assert preview.state == whole.state
    assert Counter(referee.rulings) - Counter(preview.retracted) + Counter(preview.rulings) == Counter(whole.rulings)
    assert (referee.rulings, referee.state) == before


@settings(many, max_examples=100)
@seeded
def test_no_game_sticks(rng):
    game = random_game(rng, minutes=None)
    referee = Referee(game, random_log(rng, game, 30, overruled=True))
    t = max(observation.t for observation in referee.observations) + 5
    for _ in range(20_000):
        if referee.state.over:
            return
        t = play_sensibly(rng, referee, t)
    raise AssertionError(referee.state)


@many
@seeded
def test_any_race_can_be_undone_or_given_away(rng):
    game = random_game(rng, race_ms=1000)
    log = random_log(rng, game, 40)
    referee = Referee(game, log)
    for ruling in [each for each in referee.rulings if each.kind in ("win", "tie") and not each.flips][:1]:
        assert ruling not in judge(game, [*log, undo(referee, ruling, 999)]).rulings
        player = rng.choice(judge(game, [each for each in log if each.id < min(ruling.claims)]).state.players_in)
        given_away = judge(game, [*log, give(referee, ruling, player, 999)]).rulings
        # Given the word, an earlier slap by this player may now open the race.
        assert ("win", player) in [(each.kind, each.player) for each in given_away if 0 <= ruling.t - each.t < 1.5]
