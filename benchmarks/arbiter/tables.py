"""Prints marks as rows of a table."""

from collections import Counter
from statistics import quantiles

from benchmarks.arbiter.marks import Marks

MOST_FLIPS_LOST = 3
"""The aim: never to be lost for longer."""
HEADING = (
    f"{'':32} games   flips rulings   right  asked missed   wrong  stands | final counts "
    f"| lost: runs  over {MOST_FLIPS_LOST} longest | x real time"
)


def row(name: str, marks: Marks) -> str:
    """Shares are of the true rulings; `stands` is the part of `wrong` that was never withdrawn."""
    counts, rulings = marks.counts, max(1, marks.counts["rulings"])
    right, asked, missed, wrong, stands = (
        counts[key] / rulings for key in ("right", "asked", "missed", "wrong", "wrong_standing")
    )
    return (
        f"{name:32} {counts['games']:5} {counts['flips']:7} {counts['rulings']:7} {right:7.2%} {asked:6.2%} "
        f"{missed:6.2%} {wrong:7.2%} {stands:7.2%} | {counts['counts_right'] / counts['games']:12.1%} "
        f"| {marks.lost.total():10} {_over(marks.lost):7} {max(marks.lost, default=0):7} "
        f"| {marks.game_s / max(marks.cpu_s, 1e-9):11.0f}"
    )


def details(marks: Marks) -> str:
    """What does not fit in a row: the numbers of rulings, the lengths of the runs and the delay."""
    counts, flips = marks.counts, max(1, marks.counts["flips"])
    lines = [
        f"wrong rulings: {counts['wrong']}, of which {counts['wrong_asks']} were asks where nothing was due; "
        f"{counts['wrong_standing']} still stand. Right ones that still stand: {counts['right_standing']}",
        "flips, as finally logged: "
        + ", ".join(f"{kind} {counts[f'flips_{kind}'] / flips:.2%}" for kind in ("right", "unread", "missed", "wrong")),
        f"piles wrong after {_flips(marks.lost) / flips:.2%} of flips; runs by length: {_lengths(marks.lost)}",
        f"only decks wrong after {_flips(marks.miscounted) / flips:.2%}; runs by length: {_lengths(marks.miscounted)}",
    ]
    if len(marks.delays_s) > 1:
        cuts = quantiles(marks.delays_s, n=20, method="inclusive")
        lines.append(f"delay of a ruling: median {cuts[9]:.2f} s, 95th percentile {cuts[18]:.2f} s")
    return "\n".join(f"  {line}" for line in lines)


def _over(runs: Counter[int]) -> int:
    return sum(number for length, number in runs.items() if length > MOST_FLIPS_LOST)


def _flips(runs: Counter[int]) -> int:
    return sum(length * number for length, number in runs.items())


def _lengths(runs: Counter[int]) -> str:
    bands = {
        "1": (1, 1),
        "2": (2, 2),
        "3": (3, 3),
        "4-5": (4, 5),
        "6-10": (6, 10),
        "11-30": (11, 30),
        "more": (31, 1e9),
    }
    return ", ".join(
        f"{name}: {sum(number for length, number in runs.items() if low <= length <= high)}"
        for name, (low, high) in bands.items()
    )
