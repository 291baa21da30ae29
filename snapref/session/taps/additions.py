"""The taps that add a flip or a claim which the referee missed."""

from dataclasses import replace

from snapref.errors import BadInput
from snapref.rules import Call, Card, Claim, Flip, Slap
from snapref.session.taps.corrections import name_card
from snapref.session.taps.tap import Tap, Viewpoint, state_until

SAME_FLIP_S = 1.5
"""An unread flip by the same player this near is the one that is meant: about one turn of play."""


def add_flip(view: Viewpoint, t: float, player: str, card: Card | None) -> Tap:
    """Says that a player flipped this card at `t`."""
    near = (each for each in view.referee.since(t - SAME_FLIP_S) if each.t <= t + SAME_FLIP_S)
    unread = [each for each in near if isinstance(each, Flip) and each.player == player and each.card is None]
    if unread and (nearest := min(unread, key=lambda each: abs(each.t - t))).id is not None:
        return name_card(view, nearest.id, card)
    return (Flip(t, player, card, tapped=True),)


def add_claim(view: Viewpoint, t: float, player: str) -> Tap:
    """Says that a player slapped or called at `t`. Raises BadInput if that would come to nothing."""
    referee, game = view.referee, view.referee.game
    variant, state = game.variant_rules, state_until(game, referee.observations, t)
    if not variant.claim_types:
        raise BadInput("Nobody slaps or calls in this game.")
    match, claims = next(iter(state.matches), None), list[Claim]()
    if Slap in variant.claim_types:
        claims.append(Slap(t, player, tapped=True))
    if not claims or variant.slaps_need_the_word:
        words = game.pair_words(*match.players)[0] if match and match.kind == "pair" else "snap"
        claims.append(Call(t, player, "snap pot" if match and match.kind in ("pot", "pots") else words, tapped=True))
    preview = referee.preview(*(replace(each, id=f"supposed-{place}") for place, each in enumerate(claims)))
    if not (preview.rulings or any(notice.kind == "warning" for notice in preview.notices)):
        raise BadInput("At that moment it would count for nothing. Try another moment, or give the cards directly.")
    return tuple(claims)
