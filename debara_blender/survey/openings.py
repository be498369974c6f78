"""Doors and windows: where the faces along a room's outline have gaps, and where objects say so."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from ..geometry.boxes import Array, Boxes, as_xy
from ..geometry.plan import walls_of
from ..layout.room import Opening
from .items import Item
from .shapes import Role
from .soup import Soup

NARROWEST = 0.385  # 0.4 m, less what the columns may lose
COLUMN, ROW = 0.01, 0.05  # metres in a cell of a wall's elevation
IN_PLANE = 0.014  # a door leaf or a pane lies deeper in the wall than this
FLUSH = 0.002


@dataclass(frozen=True)
class Gap:
    role: Role
    wall: int
    start: float  # along the wall, from its middle
    end: float
    sill: float


class Elevations:
    """Which parts of the walls around a floor are solid, as one image with the walls side by side."""

    def __init__(self, soup: Soup, floor: Polygon, level: float, height: float) -> None:
        self.walls, self.level = walls_of(floor), level
        self._counts = np.ceil(self.walls.width / COLUMN).astype(int)
        self._firsts = np.cumsum(self._counts + 1) - self._counts - 1
        rows = int(min(height, 4.0) / ROW)

        near = soup.upright[(soup.high[soup.upright] > level) & (soup.low[soup.upright] < level + height)]
        middles = soup.xy[:, near].mean(axis=0)
        band = floor.boundary.buffer(2 * IN_PLANE, quad_segs=1)
        shapely.prepare(band)
        left, low, right, high = band.bounds
        # A long face can run along several rooms, and have its middle in none of them.
        long = abs(soup.xy[:, near] - middles).max(axis=0) > 0.05
        boxed = ~long & (middles.real > left) & (middles.real < right) & (middles.imag > low) & (middles.imag < high)
        boxed[boxed] = shapely.contains_xy(band, middles[boxed].real, middles[boxed].imag)
        near = near[long | boxed]
        pairs = [self._in_plane(soup, near, index, level + min(height - 0.1, 2.36)) for index in range(len(self.walls))]
        triangle, wall = (np.concatenate(pairs), np.repeat(np.arange(len(pairs)), [len(pair) for pair in pairs]))
        self.triangles = triangle

        first, last = (
            np.ceil((z[triangle] - level) / ROW - 0.5).clip(0, rows).astype(int) for z in (soup.low, soup.high)
        )
        each = np.repeat(np.arange(len(triangle)), last - first)
        row = np.arange(len(each)) - np.repeat(np.cumsum(last - first) - last, last - first)
        wall = wall[each]
        along = self.walls[wall].local(np.stack(soup.cut(triangle[each], level + (row + 0.5) * ROW))).real
        columns = np.sort(np.round((along + self.walls.width[wall] / 2) / COLUMN).clip(0, self._counts[wall]), axis=0)
        cells = row * (self._counts + 1).sum() + self._firsts[wall] + columns.astype(int)
        size = rows * (self._counts + 1).sum()
        self.solid = (np.bincount(cells[0], minlength=size) - np.bincount(cells[1], minlength=size)).cumsum().reshape(
            rows, -1
        ) > 0

    def _in_plane(self, soup: Soup, triangles: Array, index: int, top: float) -> Array:
        wall = self.walls[index]
        triangles = triangles[abs(wall.local(soup.xy[0, triangles]).imag) < 3 * IN_PLANE]
        local = wall.local(soup.xy[:, triangles])
        beside = (local.real.max(axis=0) > 0.02 - wall.width / 2) & (local.real.min(axis=0) < wall.width / 2 - 0.02)
        near = beside & (abs(local.imag).max(axis=0) < 3 * IN_PLANE) & (abs(local.imag).min(axis=0) < IN_PLANE)
        triangles, offsets = triangles[near], np.round(local.imag.mean(axis=0)[near] / FLUSH)
        # The wall's own faces are in the planes found at its foot or its top; a sash may be all but flush with them.
        planes = offsets[(soup.low[triangles] < self.level + 0.3) | (soup.high[triangles] > top)]
        return triangles[np.isin(offsets, np.concatenate([planes - 1, planes, planes + 1]))]

    @property
    def wall_height(self) -> float:
        """The height that most of the walls reach, or zero."""
        tops = len(self.solid) - self.solid[::-1].argmax(axis=0)[self.solid.any(axis=0)]
        return float(np.median(tops) * ROW) if len(tops) else 0.0

    def gaps(self, solid_walls: BaseGeometry) -> list[Gap]:
        """A gap from the floor up is a door, and one above a sill a window. Where no wall stands there is neither."""
        solid = self.solid[: max(1, round(self.wall_height / ROW) - 1)] if self.wall_height else self.solid
        doors = ~solid[round(0.25 / ROW) : round(1.5 / ROW)].any(axis=0)
        open_rows = ~solid & (np.arange(len(solid)) * ROW >= 0.1)[:, None]
        windows = (open_rows.sum(axis=0) * ROW >= 0.3) & ~doors & open_rows[: round(2.1 / ROW)].any(axis=0)
        gaps = []
        for role, columns in ((Role.DOOR, doors), (Role.WINDOW, windows)):
            columns[self._firsts + self._counts] = False
            for first, end in np.flatnonzero(np.diff(columns, prepend=False, append=False)).reshape(-1, 2).tolist():
                index = int(np.searchsorted(self._firsts, first, "right")) - 1
                wall = self.walls[index]
                start, stop = (np.array([first, end]) - self._firsts[index]) * COLUMN - wall.width / 2
                inner = wall.world(np.linspace(start, stop, 5)[1:-1])
                if stop - start >= NARROWEST and shapely.dwithin(solid_walls, shapely.points(as_xy(inner)), 0.02).all():
                    sill = open_rows[:, first:end].argmax(axis=0).min() * ROW * (role is Role.WINDOW)
                    gaps.append(Gap(role, index, start, min(stop, wall.width / 2), sill))
        return gaps

    def claimed(self, item: Item) -> Gap | None:
        """The stretch of wall that a door or a window object stands in or against."""
        box, walls = item.box, self.walls
        sill = float(box.bottom) - self.level
        door = item.role is Role.DOOR
        if sill > (0.5 if door else 2.2) or sill + box.height < (1.0 if door else 0.4):
            return None  # another storey's
        corners = walls[:, None].local(box.corners())
        start = np.maximum(corners.real.min(axis=1), -walls.width / 2)
        end = np.minimum(corners.real.max(axis=1), walls.width / 2)
        off = np.maximum(corners.imag.min(axis=1), -corners.imag.max(axis=1)).clip(0)
        fits = (off < 0.45) & (end - start > np.maximum(0.3, 0.6 * np.ptp(corners.real, axis=1)))
        fits &= (np.ptp(corners.real, axis=1) > 0.6 * np.ptp(corners.imag, axis=1)) & (corners.imag.max(axis=1) > -0.3)
        if not fits.any():
            return None
        index = int(np.where(fits, off - 0.1 * (end - start), np.inf).argmin())
        return Gap(Role.DOOR if door else Role.WINDOW, index, start[index], end[index], 0.0 if door else max(0.0, sill))


def openings(elevations: Elevations, gaps: list[Gap], items: list[Item]) -> dict[Role, tuple[Opening, ...]]:
    """Each opening once. The artist's mark comes first, then a gap in the wall, then the widest object there."""
    claims = [(item.root.role is not None, gap) for item in items if (gap := elevations.claimed(item))]
    claims.sort(key=lambda claim: claim[1].start - claim[1].end)
    kept: list[Gap] = []
    for gap in [*(gap for marked, gap in claims if marked), *gaps, *(gap for marked, gap in claims if not marked)]:
        if not any(_same_place(elevations.walls, gap, other) for other in kept):
            kept.append(gap)

    def opening(gap: Gap) -> Opening:
        start, end = as_xy(elevations.walls[gap.wall].world(np.array([gap.start, gap.end]))).round(4).tolist()
        return Opening(tuple(start), tuple(end), round(float(gap.sill), 3))

    return {role: tuple(opening(gap) for gap in kept if gap.role is role) for role in (Role.DOOR, Role.WINDOW)}


def _same_place(walls: Boxes, gap: Gap, other: Gap) -> bool:
    ends = walls[other.wall].local(walls[gap.wall].world(np.array([gap.start, gap.end])))
    shared = min(ends.real.max(), other.end) - max(ends.real.min(), other.start)
    return bool(abs(ends.imag).max() < 0.08 and shared > 0.4 * min(gap.end - gap.start, other.end - other.start))
