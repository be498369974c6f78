"""Obstacles that are no object of their own, traced from the building's triangles."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from ...geometry.boxes import Array, Boxes, as_complex
from ...geometry.plan import walls_of
from ..floors.overhead import Plane
from ..floors.sections import RAFTER
from ..floors.soup import Soup, spread
from ..pieces.contents import HEAD_HEIGHT, SKIRTING
from ..pieces.measure import box_along, tightest_axis
from .elevations import ROW, Elevation, runs_of

CELL = 0.06  # metres in the grid on which they are traced
LOWEST = 0.05
BANDS = (0.3, 0.75, 1.3, 2.0)  # heights that part skirting from radiators, sills, rails and cornices
MOST_JUTS = 80
BEHIND_A_JUT = 0.1  # it goes on into the wall, so that nothing is pushed out on that side


def traced_obstacles(soup: Soup, triangles: Array, floor: Polygon, level: float, roofs: Sequence[Plane]) -> list[Boxes]:
    """Boxes around whatever of these triangles is in the room: stairs, and furniture joined to the building's mesh."""
    triangles = triangles[(soup.high[triangles] > level + LOWEST) & (soup.low[triangles] < level + HEAD_HEIGHT - 0.1)]
    walls = walls_of(floor)
    axis = complex(walls.axis[walls.width.argmax()])
    corners, heights = soup.xy[:, triangles] * axis.conjugate(), soup.z[:, triangles] - level
    # Points along the edges, no farther apart than a cell.
    starts, runs = corners.ravel(), (np.roll(corners, 1, axis=0) - corners).ravel()
    counts = np.minimum(abs(runs) / (0.8 * CELL), 400).astype(int) + 1
    edge, step = spread(counts)
    share = step / counts[edge]
    points, z = (
        starts[edge] + share * runs[edge],
        heights.ravel()[edge] + share * (np.roll(heights, 1, axis=0) - heights).ravel()[edge],
    )
    for roof in roofs:  # its layers and rafters are overhead, however low they come
        under = shapely.contains_xy(soup.shadow(roof.triangles), (points * axis).real, (points * axis).imag)
        kept = ~under | (z + level < roof.z_at(points * axis) - RAFTER)
        points, z = points[kept], z[kept]
    cells, cell = np.unique(
        np.round(points.real / CELL).astype(np.int64) * 2**32 + np.round(points.imag / CELL).astype(np.int64),
        return_inverse=True,
    )
    bottoms, tops, places = np.full(len(cells), np.inf), np.zeros(len(cells)), np.zeros(len(cells), complex)
    np.minimum.at(bottoms, cell, z)
    np.maximum.at(tops, cell, z)
    places[cell] = np.round(points / CELL) * CELL * axis
    kept = shapely.contains_xy(floor.buffer(-SKIRTING - CELL / 2, join_style="mitre"), places.real, places.imag) & (
        tops > LOWEST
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


def traced_juts(elevations: Sequence[Elevation], is_fabric: Array) -> list[Boxes]:
    """Boxes around what stands a little proud of the walls. Their bottoms count from the floor."""
    boxes = [box for elevation in elevations for box in _juts_of(elevation, is_fabric)]
    return sorted(boxes, key=lambda box: -float(box.width * box.depth))[:MOST_JUTS]


def _juts_of(elevation: Elevation, is_fabric: Array) -> Iterator[Boxes]:
    *_, owners = elevation.jutting
    rows, columns, depths = (values[is_fabric[owners]] for values in elevation.jutting[:3])
    bands = np.searchsorted(BANDS, elevation.heights[rows])
    for band in np.unique(bands):
        for first, end in runs_of(np.bincount(columns[bands == band]) > 0):
            part = (bands == band) & (columns >= first) & (columns < end)
            start, stop = elevation.along(np.array([first, end]))
            # Skirting that is interrupted by a door frame is as deep as the skirting, and the frame is found out later.
            depth, bottom, top = np.quantile(depths[part], 0.9), rows[part].min() * ROW, (rows[part].max() + 1) * ROW
            centre = elevation.wall.world((start + stop) / 2 + 1j * (BEHIND_A_JUT - depth) / 2)
            yield Boxes.of(centre, elevation.wall.axis, stop - start, depth + BEHIND_A_JUT, bottom, top - bottom)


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
