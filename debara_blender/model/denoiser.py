"""D(x; plan, categories, sigma): noisy boxes in, clean boxes out. Lengths and sigma are in metres."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..arrangement.habits import Style
from ..geometry.boxes import ATTRIBUTES
from .condition import FIRST_CATEGORY, KIND, NO_CATEGORY, Condition
from .geometry import pair_features, quarter_frames, turned
from .network import Config, NoiseEncoder, PieceEncoder, PlanEncoder, Stage

MEAN = (0, 0, 0, 0, 0, 0.8, 0.6, 0.9)  # of each attribute, over all furniture
DEVIATION = 0.7  # of every attribute but x and y, whose spread is the room's


class Denoiser(nn.Module):
    """The network under the preconditioning of Karras et al. 2022, with a sigma_data for each attribute."""

    mean: Tensor

    def __init__(self, config: Config, categories: Sequence[str]) -> None:
        super().__init__()
        self.config, self.categories = config, tuple(categories)
        self.style = Style()  # what fine-tuning noticed; it travels with the weights
        self.register_buffer("mean", torch.tensor(MEAN), persistent=False)
        self.noise_encoder = NoiseEncoder(config)
        self.plan_encoder = PlanEncoder(config)
        self.piece_encoder = PieceEncoder(config, len(categories))
        self.stages = nn.ModuleList(Stage(config) for _ in range(config.stages))

    def numbers(self, names: Sequence[str]) -> list[int]:
        """A category that is newer than the model is a box of no category, which it has learned to place too."""
        numbers = {name: number for number, name in enumerate(self.categories, FIRST_CATEGORY)}
        return [numbers.get(name, NO_CATEGORY) for name in names]

    def scalings(self, sigma: Tensor, condition: Condition) -> tuple[Tensor, Tensor, Tensor]:
        """c_skip, c_out and c_in, each [B, N, 8]. A known attribute has no noise, so it passes straight through."""
        spread = condition.room[:, None, :1]
        data = torch.where(torch.arange(ATTRIBUTES, device=sigma.device) < 2, spread, DEVIATION)
        noise = sigma[:, None, None] * ~condition.known
        c_in = (noise**2 + data**2).rsqrt()
        return (data * c_in) ** 2, noise * data * c_in, c_in

    def estimates(self, noisy: Tensor, sigma: Tensor, condition: Condition) -> list[Tensor]:
        """Each stage's clean boxes, [B, N, 8], from noisy boxes [B, N, 8] and noise levels [B]."""
        c_skip, c_out, c_in = self.scalings(sigma, condition)
        frames, centred = quarter_frames(noisy), noisy - self.mean
        skip = torch.where(condition.known, noisy, self.mean + c_skip * centred)
        noise = self.noise_encoder(sigma, condition.room)
        plan = self.plan_encoder(condition.plan)
        tokens = self.piece_encoder(turned(c_in * centred, frames), condition, noise)
        real = torch.cat([condition.present, (condition.plan[..., KIND] > 0).expand(len(noisy), -1)], 1)
        padding = torch.where(real, 0.0, -torch.inf)[:, None, None]

        estimates = [skip]
        for stage in self.stages:
            latest = estimates[-1].detach()
            geometry = pair_features(latest, frames, condition.plan[..., :ATTRIBUTES])
            tokens, output = stage(tokens, turned(latest, frames), geometry, plan, padding, noise)
            estimates.append(skip + c_out * turned(output, frames, back=True))
        return estimates[1:]

    def forward(self, noisy: Tensor, sigma: Tensor, condition: Condition) -> Tensor:
        return self.estimates(noisy, sigma, condition)[-1]
