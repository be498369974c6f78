"""The category-aware Chamfer objective (Maillard et al. 2024)."""

import torch
from torch import Tensor

from .condition import Condition

KAPPA = 1e4  # the price of matching pieces that cannot stand in for each other


def interchangeable(clean: Tensor, condition: Condition) -> Tensor:
    """[B, N, N]: pieces of one category, of which the same things are known."""
    given = torch.cat([condition.categories[..., None], condition.known, clean * condition.known], -1)
    return (given[:, :, None] == given[:, None]).all(-1)


def _any_piece(clean: Tensor, condition: Condition) -> Tensor:
    return interchangeable(clean, condition.without_categories())


def _only_itself(clean: Tensor, condition: Condition) -> Tensor:
    return torch.eye(clean.shape[1], dtype=torch.bool, device=clean.device)[None]


# The objectives of the paper's ablation differ only in which boxes may be matched.
OBJECTIVES = {"mse": _only_itself, "chamfer": _any_piece, "category-aware": interchangeable}


def chamfer(predicted: Tensor, target: Tensor, alike: Tensor, present: Tensor, scale: Tensor | float = 1.0) -> Tensor:
    """[B]: the squared distance from each box to its nearest match, averaged over both directions."""
    offsets = (predicted[:, :, None] - target[:, None]) * (scale[:, :, None] if isinstance(scale, Tensor) else scale)
    cost = offsets.square().sum(-1) + KAPPA * ~alike
    nearest = cost.amin(2) + cost.amin(1)
    return (nearest * present).sum(1) / (2 * present.sum(1))
