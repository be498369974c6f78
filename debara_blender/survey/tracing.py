"""Obstacles that are no object of their own, traced from the building's triangles."""

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from ..geometry.boxes import Array, Boxes, as_complex
from ..geometry.plan import walls_of
from .contents import HEAD_HEIGHT, SKIRTING
from .measure import box_along, tightest_axis
from .soup import Soup

CELL = 0.06  # metres in the grid on which they are traced


def traced_obstacles(soup: Soup, triangles: Array, floor: Polygon, level: float) -> list[Boxes]:
    """Boxes around whatever of these triangles is in the room: stairs, and furniture joined to the building's mesh."""
    left, low, right, high = floor.bounds
    triangles = triangles[(soup.high[triangles] > level + 0.12) & (soup.low[triangles] < level + HEAD_HEIGHT - 0.1)]
    xy = soup.xy[:, triangles]
    near = (
        (xy.real.max(axis=0) > left)
        & (xy.real.min(axis=0) < right)
        & (xy.imag.max(axis=0) > low)
        & (xy.imag.min(axis=0) < high)
    )
    walls = walls_of(floor)
    axis = complex(walls.axis[walls.width.argmax()])
    corners, heights = xy[:, near] * axis.conjugate(), soup.z[:, triangles[near]] - level
    # Points along the edges, no farther apart than a cell.
    starts, runs = corners.ravel(), (np.roll(corners, 1, axis=0) - corners).ravel()
    counts = np.minimum(abs(runs) / (0.8 * CELL), 400).astype(int) + 1
    edge = np.repeat(np.arange(len(starts)), counts)
    share = (np.arange(len(edge)) - (counts.cumsum() - counts)[edge]) / counts[edge]
    points, z = (
        starts[edge] + share * runs[edge],
        heights.ravel()[edge] + share * (np.roll(heights, 1, axis=0) - heights).ravel()[edge],
    )
    cells, cell = np.unique(
        np.round(points.real / CELL).astype(np.int64) * 2**32 + np.round(points.imag / CELL).astype(np.int64),
        return_inverse=True,
    )
    bottoms, tops, places = np.full(len(cells), np.inf), np.zeros(len(cells)), np.zeros(len(cells), complex)
    np.minimum.at(bottoms, cell, z)
    np.maximum.at(tops, cell, z)
    places[cell] = np.round(points / CELL) * CELL * axis
    kept = shapely.contains_xy(floor.buffer(-SKIRTING - CELL / 2, join_style="mitre"), places.real, places.imag) & (
        tops > 0.12
    )
    kept &= bottoms < HEAD_HEIGHT - 0.1
    places, bottoms, tops = places[kept], bottoms[kept], tops[kept]

    boxes = []
    for blob in shapely.get_parts(shapely.union_all(Boxes.of(places, axis, 1.3 * CELL, 1.3 * CELL).footprints())):
        for box in cover(Polygon(blob.exterior), axis):
            within = box.distance(places) == 0
            if within.sum() > 2:
                bottom = bottoms[within].min() * (bottoms[within].min() > 0.3)
                box.bottom[...], box.height[...] = (level + bottom, max(0.1, min(tops[within].max(), 2.3) - bottom))
                boxes.append(box)
    return boxes


def cover(area: BaseGeometry, axis: complex, splits: int = 3) -> list[Boxes]:
    """A few boxes that cover an area closely: an L-shaped kitchen must not fill the room."""
    points = as_complex(shapely.get_coordinates(area))
    box = box_along(points, tightest_axis(points, axis))
    if not splits or box.width * box.depth - area.area < 0.5:
        return [box]
    along = 1 if box.width > box.depth else 1j
    sides = np.array([-1, 1]) * along * max(box.width, box.depth) / 4
    halves = Boxes.of(box.world(sides), box.axis, box.width / (1 + (along == 1)), box.depth / (1 + (along == 1j)))
    parts = shapely.get_parts(shapely.intersection(area, halves.footprints()))
    return [piece for part in parts if part.area > 1e-3 for piece in cover(part, axis, splits - 1)]
