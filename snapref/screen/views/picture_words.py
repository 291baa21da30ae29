"""A ruling as pictures, for those who cannot read: the cards that matched, and which cards go where next."""

from collections.abc import Mapping

from snapref.messages.cheers import PATTERN_NAMES
from snapref.rules import Code, Ruling
from snapref.screen.screens.base import View

_STEPS: Mapping[Code, tuple[str, str | None]] = {
    Code.TAKE_BOTH_PILES: ("piles", "player"),
    Code.TAKE_PILES: ("piles", "player"),
    Code.TAKE_CENTRE: ("pile", "player"),
    Code.TAKE_CENTRE_AND_SHUFFLE: ("pile", "player"),
    Code.POOL_PILES: ("piles", "middle"),
    Code.ADD_TO_POT: ("pile", "middle"),
    Code.FORFEIT_PILE: ("pile", "middle"),
    Code.PAY_PLAYER: ("card", "other"),
    Code.PAY_CENTRE: ("card", "under"),
    Code.DEAL_AGAIN: ("pile", "shuffle"),
    Code.NEW_DECK: ("pile", "shuffle"),
    Code.LEAVE_CENTRE: ("flip", None),
    Code.LEAVE_POTS: ("flip", None),
    Code.NO_PILE_TO_LOSE: ("flip", None),
    Code.ROBOT_SLIPPED: ("flip", None),
}
"""What moves, and where to. js/game/pictures.js draws each of these."""


def ruling_pictures(ruling: Ruling) -> View:
    """A ruling that was read back from a log has only its words, and so no pictures."""
    match, todo = ruling.why and ruling.why.match, ruling.todo
    shown = match.cards[::-1] if match else (ruling.why.card,) if ruling.why and ruling.why.card else ()
    step = None
    if todo and todo.code in _STEPS:
        what, where = _STEPS[todo.code]
        to = {"player": todo.player, "other": todo.other}.get(where or "")
        step = {"what": what, "where": "player" if to else where, "player": to}
    return {
        "cards": ruling.cards,
        "faces": [str(card) for card in shown],
        "pattern": PATTERN_NAMES.get(match.kind) if match else None,
        "step": step,
    }
