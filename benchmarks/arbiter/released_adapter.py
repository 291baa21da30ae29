# mypy: ignore-errors
"""The far end of `Released`: a script that imports the released code, not this checkout's, from the folder it is given.

That arbiter asked the camera questions about the present frame. They are answered here from the evidence, in its
favour where the evidence leaves a choice: a card that is not occluded counts as seen just now, and a question about
decks is answered by the next survey if one is about to come.
"""

import json
import sys
from bisect import bisect_left
from dataclasses import asdict
from itertools import groupby
from math import ceil, dist, inf
from time import process_time

import numpy as np

sys.path.insert(0, sys.argv[1])

from calibration.table import Seat, Table
from snapref.arbiter import Arbiter, Seating
from snapref.arbiter.clerk import Clerk
from snapref.gamelog import parse_log, to_record
from snapref.hearing import HeardCall, Impact, Report
from snapref.rules import RANKS, SUITS, Observation, Referee, Retract, Ruling
from vision.evidence import Clearing, Hover, Landing, Rereading, Top, Touch

FPS = 30
HAND_STAYS_S = 1.0
NEXT_SURVEY_S = 1.5
# In card widths, as the released camera had them.
PLACE_RADIUS = 3.2


class Eyes:
    """Answers the released arbiter's questions, and turns today's evidence into that of the release."""

    def __init__(self, card_width, surveys):
        self.now, self.until, self.card_width = 0.0, -inf, card_width
        self._surveys, self._hand_t = surveys, -inf
        self._tops, self._occluded, self._obstructed, self._seen = {}, set(), set(), {}

    def in_doubt(self, top_id):
        return top_id in self._tops and top_id in self._occluded

    def is_hidden(self, top_id):
        return top_id in self._tops and top_id in self._obstructed

    def last_seen(self, top_id):
        if top_id not in self._tops:
            return None
        return self._seen[top_id] if top_id in self._occluded else self.now

    def sees_hand(self, point):
        return self.now - self._hand_t < HAND_STAYS_S

    def sees_unknown_face(self, point):
        return bool(self._surveyed("faces", point, PLACE_RADIUS / 2))

    def decks_near(self, point):
        return self._surveyed("decks", point, PLACE_RADIUS)

    def translate(self, kind, item):
        """The released camera's evidence for one of today's inputs, if it had any."""
        arm = item.get("arm") and tuple(item["arm"])
        match kind:
            case "Found":
                return Landing(item["t"], self._see(item["top"]), item["t"], at_start=True)
            case "Landing":
                for track in item["covers"]:
                    self._tops.pop(track, None)
                bared = bool(item["covers"]) and item["laid"] < 0.5
                return Landing(
                    item["t"], self._see(item["top"]), item["hidden_since"], tuple(item["covers"]), arm, bared
                )
            case "Resighting":
                was, top = self._tops[item["top"]["track"]], self._see(item["top"])
                return None if np.array_equal(was.chances, top.chances) else Rereading(item["t"], top)
            case "Occlusion":
                self._occluded.add(item["track"])
                self._seen[item["track"]] = item["t"] - 1 / FPS
            case "Obstruction":
                self._obstructed.add(item["track"])
            case "Clearing":
                return Clearing(item["t"], self._tops.pop(item["track"]), arm)
            case "Touch":
                self._hand_t = item["t"] if item["hand"] >= 0.5 else self._hand_t
                return Touch(item["t"], item["sigma_s"], arm, item["speed"], item["cover"], item["on_hands"])
            case "Hovering":
                return Hover(item["t"], arm)
        return None

    def _see(self, top):
        rest = (1 - sum(top["probs"].values())) / (len(RANKS) * len(SUITS) - len(top["probs"]))
        chances = np.full((len(RANKS), len(SUITS)), max(rest, 1e-6), np.float32)
        for card, prob in top["probs"].items():
            chances[RANKS.index(card[:-1]), SUITS.index(card[-1])] = prob
        self._occluded.discard(track := top["track"])
        self._obstructed.discard(track)
        self._tops[track] = Top(track, np.array(top["outline"], np.float32), chances)
        return self._tops[track]

    def _surveyed(self, what, point, radius):
        n = bisect_left(self._surveys, self.now, key=lambda survey: survey["t"])
        n -= n == len(self._surveys) or self._surveys[n]["t"] > self.now + NEXT_SURVEY_S
        found = (tuple(each["at"]) for each in self._surveys[n][what]) if n >= 0 else ()
        return [at for at in found if dist(at, point) <= radius * self.card_width]


def judge(game_line, table, inputs):
    """Returns the log, with the time at which each line was said, and the CPU time that the arbiter took."""
    game = parse_log(game_line, "game")[0].game
    if table:
        table = Table(tuple(Seat(s["name"], s["at"], s["pile"]) for s in table["seats"]), table["centre"])
    scale = next(item for _, kind, item in inputs if kind == "Scale")
    eyes = Eyes(scale["card_width"], [item for _, kind, item in inputs if kind == "Survey"])
    clerk = Clerk(Referee(game))
    arbiter = Arbiter(clerk, Seating(game.players, tuple(scale["size"]), table), eyes)
    arbiter.listening = True
    said, cpu_s, until = [], 0.0, {"calls": -inf, "impacts": -inf, "camera": -inf}
    for _, frame in groupby(inputs, key=lambda each: ceil(each[0] * FPS)):
        seen, heard = [], []
        for eyes.now, kind, item in frame:
            if kind == "Watermark":
                until[item["sense"]] = item["until"]
            elif kind in ("HeardCall", "Impact"):
                heard.append(HeardCall(**item) if kind == "HeardCall" else Impact(**item))
            elif evidence := eyes.translate(kind, item):
                seen.append(evidence)
        eyes.until, began = until["camera"], process_time()
        arbiter.hear(Report(eyes.now, tuple(heard), until["calls"], until["impacts"]))
        arbiter.see(seen)
        arbiter.decide(at_end=kind == "End")
        if kind == "End":
            clerk.finish()
        cpu_s += process_time() - began
        said += [(eyes.now, *record) for record in map(_record, clerk.take_lines()) if record]
    return said, cpu_s


def _record(line):
    if isinstance(line, Ruling | Retract):
        return ("ruling", asdict(line)) if isinstance(line, Ruling) else ("retract", asdict(line.ruling))
    return ("observation", to_record(line)) if isinstance(line, Observation) else None


if __name__ == "__main__":
    for request in sys.stdin:
        print(json.dumps(judge(*json.loads(request))), flush=True)
