"""The dictionary, and the data and net of the keyword model."""

import sys

import models

# Training's environment does not install the project, which is what gives models/ this name.
sys.modules.setdefault("vision.weights", models)
