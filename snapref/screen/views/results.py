"""How a game went, for its last screen and for the list of past games."""

from statistics import median

from snapref.rules import Game, Statistics
from snapref.screen.screens.base import View


def results_view(game: Game, stats: Statistics) -> View:
    """Each player's wins, miscalls and reaction times, and the counts of cards over time."""
    players = []
    for name in game.players:
        own = stats.players[name]
        times = [ms / 1000 for ms in own.reactions_ms]
        speed = {"fastest": min(times, default=None), "usual": median(times) if times else None}
        players.append({"name": name, "wins": own.wins, "miscalls": own.miscalls, **speed})
    return {
        "players": players,
        "cards": [[round(t, 1), *(cards[name] for name in game.players)] for t, cards in stats.cards_over_time],
    }
