"""One step of training at a time, and the state that lets it stop and go on."""

import copy
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from ..model.condition import Condition
from ..model.denoiser import Denoiser
from ..model.objective import OBJECTIVES, chamfer
from .dataset import Dataset
from .muon import Muon

LOG_SIGMA_DEVIATION = 1.05
EARLY_STAGE_WEIGHT = 0.2
WARM_UP = 40  # steps
AVERAGE_DECAY = 0.99


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    rate: float = 4e-3
    batches: int = 4  # to a step, each of its own size of room
    pieces: int = 440  # to a batch
    weight_decay: float = 0.03
    log_sigma: float = -0.35  # its mean; layouts are decided between 0.3 and 2 m of noise
    dropout: float = 0.2  # the share of rooms that come without their categories
    objective: str = "category-aware"
    inpainting: bool = True  # whether some attributes are given; the paper trains without


def denoising_loss(model: Denoiser, clean: Tensor, condition: Condition, recipe: Recipe, rng: Generator) -> Tensor:
    """[stages]: the objective of each stage, with the weighting of Karras et al. 2022."""
    sigma, noise, dropped = (
        torch.tensor(values, dtype=torch.float32, device=clean.device)
        for values in (
            np.exp(rng.normal(recipe.log_sigma, LOG_SIGMA_DEVIATION, len(clean))).clip(0.04, 12),
            rng.standard_normal(clean.shape),
            rng.random((len(clean), 1)) < recipe.dropout,
        )
    )
    noisy = clean + sigma[:, None, None] * noise * ~condition.known
    estimates = model.estimates(noisy, sigma, condition.without_categories(dropped > 0))
    _, c_out, _ = model.scalings(sigma, condition)
    scale = torch.where(condition.known, 0, 1 / c_out)
    alike = OBJECTIVES[recipe.objective](clean, condition)
    return torch.stack([chamfer(boxes, clean, alike, condition.present, scale).mean() for boxes in estimates])


class Trainer:
    def __init__(self, model: Denoiser, datasets: Sequence[Dataset], recipe: Recipe) -> None:
        """The batches of a step take turns among the data sets."""
        self.model, self.datasets, self.recipe = model, datasets, recipe
        self.average = copy.deepcopy(model).requires_grad_(False)  # the model that is saved
        self.steps = self.rooms = 0
        named = dict(model.named_parameters())
        inner = {name for name, p in named.items() if p.ndim == 2 and min(p.shape) >= 32 and "category" not in name}
        self.muon = Muon((p for name, p in named.items() if name in inner), recipe.weight_decay)
        rest = [p for name, p in named.items() if name not in inner]
        self.adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, foreach=True)

    def step(self, progress: float, pool: Executor) -> float:
        """Learn from one set of batches, when this share of the run is done. Returns the loss.

        The batches are too small for torch to split well, so each gets a thread of the pool.
        """
        parameters = list(self.model.parameters())
        losses, rooms, gradients = zip(*pool.map(self._gradients, range(self.recipe.batches)), strict=True)
        for parameter, parts in zip(parameters, zip(*gradients, strict=True), strict=True):
            parameter.grad = sum(parts[1:], parts[0])
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)

        self.steps += 1
        self.rooms += sum(rooms)
        rate = self.recipe.rate * min(self.steps / WARM_UP, 1, 0.01 + (1 - progress) / 0.75)
        for group in self.muon.param_groups + self.adam.param_groups:
            group["lr"] = rate
        list(pool.map(self.muon.step_group, self.muon.param_groups))
        self.adam.step()
        with torch.no_grad():
            for average, parameter in zip(self.average.parameters(), parameters, strict=True):
                average.lerp_(parameter, max(1 - AVERAGE_DECAY, 10 / (self.steps + 9)))
        return sum(losses) / len(losses)

    def _gradients(self, index: int) -> tuple[float, int, tuple[Tensor, ...]]:
        rng = np.random.default_rng([self.recipe.seed, self.steps, index])
        clean, condition = self.datasets[index % len(self.datasets)].batch(
            self.recipe.pieces, rng, self.recipe.inpainting
        )
        device = self.model.mean.device
        losses = denoising_loss(self.model, clean.to(device), condition.to(device), self.recipe, rng)
        total = losses[-1] + EARLY_STAGE_WEIGHT * losses[:-1].sum()
        return losses[-1].item(), len(clean), torch.autograd.grad(total, list(self.model.parameters()))

    def state(self) -> dict[str, Any]:
        parts = {name: getattr(self, name).state_dict() for name in ("model", "average", "muon", "adam")}
        return parts | {"steps": self.steps, "rooms": self.rooms}

    def restore(self, state: dict[str, Any]) -> None:
        for name in ("model", "average", "muon", "adam"):
            getattr(self, name).load_state_dict(state[name])
        self.steps, self.rooms = state["steps"], state["rooms"]
