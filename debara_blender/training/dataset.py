"""Furnished rooms as tensors, and the batches drawn from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from ..geometry.boxes import ATTRIBUTES, POSITION, ROTATION, SIZE, Array
from ..geometry.plan import Plan
from ..layout.room import Room
from ..model.condition import FAN, Condition, encode_plan
from ..model.denoiser import Denoiser

_MIRROR = np.array([-1, 1, 1, -1], np.float32)  # on x, y, cos and sin


@dataclass(frozen=True)
class Example:
    plan: Array  # [M, TOKEN_WIDTH]
    room: Array  # [3]
    boxes: Array  # [N, 8]
    names: tuple[str, ...]
    given: Array  # [N]: the pieces that are never noised, such as fixtures

    @classmethod
    def of(cls, room: Room, given: Array | bool = False) -> "Example":
        """Of a room that is `furnished`."""
        plan, pieces = Plan(room), room.pieces
        names, fixtures = zip(*((piece.kind.name, piece.kind.fixture) for piece in pieces), strict=True)
        return cls(*encode_plan(plan), plan.boxes_of(pieces).data.astype(np.float32), names, np.array(fixtures) | given)


class Dataset:
    """Batches of rooms of similar size, so that little is padding."""

    def __init__(self, examples: Sequence[Example], model: Denoiser) -> None:
        self.examples = sorted(
            examples, key=lambda example: (len(example.boxes), len(example.plan) * (-1) ** len(example.boxes))
        )
        self.categories = [np.array(model.numbers(example.names)) for example in self.examples]
        # A batch holds a fixed count of pieces, so large rooms must start batches more often to be seen as often.
        self._odds = np.cumsum([len(example.boxes) for example in self.examples])

    def batch(self, pieces: int, rng: Generator, inpainting: bool = True) -> tuple[Tensor, Condition]:
        """Clean boxes and their condition, for about this many pieces in all."""
        total = len(self.examples)
        anchor = int(np.searchsorted(self._odds, rng.random() * self._odds[-1]))
        count = max(1, pieces // len(self.examples[anchor].boxes))
        reach = max(total // 400, min(count, total // 4))
        chosen = abs(anchor + rng.integers(-reach, reach + 1, count))
        chosen = np.minimum(chosen, 2 * total - 1 - chosen)
        examples = [self.examples[index] for index in chosen]
        plan, boxes = _padded([e.plan for e in examples]), _padded([e.boxes for e in examples])
        categories = _padded([self.categories[index] for index in chosen])

        mirrored = rng.random(count) < 0.5
        plan[mirrored, :, :4] *= _MIRROR
        plan[mirrored, :, FAN] = plan[mirrored, :, FAN][..., ::-1]
        boxes[mirrored, :, :4] *= _MIRROR
        known = _draw_known(categories, rng) & inpainting | _padded([e.given for e in examples])[..., None]
        arrays = plan, np.stack([e.room for e in examples]), categories, known
        return torch.from_numpy(boxes), Condition(*map(torch.from_numpy, arrays))


def _padded(arrays: Sequence[Array]) -> Array:
    result = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(result, arrays, strict=True):
        row[: len(array)] = array
    return result


def _draw_known(categories: Array, rng: Generator) -> Array:
    """Inpainting masks like those met in use: given sizes, kept pieces, and now and then a single attribute."""
    rooms, shape = len(categories), categories.shape
    by_category = np.take_along_axis(rng.random((rooms, categories.max() + 1)), categories, axis=1)

    def draws(share_by_category: float) -> Array:
        return np.where(rng.random((rooms, 1)) < share_by_category, by_category, rng.random(shape))

    kept = draws(0.6) < rng.uniform(0.1, 0.9, (rooms, 1)) * (rng.random((rooms, 1)) < 0.35)
    sized = 1 - draws(0.8) <= rng.choice([1.0, 0.0, 0.5], (rooms, 1), p=[0.68, 0.24, 0.08])
    partial = rng.random((rooms, 1)) < 0.06
    known = np.zeros((*shape, ATTRIBUTES), bool)
    known[..., SIZE] = (sized | kept)[..., None]
    for attribute in (POSITION, ROTATION):
        known[..., attribute] = (kept | partial & (rng.random(shape) < 0.2))[..., None]
    return known
