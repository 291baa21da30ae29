"""Loads a shipped ONNX model back into its torch net, so that training can carry on without a checkpoint."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import nn

# A normalised convolution's size is free, and sets how fast it learns. This is about where training leaves it.
FILTER_RMS = 0.06
CALIBRATION_BATCHES = 8
_WRAPPED = "net."  # begins the names in a net that was exported inside a wrapper


def load_shipped(net: nn.Module, path: Path, run_batch: Callable[[], object]) -> None:
    """Layers that the file lacks stay as they are. `run_batch` passes a batch of training data through the net."""
    graph = onnx.load(path).graph
    arrays = {each.name: torch.from_numpy(to_array(each).copy()) for each in graph.initializer}
    for name in [key.removesuffix(".scale") for key in arrays if key.endswith(".scale")]:
        arrays[name] = arrays[f"{name}.bytes"] * arrays[f"{name}.scale"]
    modules, folded = _modules_by_scope(net), []
    with torch.no_grad():
        for name, parameter in net.named_parameters():
            parameter.copy_(arrays.get(f"{_WRAPPED}{name}", arrays.get(name, parameter)))
        for node in graph.node:
            if node.op_type not in ("Conv", "Gemm", "MatMul", "BatchNormalization") or node.input[1] not in arrays:
                continue
            name, values = _module_name(node.name), [arrays[each] for each in node.input[1:]]
            layer = modules[name]
            if node.op_type == "Conv" and layer.bias is None:
                folded.append(_unfold(layer, modules[name[:-1] + "1"], *values))
                continue
            values[0] = values[0].T if node.op_type == "MatMul" else values[0]
            for target, value in zip(layer.state_dict().values(), values, strict=False):
                target.copy_(value)
        _calibrate(net, folded, run_batch)


def _modules_by_scope(net: nn.Module) -> dict[str, nn.Module]:
    """A ModuleDict is never called, so the names of its modules' nodes leave it out."""
    modules = dict(net.named_modules())
    for name, module in list(modules.items()):
        if isinstance(module, nn.ModuleDict):
            modules |= {f"{name.rpartition('.')[0]}.{key}": each for key, each in module.items()}
    return modules


def _module_name(node: str) -> str:
    """The node "/moments.0/near/near.0/Conv" was made from the module "moments.0.near.0"."""
    scopes = pairwise([*node.split("/")[1:-1], ""])
    return ".".join(scope for scope, inner in scopes if not inner.startswith(f"{scope}.")).removeprefix(_WRAPPED)


def _unfold(conv: nn.Module, norm: nn.Module, weight: torch.Tensor, bias: torch.Tensor) -> nn.Module:
    """Export folds each batch norm into the convolution before it. This gives a pair that does the same."""
    size = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6) / FILTER_RMS
    conv.weight.copy_(weight / size[:, None, None, None])
    norm.weight.copy_(size)
    norm.bias.copy_(bias)
    norm.running_var.fill_(1 - norm.eps)
    return norm


def _calibrate(net: nn.Module, norms: list[nn.Module], run_batch: Callable[[], object]) -> None:
    """Gives each norm the statistics of its input without changing its output, as training will use those."""
    seen: dict[nn.Module, list[torch.Tensor]] = {norm: [] for norm in norms}

    def note(norm: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        seen[norm].append(torch.stack(torch.var_mean(inputs[0], (0, 2, 3))))

    hooks = [norm.register_forward_pre_hook(note) for norm in norms]
    net.eval()
    for _ in range(CALIBRATION_BATCHES):
        run_batch()
    for norm, hook in zip(norms, hooks, strict=True):
        hook.remove()
        variance, mean = torch.stack(seen[norm]).mean(0)
        norm.bias += norm.weight * mean
        norm.weight *= (variance + norm.eps).sqrt()
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
