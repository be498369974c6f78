"""The transformer inside the denoiser. Pieces attend to each other and to the plan, through their geometry."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..geometry.boxes import ATTRIBUTES
from .condition import FIRST_CATEGORY, KIND, OPEN_SPOT, SURROUNDINGS, TOKEN_WIDTH, Condition
from .geometry import PAIR_FEATURES


@dataclass(frozen=True)
class Config:
    width: int = 128
    heads: int = 4
    pair_width: int = 48
    plan_width: int = 64
    hidden: int = 256
    stages: int = 4  # each measures the geometry anew, on the estimate so far
    blocks: int = 1  # in a stage
    noise_width: int = 32


CONFIGS = {
    "small": Config(),
    "paper": Config(width=256, heads=8, pair_width=64, plan_width=128, hidden=512, blocks=3, noise_width=64),
}


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.SiLU(), nn.Linear(hidden, outputs))


def _zeroed(layer: nn.Linear) -> nn.Linear:
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def _norm(tokens: Tensor) -> Tensor:
    return F.layer_norm(tokens, tokens.shape[-1:])


class PlanEncoder(nn.Module):
    """Describes each wall, opening and open spot without its pose, which reaches a piece as pair geometry."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.kind = nn.Embedding(OPEN_SPOT + 1, config.plan_width)
        self.measures = nn.Linear(2 * (TOKEN_WIDTH - SURROUNDINGS.start + 3), config.plan_width)
        self.mix = _mlp(config.plan_width, config.plan_width, config.plan_width)

    def forward(self, plan: Tensor) -> Tensor:
        off_centre = plan[..., :2].norm(dim=-1, keepdim=True)
        lengths = torch.cat([plan[..., 4:6], off_centre, plan[..., SURROUNDINGS]], -1).clamp(0, 12)
        tokens = self.kind(plan[..., KIND].long()) + self.measures(torch.cat([lengths - 2.5, 3 * lengths.tanh()], -1))
        return _norm(tokens + self.mix(tokens))


class PieceEncoder(nn.Module):
    def __init__(self, config: Config, categories: int) -> None:
        super().__init__()
        self.category = nn.Embedding(FIRST_CATEGORY + categories, config.width)
        self.state = _mlp(2 * ATTRIBUTES + 2 + config.noise_width, config.width, config.width)

    def forward(self, boxes: Tensor, condition: Condition, noise: Tensor) -> Tensor:
        categories = condition.categories
        # Attention averages, so it cannot count: chairs need to be told how many they are.
        fellows = (categories[:, None] == categories[..., None]).sum(-1, keepdim=True)
        density = condition.present.sum(1, keepdim=True) / condition.room[:, 2:]
        shared = torch.cat([density.log(), noise], -1)[:, None].expand(-1, boxes.shape[1], -1)
        state = torch.cat([boxes, condition.known, fellows.log(), shared], -1)
        return 0.5 * self.category(categories) + self.state(2 * state)


class Block(nn.Module):
    """Attention whose keys and values include the pair geometry (Shaw et al. 2018), then a gated MLP."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.heads, width, paired = config.heads, config.width, config.heads * config.pair_width
        self.sizes = [width, 2 * width, paired]
        self.gains = _zeroed(nn.Linear(config.noise_width, 2 * width))
        self.project = nn.Linear(width, sum(self.sizes))
        self.merge = _zeroed(nn.Linear(width + paired, width, bias=False))
        self.up = nn.Linear(width, 2 * config.hidden)
        self.down = _zeroed(nn.Linear(config.hidden, width, bias=False))

    def forward(self, tokens: Tensor, plan: Tensor, pairs: Tensor, padding: Tensor, noise: Tensor) -> Tensor:
        # tokens [B, N, W], plan [B, M, 2 W], pairs [B, N, N + M, P], padding [B, 1, 1, N + M], noise [B, S]
        gain_attention, gain_mlp = (1 + self.gains(noise))[:, None].chunk(2, -1)
        query, own, pair_query = self.project(_norm(tokens) * gain_attention).split(self.sizes, -1)
        memory = torch.cat([own, plan.expand(len(own), -1, -1)], 1)
        key, value = memory.unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4)  # [B, H, N + M, W / H]
        query, pair_query = query.unflatten(-1, (self.heads, -1)), pair_query.unflatten(-1, (self.heads, -1))

        logits = pair_query @ pairs.mT + (query.transpose(1, 2) @ key.mT).transpose(1, 2)  # [B, N, H, N + M]
        weights = torch.add(padding, logits, alpha=query.shape[-1] ** -0.5).softmax(-1)
        heard = torch.cat([(weights.transpose(1, 2) @ value).transpose(1, 2), weights @ pairs], -1)
        tokens = tokens + self.merge(heard.flatten(2))
        gate, hidden = self.up(_norm(tokens) * gain_mlp).chunk(2, -1)
        return tokens + self.down(F.silu(gate) * hidden)


class Stage(nn.Module):
    """Takes the geometry of the estimate so far, and gives a better estimate."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.estimate = nn.Linear(ATTRIBUTES, config.width)
        self.pair_in = nn.Linear(PAIR_FEATURES, config.pair_width, bias=False)
        self.pair_roles = nn.Linear(config.width, 2 * config.pair_width)
        self.project_plan = nn.Linear(config.plan_width, 2 * config.width, bias=False)
        self.pair_plan = nn.Linear(config.plan_width, config.pair_width)
        nn.init.normal_(self.pair_in.weight, std=0.4)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.blocks))
        self.head = _zeroed(nn.Linear(config.width, ATTRIBUTES))

    def forward(
        self, tokens: Tensor, estimate: Tensor, geometry: Tensor, plan: Tensor, padding: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        tokens = tokens + self.estimate(estimate)
        looking, seen = self.pair_roles(_norm(tokens)).chunk(2, -1)
        seen = torch.cat([seen, self.pair_plan(plan).expand(len(seen), -1, -1)], 1)
        pairs = (self.pair_in(geometry) + seen[:, None]).add_(looking[:, :, None]).relu_()
        memory = self.project_plan(plan)
        for block in self.blocks:
            tokens = block(tokens, memory, pairs, padding, noise)
        return tokens, self.head(_norm(tokens))


class NoiseEncoder(nn.Module):
    """The noise level, with the few numbers that describe the whole room."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.mix = _mlp(7, 2 * config.noise_width, config.noise_width)

    def forward(self, sigma: Tensor, room: Tensor) -> Tensor:
        level, (spread, height, area) = sigma.log(), room.expand(len(sigma), -1).unbind(-1)
        waves = [level, (1.5 * level).sin(), (1.5 * level).cos(), (sigma / spread).tanh()]
        return self.mix(torch.stack([*waves, spread.log(), 2 * (height.clamp(max=4) - 2.6), (area / 20).log()], -1))
