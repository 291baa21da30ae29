"""The one error of the rules, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class RuleError(ValueError):
    """A card, player or setting that no game can have. The message gives the cause and the remedy."""


def unknown(what: str, given: object, known: Iterable[str]) -> str:
    """Says that `given` is none of `known`, and names the likely one if it looks misspelt."""
    choices = list(known)
    folded = {choice.casefold(): choice for choice in choices}
    text = str(given)[:40]
    close = get_close_matches(text.casefold(), folded, n=1, cutoff=0.7)
    remedy = f"did you mean {folded[close[0]]!r}?" if close else f"use one of: {', '.join(choices)}"
    return f"unknown {what} {text!r}; {remedy}"
