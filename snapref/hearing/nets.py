"""Loads hearing's ONNX models."""

from functools import cache
from importlib.resources import files
from typing import Any

from vision.onnx_runtime import import_onnxruntime


def load_net(weights: bytes) -> Any:
    """An onnxruntime session that runs on one thread."""
    onnxruntime = import_onnxruntime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


@cache
def shipped_net(name: str) -> Any:
    """A model that is installed with snapref, loaded once."""
    return load_net((files("vision.weights") / f"{name}.onnx").read_bytes())
