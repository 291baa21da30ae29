"""A picture deck as the page gets it. The pictures themselves are fetched from /_/card."""

from collections.abc import Sequence

from snapref.formats.gallery_file import portrait_jpeg
from snapref.rules import Game
from snapref.screen.screens.base import View
from snapref.session import Snapshot
from vision.cards.gallery import Picture


def deck_view(game: Game, now: Snapshot) -> View | None:
    """None for an ordinary deck. Each picture's `version` changes when a better view of it is seen."""
    state = now.state
    if not state.pictures:
        return None
    named = sorted((each for each in now.pictures if each.name), key=lambda each: int(str(each.name)[1:]))
    return {
        "pictures": [{"card": each.name, "version": id(each.views[0]) % 2**32} for each in named],
        "size": state.deck_size,
        "can_count": not game.mid_game,
        "slaps": game.variant == "slapjack",
        "slap": state.slap_picture and str(state.slap_picture),
    }


def card_jpeg(pictures: Sequence[Picture], card: str) -> bytes | None:
    """The best view of the picture that has this name."""
    found = next((each for each in pictures if card in (each.name, *each.other_names)), None)
    return portrait_jpeg(found.views[0]) if found else None
