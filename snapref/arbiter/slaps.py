"""Tells slaps from the other hands that come to the centre pile: flipping, collecting, tidying and hovering."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from snapref.arbiter.books import Books
from snapref.arbiter.clerk import Clerk
from snapref.arbiter.eyes import Eyes
from snapref.arbiter.order import SlapClock
from snapref.arbiter.seating import Seating
from snapref.arbiter.stacks import Stacks
from snapref.rules import Call, Correction, Observation, Slap
from vision.changes import Landing, Touch

# Speeds are in card widths a second, of which 16 are 1 m/s. Real reaches that were no slaps peaked at 19.
_SLAP = 23.0
_SLAP_IF_HEARD = 20.0
_FASTEST_FLIP = 27.0  # in simulated games
_UNSURE_SPEED = 6.0  # more is asked of a hand among others, whose last stretch is hidden
_SLAP_ON_HANDS = 9.0  # enough, where it cannot cost a card
_SLAP_ON_A_MATCH = 5.0  # a small child's pat wins a Jack, but would never cost a card
_COVERS = 0.4  # share of the top card; a hand that hides less is beside the pile, or laying a card
_GRAZES = 0.2  # enough, for a fast hand on a match
_COVERS_A_FLIP = 0.6  # a card that is being laid still shows beside a hand that hides less

_LAYS_WITHIN_S = 0.2  # between a hand's arrival and the landing of its card
_SLAMS_WITHIN_S = 0.1
_NO_TIME_TO_FLIP_S = 0.3  # nobody slaps and then lays a card so soon
_SHOW_CARD_S = 0.25  # after a touch, any card that it laid in view has been noticed
_QUIET_SLAP_S = 0.13  # a slap that was not heard waits this long, in case it is a brisk flip
_SAME_HANDS_S = 0.5  # a hand that was confirmed stands for those that land on it
_LIFT_S = 2.5  # how long a hand that may be hiding a card is waited for
TOGETHER_S = 0.03  # beyond the tie window, touches so close are put in order together


def is_slap(touch: Touch, heard: bool = False) -> bool:
    """Whether a touch is a slap even with nothing to slap."""
    least = _SLAP_IF_HEARD if heard else _SLAP
    return touch.cover >= _COVERS and touch.speed >= least + _UNSURE_SPEED * touch.on_hands


class Slaps:
    def __init__(self, clerk: Clerk, stacks: Stacks, books: Books, seating: Seating, eyes: Eyes) -> None:
        self._clerk, self._stacks, self._books, self._seating, self._eyes = clerk, stacks, books, seating, eyes
        self.clock = SlapClock()
        self._touches: list[Touch] = []
        self._laying: list[Touch] = []
        self._landed = -inf
        self._with_hands: list[Touch] = []
        self._penalised: tuple[Touch, Slap] | None = None

    def notice(self, touch: Touch) -> None:
        """Takes a touch as soon as it is seen, while its hand is still there to be confirmed."""
        self._touches = [*self._touches[-16:], touch]
        may_cost = is_slap(touch, heard=True) and not touch.on_hands and not self._clerk.state.match_stands
        if may_cost and self._eyes.sees_hand(self._seating.middle):
            self._with_hands = [*self._with_hands[-4:], touch]

    def explain(self, landing: Landing, waiting: Sequence[Touch]) -> Landing:
        """Finds the hand that laid a card. If the card stayed hidden under it, it landed when the hand did."""
        self._landed = landing.t
        unjudged = [touch for touch in self._touches if touch in waiting or not is_slap(touch)]
        near = [t for t in unjudged if abs(t.t - landing.t) <= (_SLAMS_WITHIN_S if is_slap(t) else _LAYS_WITHIN_S)]
        player = self._seating.owner_of(landing.arm)
        own = [t for t in unjudged if player and self._seating.owner_of(t.arm) == player]
        near += [touch for touch in own if 0 <= landing.t - touch.t <= _NO_TIME_TO_FLIP_S]
        earlier = [touch for touch in unjudged if landing.hidden_since <= touch.t < landing.t]
        if near:
            layer = min(near, key=lambda touch: (is_slap(touch), abs(touch.t - landing.t)))
        elif landing.covers and earlier and self._could_have_hidden(earlier[0], landing):
            layer = earlier[0]
            landing = replace(landing, t=layer.t)
        else:
            self._withdraw_if_laid(landing)
            return landing
        self._laying = [*self._laying[-4:], layer]
        in_turn = self._seating.owner_of(landing.arm) == self._clerk.state.turn
        return landing if in_turn else replace(landing, arm=layer.arm)

    def reached_unseen(self, landing: Landing) -> set[str | None]:
        """Whose hands came gently to the pile, after its old top card was last seen and before this one landed."""
        pile = self._stacks.pile(None)
        if pile is None or not self._books.is_in_play(pile):
            return set()
        start = max(landing.hidden_since, pile.played_at + _LAYS_WITHIN_S)
        between = [touch for touch in self._touches if start < touch.t < landing.t - _LAYS_WITHIN_S]
        return {self._seating.owner_of(touch.arm) for touch in between if not is_slap(touch)}

    def is_ready(self, touch: Touch) -> bool:
        if not self._may_be_slap(touch):
            return True
        waited = self._eyes.until - touch.t
        if waited < self._clerk.game.rules.tie_ms / 1000:
            return False
        may_flip = self._seating.owner_of(touch.arm) in (self._clerk.state.turn, None)
        brisk_flip = touch.cover < _COVERS_A_FLIP or touch.speed < _FASTEST_FLIP
        may_lay = may_flip and brisk_flip and not self._clerk.state.match_stands
        sharp = is_slap(touch) or (touch.on_hands and self._clerk.state.match_stands) or self._race_was_won(touch.t)
        if sharp and not may_lay and not self._may_be_covered(touch):
            no_flip = (self._clerk.state.match_stands and not may_flip) or self._clerk.in_race(touch.t)
            return no_flip or waited >= _QUIET_SLAP_S or self._was_heard(touch)
        if self._clerk.state.match_stands and not may_flip:
            return waited >= _SHOW_CARD_S
        return waited >= _LIFT_S or (waited >= _SHOW_CARD_S and not self._top_unseen_since(touch.t))

    def judge(self, together: Sequence[Touch], earliest: float) -> None:
        """Logs the slaps among touches that came at about the same time."""
        touches = [touch for touch in together if self._may_be_slap(touch)]
        on_others = self._clerk.in_race(together[0].t)
        for timed in self.clock.order(touches) if touches else ():
            player = self._seating.owner_of(timed.touch.arm)
            slap = Slap(max(timed.t, earliest), player, timed.bottom and not on_others, round(timed.sigma_s * 1000))
            word: list[Observation] = [Call(slap.t, None)] if self._clerk.game.slaps_need_the_word else []
            costs = self._clerk.would_cost(slap, *word)
            if costs and not self._is_certain(timed.touch):
                slap, costs = replace(slap, player=None), False
            self._books.spare(slap, *word)
            slap = self._clerk.log(slap)
            self._penalised = (timed.touch, slap) if costs else self._penalised

    def _may_be_slap(self, touch: Touch) -> bool:
        state = self._clerk.state
        if touch in self._laying or (touch.speed < _SLAP and abs(touch.t - self._landed) <= _LAYS_WITHIN_S):
            return False
        if touch.on_hands and (state.match_stands or self._race_was_won(touch.t)):
            return touch.speed >= _SLAP_ON_HANDS  # its cover may be the other hand's
        if state.match_stands:
            return touch.speed >= (_SLAP_ON_A_MATCH if touch.cover >= _COVERS else _SLAP) and touch.cover >= _GRAZES
        in_play = bool(state.centre) and not state.ask
        return (in_play or self._clerk.in_race(touch.t)) and is_slap(touch, self._was_heard(touch))

    def _was_heard(self, touch: Touch) -> bool:
        return bool(self.clock.impacts_near(touch.t, touch.t))

    def _race_was_won(self, t: float) -> bool:
        return self._clerk.in_race(t) and not self._clerk.state.centre

    def _is_certain(self, touch: Touch) -> bool:
        """Nobody is penalised unless the survey model has seen a hand there, and the top card is the one on record."""
        seen = any(abs(touch.t - other.t) < _SAME_HANDS_S for other in self._with_hands)
        return not self._may_be_covered(touch) and (seen or self._eyes.sees_hand(self._seating.middle))

    def _may_be_covered(self, touch: Touch) -> bool:
        """Whether another hand has been at the pile, unexplained, since its top card was last seen."""
        pile = self._stacks.pile(None)
        seen = self._eyes.last_seen(pile.top.id) if pile else None
        if self._clerk.state.match_stands or self._clerk.in_race(touch.t) or pile is None or seen is None:
            return False
        others = (other for other in self._touches if other not in self._laying and not is_slap(other))
        return any(seen < other.t < touch.t - _SLAMS_WITHIN_S for other in others)

    def _top_unseen_since(self, t: float) -> bool:
        pile = self._stacks.pile(None)
        seen = self._eyes.last_seen(pile.top.id) if pile else None
        return seen is not None and seen < t

    def _could_have_hidden(self, touch: Touch, landing: Landing) -> bool:
        later = [other for other in self._touches if touch.t <= other.t < landing.t]
        return (
            touch.t >= self._clerk.settled - _LIFT_S
            and any(other.cover >= _COVERS for other in later)
            and self._clerk.last_claim < touch.t
        )

    def _withdraw_if_laid(self, landing: Landing) -> None:
        """A new card under the hand that was penalised shows that it was slamming that card down."""
        penalised, self._penalised = self._penalised, None
        if penalised and landing.covers:
            touch, slap = penalised
            under_it = touch is self._touches[-1] and landing.hidden_since <= touch.t >= landing.t - _LIFT_S
            if under_it and slap.id is not None and self._seating.owner_of(landing.arm) in (slap.player, None):
                self._clerk.log(Correction(self._eyes.now, (slap.id,), cancel=True, source="seen"))
