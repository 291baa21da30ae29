"""What all accounts share when they explain a piece of evidence: the game, the rates, and what the senses can tell."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import dist, hypot, pi, radians
from statistics import median

from snapref.arbiter.inputs import Sensed
from snapref.arbiter.model.account import Account
from snapref.arbiter.rates import COVER_STEPS, HAND_STEPS, SPEED_STEPS, Rates, TouchModel
from snapref.rules import Game
from vision.evidence import (
    Clearing,
    Found,
    Landing,
    Occlusion,
    Resighting,
    Scale,
    TablePoint,
    Touch,
    Visibility,
)

HEARD_WITHIN_S = 0.06
"""How far an impact may be from the moment in the picture, once the usual delay is taken out."""
UNKNOWN_DELAY_S = 0.07
"""How much further a lone slap's sound is sought, to learn that delay. Webcams' pictures often come 0.1 s late."""
HEARING_MEMORY = 0.3
"""How far each clear slap moves the estimate of how often slaps are heard."""
DELAYS_KEPT = 9
ILLEGIBLE = 0.05
"""Of landings from an ordinary deck: no rank is likelier than all the others together."""
LEGIBILITY_MEMORY = 0.2
"""How far each landing moves the estimate of that share for the deck in use."""
TABLE_AREA = 150.0
"""In square card widths: the 70 by 80 cm in which a pile may be put down."""
DRAWN_HOME, HOME_SIGMA = 2.5, radians(15)
"""Card widths from the centre, beyond which a heap's place tells more than the arm on it, and how exactly. Near a
player, the arm mask joins their hand to their body and their other arm."""


def is_clear_slap(touch: Touch) -> bool:
    """Whether a touch is in the top step of every measure, and alone, so that its sound can be learned from it."""
    return (
        touch.speed >= SPEED_STEPS[-2]
        and touch.cover >= COVER_STEPS[-1]
        and touch.hand >= HAND_STEPS[-1]
        and not touch.on_hands
    )


@dataclass(frozen=True, slots=True)
class Context:
    """It changes with the evidence, but never with what an account makes of it."""

    game: Game
    rates: Rates
    card_width: float = 20.0
    """In pixels of the working frame."""
    measured: bool = False
    foreshortening: float = 1.0
    illegible: float = ILLEGIBLE
    """The share of the latest landings that could not be read."""
    occluded: Mapping[int, float] = field(default_factory=dict)
    """For each track that something has come over and that has not been seen since, when that began."""
    surveyed_at: float = 0.0
    decks_seen: Mapping[str, float] = field(default_factory=dict)
    """How often the surveys have lately found each player's deck, since some players hold theirs."""
    impacts: tuple[float, ...] = ()
    """The times of those that were heard near the evidence at hand."""
    hearing: float = 0.0
    """The share of the latest clear slaps that were heard too."""
    sound_delays: tuple[float, ...] = (0.0,)
    """By how much the latest lone slaps were heard later than they were seen."""

    def widths(self, first: TablePoint, second: TablePoint) -> float:
        """The distance between two points on the table, in card widths."""
        return hypot(first[0] - second[0], (first[1] - second[1]) / self.foreshortening) / self.card_width

    def density(self, point: TablePoint, aim: TablePoint | None, spread: float) -> float:
        """How likely a card that is aimed at a place is to land at a point, for each square card width.

        It is Student's t with four degrees of freedom, since now and then a card slides a long way.
        """
        if aim is None:
            return 1 / TABLE_AREA
        return float((1 + (self.widths(point, aim) / spread) ** 2 / 4) ** -3 / (2 * pi * spread**2))

    def arm_odds(
        self, account: Account, arm: TablePoint | None, at: TablePoint | None, sigma: float = 0.0
    ) -> dict[str, float]:
        """For each player, how much likelier their arm is to reach `at` from here than an arm from anywhere."""
        return account.seating.arm_odds(arm, at or account.seating.middle, self.rates.arm_spread, sigma)

    def handler_odds(self, account: Account, event: Landing | Clearing, at: TablePoint | None) -> dict[str, float]:
        """The same for whoever puts down or picks up a heap. One that has left a centre pile lies towards them."""
        middle = account.seating.middle
        if at and not (self.game.own_piles or event.arm_sigma) and self.widths(at, middle) > DRAWN_HOME:
            return self.arm_odds(account, at, middle, HOME_SIGMA)
        return self.arm_odds(account, event.arm, at, event.arm_sigma)

    def owner_odds(self, account: Account, touch: Touch) -> dict[str, float]:
        """The same for a touch, by its direction and by the colours of its arm."""
        arms = self.arm_odds(account, touch.arm, touch.at, touch.arm_sigma)
        colours = account.seating.wardrobe.odds(arms, touch.colours)
        return {player: odds * colours[player] for player, odds in arms.items()}

    def impacts_between(self, start: float, end: float) -> list[float]:
        """The impacts that may belong to touches in this stretch of time, on the picture's clock."""
        times = (impact - median(self.sound_delays) for impact in self.impacts)
        return [t for t in times if start - HEARD_WITHIN_S <= t <= end + HEARD_WITHIN_S]

    def is_heard(self, touch: Touch) -> bool:
        """Whether there is an impact that may be this touch's."""
        return bool(self.impacts_between(touch.t, touch.t))

    def likelihood(self, model: TouchModel, touch: Touch) -> float:
        """Of what was seen and heard of a touch, if it is of one kind."""
        return model.likelihood(touch, self.is_heard(touch), self.hearing)

    def after(self, evidence: Sensed) -> "Context":
        """With what a piece of evidence says about the senses themselves."""
        match evidence:
            case Scale():
                width, measured = evidence.card_width, evidence.measured
                return replace(self, card_width=width, measured=measured, foreshortening=evidence.foreshortening)
            case Occlusion() if evidence.track not in self.occluded:
                return replace(self, occluded={**self.occluded, evidence.track: evidence.t})
            case Resighting():
                return self._without(evidence.top.track)
            case Clearing():
                return self._without(evidence.track)
            case Landing():
                unsure = 1 - max(evidence.top.probs.values(), default=0.0)
                illegible = self.illegible + LEGIBILITY_MEMORY * evidence.on_table * (unsure - self.illegible)
                return replace(self._without(*evidence.covers), illegible=max(illegible, ILLEGIBLE))
            case Visibility():
                return self._without(*self.occluded)
            case Touch() if is_clear_slap(evidence):
                near = self.impacts_between(evidence.t - UNKNOWN_DELAY_S, evidence.t + UNKNOWN_DELAY_S)
                delays = [median(self.sound_delays) + t - evidence.t for t in near if len(near) == 1]
                hearing = self.hearing + HEARING_MEMORY * (bool(near) - self.hearing)
                return replace(self, hearing=hearing, sound_delays=(*self.sound_delays, *delays)[-DELAYS_KEPT:])
        return self

    def sized_by(self, evidence: Found | Landing) -> "Context":
        """Until a card has been measured, the one at hand gives the scale."""
        if self.measured:
            return self
        corners = evidence.top.outline
        sides = sorted(dist(corner, corners[index - 1]) for index, corner in enumerate(corners))
        return replace(self, card_width=max(1.0, (sides[0] + sides[1]) / 2))

    def _without(self, *tracks: int) -> "Context":
        occluded = {track: since for track, since in self.occluded.items() if track not in tracks}
        return replace(self, occluded=occluded)
