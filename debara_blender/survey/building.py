"""The architecture of a scene at one scale, and what it alone says of a room."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..geometry.boxes import Array, Boxes
from ..layout.room import Piece
from .contents import MOST_OBSTACLES, piece_in
from .openings import Elevations, Gap
from .shapes import Shape
from .soup import Soup
from .spaces import HEADROOM, Space, find_spaces, likely_scale
from .tracing import cover, traced_obstacles

ROOM_HEIGHT_LIMIT = 30.0
LARGEST_OBSTACLE = 3.0  # metres across; a larger object is traced instead of boxed


@dataclass(frozen=True, eq=False)
class Shell:
    """What the building alone says of a room."""

    elevations: Elevations
    gaps: list[Gap]
    height: float | None
    sources: frozenset[str]  # the objects that are its floor, walls and ceiling
    built: frozenset[str]  # those, and any too large to be a piece
    obstacles: tuple[Piece, ...]


class Building:
    """The architecture at one scale. It is kept between clicks for as long as its meshes stay the same."""

    def __init__(self, shapes: list[Shape], scale: float, also_at: tuple[float, ...], cut_away: bool) -> None:
        self.soup, self.scale, self._also_at, self._cut_away = Soup(shapes, scale), scale, also_at, cut_away
        self._shells: dict[tuple[bytes, float], Shell] = {}

    @cached_property
    def spaces(self) -> list[Space]:
        return find_spaces(self.soup, self._also_at, self._cut_away)

    @cached_property
    def likely_factor(self) -> float:
        return likely_scale(self.soup)

    def shell(self, space: Space) -> Shell:
        key = space.floor.wkb, space.level
        if key not in self._shells:
            self._shells[key] = self._read_shell(space)
        return self._shells[key]

    def _read_shell(self, space: Space) -> Shell:
        soup, floor, level = self.soup, space.floor, space.level
        elevations = Elevations(soup, floor, level, space.height or 2.6)
        ceiling, overhead = self._ceiling(space)
        underfoot = soup.lying_at(level)
        size = len(soup.shapes)
        facing = np.bincount(soup.owner[elevations.triangles], soup.side_area[elevations.triangles], size)
        flooring = np.bincount(soup.owner[underfoot], abs(soup.plan_area[underfoot]), size)
        bounds = np.array([shape.bounds for shape in soup.shapes]).reshape(-1, 2, 3) * self.scale
        outlines = shapely.box(*bounds[:, :, :2].reshape(-1, 4).T)
        # A wall lies outside the floor; a wardrobe that backs on to it lies within.
        inner, walling = floor.buffer(-0.05), facing > 0
        for index in np.flatnonzero(walling & (bounds[:, 1, 2] < level + space.height - 0.1)):
            walling[index] = not shapely.contains_xy(inner, soup.shapes[index].vertices[:, :2] * self.scale).any()
        flooring = (
            (flooring > 0.05)
            & shapely.intersects(floor, outlines)
            & ((bounds[:, 1, 2] < level + 0.035) | (flooring > 0.5 * floor.area))
        )
        source = walling & (space.walled > 0) | flooring | np.isin(np.arange(size), soup.owner[overhead])
        built = source | (np.ptp(bounds, axis=1)[:, :2].max(axis=1, initial=0) > LARGEST_OBSTACLE)

        boxes = traced_obstacles(soup, np.flatnonzero(built[soup.owner]), floor, level)
        if space.ground.intersection(floor).area > 0.5 * floor.area:  # a stairwell
            voids = shapely.get_parts(floor.difference(space.ground).buffer(-0.15).buffer(0.15, join_style="mitre"))
            covers = [box for void in voids if not void.is_empty for box in cover(void, 1)]
            boxes += [Boxes.of(box.centre, box.axis, box.width, box.depth, level) for box in covers]
        boxes.sort(key=lambda box: -float(box.width * box.depth))
        pieces = tuple(piece_in(box, "obstacle", level) for box in boxes[:MOST_OBSTACLES])
        walls_reach = space.height if elevations.wall_height > min(space.height, 4) - 0.1 else elevations.wall_height
        height = ceiling or (walls_reach if space.walled > 0.3 and walls_reach >= HEADROOM else None)
        keys = np.array([shape.key for shape in soup.shapes], object)
        gaps = elevations.gaps(space.walls) if space.height else []
        return Shell(elevations, gaps, height, frozenset(keys[source]), frozenset(keys[built]), pieces)

    def _ceiling(self, space: Space) -> tuple[float | None, Array]:
        """The height of what is overhead in most of the room, and the triangles that are."""
        soup, (left, low, right, high) = self.soup, space.floor.bounds
        shares = np.linspace(0.11, 0.87, 4)
        points = (left + shares * (right - left))[:, None] + 1j * (low + shares * (high - low) + 0.003)
        points = np.append(
            points[shapely.contains_xy(space.floor, points.real, points.imag)],
            complex(*space.floor.point_on_surface().coords[0]),
        )
        above = np.flatnonzero((soup.high > space.level + HEADROOM) & (abs(soup.plan_area) > 1e-7))
        above = above[soup.low[above] < space.level + ROOM_HEIGHT_LIMIT]
        xs, ys = soup.xy.real[:, above], soup.xy.imag[:, above]
        lefts, rights, lows, highs = xs.min(axis=0), xs.max(axis=0), ys.min(axis=0), ys.max(axis=0)
        heights, struck = [], []
        for point in points:
            near = above[(lefts <= point.real) & (rights >= point.real) & (lows <= point.imag) & (highs >= point.imag)]
            spokes = soup.xy[:, near] - point
            weights = (np.roll(spokes, -1, axis=0).conj() * np.roll(spokes, -2, axis=0)).imag / (
                2 * soup.plan_area[near]
            )
            z = (weights * soup.z[:, near]).sum(axis=0) - space.level
            z[(weights < -1e-9).any(axis=0) | (z < HEADROOM)] = np.inf
            if np.isfinite(z).any():
                heights.append(z.min())
                struck.append(near[z.argmin()])
        if 2 * len(heights) <= len(points):
            return None, np.empty(0, int)
        height = float(np.median(heights))
        return min(height, ROOM_HEIGHT_LIMIT), np.array(struck)[np.array(heights) > height - 0.05]


_recent: dict[object, Building] = {}
KEPT_BUILDINGS = 3


def forget_buildings() -> None:
    _recent.clear()


def building_of(shapes: list[Shape], scale: float, also_at: tuple[float, ...] = (), cut_away: bool = False) -> Building:
    key = (
        scale,
        also_at,
        cut_away,
        tuple((s.key, zlib.crc32(s.vertices.data), zlib.crc32(s.triangles.data)) for s in shapes),
    )
    _recent[key] = _recent.pop(key) if key in _recent else Building(shapes, scale, also_at, cut_away)
    while len(_recent) > KEPT_BUILDINGS:
        del _recent[next(iter(_recent))]
    return _recent[key]
