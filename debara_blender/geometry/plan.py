"""A room's architecture, turned to its dominant wall direction and prepared for many queries."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from ..catalogue.room_types import HALL_WIDTH
from ..layout.room import Opening, Piece, Room
from .boxes import Array, Boxes, as_complex, as_xy
from .ceilings import Ceilings

DEFAULT_HEIGHT = 2.6
DOOR_HEIGHT = 2.05
DOOR_SWING = 0.9  # floor kept free before a door
WINDOW_LIGHT = 0.5  # nothing tall stands this close to a window
EYE_LEVEL = 1.4  # what is lower does not take a window's light
LONG_WALL = 0.5  # a shorter stretch gives no direction to square up to


def simplified(outline: BaseGeometry, tolerance: float) -> Polygon:
    """Its largest part, which is valid and starts at the same corner however it was drawn."""
    parts = shapely.get_parts(mended(outline.simplify(tolerance)))
    return cast(Polygon, max(parts, key=lambda part: part.area).normalize())


def mended(area: BaseGeometry) -> BaseGeometry:
    """Mitred buffers and simplifying can leave an outline that crosses itself, which later overlays refuse."""
    return area if area.is_valid else shapely.make_valid(area, method="structure", keep_collapsed=False)


def walls_of(floor: BaseGeometry) -> Boxes:
    """The edges of a floor as boxes of no depth, facing the room."""
    rings = [as_complex(shapely.get_coordinates(r)) for r in shapely.get_rings(shapely.orient_polygons(floor))]
    starts, ends = np.concatenate([r[:-1] for r in rings]), np.concatenate([r[1:] for r in rings])
    run = (starts - ends)[starts != ends]
    return Boxes.of(ends[starts != ends] + run / 2, run / abs(run), abs(run), 0.0, -1.0, 100.0)


def box_of(piece: Piece) -> Boxes:
    """In the world's frame; what the piece leaves open is zero."""
    (x, y, z), (width, depth, height) = piece.position or (0, 0, 0), piece.size or (0, 0, 0)
    return Boxes.of(complex(x, y), np.exp(1j * np.radians(piece.yaw)), width, depth, z, height)


