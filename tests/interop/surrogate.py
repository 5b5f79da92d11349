"""usage: surrogate.py MODEL.onnx|MODEL.pt ERRORS.csv

Runs an exported model at the points of `surrotrain --errors`, and prints for each output its worst
difference from surrotrain's own answers, over their range.
"""

import json
import sys
from typing import Any

import numpy as np


def read_points(path: str, about: dict[str, Any]) -> tuple[Any, Any]:
    table = np.genfromtxt(path, delimiter=",", names=True)
    inputs = [np.radians(table[name[:-3] + "deg"]) if name.endswith("_rad") else table[name]
              for name in about["inputs"]]
    answers = [table[name] + table["error_" + name] for name in about["outputs"]]
    return np.stack(inputs, 1), np.stack(answers, 1)


def report(about: dict[str, Any], theirs: Any, ours: Any) -> None:
    assert theirs.shape == ours.shape
    print("output,difference_per_range")
    for name, share in zip(about["outputs"], abs(theirs - ours).max(0) / np.ptp(ours, axis=0)):
        print(f"{name},{share:.3g}")


def check_onnx(model: str, points: str) -> None:
    import onnx
    import onnxruntime

    onnx.checker.check_model(model, full_check=True)
    session = onnxruntime.InferenceSession(model)
    metadata = session.get_modelmeta().custom_metadata_map
    about = {key: json.loads(metadata[key]) for key in ("inputs", "outputs", "box")}
    inputs, ours = read_points(points, about)
    low, high = np.array([about["box"][name] for name in about["inputs"]]).T
    assert (low <= inputs).all() and (inputs <= high).all()
    batches = np.split(inputs.astype(np.float32), [1])
    report(about, np.concatenate([session.run(None, {"inputs": x})[0] for x in batches]), ours)


def check_torch(model: str, points: str) -> None:
    import torch

    extra = {"about.json": ""}
    module = torch.jit.load(model, _extra_files=extra)
    about = json.loads(extra["about.json"])
    inputs, ours = read_points(points, about)
    x = torch.tensor(inputs)
    assert torch.autograd.gradcheck(module, x[:8].clone().requires_grad_(), eps=1e-8, atol=1e-3)
    assert module(x[0].float()).dtype == torch.float32
    assert torch.allclose(module(x[:6].reshape(2, 3, -1)).flatten(0, 1), module(x[:6]))
    report(about, module(x).detach().numpy(), ours)


if __name__ == "__main__":
    (check_onnx if sys.argv[1].endswith(".onnx") else check_torch)(*sys.argv[1:])
