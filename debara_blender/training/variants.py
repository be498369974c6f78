"""Other rooms like a given one. From a few rooms alone, a model learns them by heart instead of their habits."""

from dataclasses import replace

import numpy as np
import shapely
from numpy.random import Generator

from ..catalogue.traits import MAIN, MINOR
from ..geometry.boxes import Array, Boxes
from ..geometry.plan import Plan
from ..layout.room import Opening, Room

KEPT = 0.8  # the share of lesser pieces that stay
SHRINK, GROW = 0.8, 1.2  # metres, at most, in each direction
MARGIN = 0.1  # between a seam and what it passes


def variant_of(room: Room, rng: Generator) -> Room:
    """With some lesser pieces gone, and widened or narrowed at seams that cut no piece or door."""
    plan = Plan(room)
    solid = [piece for piece in room.pieces if piece.kind.importance > MINOR]
    whole = Boxes.join([plan.boxes_of(solid), plan.doors]).corners()
    corners = plan.to_local(np.array([complex(*corner) for corner in room.floor]))
    seams = [(axis, *_seam((corners / axis).real, (whole / axis).real, rng)) for axis in (1, 1j)]

    def moved(point: tuple[float, ...]) -> tuple[float, float]:
        place = complex(*point[:2])
        local = (place - plan.origin) / plan.turn
        place += plan.turn * sum(axis * growth for axis, at, growth in seams if (local / axis).real > at)
        return place.real, place.imag

    def shifted(openings: tuple[Opening, ...]) -> tuple[Opening, ...]:
        return tuple(Opening(moved(each.start), moved(each.end), each.sill) for each in openings)

    floor, holes = tuple(map(moved, room.floor)), tuple(tuple(map(moved, hole)) for hole in room.holes)
    if not shapely.Polygon(floor, holes).is_valid:
        return room
    leading = min(MAIN, max(piece.kind.importance for piece in room.pieces if not piece.kind.fixture))
    pieces = tuple(
        replace(piece, position=(*moved(piece.position), piece.position[2]))
        for piece in room.pieces
        if piece.position
        and (piece.kind.importance >= leading or _carries(piece.category, room) or rng.random() < KEPT)
    )
    return Room(floor, holes, room.height, shifted(room.doors), shifted(room.windows), pieces, room.room_type)


def _carries(category: str, room: Room) -> bool:
    return any(category in piece.kind.rests_on for piece in room.pieces)


def _seam(corners: Array, spans: Array, rng: Generator) -> tuple[float, float]:
    """Along one axis: a place outside all the spans [K, 4], and how far all that lies beyond it moves."""
    starts, ends = spans.min(axis=1) - MARGIN, spans.max(axis=1) + MARGIN
    for at in rng.uniform(corners.min(), corners.max(), 40).tolist():
        if not ((starts < at) & (at < ends)).any():
            edges = np.concatenate([starts, corners - MARGIN])
            spare = (edges[edges > at - MARGIN] - at).min(initial=SHRINK)
            return at, rng.uniform(-max(0, spare), GROW)
    return 0, 0
