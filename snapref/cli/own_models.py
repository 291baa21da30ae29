"""The flag `--models`: vision models that somebody has trained, in place of the shipped ones."""

import os
from importlib.resources import files
from pathlib import Path

from snapref.errors import BadInput
from vision.nets import MODELS_VARIABLE, Net, shipped

VISION_MODELS = ("arms", "finder", "hands", "reader", "survey")


def use_models(folder: Path) -> None:
    """Checks each model in the folder before any is used. Those that it lacks stay as they are shipped."""
    names = [f"{name}.onnx" for name in VISION_MODELS]
    if not (found := [folder / name for name in names if (folder / name).is_file()]):
        raise BadInput(f"{folder}: holds no model; name a folder with one or more of {', '.join(names)}")
    for path in found:
        expected = Net((files("vision.weights") / path.name).read_bytes()).signature
        try:
            signature = Net(path.read_bytes()).signature
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise BadInput(f"{path}: does not load ({' '.join(str(error).split())}); export it again") from None
        if signature != expected:
            raise BadInput(f"{path}: has other inputs or outputs than the shipped model; see its model card")
    os.environ[MODELS_VARIABLE] = str(folder.absolute())
    shipped.cache_clear()
