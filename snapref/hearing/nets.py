"""Loads hearing's ONNX models."""

from functools import cache
from importlib.resources import files
from typing import Any


def load_net(weights: bytes) -> Any:
    """An onnxruntime session that runs on one thread."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


@cache
def shipped_net(name: str) -> Any:
    """A model that is installed with snapref, loaded once."""
    return load_net((files("vision.weights") / f"{name}.onnx").read_bytes())
