"""Random games of every variation, played by careless people with small decks, so that much happens soon."""

from dataclasses import replace

from snapref.rules import (
    GAMES,
    SETTINGS,
    Answer,
    Call,
    Card,
    Correction,
    Flip,
    Game,
    Hover,
    Pause,
    Recount,
    Referee,
    Resume,
    Rules,
    Slap,
    Tick,
    Turnover,
)

CARDS = (*map(Card.parse, ("AS", "2H", "5D", "5C", "5H", "9S", "JH", "QD", "KC")), None)
GAPS = (0, 0.001, 0.02, 0.05, 0.051, 0.15, 0.2, 0.4, 0.7, 1, 1.001, 1.5, 2, 2, 11)
"""Seconds, thick round the edges of the windows."""


def random_game(rng, **fixed):
    players = tuple(f"p{seat}" for seat in range(rng.choice((2, 2, 3, 3, 4, 8))))
    rules = {name: rng.choice(list(each.choices)) for name, each in SETTINGS.items() if each.choices}
    rules |= {name: rng.random() < 0.5 for name, each in SETTINGS.items() if each.type == "switch"}
    rules |= {
        "deck": rng.randint(len(players), 4 * len(players)),
        "minutes": rng.choice((None, None, 0.7)),
        "warn_only": rng.random() < 0.1,
        "handicap_ms": rng.choice(({}, {}, {"p0": 300}, {"p0": 100, "p1": 1500})),
        "tie_ms": rng.choice((50, 50, 0, 400)),
        "burn": rng.choice((1, 1, 3)),
        "race_ms": rng.choice((1000, 1000, 200)),
    }
    fixed = {"cards": "ranks"} | fixed
    rules |= {"slap": rng.random() < 0.7, "points": rng.choice((2, 5))} | (
        {} if rng.random() < 0.3 else {"robot": "none"}
    )
    name = rng.choice(("snap", *GAMES))
    if rules["robot"] != "none" and name in ("snap", "slapjack") and rng.random() < 0.5:
        players, rules["handicap_ms"] = players[:1], {}
    return Game(name, players, rng.choice(players), Rules(**rules | fixed))


def random_log(rng, game, length=60, overruled=False):
    """Observations in order of time, each with an id. With `overruled`, pauses, recounts and corrections too."""
    log, t = [], 0
    for place in range(length):
        racing = log and isinstance(log[-1], Call | Slap) and rng.random() < 0.4
        t = round(t + rng.choice(GAPS[:6] if racing else GAPS), 3)
        make = _claim if racing else _overruling if overruled and rng.random() < 0.15 else _event
        log.append(replace(make(rng, game, t, place), id=place))
    return log


def _claim(rng, game, t, _):
    player = rng.choice(game.claimants) if rng.random() < 0.85 else None
    if game.by_shout or (game.words and rng.random() < 0.4):
        return Call(t, player, rng.choice((*game.words, "snap")))
    return Slap(t, player, rng.random() < 0.2)


def _event(rng, game, t, place):
    player = rng.choice(game.players)
    flip, answer = Flip(t, player, rng.choice(CARDS)), Answer(t, rng.choice((player, player, None)))
    events = (flip, _claim(rng, game, t, place), answer, Turnover(t, player), Tick(t), Hover(t))
    return rng.choices(events, (14, 6, 2, 1, 0.3, 0.3))[0]


def _overruling(rng, game, t, place):
    player, pile = rng.choice(game.players), tuple(rng.choices(CARDS, k=rng.randint(0, 2)))
    of = tuple(rng.randint(max(0, place - 25), place + 1) for _ in range(rng.randint(1, 2)))
    return rng.choice(
        (
            Pause(t, rng.choice("ab")),
            Resume(t, rng.choice(("a", None))),
            Resume(t),
            Recount(t, draw={player: rng.randint(0, 3)}, source="seen"),
            Recount(t, cards={player: rng.randint(0, 3)}, turn=player),
            Recount(t, piles={player: pile}, pots=rng.choice((None, (), (pile,))), centre=pile),
            Correction(t, of, cancel=True),
            Correction(t, of, cancel=True),
            Correction(t, of, card=rng.choice(CARDS), player=rng.choice((player, None)), words="snap"),
        )
    )


def play_sensibly(rng, referee: Referee, t):
    """Does what the referee waits for, and claims most matches. Returns the time reached."""
    game, state = referee.game, referee.state
    player = rng.choice(state.players_in)
    if state.paused:
        referee.observe(Resume(t))
    elif state.ask:
        referee.observe(Answer(t, player))
    elif state.matches and rng.random() < 0.8:
        match = state.matches[0]
        words = game.pair_words(*match.players)[0] if match.kind == "pair" else "snap pot"
        referee.observe(Call(t, player, words))
        referee.observe(Slap(t, player))
    else:
        referee.observe(Flip(t, state.turn or player, rng.choice(CARDS[:-1])))
    referee.advance(t + 3)
    return t + 3
