"""The taps that change what the referee has logged."""

from dataclasses import replace

from snapref import rules
from snapref.errors import BadInput
from snapref.rules import Answer, Card, Correction, Flip, Id, Notice, Recount, Ruling
from snapref.session.taps.settling import settled
from snapref.session.taps.tap import Tap, Viewpoint, state_until


def answer(view: Viewpoint, player: str | None) -> Tap:
    """Says who was first, or with None that nobody was."""
    said = Answer(view.t, player)
    return settled(view, said) if view.in_the_past else (said,)


def give(view: Viewpoint, ruling: Ruling, player: str) -> Tap:
    """Says that it was this player who won that race, or made that miscall."""
    correction = rules.give(view.referee, ruling, player, view.t)
    return settled(view, view.dated(correction)) if correction else ()


def name_card(view: Viewpoint, flip: Id, card: Card | None) -> Tap:
    """Says which card a flip was."""
    named = next((each for each in view.referee.named([flip]) if isinstance(each, Flip)), None)
    if named is None:
        raise BadInput("That card is no longer in the game.")
    tap = settled(view, view.dated(Correction(view.t, (flip,), card=card)))
    return (*tap, *_renamed_in_its_pile(view, tap, named, card))


def _renamed_in_its_pile(view: Viewpoint, tap: Tap, flip: Flip, card: Card | None) -> Tap:
    """A recount since the flip may have repeated the old name. If so, another gives the new one."""
    referee, own_piles = view.referee, view.referee.game.own_piles
    later = [each for each in referee.since(flip.t + 0.001) if each.t <= view.t]
    if card == flip.card or not any(isinstance(each, Recount) for each in later):
        return ()
    said = [each for each in tap if not isinstance(each, Notice)]
    state = state_until(referee.game, (*referee.observations, *said), view.t)
    pile = state.piles[flip.player] if own_piles else state.centre
    place = (
        len(pile) - 1 - sum(isinstance(each, Flip) and (each.player == flip.player or not own_piles) for each in later)
    )
    if place < 0 or pile[place] != flip.card:
        return ()
    renamed, recount = (*pile[:place], card, *pile[place + 1 :]), Recount(view.recount_t, keeps_total=True)
    if own_piles:
        return (replace(recount, piles={flip.player: renamed}),)
    return (replace(recount, centre=(None,) * state.under + renamed),)
