"""Models as single safetensors files, which hold no code."""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from ..errors import DebaraError
from ..files import replacing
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
        model = Denoiser(Config(**json.loads(metadata["config"])), json.loads(metadata["categories"]))
        model.load_state_dict(tensors)
    except OSError as error:
        raise DebaraError(f"Cannot read the model {path}: no such file, or no permission") from error
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise DebaraError(f"The model {path} is damaged or cut short") from error
    if not all(torch.isfinite(tensor).all() for tensor in tensors.values()):
        raise DebaraError(f"The model {path} is damaged: some weights are not numbers")
    return model.eval()
