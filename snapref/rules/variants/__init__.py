"""One class for each way to play. A new game is a subclass of `Variant`, listed here."""

from collections.abc import Mapping

from snapref.rules.settings import VariantName
from snapref.rules.variants.base import Variant
from snapref.rules.variants.beggar import Beggar
from snapref.rules.variants.own_pile_snap import OwnPileSnap
from snapref.rules.variants.ratscrew import Ratscrew
from snapref.rules.variants.single_pile_snap import SinglePileSnap
from snapref.rules.variants.slapjack import Slapjack
from snapref.rules.variants.solo import SoloSlapjack, SoloSnap

__all__ = ["SOLO_VARIANTS", "VARIANTS", "Variant"]

VARIANTS: Mapping[VariantName, type[Variant]] = {
    "own": OwnPileSnap,
    "single": SinglePileSnap,
    "slapjack": Slapjack,
    "ratscrew": Ratscrew,
    "beggar": Beggar,
}
SOLO_VARIANTS: Mapping[VariantName, type[Variant]] = {"single": SoloSnap, "slapjack": SoloSlapjack}
"""Those that one player can play against the robot."""
