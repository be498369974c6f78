"""The planes over a floor: ceilings, roofs, beams, soffits and galleries."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Polygon

from ...geometry.boxes import Array
from ...layout.room import Ceiling
from .columns import HEADROOM, SPOT_AREA, Hits
from .soup import Soup

SMALLEST = 0.15  # m² of a plane that is worth keeping
ROOF = 1.2  # m² of standing room under a plane that walls may end at
MOST_PLANES = 60
HIGHEST = 30.0


@dataclass(frozen=True, eq=False)
class Plane:
    slope: complex  # the rise for a metre along x and y
    offset: float
    triangles: Array
    seen: float  # m² of standing room from which it is the first thing overhead

    def z_at(self, places: Array) -> Array:
        return (places * np.conj(self.slope)).real + self.offset


def planes_over(soup: Soup, spots: Hits, level: float, bounds: tuple[float, ...]) -> list[Plane]:
    """Those seen from the spots, with all that lies in them; and the undersides that are too narrow to be hit."""
    spots = spots[spots.free < HIGHEST]
    near = soup.near(bounds, level + 0.05, level + (spots.free.max() if len(spots) else 4) + 0.1)
    near = near[abs(soup.plan_area[near]) > 0.15 * soup.side_area[near] + 1e-5]
    near = near[(soup.high[near] > level + HEADROOM) | ~soup.is_gentle[near]]
    if not len(near):
        return []
    xy, z = soup.xy[:, near], soup.z[:, near]
    slopes = 1j * ((xy[1] - xy[0]) * (z[2] - z[0]) - (xy[2] - xy[0]) * (z[1] - z[0])) / (2 * soup.plan_area[near])
    middle = complex(bounds[0] + bounds[2], bounds[1] + bounds[3]) / 2
    heights = z[0] + ((middle - xy[0]) * slopes.conj()).real
    keys = np.round(np.stack([slopes.real / 0.01, slopes.imag / 0.01, (heights - level) / 0.02]) + 0.27)
    _, group = np.unique((keys[0] * 4001 + keys[1]) * 1000003 + keys[2], return_inverse=True)
    areas = np.bincount(group, abs(soup.plan_area[near]))
    seen = np.bincount(group, np.bincount(spots.overhead, minlength=len(soup.low))[near]) * SPOT_AREA
    level_and_high = np.bincount(group, abs(slopes) > 0.02) == 0
    wanted = np.flatnonzero((areas > SMALLEST) & ((seen > 0) | level_and_high))
    planes = []
    for number in wanted[np.argsort(-seen[wanted] - 0.01 * areas[wanted])][:MOST_PLANES]:
        members = np.flatnonzero(group == number)
        lead = members[abs(soup.plan_area[near[members]]).argmax()]
        offset = z[0, lead] - (xy[0, lead] * slopes[lead].conj()).real
        planes.append(Plane(complex(slopes[lead]), float(offset), near[members], float(seen[number])))
    return planes


def usual_height(spots: Hits) -> float | None:
    """Of the ceiling over a room's standing spots: the one level that most share, or else that of the higher part."""
    heights = (spots.z + spots.free)[spots.free < HIGHEST]
    if 2.5 * len(heights) <= len(spots):
        return None
    ordered = np.sort(heights)
    alike = np.searchsorted(ordered, ordered + 0.004, "right") - np.arange(len(ordered))
    if alike.max() > 0.3 * len(heights):
        return float(ordered[alike.argmax()])
    low, high = np.quantile(heights, [0.1, 0.75])
    return float(low if high - low < 0.15 else high)  # a scanned ceiling is rough, and an attic's slopes


def ceilings_of(soup: Soup, planes: list[Plane], floor: Polygon, level: float, height: float) -> tuple[Ceiling, ...]:
    """As the room file has them. A room with one flat ceiling needs none."""
    ceilings, inner = [], floor.buffer(-0.03, join_style="mitre")
    for plane in planes:
        if not plane.seen and plane.offset - level > height - 0.02:
            continue
        for part in shapely.get_parts(soup.shadow(plane.triangles).intersection(floor)):
            if part.area > SMALLEST and part.intersects(inner):
                for outline in _without_holes(part.simplify(0.01)):
                    corners = shapely.get_coordinates(outline.exterior)[:-1]
                    heights = plane.z_at(corners @ np.array([1, 1j])) - level
                    ceilings.append(tuple(map(tuple, np.column_stack([corners, heights]).round(4).tolist())))
    ceilings = [each for each in ceilings if Polygon(each).is_valid and Polygon(each).area > 1e-3][:MOST_PLANES]
    return tuple(ceilings) if any(abs(z - height) > 0.02 for each in ceilings for *_, z in each) else ()


def _without_holes(area: Polygon) -> list[Polygon]:
    """A soffit around a room is a ring, so it is cut in two through its hole."""
    holes = [hole for hole in map(Polygon, area.interiors) if hole.area > 0.5]
    if not holes:
        return [Polygon(area.exterior)]
    (left, low, right, high), x = area.bounds, holes[0].point_on_surface().x
    halves = shapely.intersection(area, [shapely.box(left, low, x, high), shapely.box(x, low, right, high)])
    return [each for part in shapely.get_parts(halves) if part.area > 1e-3 for each in _without_holes(part)]
