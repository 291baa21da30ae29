"""What the finder and the reader nets are built from, and their export."""

from pathlib import Path

import onnxslim
import torch
from torch import nn


def conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def centred(pictures: torch.Tensor) -> torch.Tensor:
    """From OpenCV's bytes to channels first, about zero."""
    return pictures.permute(0, 3, 1, 2).float().sub(128).mul(1 / 64)


def export(net: nn.Module, example: torch.Tensor, outputs: list[str], free_axes: list[int], path: Path) -> None:
    axes = {"pictures": {axis: f"axis{axis}" for axis in free_axes}}
    torch.onnx.export(
        net,
        example,
        path,
        input_names=["pictures"],
        output_names=outputs,
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    onnxslim.slim(str(path), str(path))