class Plan:
    """The walls and openings of a room, in a frame centred on its floor and square to most of its walls."""

    def __init__(self, room: Room) -> None:
        world = Polygon(room.floor, room.holes)
        self.origin = complex(*world.centroid.coords[0])
        self.turn = _dominant_direction(walls_of(world))
        local = shapely.transform(world, lambda xy: as_xy(self.to_local(as_complex(xy))).round(6))
        self.floor = simplified(local, 0.001)
        shapely.prepare(self.floor)
        self.walls = walls_of(self.floor)
        tallest = max((p.size[2] + (p.position or (0, 0, 0))[2] for p in room.pieces if p.size), default=0)
        self.height = room.height or max(DEFAULT_HEIGHT, tallest + 0.01)
        self.doors, self.windows = self._on_outline(room.doors), self._on_outline(room.windows)
        self.doors.height[:] = DOOR_HEIGHT
        self.open_sides = self._on_outline(room.open_sides)
        self.juts = self.boxes_of(room.juts)
        rings = [
            np.column_stack([as_xy(self.to_local(as_complex(c[:, :2]))), c[:, 2]]) for c in map(np.array, room.ceilings)
        ]
        self.ceilings = Ceilings(rings, self.height)

    def to_local(self, points: Array) -> Array:
        return (points - self.origin) * self.turn.conjugate()

    def contains(self, points: Array) -> Array:
        return np.asarray(shapely.contains_xy(self.floor, points.real, points.imag))

    def boxes_of(self, pieces: Sequence[Piece]) -> Boxes:
        """The pieces in this frame; what a piece leaves open is zero."""
        position = np.array([p.position or (self.origin.real, self.origin.imag, 0) for p in pieces]).reshape(-1, 3)
        width, depth, height = np.array([p.size or (0, 0, 0) for p in pieces]).reshape(-1, 3).T
        axis = np.exp(1j * np.radians([p.yaw for p in pieces])) * self.turn.conjugate()
        return Boxes.of(self.to_local(as_complex(position[:, :2])), axis, width, depth, position[:, 2], height)

    def placed(self, pieces: Sequence[Piece], boxes: Boxes) -> list[Piece]:
        """The pieces, put where the boxes are. A size that a piece has is kept exactly."""
        world = boxes.moved(self.origin, self.turn)
        yaws = (np.degrees(np.angle(world.axis)).round(3) % 360).tolist()
        return [
            replace(piece, size=piece.size or (width, depth, height), position=(x, y, z), yaw=yaw)
            for piece, yaw, (x, y, _, _, z, width, depth, height) in zip(
                pieces, yaws, world.data.round(4).tolist(), strict=True
            )
        ]

    @cached_property
    def door_zones(self) -> Boxes:
        """Both sides count, for a door in a wall stub."""
        zones = self.doors.copy()
        zones.depth[:] = 2 * np.minimum(DOOR_SWING, zones.width)
        return zones

    @cached_property
    def window_zones(self) -> Boxes:
        zones = self.windows.copy()
        zones.depth[:] = 2 * np.minimum(WINDOW_LIGHT, zones.width)
        zones.bottom[:] = np.maximum(EYE_LEVEL, zones.bottom) - 0.005
        return zones

    @cached_property
    def long_walls(self) -> Boxes:
        outer = walls_of(Polygon(self.floor.exterior))
        return outer[outer.width >= min(LONG_WALL + 0.01, outer.width.max())]

    @cached_property
    def living_area(self) -> float:
        """Square metres, less the halls. A room that is narrow all over counts for the most part."""
        core = self.floor.buffer(-HALL_WIDTH / 2, join_style="mitre").buffer(HALL_WIDTH / 2, join_style="mitre")
        return max(min(core.area, self.floor.area), 0.7 * self.floor.area)

    @property
    def width(self) -> float:
        """Of the widest circle that fits."""
        return float(self.open_spots.width.max())

    @cached_property
    def open_spots(self) -> Boxes:
        """The hearts of the room, widest first: squares as wide as the free circle around each."""
        left, low, right, high = self.floor.bounds
        steps = np.linspace(0, 1, 23)[1:-1]
        grid = ((left + steps * (right - left))[:, None] + 1j * (low + steps * (high - low))).ravel()
        grid = np.append(grid[self.contains(grid)], complex(*self.floor.point_on_surface().coords[0]))
        to_walls = self.walls.distance(grid[:, None]).min(axis=1)
        # Along the spine of a long room all points are as free; the middle wins.
        radius = to_walls - 0.01 * abs(grid)
        chosen = [int(radius.argmax())]
        while len(chosen) < 8:
            last = chosen[-1]
            radius[abs(grid - grid[last]) < max(1.2, 1.2 * to_walls[last])] = 0
            if radius.max() < HALL_WIDTH / 2:
                break
            chosen.append(int(radius.argmax()))
        return Boxes.of(grid[chosen], 1, 2 * to_walls[chosen], 2 * to_walls[chosen])

    def _on_outline(self, openings: Sequence[Opening]) -> Boxes:
        """Openings as boxes of no depth that face the room, each end moved to the nearest wall."""
        ends = self.to_local(as_complex([(o.start, o.end) for o in openings]))
        nearest = self.walls[self.walls.distance(ends[:, None]).argmin(axis=1)]
        ends = nearest.world(nearest.local(ends).real.clip(-nearest.width / 2, nearest.width / 2)).reshape(-1, 2)
        centre, run = ends.mean(axis=1), ends[:, 0] - ends[:, 1]
        wall_axis = self.walls.axis[self.walls.distance(centre[:, None]).argmin(axis=1)]
        axis = np.exp(1j * np.angle(np.where((run * wall_axis.conj()).real < 0, -run, run)))
        sill = np.array([o.sill for o in openings])
        return Boxes.of(centre, axis, abs(run), 0.0, sill, self.height + 1)[abs(run) > 0.01]


def _dominant_direction(walls: Boxes) -> complex:
    """The direction, up to quarter turns, that the most metres of wall share."""
    folded = walls.axis**4
    agree = (folded[:, None] * folded.conj()).real > np.cos(np.radians(4))
    votes = agree @ walls.width + 0.01 * walls.width
    return complex(np.exp(1j * np.angle(folded[votes.argmax()]) / 4))
