"""Stochastic sampling with inpainting."""

from collections.abc import Callable

import torch
from torch import Tensor

from .condition import Condition

Denoise = Callable[[Tensor, Tensor, Condition], Tensor]

SIGMA_MAX = 8.0  # metres of noise that leave no trace of a layout
SIGMA_MIN = 0.07  # settling takes over from here
RHO = 7


def noise_levels(start: Tensor, steps: int) -> Tensor:
    """[steps, B], from each sample's starting level down (Karras et al. 2022, eq. 5)."""
    ramp = torch.linspace(0, 1, steps, device=start.device)[:, None]
    return torch.lerp(start ** (1 / RHO), start.clamp(max=SIGMA_MIN) ** (1 / RHO), ramp) ** RHO


@torch.inference_mode()
def sample(
    denoise: Denoise,
    boxes: Tensor,
    condition: Condition,
    start: Tensor,
    steps: int,
    generator: torch.Generator,
) -> Tensor:
    """Drown the unknown attributes of `boxes` [B, N, 8] in noise of level `start` [B], and denoise them.

    Each step adds fresh noise to the last estimate (Song et al. 2023, algorithm 1). Known attributes return exactly.
    """
    # Drawn on the CPU and sent once: a seed gives the same noise on every device.
    noise = torch.randn(steps, *boxes.shape, generator=generator).to(boxes.device) * ~condition.known
    for sigma, draw in zip(noise_levels(start, steps), noise, strict=True):
        boxes = denoise(boxes + sigma[:, None, None] * draw, sigma, condition)
    return boxes
