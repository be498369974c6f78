"""The denoiser as the search uses it: bound to one plan and one seed, taking and giving numpy boxes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ..geometry.boxes import ATTRIBUTES, POSITION, ROTATION, SIZE, Array, Boxes
from ..geometry.plan import Plan
from ..model.condition import PADDING, Condition, encode_plan
from ..model.denoiser import MEAN, Denoiser
from ..model.sampler import SIGMA_MAX, Denoise, sample
from ..model.self_score import self_scores
from ..rules.base.roster import Roster

SCORE_TRIALS = 3


@dataclass(frozen=True)
class Start:
    """Where B samples of one list begin."""

    roster: Roster
    boxes: Boxes  # [B, N]
    loose: Array  # [B, N]: the pieces to denoise; the others are inpainted around
    sigma: Array  # [B]


class Prior:
    def __init__(self, model: Denoiser, denoise: Denoise, plan: Plan, seed: int) -> None:
        self._model, self._denoise, self._device = model, denoise, model.mean.device
        self._plan, self._room = (torch.from_numpy(part)[None].to(self._device) for part in encode_plan(plan))
        self._generator = torch.Generator().manual_seed(seed)
        self.seed, self.style = seed, model.style
        self.usual: Prior | None = None  # the shipped model, for a room that this one's habits do not suit

    def sample(self, starts: Sequence[Start], steps: int) -> list[Boxes]:
        """One batch through the denoiser for all the starts, which may have different lists."""
        masks, values = [], []
        for start in starts:
            known = np.repeat(~start.loose[..., None], ATTRIBUTES, axis=2)
            known[..., SIZE] = (start.roster.sized | ~start.loose & (start.boxes.width > 0))[..., None]
            known[..., POSITION] |= ~start.roster.shifts[:, None]
            known[..., ROTATION] |= ~start.roster.turns[:, None]
            forgotten = (start.sigma >= SIGMA_MAX)[:, None, None] | (start.boxes.data == 0) & (np.array(MEAN) > 0)
            masks.append(known)
            values.append(np.where(forgotten & ~known, MEAN, start.boxes.data))
        sigma = torch.tensor(
            np.concatenate([start.sigma for start in starts]), dtype=torch.float32, device=self._device
        )
        condition = self._condition([start.roster for start in starts], masks)
        result = sample(self._denoise, self._stacked(values), condition, sigma, steps, self._generator)
        parts = np.split(_fetched(result), np.cumsum([len(mask) for mask in masks]))
        # What was known comes back from the float64 original.
        return [
            Boxes(np.where(known, value, part[:, : known.shape[1]]))
            for known, value, part in zip(masks, values, parts, strict=False)
        ]

    def self_scores(self, rosters: Sequence[Roster], layouts: Sequence[Boxes], trials: int = SCORE_TRIALS) -> Array:
        """One score for each row of each batch of layouts; lower is more like a real room."""
        condition = self._condition(rosters, [np.zeros(boxes.data.shape, bool) for boxes in layouts])
        clean = self._stacked([boxes.data for boxes in layouts])
        return _fetched(self_scores(self._denoise, clean, condition, trials, self._generator))

    def _condition(self, rosters: Sequence[Roster], masks: Sequence[Array]) -> Condition:
        # The denoiser has never seen what an artist stacks, and would take it for a collision.
        numbers = [np.where(roster.carried, PADDING, self._model.numbers(roster.names.tolist())) for roster in rosters]
        categories = [np.tile(row, (len(mask), 1)) for row, mask in zip(numbers, masks, strict=True)]
        return Condition(self._plan, self._room, self._stacked(categories), self._stacked(masks))

    def _stacked(self, batches: Sequence[Array]) -> torch.Tensor:
        rows = [row for batch in batches for row in torch.from_numpy(batch)]
        stack = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        return (stack.float() if stack.is_floating_point() else stack).to(self._device)  # MPS has no float64


def _fetched(result: torch.Tensor) -> Array:
    values = result.cpu().numpy()
    if not (result.is_cpu or np.isfinite(values).all()):  # a faulty driver need not raise anything
        raise FloatingPointError("its results are not numbers")
    return values
