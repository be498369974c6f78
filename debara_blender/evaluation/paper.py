"""The paper's measures, against furnished reference rooms.

As there, the model gets each room's plan and categories, and chooses the sizes. Fixtures stay.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from numpy.random import Generator

from ..engine.engine import TIDY, TIDY_SIGMA, Engine
from ..geometry.plan import Plan
from ..layout.room import Piece, Room
from .soundness import out_of_bounds, raw_sample

if TYPE_CHECKING:
    from .realism import Viewer

SHAKE = 0.25, 15.0  # the deviation of the noise that rearrangement undoes: metres an axis, and degrees
FEWEST_TO_COMPARE = 10


def paper_measures(
    engine: Engine,
    references: Sequence[Room],
    viewer: "Viewer | None",
    seed: int = 0,
    progress: Callable[[Sequence[Room]], Iterable[Room]] = iter,
) -> dict[str, Any]:
    rng = np.random.default_rng(seed)
    results: dict[tuple[str, str], list[Room]] = {}
    starts = []
    for index, room in enumerate(progress(references)):
        asked, own_seed = unfurnished(room), seed + index
        starts.append(start := shaken(room, rng))
        for key, pieces in {
            ("generation", "raw"): raw_sample(engine, asked, own_seed).pieces,
            ("generation", "final"): engine.generate(asked, own_seed).pieces,
            ("rearrangement", "raw"): raw_sample(engine, start, own_seed, TIDY_SIGMA).pieces,
            ("rearrangement", "final"): engine.rearrange(start, TIDY, own_seed).pieces,
            ("controls", "scattered"): scattered(room, rng).pieces,
        }.items():
            results.setdefault(key, []).append(replace(room, pieces=pieces))

    judge = Judge(references, viewer)
    table: dict[str, Any] = {"reference_rooms": len(references)}
    for (task, stage), rooms in results.items():
        row = table.setdefault(task, {})[stage] = judge(rooms)
        row["pieces_left_out"] = sum(not piece.position for room in rooms for piece in room.pieces)
        if task == "rearrangement":
            row["distance_moved_m"] = round(distance_moved(starts, rooms), 3)
    table["controls"]["reference"] = Judge(references, None)(references)
    return table


class Judge:
    """Compares sets of rooms with one set of references."""

    def __init__(self, references: Sequence[Room], viewer: "Viewer | None") -> None:
        self._seen = (viewer, viewer.features(references)) if viewer else None

    def __call__(self, rooms: Sequence[Room]) -> dict[str, float]:
        area = {"oba_m2": round(sum(map(out_of_bounds, rooms)), 2)}
        if not self._seen:
            return area
        viewer, reference = self._seen
        return viewer.compare(reference, viewer.features(rooms)) | area


def distance_moved(before: Iterable[Room], after: Iterable[Room]) -> float:
    """Metres, on average over the pieces that may move and that kept a place."""
    pairs = (pair for a, b in zip(before, after, strict=True) for pair in zip(a.pieces, b.pieces, strict=True))
    distances = [math.dist(a.position, b.position) for a, b in pairs if a.position and b.position and not a.pinned]
    return fmean(distances or [0])


def unfurnished(room: Room) -> Room:
    return _with_furniture(room, lambda piece: Piece(piece.category))


def shaken(room: Room, rng: Generator) -> Room:
    def shake(piece: Piece) -> Piece:
        x, y, z = np.add(piece.position or (), (*rng.normal(0, SHAKE[0], 2), 0)).tolist()
        return Piece(piece.category, piece.size, (x, y, z), piece.yaw + rng.normal(0, SHAKE[1]))

    return _with_furniture(room, shake)


def scattered(room: Room, rng: Generator) -> Room:
    """Each piece anywhere on the floor, square to the walls."""
    floor, heading = shapely.Polygon(room.floor, room.holes), math.degrees(np.angle(Plan(room).turn))
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(floor))

    def scatter(piece: Piece) -> Piece:
        triangle = rng.choice(triangles, p=shapely.area(triangles) / shapely.area(triangles).sum())
        x, y = (rng.dirichlet(np.ones(3)) @ shapely.get_coordinates(triangle)[:3]).tolist()
        z = piece.position[2] if piece.position else 0
        return Piece(piece.category, piece.size, (x, y, z), heading + 90 * int(rng.integers(4)))

    return _with_furniture(room, scatter)


def _with_furniture(room: Room, change: Callable[[Piece], Piece]) -> Room:
    return replace(room, pieces=tuple(piece if piece.kind.fixture else change(piece) for piece in room.pieces))
