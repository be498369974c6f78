"""Stochastic sampling with inpainting."""

from collections.abc import Callable

import torch
from torch import Tensor

from .condition import Condition

Denoise = Callable[[Tensor, Tensor, Condition], Tensor]

SIGMA_MAX = 8.0  # metres of noise that leave no trace of a layout
SIGMA_MIN = 0.07  # settling takes over from here
RHO = 7
MEMORY = 0.85  # the share of its noise that a step passes on, while the layout is still being decided
DECIDED = 1.0  # below this level all the noise is fresh, which mends more


def noise_levels(start: Tensor, steps: int) -> Tensor:
    """[steps, B], from each sample's starting level down (Karras et al. 2022, eq. 5)."""
    ramp = torch.linspace(0, 1, steps, device=start.device)[:, None]
    return torch.lerp(start ** (1 / RHO), start.clamp(max=SIGMA_MIN) ** (1 / RHO), ramp) ** RHO


@torch.inference_mode()
def sample(
    denoise: Denoise, boxes: Tensor, condition: Condition, start: Tensor, steps: int, generator: torch.Generator
) -> Tensor:
    """Drown the unknown attributes of `boxes` [B, N, 8] in noise of level `start` [B], and denoise them.

    Each step noises the last estimate again, partly afresh (as in DDIM). Known attributes return exactly.
    """
    # Drawn on the CPU and sent once: a seed gives the same noise on every device.
    draws = torch.randn(steps, *boxes.shape, generator=generator).to(boxes.device)
    noise = draws[0]
    for step, (level, draw) in enumerate(zip(noise_levels(start, steps), draws, strict=True)):
        sigma = level[:, None, None]
        memory = MEMORY * (sigma > DECIDED)
        noise = memory * noise + (1 - memory**2).sqrt() * draw if step else draw
        noisy = torch.where(condition.known, boxes, boxes + sigma * noise)
        boxes = denoise(noisy, level, condition)
        noise = (noisy - boxes) / sigma
    return boxes
