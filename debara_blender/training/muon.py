"""Muon (Jordan et al. 2024). torch's own needs 2.9 and works in bfloat16, which most CPUs only emulate."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def orthogonalised(matrices: Tensor) -> Tensor:
    """[B, rows, columns] with the singular values brought near 1, by a quintic Newton-Schulz iteration."""
    tall = matrices.shape[1] > matrices.shape[2]
    wide = matrices.mT.contiguous() if tall else matrices
    wide = wide / (wide.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = wide @ wide.mT
        wide = torch.baddbmm(wide, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
    return wide.mT if tall else wide


class Muon(torch.optim.Optimizer):
    """Scaled so that it shares AdamW's learning rate (Liu et al. 2025)."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, momentum: float = 0.95) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        groups = [{"params": same} for same in by_shape.values()]
        super().__init__(groups, {"lr": 0.0, "momentum": momentum, "weight_decay": weight_decay})

    @torch.no_grad()
    def step_group(self, group: dict[str, Any]) -> None:
        matrices = group["params"]
        gradient = torch.stack([matrix.grad for matrix in matrices])
        velocity = self.state[matrices[0]].setdefault("velocity", torch.zeros_like(gradient))
        velocity.lerp_(gradient, 1 - group["momentum"])
        updates = orthogonalised(gradient.lerp_(velocity, group["momentum"]))
        for matrix, update in zip(matrices, updates, strict=True):
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(update, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)
