"""Games written in a line of text.

"1 n 7H; 2 s 7S; 2.5 n snap" is two flips and a call. Players are n, e, s and w, and ? is an unknown player or an
unread card. Each observation's id is its place in the script, from 1.
"""

from dataclasses import replace

from snapref.rules import Answer, Call, Card, Flip, Game, Hover, Pause, Resume, Rules, Slap, Tick, Turnover, judge

SEATS = {2: "ns", 3: "nes", 4: "nesw"}


def cards(text):
    return tuple(None if each == "?" else Card.parse(each) for each in text.split())


def make(game="snap", players=2, hands=None, dealer="", centre=None, mid_game=False, **rules):
    names = tuple(SEATS[len(hands) if hands else players])
    hands = hands and dict(zip(names, hands, strict=True))
    return Game(game, names, dealer, Rules(**rules), hands, centre and cards(centre), mid_game)


def observations(script):
    return [replace(_observation(*part.split()), id=place) for place, part in enumerate(script.split(";"), 1) if part]


def _observation(t, who, *what):
    t, what = float(t), " ".join(what)
    if who in ("tick", "pause", "resume"):
        return {"tick": Tick, "pause": Pause, "resume": Resume}[who](t, *what.split())
    player = None if who == "?" else who
    if what in ("slap", "bottom"):
        return Slap(t, player, what == "bottom")
    if what in ("turnover", "answer", "hover"):
        return {"turnover": Turnover, "answer": Answer, "hover": Hover}[what](t, player)
    return Call(t, player, what) if what.islower() else Flip(t, player, *cards(what))


def brief(rulings):
    """Such as "2.5 win n 2; 2.5 out s"."""
    parts = ((f"{r.t:g}", r.kind, r.player, "".join(r.players) or None, r.cards) for r in rulings)
    return "; ".join(" ".join(str(part) for part in each if part is not None) for each in parts)


class Played:
    def __init__(self, script, *more, **game):
        self.judgement = judge(make(**game), [*observations(script), *more])
        self.state = self.judgement.state
        self.rulings = brief(self.judgement.rulings)
        self.counts = tuple(self.state.cards.values())

    def notices(self, *kinds):
        """Such as "3.3 late s"."""
        chosen = (notice for notice in self.judgement.notices if notice.kind in kinds)
        return "; ".join(f"{notice.t:g} {notice.kind} {notice.player or ''}".strip() for notice in chosen)


def own(script, *more, **rules):
    return Played(script, *more, **rules)


def single(script, *more, **rules):
    return Played(script, *more, **{"piles": "single", "say_snap": False} | rules)


def slapjack(script, *more, **rules):
    return Played(script, *more, game="slapjack", **rules)
