"""Our own measures: how often the model's layouts can be used. Each room is sampled afresh from its own list."""

from collections.abc import Iterable
from dataclasses import replace
from statistics import fmean, median

import numpy as np
import shapely

from ..engine.engine import MAX_TO_PLACE, Engine
from ..engine.search import STEPS, Search
from ..errors import DebaraError
from ..geometry.plan import Plan
from ..layout.room import Room
from ..model.sampler import SIGMA_MAX
from ..rules.base.faults import HARD
from ..rules.base.roster import Roster

THINNEST = 0.01  # a raw size can be negative


def measurable(room: Room) -> Room:
    if not 0 < sum(not piece.pinned for piece in room.pieces) <= MAX_TO_PLACE:
        raise DebaraError(f"it must list 1 to {MAX_TO_PLACE} pieces that can be placed")
    return room


def search_for(engine: Engine, room: Room, seed: int) -> Search:
    plan, roster = Plan(room), Roster(room.pieces, [not piece.pinned for piece in room.pieces])
    return Search(engine.prior(plan, seed % 2**63), plan, roster, np.random.default_rng(seed))


def raw_sample(engine: Engine, room: Room, seed: int, sigma: float = SIGMA_MAX) -> Room:
    """One sample just as the denoiser leaves it."""
    search = search_for(engine, room, seed)
    (boxes,) = search.prior.sample([search.start(sigma, count=1)], STEPS)
    boxes.data[..., -3:] = boxes.data[..., -3:].clip(THINNEST)
    return replace(room, pieces=tuple(search.plan.placed(room.pieces, boxes[0])))


def settled_sample(engine: Engine, raw: Room, asked: Room) -> Search:
    """A search that holds only this raw sample, settled."""
    search = search_for(engine, asked, 0)
    search.admit(search.settled(search.plan.boxes_of(raw.pieces)[None]))
    return search


def out_of_bounds(room: Room) -> float:
    """The square metres of furniture that are not over the floor."""
    plan = Plan(room)
    boxes = plan.boxes_of([piece for piece in room.pieces if piece.position and not piece.pinned])
    return float(shapely.area(shapely.difference(boxes.footprints(), plan.floor)).sum())


def soundness(engine: Engine, rooms: Iterable[Room], seed: int = 0) -> dict[str, float]:
    rows = []
    for room in rooms:
        raw, answer = raw_sample(engine, room, seed), engine.generate(room, seed)
        faults = settled_sample(engine, raw, room).best.faults
        rows.append(
            (out_of_bounds(raw), not (faults & HARD).any(), not faults.any(), not answer.problems, answer.seconds)
        )
    outside_areas, usable, faultless, whole, times = zip(*rows, strict=True)
    return {
        "rooms": len(rows),
        "raw_out_of_bounds_m2": round(fmean(outside_areas), 4),
        "one_sample_usable": round(fmean(usable), 3),
        "one_sample_faultless": round(fmean(faultless), 3),
        "answers_with_every_piece": round(fmean(whole), 3),
        "median_seconds": round(median(times), 3),
    }
