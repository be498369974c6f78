"""Teaching a trained model an artist's habits, while it keeps what it knows."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from ..arrangement.habits import find_style
from ..catalogue.room_types import guess_room_type
from ..layout.room import Room
from ..model.denoiser import Denoiser
from .corpus.rooms import make_room
from .dataset import Example
from .run import Budget, Report, train
from .trainer import Recipe
from .variants import variant_of

# Many small steps, with more noise than usual: habits are about where things go, which high noise decides.
FINE_TUNING = Recipe(rate=1.3e-3, batches=2, pieces=130, weight_decay=0, log_sigma=0.3)
ALONE_RATE = 5e-4  # for going on with a large set, which needs no rehearsal
REHEARSED_A_MINUTE = 250  # generated rooms; making them takes about a tenth of the run
MOST_REHEARSED = 5000
MOST_STUDIED = 400  # more rooms show no more habits
VARIANTS = 750  # of the artist's rooms, all told


def fine_tune(
    model: Denoiser,
    rooms: Sequence[Room],
    output: Path,
    budget: Budget,
    recipe: Recipe,
    device: torch.device,
    report: Report,
) -> list[float]:
    """Half of each step is the artist's rooms, and half is generated ones.

    In those, the pieces that break the artist's habits are given instead of learned.
    """
    started, rng = time.perf_counter(), np.random.default_rng(recipe.seed)
    count = int(np.clip(min(REHEARSED_A_MINUTE * budget.minutes, budget.steps), 8, MOST_REHEARSED))
    types = [guess_room_type(piece.category for piece in room.pieces) for room in rooms]
    usual = [
        make_room(recipe.seed, index, types[index // 2 % len(types)] if index % 2 else None) for index in range(count)
    ]
    model.style = style = find_style(rooms[:: 1 + len(rooms) // MOST_STUDIED], usual)
    varied = [variant_of(room, rng) for room in rooms for _ in range(min(VARIANTS, 2 * count) // len(rooms))]
    known = set(model.categories)
    rehearsed = [
        Example.of(room, style.broken_in(room)) for room in usual if known >= {p.category for p in room.pieces}
    ]
    own = [Example.of(room) for room in (*rooms, *varied)]
    sets = [own, rehearsed] if rehearsed else [own]
    left = max(budget.minutes - (time.perf_counter() - started) / 60, budget.minutes / 2)
    return train(model, sets, output, replace(budget, minutes=left), recipe, device, report, own[: len(rooms)])
