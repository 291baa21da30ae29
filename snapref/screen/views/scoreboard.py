"""A game as the page shows it. Whether a match stands is sent only when hints are on."""

from collections.abc import Sequence

from snapref.arbiter import PileView
from snapref.engine.camera import PictureMap
from snapref.messages import how_to_play, in_english, sentence, title
from snapref.rules import NOISES, RANKS, Flip, Game, Pile, Ruling, State
from snapref.screen.game.viewmodel import GameViewModel
from snapref.screen.screens.base import View
from snapref.screen.views.problems import problems_view
from snapref.screen.views.wording import verdict_view
from snapref.session import Snapshot


def game_view(game: Game) -> View:
    """What stays the same throughout a game."""
    return {
        "title": title(game),
        "players": game.players,
        "dealer": game.dealer,
        "own_piles": game.own_piles,
        "by_shout": game.by_shout,
        "animals": list(game.animals.values()),
        "target": game.rules.points if game.variant_rules.plays_for_points else None,
        "mid_game": game.mid_game,
    }


def table_view(game: Game, now: Snapshot, hints: bool) -> View:
    """The counts, piles, turn and problems at this moment."""
    state, table, places = now.state, now.table, now.view.seats
    keys = {seat.name: seat.key for seat in table.seats} if table and game.words else {}
    return {
        "seats": [
            _seat_view(game, state, name) | {"key": keys.get(name), "at": places.get(name)} for name in game.players
        ],
        "how_to_play": how_to_play(game, [name for name, key in keys.items() if key]),
        "robot": game.robot and {"name": game.robot, "points": state.points[game.robot]},
        "handicaps": [state.handicap_ms.get(name, 0) for name in game.players],
        "challenge": _challenge_view(game, state),
        "pots": [_pile_view(pot) for pot in state.pots],
        "centre": None if game.own_piles else _pile_view(state.centre) | {"size": state.centre_size},
        "piles": [_marked_pile(pile, now.to_fractions) for pile in now.view.piles] if now.to_fractions else [],
        "advice": now.advice,
        "turn": state.turn,
        "ask": state.ask,
        "started": state.started,
        "over": state.over,
        "waiting_for": sentence(state.waiting_for),
        "counted": _count_view(state) if game.game == "slapjack" and game.rules.counting else None,
        "seconds_left": _seconds_left(state, now.now),
        "hints": hints,
        "hint": _hint(game, state, bool(keys) and all(keys.values())) if hints else None,
        "paused": sorted(now.paused),
        "problems": problems_view(now.problems),
        "ended": now.ended,
        "error": now.error,
        "engine": now.speech_engine if game.words else None,
    }


def announcement_view(model: GameViewModel, now: Snapshot) -> View:
    """The ruling that is shown large at this moment, and the remark beside it."""
    moment, remark = model.large(now.now), " ".join(in_english(each).text for each in model.remarks(now.now))
    margin_ms = model.margin_ms(first) if moment and isinstance(first := moment.lines[0], Ruling) else None
    return {"verdict": moment and verdict_view(moment, margin_ms), "remark": remark or None}


def flips_view(flips: Sequence[Flip], newest: int) -> list[View]:
    """The newest few, and each player's last, which may still be on top of their pile."""
    lasts = {flip.player: flip for flip in reversed(flips)}.values()
    chosen = [flip for age, flip in enumerate(flips) if age < newest or flip in lasts]
    return [{"id": flip.id, "player": flip.player, "card": flip.card and str(flip.card)} for flip in chosen]


def _seat_view(game: Game, state: State, name: str) -> View:
    animal = game.animals[name] if game.menagerie else None
    return {
        "name": name,
        "cards": state.cards[name],
        "points": state.points[name],
        "pile": _pile_view(state.piles[name]),
        "out": name not in state.players_in,
        "last_chance": name in state.last_chance,
        "turn_over": name in state.turn_over,
        "animal": animal,
        "call": NOISES[animal] if animal and game.rules.call != "animal" else animal,
    }


def _challenge_view(game: Game, state: State) -> View | None:
    if (challenge := state.challenge) is None:
        return None
    demand = game.variant_rules.demand(challenge.card)
    return {"challenger": challenge.challenger, "card": str(challenge.card), "owed": challenge.owed, "of": demand}


def _pile_view(pile: Pile) -> View:
    return {"size": len(pile), "top": str(pile[-1]) if pile and pile[-1] else None}


def _marked_pile(pile: PileView, to_fractions: PictureMap) -> View:
    corners = [[round(float(x), 3), round(float(y), 3)] for x, y in to_fractions(pile.outline)]
    return {"outline": corners, "card": pile.card and str(pile.card), "owner": pile.owner, "kind": pile.kind}


def _count_view(state: State) -> View:
    following = RANKS[(RANKS.index(state.counted) + 1) % len(RANKS)] if state.counted else RANKS[0]
    return {"last": state.counted, "next": following}


def _seconds_left(state: State, now: float) -> int | None:
    left = state.seconds_left if state.ends_at is None or state.over else state.ends_at - now
    return None if left is None else max(0, round(left))


def _hint(game: Game, state: State, by_buzzer: bool) -> View | None:
    if not state.matches or state.ask:
        return None
    match = state.matches[0]
    act = "Buzz!" if game.by_shout else "Slap it!"
    if game.by_shout and not by_buzzer:
        act = f"Shout \u201c{game.variant_rules.words_for(match)}!\u201d"
    return {"cards": [str(card) for card in match.cards], "act": act}
