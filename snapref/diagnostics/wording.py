"""Explanations in words that a parent can follow."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf

from snapref.arbiter import Action, ActionKind, Alternative, Explanation
from snapref.diagnostics.case import Case
from snapref.diagnostics.evidence_wording import EvidenceWording, card_name, percent
from snapref.diagnostics.explanations import MOMENT_S, NEAR_S, states_before, withdrawal
from snapref.messages import in_english, listed, some_cards
from snapref.rules import Call, Card, Correction, Notice, Recount, Retract, Ruling, Slap, State

ACTIONS: Mapping[ActionKind, str] = {
    "flip": "{who} flipped {card}",
    "unseen_flip": "{who} flipped a card that I did not see",
    "slap": "{who} slapped",
    "call": "{who} called",
    "misread": "a card that I misread was really {card}",
    "unseen_match": "there was a match that I did not see",
    "reach": "{who} reached for the pile without slapping",
    "take": "{who} took a pile",
    "lift": "{who} picked up a pile",
    "move": "{who} moved a pile",
    "bare": "an old card was uncovered",
    "pot": "{who} made a pot",
    "turn_over": "{who} turned their pile over",
    "ignored_ruling": "the players went on without following a ruling",
    "miscount": "my count of the cards that {who} holds was wrong",
    "clutter": "something that I saw or heard was no part of the game",
}
LEAST_SHOWN = 0.005
"""A less likely alternative is left out of the words, though not out of the JSON."""
_ABOUT_A_CLAIM = ("open", "late", "unsure", "warning")


def in_words(found: Sequence[Explanation], case: Case) -> Iterator[str]:
    """The lines to print. Evidence that the last explanation has just listed is not listed again."""
    wording, last = EvidenceWording(case), None
    for each, state in zip(found, states_before(found, case), strict=True):
        if last:
            yield ""
        yield from _heading(each, case)
        if not last or (each.evidence, each.alternatives) != (last.evidence, last.alternatives):
            if not withdrawal(each.ruling, case.log) and (lying := _on_the_table(state)):
                yield f"  {lying}"
            yield from _body(each, wording, from_the_senses=bool(case.runs))
        last = each


def nothing_there(at: float | None, case: Case) -> Iterator[str]:
    """The lines to print when there is nothing to explain. For a moment, they tell what the senses did report."""
    if at is None:
        yield "Nothing was ruled, and I noticed no call or slap."
        return
    yield f"Nothing was ruled within {NEAR_S:.0f} s of {at:.1f} s, and I noticed no call or slap."
    inputs = (item for run in case.runs for item in run.inputs)
    if told := EvidenceWording(case).lines(item for item in inputs if abs(getattr(item, "t", inf) - at) <= NEAR_S):
        yield "  What I saw and heard:"
        yield from (f"    {line}" for line in told)


def in_short(ruling: Ruling) -> str:
    """Such as "north wins 6 cards"."""
    cards = "the cards" if ruling.cards is None else some_cards(ruling.cards)
    return {
        "win": f"{ruling.player} wins {cards}",
        "tie": "a tie",
        "miscall": f"a miscall by {ruling.player}",
        "ask": f"I ask who was first: {listed(ruling.players, 'or')}" if ruling.players else "I ask who was first",
        "out": f"{ruling.player} is out",
        "redeal": "the pile is dealt again",
        "game_over": f"{ruling.player} wins the game" if ruling.player else "the game is a draw",
    }.get(ruling.kind, " ".join(filter(None, (ruling.kind, ruling.player))))


def _heading(explanation: Explanation, case: Case) -> Iterator[str]:
    t, ruling = explanation.t, explanation.ruling
    if ruling is None:
        yield f"At {t:.1f} s: no ruling"
        yield f"  {_why_none(explanation, case)}"
        return
    yield f"At {t:.1f} s: {in_short(ruling)}"
    if reason := in_english(ruling).reason:
        yield f"  {reason}"
    if retract := withdrawal(ruling, case.log):
        yield f"  This was withdrawn at {retract.t:.1f} s, {_withdrawn_by(retract, case)}."


def _on_the_table(state: State) -> str:
    """The cards that the rules looked at."""

    def named(card: Card | None) -> str:
        return card_name(card) if card else "an unread card"

    if state.centre:
        under = f", over {' and '.join(map(named, state.centre[-2:-4:-1]))}" if len(state.centre) > 1 else ""
        return f"By my count the pile had {some_cards(state.centre_size)}: {named(state.centre[-1])} on top{under}."
    tops = [f"{named(pile[-1])} on {player}'s pile" for player, pile in state.piles.items() if pile]
    tops += [f"{named(pot[-1])} on a pot" for pot in state.pots]
    return f"The top {'cards were' if len(tops) > 1 else 'card was'} {listed(tops)}." if tops else ""


def _why_none(explanation: Explanation, case: Case) -> str:
    t = explanation.t
    notices = (line for line in case.log if isinstance(line, Notice) and line.kind in _ABOUT_A_CLAIM)
    if notice := next((each for each in notices if abs(each.t - t) < MOMENT_S / 10), None):
        return in_english(notice).text
    race_s = case.game.longest_race_ms / 1000
    rulings = (line for line in case.log if isinstance(line, Ruling) and line.kind in ("win", "tie", "ask"))
    if race := next((each for each in rulings if 0 <= t - each.t <= race_s and not withdrawal(each, case.log)), None):
        return f"This came {t - race.t:.2f} s after the first claim. The slower players of a race lose nothing."
    claims = (line for line in case.log if isinstance(line, Call if case.game.by_shout else Slap))
    if any(abs(getattr(claim, "t", inf) - t) < MOMENT_S / 10 for claim in claims):
        needs_word = ' A slap counts only with the word "snap".' * case.game.slaps_need_the_word
        return f"By the rules, this claim wins nothing and costs nothing.{needs_word}"
    claim = "call" if case.game.by_shout else "slap"
    return f"I did not take this for a {claim}, or was not sure enough that it was one."


def _withdrawn_by(retract: Retract, case: Case) -> str:
    changes = (line for line in reversed(case.log[: case.log.index(retract)]) if not isinstance(line, Retract))
    cause = next(changes, None)
    tapped = isinstance(cause, Correction | Recount) and cause.source == "tapped"
    return "when the players corrected it" if tapped else "when I had seen more"


def _body(explanation: Explanation, wording: EvidenceWording, from_the_senses: bool) -> Iterator[str]:
    decks_matter = bool(explanation.ruling and explanation.ruling.kind in ("out", "redeal", "game_over"))
    if told := wording.lines(explanation.evidence, decks_matter):
        yield "  What I saw and heard:" if from_the_senses else "  What the log holds:"
        yield from (f"    {line}" for line in told)
    shares: dict[tuple[str, str], float] = {}
    for each in explanation.alternatives:
        key = _story(each), "; ".join(map(in_short, each.rulings)) or "no ruling"
        shares[key] = shares.get(key, 0.0) + each.probability
    likely = sorted((key for key in shares if shares[key] >= LEAST_SHOWN), key=shares.__getitem__, reverse=True)
    for place, (story, outcome) in enumerate(likely):
        title = "It could also be that" if place else "What I think happened"
        yield f"  {title} ({percent(shares[story, outcome])} likely):"
        same_story = place and story == likely[0][0]
        yield f"    {'the same happened, after something else earlier in the game' if same_story else story}."
        if len({outcome for _, outcome in likely}) > 1:
            yield f"    That gives: {outcome}."


def _story(alternative: Alternative) -> str:
    return ", then ".join(map(_action, alternative.actions)) or "nothing happened"


def _action(action: Action) -> str:
    card = card_name(action.card) if action.card else "a card that I could not read"
    return ACTIONS[action.kind].format(who=action.player or "somebody", card=card)
