"""A few tensor shapes for all rooms. A GPU prepares its work for each shape, and hardly notices the padding."""

import torch
from torch import Tensor

from .condition import Condition
from .sampler import Denoise

FEWEST_PIECES = 32
FEWEST_PLAN_TOKENS = 64
BATCH_PIECES = 512  # samples times pieces, at least


def padded(denoise: Denoise) -> Denoise:
    """The same function, for samples that share one plan. The denoiser ignores pieces and tokens of zeros."""

    def denoise_padded(noisy: Tensor, sigma: Tensor, condition: Condition) -> Tensor:
        samples, pieces = noisy.shape[:2]
        columns = _doubled_to_hold(pieces, FEWEST_PIECES)
        rows = _doubled_to_hold(samples, max(1, BATCH_PIECES // columns))
        tokens = _doubled_to_hold(condition.plan.shape[1], FEWEST_PLAN_TOKENS)
        wider = Condition(
            plan=_grown(condition.plan, 1, tokens),
            room=condition.room,
            categories=_grown(condition.categories, rows, columns),
            known=_grown(condition.known, rows, columns),
        )
        return denoise(_grown(noisy, rows, columns), _grown(sigma, rows), wider)[:samples, :pieces]

    return denoise_padded


def _doubled_to_hold(count: int, size: int) -> int:
    while size < count:
        size *= 2
    return size


def _grown(tensor: Tensor, *leading: int) -> Tensor:
    """With these leading dimensions, filled up with zeros."""
    result = torch.zeros(*leading, *tensor.shape[len(leading) :], dtype=tensor.dtype, device=tensor.device)
    result[tuple(map(slice, tensor.shape))] = tensor
    return result
