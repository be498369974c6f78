"""The walls around a floor as seen from inside: for each place on each, how deep the surfaces there lie."""

import numpy as np
import shapely
from shapely import Polygon

from ...geometry.boxes import Array, Boxes
from ...geometry.plan import walls_of
from ..floors.soup import Soup, spread

COLUMN, ROW = 0.02, 0.05  # metres in a cell
HIGHEST = 3.2
BEFORE, BEHIND = 0.7, 0.62  # how far is looked into the room, and into the wall
IN_PLANE = 0.014
FLUSH = 0.003  # a door leaf or a pane lies at least this far off the wall's face
SHORTEST = 0.1


class Elevation:
    """Of one wall, as [row, column] images. Depths count from the outline into the wall, and are infinite for none."""

    def __init__(self, soup: Soup, triangles: Array, wall: Boxes, level: float, height: float) -> None:
        self.wall = wall
        count = max(1, round(float(wall.width) / COLUMN))
        self.column = float(wall.width) / count
        self.heights = (np.arange(int(min(height, HIGHEST) / ROW)) + 0.5) * ROW
        cell, depth, triangle = self._samples(soup, triangles, level, count)

        def nearest(among: Array) -> Array:
            image = np.full(len(self.heights) * count, np.inf)
            np.minimum.at(image, cell[among], depth[among])
            return image.reshape(-1, count)

        def has_surface_at(wanted: float, within: float) -> Array:
            return np.isfinite(nearest(abs(depth - wanted) < within))

        in_the_wall = depth > -2 * IN_PLANE
        self.front = nearest(depth > -BEFORE)  # with what stands before the wall
        self.face = nearest(in_the_wall)
        # The wall's own two faces are those at its foot and its top. A bevel may keep them off the outline.
        frame = np.isin(cell // count, (0, 5, len(self.heights) - 2))
        close, top = in_the_wall & (depth < 0.1), cell // count == len(self.heights) - 2
        self.plane = _commonest(depth[close & (top if (close & top).sum() > count / 2 else frame)], 0.0)
        self.far_face = _commonest(depth[frame & (depth > self.plane + 0.03)], np.nan)
        self.has_face = has_surface_at(self.plane, FLUSH)
        self.has_far_face = has_surface_at(self.far_face, FLUSH)
        self.opaque = nearest(in_the_wall & ~soup.is_glass[triangle])
        self.glass = nearest((depth > -0.15) & soup.is_glass[triangle])
        self.owners = soup.owner[triangle[in_the_wall & (depth < 0.1)]]
        jutting = (depth > -0.12) & (depth < -0.004)
        self.jutting = cell[jutting] // count, cell[jutting] % count, -depth[jutting], soup.owner[triangle[jutting]]

    def along(self, columns: Array | int) -> Array:
        """From the wall's middle to where these columns begin."""
        return np.asarray(columns) * self.column - self.wall.width / 2

    def _samples(self, soup: Soup, triangles: Array, level: float, count: int) -> tuple[Array, Array, Array]:
        """For each cell that a triangle covers: the cell, the depth there, and the triangle."""
        local, half = self.wall.local(soup.xy[:, triangles]), self.wall.width / 2
        beside = (local.real.max(axis=0) > -half) & (local.real.min(axis=0) < half)
        triangles = triangles[beside & (local.imag.max(axis=0) > -BEFORE) & (local.imag.min(axis=0) < BEHIND)]
        first, last = (
            np.ceil((z[triangles] - level) / ROW - 0.5).clip(0, len(self.heights)).astype(int)
            for z in (soup.low, soup.high)
        )
        each, row = spread(last - first)
        row, triangles = row + first[each], triangles[each]
        start, end = np.sort(self.wall.local(np.stack(soup.cut(triangles, level + self.heights[row]))), axis=0)
        first, last = (np.ceil((x.real + half) / self.column - 0.5).clip(0, count).astype(int) for x in (start, end))
        each, column = spread(last - first)
        column += first[each]
        slope = (end - start).imag / np.maximum((end - start).real, 1e-9)
        depth = start.imag[each] + (self.along(column + 0.5) - start.real[each]) * slope[each]
        kept = depth < BEHIND
        return (row[each] * count + column)[kept], depth[kept], triangles[each][kept]


def elevations_of(soup: Soup, floor: Polygon, level: float, height: float) -> list[Elevation]:
    left, low, right, high = floor.bounds
    near = soup.near((left - BEHIND, low - BEHIND, right + BEHIND, high + BEHIND), level, level + min(height, HIGHEST))
    near = near[soup.is_steep[near] & ~soup.is_fitting[near]]
    walls, elevations = walls_of(floor), []
    for wall, band in zip(
        walls, shapely.bounds(Boxes.of(walls.centre, walls.axis, walls.width, 2 * BEFORE).footprints()), strict=True
    ):
        facing = soup.near(band, -np.inf, np.inf, near) if wall.width > SHORTEST else near[:0]
        elevations.append(Elevation(soup, facing, wall, level, height))
    return elevations


def _commonest(depths: Array, otherwise: float) -> float:
    """Of two that are about as common, the nearer."""
    if not len(depths):
        return otherwise
    ordered = np.sort(depths)
    alike = np.searchsorted(ordered, ordered + FLUSH / 2) - np.arange(len(ordered))
    first = (alike > 0.6 * alike.max()).argmax()
    return float(ordered[first + alike[first] // 2])


def runs_of(flags: Array) -> list[list[int]]:
    """Where each run of true flags begins, and where it has ended."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
