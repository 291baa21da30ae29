"""How a game went, for its last screen and for the list of past games."""

from statistics import median

from snapref.messages.cheers import awards
from snapref.rules import Game, Statistics
from snapref.screen.screens.base import View


def results_view(game: Game, stats: Statistics) -> View:
    """Each player's award, wins, miscalls and reaction times, and the counts of cards over time."""
    players, given = [], awards(game, stats)
    for name in game.claimants:
        own = stats.players[name]
        times = [ms / 1000 for ms in own.reactions_ms]
        speed = {"fastest": min(times, default=None), "usual": median(times) if times else None}
        award = given[name]._asdict() if name in given else None
        players.append({"name": name, "award": award, "wins": own.wins, "miscalls": own.miscalls, **speed})
    counts = () if game.variant_rules.plays_for_points else stats.cards_over_time
    return {
        "players": players,
        "cards": [[round(t, 1), *(cards[name] for name in game.players)] for t, cards in counts],
    }
