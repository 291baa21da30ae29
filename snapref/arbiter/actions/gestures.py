"""How far the hand model is trusted when it says what a hand came for."""

from vision.evidence import Gesture, Touch

ODD_LOOKING = {"slap": 0.02, "flip": 0.15, "reach": 0.15}
"""Of each gesture: the hand model, which has seen only simulated ones, takes it for another."""
UNMISTAKABLE, NO_FLIP = 0.999, 0.003
"""Three in four simulated slaps look this much like one, and no real reach has. Nor has a flip looked this little."""
SELDOM = 0.2
"""Of gestures that the model takes for another: it is as sure as that."""


def looks_like(gesture: Gesture, touch: Touch) -> float:
    """How well the hand's shape and motion suit a gesture."""
    if touch.slap is None or touch.flip is None:
        return 1.0
    seen = {"slap": touch.slap, "flip": touch.flip, "reach": max(1 - touch.slap - touch.flip, 0)}
    ruled_out = touch.slap >= UNMISTAKABLE or (gesture == "flip" and touch.flip < NO_FLIP)
    return ODD_LOOKING[gesture] * (SELDOM if ruled_out else 1) + seen[gesture]
