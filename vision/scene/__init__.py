"""The work done on every frame: stabilising it, evening out its light, and modelling the background."""
