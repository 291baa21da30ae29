"""The taps that say where the cards really are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from snapref.errors import BadInput
from snapref.messages import some_cards
from snapref.rules import Pile, Recount, State
from snapref.rules.recount import whole_centre
from snapref.session.taps.tap import Tap, Viewpoint


@dataclass(frozen=True)
class CountChanges:
    """How many cards to add to each place, or take from it. Play that goes on meanwhile is not wiped out."""

    players: Mapping[str, int] = field(default_factory=dict)
    centre: int = 0
    pots: Sequence[int] = ()
    """Oldest first."""

    @property
    def total(self) -> int:
        """By how much the deck grows."""
        return sum(self.players.values()) + self.centre + sum(self.pots)


def change_counts(view: Viewpoint, changes: CountChanges, *, resizes_deck: bool = False) -> Tap:
    """Raises BadInput if the cards no longer add up, unless the players say that some were lost or found."""
    state = view.state
    if view.referee.game.mid_game:
        raise BadInput("This game was joined in the middle, so its cards are not counted.")
    if any(changes.pots) and len(changes.pots) != len(state.pots):
        raise BadInput("A pot has been made or won meanwhile. Look at the counts again.")
    first_count = None in state.cards.values()  # as with a picture deck of unknown size
    if changes.total and not (resizes_deck or first_count):
        total = cards_in_play(state)
        raise BadInput(f"That makes {some_cards(total + changes.total)}, but there are {total} in the game.")
    cards = {name: (state.cards[name] or 0) + change for name, change in changes.players.items() if change}
    if min(cards.values(), default=0) < 0:
        raise BadInput("Cards have been played meanwhile, and there are not that many. Look at the counts again.")
    if not (cards or changes.centre or any(changes.pots)):
        return ()
    # The players have seen every count and agreed with it, so all must outlast the arbiter's second thoughts.
    pots = tuple(map(_resized, state.pots, changes.pots)) if any(changes.pots) else state.pots
    recount = Recount(
        view.recount_t,
        cards={name: held or 0 for name, held in state.cards.items()} | cards,
        centre=_resized(whole_centre(state), changes.centre) if changes.centre else None,
        pots=pots if view.referee.game.own_piles else None,
        keeps_total=not changes.total,
    )
    return (recount,)


def award(view: Viewpoint, player: str, piles: Sequence[str] = (), pots: Sequence[int] = ()) -> Tap:
    """Gives a player the centre pile, or in a game with own piles those of these players and these pots."""
    state, game = view.state, view.referee.game
    if any(not 0 <= pot < len(state.pots) for pot in pots):
        raise BadInput("That pot is no longer there.")
    won = [state.piles[name] for name in set(piles)] + [state.pots[pot] for pot in set(pots)]
    cards = sum(map(len, won)) if game.own_piles else state.centre_size
    if not cards:
        raise BadInput("There are no cards there to give.")
    held = state.draw[player]
    recount = Recount(
        view.recount_t,
        draw={} if held is None else {player: held + cards},
        piles=dict.fromkeys(piles, ()),
        pots=tuple(pot for index, pot in enumerate(state.pots) if index not in pots) if pots else None,
        centre=None if game.own_piles else (),
        turn=player if game.variant_rules.winner_leads else None,
        keeps_total=True,
    )
    return (recount,)


def cards_in_play(state: State) -> int:
    """All that are in the game, wherever they lie."""
    return sum(cards or 0 for cards in state.cards.values()) + sum(map(len, state.pots)) + state.centre_size


def _resized(pile: Pile, change: int) -> Pile:
    """The top cards stay as they are."""
    if len(pile) + change < 0:
        raise BadInput("Cards have been taken meanwhile, and there are not that many. Look at the counts again.")
    return (None,) * change + pile[max(0, -change) :]
