"""Measures of a model on furnished rooms, each sampled afresh from its own list."""

from collections.abc import Iterable
from statistics import fmean, median

import numpy as np
import shapely

from ..engine.engine import Engine
from ..engine.search import STEPS, Search
from ..errors import DebaraError
from ..layout.faults import HARD
from ..layout.plan import Plan
from ..layout.room import Room
from ..layout.roster import Roster


def single_sample(engine: Engine, room: Room, seed: int) -> tuple[Search, float]:
    """The model's own work: a search that holds one settled sample, and the m² that it had out of bounds when raw."""
    plan = Plan(room)
    roster = Roster(room.pieces, [not piece.pinned for piece in room.pieces])
    search = Search(engine.prior(plan, seed), plan, roster, np.random.default_rng(seed))
    (raw,) = search.prior.sample([search.start(count=1)], STEPS)
    search.admit(search.settled(raw))
    raw.axis[...] /= abs(raw.axis)
    return search, float(shapely.area(shapely.difference(raw[0, roster.movable].footprints(), plan.floor)).sum())


def evaluate(engine: Engine, rooms: Iterable[Room], seed: int = 0) -> dict[str, float]:
    rows = []
    for room in rooms:
        if all(piece.pinned for piece in room.pieces):
            continue
        search, outside = single_sample(engine, room, seed)
        answer, faults = engine.generate(room, seed), search.best.faults
        rows.append((outside, not (faults & HARD).any(), not faults.any(), not answer.problems, answer.seconds))
    if not rows:
        raise DebaraError("No room lists a piece that could be placed")
    outside_areas, usable, faultless, whole, times = zip(*rows, strict=True)
    return {
        "rooms": len(rows),
        "raw_out_of_bounds_m2": round(fmean(outside_areas), 4),
        "one_sample_usable": round(fmean(usable), 3),
        "one_sample_faultless": round(fmean(faultless), 3),
        "answers_with_every_piece": round(fmean(whole), 3),
        "median_seconds": round(median(times), 3),
    }
