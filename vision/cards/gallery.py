"""The pictures of a picture deck, gathered as they are seen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from vision.cards.appearance import SLIPS, Appearance
from vision.cards.classifier import sigmoid
from vision.cards.likeness import Comparer, Likeness

MOST_PICTURES = 200
VIEWS_KEPT = 3
"""Of each picture, as glare and shadow change it from place to place."""
_CANDIDATES = 3  # alignments tried for each view, chosen at a glance
_PLAINLY_SAME = 7.0  # a logit after which no candidate that is much worse at a glance is tried
_MUCH_WORSE = 0.12  # by correlation at a glance
_WORTH_SLIPPING = 0.45  # the correlation at a glance from which a view is compared again beside its outline
_SAME, _NEW = 3.0, -0.5  # logits above which a view is kept as one of a known picture, and below which it is new
_SLIPPED = 1.4  # the logit that a view needs once its outline has been moved: that of a picture which is read
_DIFFERENT_VIEW = 0.93  # the correlation below which a view of a known picture is worth keeping as well
# The least share of a card that must show, to name it and to take it for a new picture.
_ENOUGH_TO_NAME, _ENOUGH_TO_ADD = 0.4, 0.7
_PASSING_KEPT = 4
_TWINS = 0.85  # the correlation from which two different pictures are near twins
_TWINS_NOTICED = 3  # so many such pictures make a deck of near twins
_TWIN_CAUTION = 2.5  # taken off each logit in such a deck, whose cards are likelier to look the same and not be
_SPLIT = 0.02  # the probability that is left to the other name of a picture that was taken for two


@dataclass(eq=False)
class Picture:
    """One picture of the deck, with the best views of it first."""

    views: list[Appearance]
    name: str | None = None
    """Such as "P7", given when it is first seen in play."""
    deck_size: int | None = None
    """Of the deck that it belongs to, if the players have said."""
    passing: bool = False
    """It was seen, but not yet at rest on the table, so it may be a blur or no card."""
    has_twin: bool = False
    other_names: tuple[str, ...] = ()
    """Those under which it went before two pictures were found to be one."""
    same_as: "Picture | None" = None


Match = Mapping[Picture, float]
"""The probability of each picture that a view could be. What is left is that of its being none of them."""


class Gallery:
    """Tells which picture a view shows, and adds those that are new. It starts with those `kept` from other games."""

    def __init__(self, kept: Iterable[Picture] = ()) -> None:
        self.pictures = list(kept)[-MOST_PICTURES:]
        self.named = max((int(each.name[1:]) for each in self.pictures if each.name), default=0)
        """How many pictures have been given a name."""

    @property
    def has_near_twins(self) -> bool:
        """Whether several of the pictures in play differ from another in only a small part."""
        return sum(each.has_twin for each in self.pictures if each.name) >= _TWINS_NOTICED

    def snapshot(self) -> tuple[Picture, ...]:
        """Copies of the pictures that have been seen in play, in this game or another, which any thread may read."""
        return tuple(replace(each) for each in self.pictures if not each.passing)

    def identify(self, view: Appearance, *, learn: bool) -> Match:
        """Which picture this is. With `learn`, a clear view of a new picture adds it, and one of an old one is kept."""
        if view.share_shown < _ENOUGH_TO_NAME:
            return {}
        found = self._compare(view)
        if not any(each.logit > _NEW for picture, each in found.items() if not picture.passing):
            found |= self._compare_slipped(view)
        caution = _TWIN_CAUTION * self.has_near_twins
        logits = {picture: likeness.logit for picture, likeness in found.items()}
        # A passing picture may be a poor view of a known one, and must not keep a better view from that.
        if any(logit > _NEW for picture, logit in logits.items() if not picture.passing):
            logits = {picture: logit for picture, logit in logits.items() if not picture.passing}
        best = max(logits, key=logits.__getitem__, default=None)
        clear = learn and view.share_shown >= _ENOUGH_TO_ADD
        if best is None or logits[best] < _NEW:
            if not clear or not (new := self._add(view)):
                return _probabilities(logits)
            new.has_twin = any(each.print > _TWINS for each in found.values())
            return _probabilities({**logits, new: _PLAINLY_SAME})
        if clear and logits[best] - caution > _SAME:
            self._keep(best, view, found[best])
            for other in [each for each in logits if each is not best and logits[each] > _SAME + caution]:
                if self._merged(best, other):
                    best = best.same_as or best
                    logits = {each: logit for each, logit in logits.items() if not each.same_as}
        return _probabilities({picture: logit - caution for picture, logit in logits.items()})

    def names(self, match: Match, sure: float) -> dict[str, float]:
        """A match by name, likeliest first. A picture that is at least this `sure` gets a name if it has none."""
        named: dict[str, float] = {}
        for picture, p in match.items():
            picture = current(picture)
            if p >= sure and picture.name is None:
                self.named += 1
                picture.name, picture.passing = f"P{self.named}", False
                self.pictures += [] if picture in self.pictures else [picture]
            if picture.name:
                named[picture.name] = named.get(picture.name, 0.0) + p * (1 - _SPLIT * bool(picture.other_names))
                named |= dict.fromkeys(picture.other_names, p * _SPLIT / max(1, len(picture.other_names)))
        return dict(sorted(named.items(), key=lambda each: -each[1]))

    def _compare(self, view: Appearance) -> dict[Picture, Likeness]:
        views = [(picture, each) for picture in self.pictures for each in picture.views]
        if not views:
            return {}
        angles, glances = view.turned_glances
        scores = np.array([each.glance for _, each in views]) @ glances.T
        # Of the turns of a round card, only those that are better than their neighbours are different alignments.
        if view.is_round:
            scores[(scores < np.roll(scores, 1, axis=1)) | (scores < np.roll(scores, -1, axis=1))] = -1
        comparer, found, tried = Comparer(view), dict[Picture, Likeness](), list[tuple[Picture, Appearance]]()
        for place in np.argsort(-scores, axis=None)[: _CANDIDATES * VIEWS_KEPT * 2]:
            (picture, other), turn = views[place // len(angles)], place % len(angles)
            settled = any(each.logit > _PLAINLY_SAME for each in found.values())
            if len(tried) == _CANDIDATES or (settled and scores.flat[place] < scores.max() - _MUCH_WORSE):
                break
            tries = sum(each is picture for each, _ in tried)
            if tries == _CANDIDATES - 1 or (tries and found[picture].logit > _SAME):
                continue
            tried.append((picture, other))
            likeness = comparer.compare(other, float(angles[turn]))
            found[picture] = max(likeness, found.get(picture, likeness), key=lambda each: each.logit)
        return found

    def _compare_slipped(self, view: Appearance) -> dict[Picture, Likeness]:
        """The known picture, if any, that a view shows once its outline is moved: on a pile it may be a border off."""
        views = [(picture, each) for picture in self.pictures if not picture.passing for each in picture.views]
        if not views:
            return {}
        scores = view.slipped_glances() @ np.array([each.glance for _, each in views]).T
        for place in np.argsort(-scores.max(axis=(0, 1)))[: _CANDIDATES - 1]:
            slip, turn = np.unravel_index(scores[..., place].argmax(), scores.shape[:2])
            if scores[slip, turn, place] > _WORTH_SLIPPING:
                (picture, other), angle = views[place], float(view.turned_glances[0][turn])
                likeness = Comparer(view.slipped(SLIPS[slip])).compare(other, angle)
                if likeness.logit > _SLIPPED:
                    return {picture: likeness}
        return {}

    def _add(self, view: Appearance) -> Picture | None:
        """Makes room by dropping passing pictures, and then those of other games."""
        for dropped in [each for each in self.pictures if each.passing][: 1 - _PASSING_KEPT]:
            self.pictures.remove(dropped)
        if len(self.pictures) >= MOST_PICTURES:
            if not (spare := next((each for each in self.pictures if not each.name), None)):
                return None
            self.pictures.remove(spare)
        self.pictures.append(Picture([view], passing=True))
        return self.pictures[-1]

    @staticmethod
    def _keep(picture: Picture, view: Appearance, likeness: Likeness) -> None:
        if likeness.print < _DIFFERENT_VIEW or view.quality > picture.views[0].quality + 0.02:
            picture.views = sorted([*picture.views, view], key=lambda each: -each.quality)[:VIEWS_KEPT]

    def _merged(self, one: Picture, other: Picture) -> bool:
        """Makes one picture of two that a view fits, unless they are twins. The one that was named first stays."""
        if one.has_twin or other.has_twin:
            return False
        kept, gone = sorted((one, other), key=lambda each: int(each.name[1:]) if each.name else np.inf)
        kept.views = sorted([*kept.views, *gone.views], key=lambda each: -each.quality)[:VIEWS_KEPT]
        kept.other_names += (*gone.other_names, *filter(None, [gone.name]))
        gone.same_as = kept
        self.pictures.remove(gone)
        return True


def current(picture: Picture) -> Picture:
    """The picture itself, or the one that it has been found to be."""
    return current(picture.same_as) if picture.same_as else picture


def _probabilities(logits: Mapping[Picture, float]) -> dict[Picture, float]:
    """A view that fits one picture well does not rule out another that it fits too, as they may be one picture."""
    odds = {picture: float(np.exp(min(logit, _SAME))) for picture, logit in logits.items()}
    known = sigmoid(float(np.logaddexp.reduce(list(logits.values())))) if logits else 0.0
    return {picture: known * each / sum(odds.values()) for picture, each in odds.items()}
