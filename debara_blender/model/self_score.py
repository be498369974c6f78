"""Self Score Evaluation (Maillard et al. 2024, algorithm 1)."""

from dataclasses import replace

import torch
from torch import Tensor

from ..geometry.boxes import SIZE
from .condition import Condition
from .objective import chamfer
from .sampler import Denoise

SIGMAS = (0.3, 0.7)  # the trials span these levels: a misplaced piece shows, and the room is still there


@torch.inference_mode()
def self_scores(
    denoise: Denoise, layouts: Tensor, condition: Condition, trials: int, generator: torch.Generator
) -> Tensor:
    """[C]: how badly the model, told no categories, restores each of the layouts [C, N, 8] of one plan.

    Lower is better. Every candidate gets the same noise draws, so that luck cannot choose between them.
    """
    count, device = len(layouts), layouts.device
    sigma = torch.linspace(*SIGMAS, trials, device=device).repeat_interleave(count)
    noise = torch.randn(trials, *layouts.shape[1:], generator=generator).to(device).repeat_interleave(count, 0)
    clean, categories = layouts.repeat(trials, 1, 1), condition.categories.repeat(trials, 1)
    known = torch.zeros_like(clean, dtype=torch.bool)
    known[..., SIZE] = True  # the layout is on trial, not the choice of sizes
    blind = replace(condition, categories=categories, known=known).without_categories()
    restored = denoise(clean + sigma[:, None, None] * noise * ~known, sigma, blind)
    errors = chamfer(restored, clean, categories[:, :, None] == categories[:, None], blind.present)
    return (errors / sigma**2).view(trials, count).mean(0)
