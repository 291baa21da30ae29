"""Says in the log what the camera has shown of the deck: that it has pictures, and which of them is to be slapped."""

from collections.abc import Iterator

from snapref.arbiter.inputs import Input
from snapref.arbiter.model.card_prior import SURE_CARD, picture_named
from snapref.rules import Game, Pack, State
from vision.evidence import Landing, Resighting, Scale

LAID = 0.5
"""The probability of being on the table from which a card says what the deck is."""
RANKS_IN_A_ROW = 2
"""So many cards with ranks show that the deck was taken for a picture deck by mistake."""
_MOMENT_S = 0.002


class DeckWatcher:
    """Takes the arbiter's inputs as they arrive. What it says is beyond doubt, as the players' word is."""

    def __init__(self, game: Game, state: State, *, resumed: bool) -> None:
        self._game, self._pictures, self._ranks_seen = game, state.pictures, 0
        self._size_in_doubt = state.pictures and not (resumed or game.rules.deck or game.hands or game.mid_game)
        self._shown = state.slap_picture is not None
        self._laid: set[int] = set()

    def news(self, item: Input) -> Iterator[Pack]:
        """What this input shows of the deck that the log does not yet say."""
        if isinstance(item, Pack):
            self._pictures = self._pictures if item.cards is None else item.cards == "pictures"
            self._shown |= item.slap is not None
        elif isinstance(item, Scale) and self._size_in_doubt:
            self._size_in_doubt = False
            yield Pack(item.t, cards="pictures", source="seen")
        elif isinstance(item, Landing) and item.on_table >= LAID and not self._game.needs_ranks:
            self._laid = {item.top.track}
            yield from self._seen(item)
        elif isinstance(item, Resighting) and item.top.track in self._laid:
            yield from self._seen(item)

    def _seen(self, item: Landing | Resighting) -> Iterator[Pack]:
        name, p = max(item.top.probs.items(), key=lambda each: each[1], default=("", 0.0))
        if p < SURE_CARD:
            return
        picture, self._laid = picture_named(name), set()
        self._ranks_seen = 0 if picture else self._ranks_seen + 1
        if picture and not self._pictures:
            self._pictures = True
            yield Pack(item.t - _MOMENT_S, cards="pictures", source="seen")
        elif self._pictures and self._ranks_seen == RANKS_IN_A_ROW and self._game.rules.cards == "ranks":
            self._pictures = self._shown = False
            yield Pack(item.t - _MOMENT_S, cards="ranks", source="seen")
        if picture and not self._shown and self._game.variant == "slapjack":
            self._shown = True
            yield Pack(item.t + _MOMENT_S, slap=picture, source="seen")
