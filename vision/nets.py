"""Loads the shipped networks and prepares pictures for them."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import Image
from vision.onnx_runtime import import_onnxruntime

MODELS_VARIABLE = "SNAPREF_MODELS"
"""Names a folder whose models are used in place of the shipped ones."""
# A dim picture is brightened until its brightest parts reach this level, by no more than this gain.
BRIGHT_LEVEL, MOST_GAIN = 220, 4.0


class Net:
    """An ONNX model run on one thread; several threads may share it."""

    def __init__(self, weights: bytes) -> None:
        onnxruntime = import_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Pictures come in many sizes, and the arena would keep the memory of the largest for ever.
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    @property
    def signature(self) -> tuple[tuple[str, ...], int]:
        """The types of its inputs, and the number of its outputs."""
        return tuple(each.type for each in self._session.get_inputs()), len(self._session.get_outputs())

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[np.float32]]:
        return list(self._session.run(None, dict(zip(self._inputs, inputs, strict=True))))


def weights(name: str) -> bytes:
    """The contents of a model, such as "reader": from the user's own folder if it is there, or else as shipped."""
    if (folder := os.environ.get(MODELS_VARIABLE)) and (own := Path(folder) / f"{name}.onnx").is_file():
        return own.read_bytes()
    return (files("vision.weights") / f"{name}.onnx").read_bytes()


@cache
def shipped(name: str) -> Net:
    """The shipped model of this name, loaded once."""
    return Net(weights(name))


def brightened(image: Image) -> Image:
    """The picture, made as bright as those that the nets were trained on if it is dim."""
    samples = np.sort(image[::4, ::4, 1], axis=None)
    gain = min(MOST_GAIN, BRIGHT_LEVEL / max(1, int(samples[len(samples) * 99 // 100])))
    return np.asarray(cv2.convertScaleAbs(image, alpha=gain), np.uint8) if gain > 1 else image


def prepared(image: Image, scale: float, multiple: int) -> Image:
    """Scaled, brightened and padded at the right and bottom to a multiple of the net's stride."""
    if scale * min(image.shape[:2]) < 2:
        return np.zeros((multiple, multiple, 3), np.uint8)
    while scale < 0.5:
        image, scale = np.asarray(cv2.resize(image, None, None, 0.5, 0.5, cv2.INTER_AREA), np.uint8), scale * 2
    small = brightened(np.asarray(cv2.resize(image, None, None, scale, scale, cv2.INTER_LINEAR), np.uint8))
    below, beside = (-side % multiple for side in small.shape[:2])
    return np.asarray(cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_REPLICATE), np.uint8)
