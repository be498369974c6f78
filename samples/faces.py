"""Floors and walls as lists of faces. Nothing here needs Blender."""

from collections.abc import Iterable
from itertools import pairwise

import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from debara_blender.layout.room import Opening, Room

Face = list[tuple[float, ...]]
HEAD = 2.08  # of doors and windows


def sheet(area: BaseGeometry, z: float) -> list[Face]:
    triangles = shapely.get_parts(shapely.orient_polygons(shapely.constrained_delaunay_triangles(area)))
    return [[(x, y, z) for x, y in triangle.exterior.coords[:3]] for triangle in triangles]


def fence(lines: Iterable[BaseGeometry], low: float, high: float) -> list[Face]:
    edges = [edge for line in lines for edge in pairwise(line.coords)]
    return [[(*a, low), (*b, low), (*b, high), (*a, high)] for a, b in edges]


def prism(area: BaseGeometry, low: float, high: float) -> list[Face]:
    sides = fence(shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area))), low, high)
    return [*sides, *(face[::-1] for face in sheet(area, low)), *sheet(area, high)]


def floor_of(room: Room) -> Polygon:
    return Polygon(room.floor, room.holes)


def reveal(opening: Opening, depth: float) -> BaseGeometry:
    return LineString([opening.start, opening.end]).buffer(depth, cap_style="flat")


def _bands(room: Room, depth: float, lintels: bool) -> Iterable[tuple[float, float, BaseGeometry]]:
    """Each range of height over which the same openings are open, with what they cut away."""
    openings = [*room.doors, *room.windows]
    for low, high in pairwise(sorted({0, HEAD, room.height or 2.6, *(opening.sill for opening in openings)})):
        cut = [reveal(o, depth) for o in openings if o.sill <= low and (high <= HEAD or not lintels)]
        yield low, high, shapely.union_all([Polygon(), *cut])


def thin_walls(room: Room, lintels: bool = True) -> list[Face]:
    bands = _bands(room, 0.002, lintels)
    return [f for low, high, cut in bands for f in fence(shapely.get_parts(floor_of(room).boundary - cut), low, high)]


def solid_walls(room: Room, thickness: float = 0.2, lintels: bool = True) -> list[list[Face]]:
    """One list of faces for each block of wall."""
    floor = floor_of(room)
    ring = floor.buffer(thickness, join_style="mitre") - floor
    bands = _bands(room, thickness + 0.01, lintels)
    blocks = [(part, low, high) for low, high, cut in bands for part in shapely.get_parts(ring - cut)]
    return [prism(part, low, high) for part, low, high in blocks if part.area > 1e-4]
