"""Models as single safetensors files, which hold no code."""

import json
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from ..arrangement.habits import Habit, Style
from ..errors import DebaraError
from ..files import replacing
from ..rules.base.faults import Fault
from .denoiser import Denoiser
from .network import Config

FORMAT, VERSION = "debara", 1


def shipped_weights() -> Path:
    """Inside the package once installed; beside it in a checkout."""
    package = Path(__file__).parents[1]
    return (package if (package / "weights").is_dir() else package.parent) / "weights" / "debara.safetensors"


def save_model(model: Denoiser, path: Path, training: dict[str, float] | None = None) -> None:
    metadata = {
        "format": FORMAT,
        "version": str(VERSION),
        "config": json.dumps(asdict(model.config)),
        "categories": json.dumps(model.categories),
        "style": json.dumps(asdict(model.style)),
        "training": json.dumps(training or {}),
    }
    with replacing(path) as draft:
        draft.write_bytes(save({name: tensor.cpu() for name, tensor in model.state_dict().items()}, metadata))


def load_model(path: Path | None = None) -> Denoiser:
    path = path or shipped_weights()
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            if metadata.get("format") != FORMAT:
                raise DebaraError(f"{path} is not a DeBaRA model")
            if int(metadata["version"]) > VERSION:
                raise DebaraError(f"{path} was made by a newer DeBaRA. Update to use it")
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        model = Denoiser(_config(metadata["config"], tensors), json.loads(metadata["categories"]))
        model.load_state_dict(tensors)
        model.style = _style(json.loads(metadata.get("style", "{}")))
    except OSError as error:
        raise DebaraError(f"Cannot read the model {path}: no such file, or no permission") from error
    except (SafetensorError, KeyError, AttributeError, TypeError, ValueError, RuntimeError) as error:
        raise DebaraError(f"The model {path} is damaged or cut short") from error
    if not all(torch.isfinite(tensor).all() for tensor in tensors.values()):
        raise DebaraError(f"The model {path} is damaged: some weights are not numbers")
    return model.eval()


def _config(text: str, tensors: dict[str, torch.Tensor]) -> Config:
    """A model may come from anyone, and must not claim far more memory than its own weights fill."""
    config = Config(**json.loads(text))
    layers, side = config.stages * config.blocks, config.width + config.hidden + config.heads * config.pair_width
    least = layers * config.width * side + config.plan_width**2 + config.noise_width**2
    if min(astuple(config)) < 1 or layers > len(tensors) or least > sum(map(torch.numel, tensors.values())):
        raise ValueError(config)
    return config


def _style(record: dict[str, Any]) -> Style:
    habits = (
        Habit(str(each["category"]), str(each["measure"]), int(each["sign"]), float(each["bound"]))
        for each in record.get("habits", ())
    )
    return Style(tuple(habits), tuple((str(name), str(Fault[fault].name)) for name, fault in record.get("waived", ())))
