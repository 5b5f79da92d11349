#!/usr/bin/env python3
"""usage: torchscript.py MODEL.json MODEL.pt

Turns surrotrain's JSON into TorchScript, for torch.jit.load() or LibTorch. The module maps
[..., inputs] to [..., outputs] in SI, has gradients, and keeps the JSON's description as the extra
file about.json. It does not check the box. See regolith-surrogate(5).
"""
# SPDX-License-Identifier: 0BSD

import json
import sys
from typing import Any

import torch

OPERATIONS = {
    "sqrt": torch.sqrt, "exp": torch.exp, "log": torch.log, "add": torch.add, "sub": torch.sub,
    "mul": torch.mul, "div": torch.div, "min": torch.minimum, "max": torch.maximum,
}
FUNCTION_KEYS = ("formula", "features", "scales", "frequencies", "layers")


class Layer(torch.nn.Module):
    """Its numbers are buffers, so that a caller's optimiser leaves them alone."""

    def __init__(self, layer: dict[str, Any]) -> None:
        super().__init__()
        for name in "weights", "biases":
            self.register_buffer(name, torch.tensor(layer[name], dtype=torch.float64))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return inputs @ self.weights + self.biases


class Surrogate(torch.nn.Module):
    """It computes in doubles until told otherwise, and answers in the type of its input."""

    def __init__(self, model: dict[str, Any]) -> None:
        super().__init__()
        self.formula, self.features, self.scales = (model[key] for key in FUNCTION_KEYS[:3])
        self.register_buffer("frequencies", torch.tensor(model["frequencies"], dtype=torch.float64))
        self.layers = torch.nn.ModuleList(map(Layer, model["layers"]))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        columns = inputs.type_as(self.frequencies).unbind(-1)
        steps: list[torch.Tensor] = []
        for name, *operands in self.formula:
            if name == "input":
                steps.append(columns[operands[0]])
            elif name == "constant":
                steps.append(torch.full_like(columns[0], operands[0]))
            else:
                steps.append(OPERATIONS[name](*(steps[i] for i in operands)))
        features = torch.stack([steps[i] for i in self.features], -1)
        phases = features @ self.frequencies
        hidden = torch.cat([features, phases.sin(), phases.cos()], -1)
        *inner, last = self.layers
        for index, layer in enumerate(inner):
            sums = layer(hidden)
            bent = sums * torch.rsqrt(1 + sums * sums)
            hidden = hidden + bent if index else bent
        return (last(hidden) * torch.stack([steps[i] for i in self.scales], -1)).type_as(inputs)


def convert(source: str, target: str) -> None:
    with open(source, encoding="utf-8") as file:
        model = json.load(file)
    if not isinstance(model, dict) or model.get("kind") != "surrogate":
        raise ValueError("it is not a surrogate")
    if model["format_version"] != 1:
        raise ValueError("its format is newer than this script")
    corners = torch.tensor([model["box"][name] for name in model["inputs"]]).T
    about = json.dumps({key: model[key] for key in model if key not in FUNCTION_KEYS})
    torch.jit.trace(Surrogate(model), corners).save(target, _extra_files={"about.json": about})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        print(__doc__, end="", file=sys.stderr)
        sys.exit(2)
    try:
        convert(sys.argv[1], sys.argv[2])
    except (OSError, ValueError, LookupError, RuntimeError) as error:
        sys.exit(f"torchscript.py: cannot convert {sys.argv[1]}: {error}")
