"""How quick each player has lately been, and the handicap that evens that out (H3)."""

from statistics import median

from snapref.rules.observations import Claim
from snapref.rules.position import Position
from snapref.rules.settings import MOST_AUTO_HANDICAP_MS

REACTIONS_KEPT = 5
GUESS_MS = 100
"""A claim any sooner after the card was a guess, as in a sprinter's false start."""
UNSEEN_REACTION_MS = 700
"""Stands for the reaction of a player with the largest handicap, until they have been timed."""


def note_reaction(position: Position, claim: Claim) -> None:
    """Times a player's first claim in the race that is open, whether it wins or not."""
    player, since = claim.player, position.race_flip_at
    if player is None or since is None or player in position.raced:
        return
    position.raced += (player,)
    if (reaction := claim.ms - position.stopped_ms - since) >= GUESS_MS:
        position.reactions[player] = (*position.reactions.get(player, ()), reaction)[-REACTIONS_KEPT:]


def usual_reaction_ms(position: Position, player: str, at_first: float) -> float:
    """Returns the median of a player's latest reactions. `at_first` counts as one of them until there are enough."""
    return median((at_first, *position.reactions.get(player, ()))[-REACTIONS_KEPT:])


def handicap_ms(position: Position, player: str | None) -> int:
    """Returns how much later this player's claims now count (H1, H3). The robot and unknown players have none."""
    game = position.game
    if not position.rules.auto_handicap or player not in game.players:
        return game.handicap_ms(player)
    slowest_at_first = UNSEEN_REACTION_MS + max(map(game.handicap_ms, game.players))
    usual = {
        name: usual_reaction_ms(position, name, slowest_at_first - game.handicap_ms(name)) for name in game.players
    }
    return min(MOST_AUTO_HANDICAP_MS, int(round(max(usual.values()) - usual[player or ""], -1)))
