"""The spaces of one floor level: what its walls enclose, and the floor that is left beside that."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely import Polygon, affinity
from shapely.geometry.base import BaseGeometry

from ...geometry.boxes import Array, Boxes, as_lines, as_xy
from ...layout.roomfile import MAX_SPAN
from .columns import HEADROOM, Hits
from .overhead import planes_over, usual_height
from .sections import KNEE, TALL, as_one, parapet_lines, usual_top, wall_lines
from .soup import Soup
from .walls import SKIN, clear_of, enclosed_cells, solid_walls

EVEN, ROUGH = 0.035, 0.12  # metres by which a modelled floor and a scanned one may differ from their level
SMALLEST_ROOM = 1.2  # m²
LARGEST_BALCONY = 60.0
BESIDE_THE_WALL = 0.25  # a balcony's parapet may run along the house too
STOOD_ON = 0.18  # the share of a room's floor that must be free to stand on
THICKEST_OPENING = 0.6
LOWEST_WALL = 0.55  # of a cut-away model


@dataclass(frozen=True, eq=False)
class Space:
    """In metres."""

    floor: Polygon
    level: float
    height: float  # of its ceiling, or else of its walls; zero with neither
    walls: BaseGeometry  # all those of the storey, with their doorways closed
    walled: float  # the share of its outline that has a wall
    enclosed: bool = False
    covered: bool = False
    has_a_floor: bool = True
    outdoors: bool = False  # a balcony or a terrace
    doubtful: bool = False  # more likely a garden or a roof: a room only when the artist points at it
    is_zone: bool = False  # the part of a space that one floor mesh covers

    @cached_property
    def heart(self) -> tuple[float, float]:
        x, y = shapely.get_coordinates(shapely.maximum_inscribed_circle(self.floor, 0.1))[0]
        return x, y


class Storey:
    """`tolerance` is how uneven its floor is. A level with none is the foot of some walls that have no floor."""

    def __init__(self, soup: Soup, hits: Hits, spots: Hits, level: float, tolerance: float, openings: Boxes) -> None:
        self._soup, self._hits, self.level, self._tolerance = soup, hits, level, tolerance
        self._near_spots = spots.between(level - 0.15, level + 0.15)
        self._spots = spots.between(level - tolerance, level + tolerance)
        self._openings = openings[(openings.bottom < level + 1.2) & (openings.top > level + 1.5)]
        self._ground = soup.shadow(soup.lying_at(level, tolerance)) if tolerance else Polygon()
        self._walls: BaseGeometry = Polygon()
        self._height, self._is_a_scan = 0.0, tolerance > EVEN

    def spaces(self) -> list[Space]:
        cells = self._find_walls()
        spaces = [self._space(floor, enclosed=True) for cell in cells for floor in self._floors_of(cell)]
        spaces += self._open_spaces(cells)
        across = [np.ptp(np.reshape(space.floor.bounds, (2, 2)), axis=0).max() for space in spaces]
        return [s for s, span in zip(spaces, across, strict=True) if s.floor.area >= SMALLEST_ROOM and span <= MAX_SPAN]

    def _find_walls(self) -> list[Polygon]:
        """Returns what they enclose. Low walls count only where tall ones enclose nothing."""
        soup, level, covered = self._soup, self.level, self._spots[np.isfinite(self._spots.free)].inland()
        standing = soup.upright[(soup.high[soup.upright] > level + KNEE) & (soup.low[soup.upright] < level + 12)]
        if not len(standing):
            return []
        planes = planes_over(soup, covered, level, soup.bounds)
        top = usual_top(soup, standing, level)
        ceiling = np.quantile(covered.free, 0.5) if covered.area > 2 * SMALLEST_ROOM else None
        heights = [float(ceiling or max(min(top, 3.2), TALL + 0.1))]
        heights += [top] * bool(LOWEST_WALL < top < min(heights[0], TALL + 0.1) - 0.02)
        for height in heights:
            lines = wall_lines(soup, level, height, planes, self._is_a_scan)
            walls = solid_walls(np.concatenate([lines, self._lines_of_openings(lines)]))
            cells = enclosed_cells(walls)
            if cells or height == heights[0] or height >= HEADROOM or self._walls.is_empty:
                self._walls, self._height = walls, height
            if cells:
                break
        shapely.prepare(self._walls)
        return cells

    def _lines_of_openings(self, lines: Array) -> Array:
        """A window or a closed door that stands in no wall is that wall."""
        boxes, walls = self._openings, as_one(lines)
        along = np.where(boxes.width > boxes.depth, boxes.width, 1j * boxes.depth)
        across = np.where(boxes.width > boxes.depth, 1j * boxes.depth, boxes.width)
        points = boxes[:, None].world(along[:, None] * np.array([-0.5, 0.5, -0.2, 0.2]))
        reach = 0.15 + abs(across)[:, None] / 2
        free = (shapely.distance(walls, shapely.points(as_xy(points[:, 2:]))) > reach).all(axis=1)
        # An open leaf has a free end.
        ends = points[:, :2]
        meets_another = (boxes.distance(ends[..., None]) < 0.1).sum(axis=2) > 1
        held = ((shapely.distance(walls, shapely.points(as_xy(ends))) <= reach) | meets_another).all(axis=1)
        chosen = free & held & (abs(across) < THICKEST_OPENING) & (abs(along) > abs(across))
        half = (across * boxes.axis / 2)[chosen, None]
        return np.concatenate([ends[chosen] + half, ends[chosen] - half])

    def _floors_of(self, cell: Polygon) -> list[Polygon]:
        """The parts of a cell that have their floor at this level."""
        hits = self._hits.within(cell)
        if not self._tolerance:
            is_hollow = hits.between(self.level - 0.3, self.level + HEADROOM).area < 0.5 * cell.area
            is_hollow &= self._near_spots.within(cell).area < STOOD_ON * cell.area
            return [cell] * (is_hollow and self._soup.faced(cell.exterior, self.level + 0.06) > 0.3)
        if self._spots.within(cell).area < 0.3 * STOOD_ON * cell.area:
            return []
        bare = cell.difference(self._ground).buffer(-0.3, join_style="mitre").buffer(0.3, join_style="mitre")
        voids = [part for part in shapely.get_parts(bare) if part.area > 1 and self._is_a_void(part, hits)]
        floors = clear_of(cell.buffer(-SKIN, join_style="mitre"), _grown(voids)) if voids else [cell]
        return [floor for floor in floors if self._is_stood_on(floor)]

    def _is_a_void(self, part: Polygon, hits: Hits) -> bool:
        """A stairwell or another level; not a hole in a scanned floor, under a bed."""
        is_large = part.area > 6 and not self._is_a_scan
        return is_large or hits.within(part).between(self.level - 0.1, self.level + 1.2).area < 0.5 * part.area

    def _is_stood_on(self, floor: Polygon) -> bool:
        sampled = max(self._hits.within(floor).area, 0.1 * floor.area)
        return self._spots.within(floor).area >= STOOD_ON * sampled

    def _open_spaces(self, cells: list[Polygon]) -> list[Space]:
        walls, ground = self._walls, self._ground
        rest = ground.difference(shapely.union_all(cells)) if cells else ground
        floors = clear_of(rest.buffer(-SKIN, join_style="mitre"), walls)
        spaces = [self._space(floor) for floor in floors if self._is_stood_on(floor)]
        if cells:
            return [each for space in spaces for each in self._balconies(space) or [space]]
        if not any(space.walled > 0.2 for space in spaces):
            spaces += self._sets_without_a_floor()
        return spaces

    def _sets_without_a_floor(self) -> list[Space]:
        """Some walls on a ground plane or on nothing, with a side left out for the camera."""
        if self._walls.is_empty or self._height < HEADROOM:
            return []
        hull, box = self._walls.convex_hull, shapely.oriented_envelope(self._walls)
        corner = _envelope(self._walls) if hull.area < 0.65 * box.area else hull
        floors = clear_of(corner.buffer(-2 * SKIN, join_style="mitre"), self._walls)
        floors = [floor for floor in floors if self._floors_of(floor) == [floor]]
        if self._tolerance:
            floors = [floor for floor in floors if floor.intersection(self._ground).area > 0.8 * floor.area]
        else:  # a moulding halfway up a wall is not its foot
            below = self._hits.between(self.level - 1.5, self.level)
            floors = [floor for floor in floors if below.within(floor).area < 0.5 * floor.area]
        return [space for space in map(self._space, floors) if space.walled > 0.45]

    def _balconies(self, space: Space) -> list[Space]:
        """Floor beside the walls that has a parapet or a railing on its other sides."""
        if space.floor.area > 4 * LARGEST_BALCONY or not space.floor.dwithin(self._walls, 0.1):
            return []
        lines = parapet_lines(self._soup, self.level, space.floor.buffer(0.2).bounds)
        fence = shapely.union_all(shapely.buffer(as_lines(lines), SKIN, cap_style="square"))
        shapely.prepare(fence)
        balconies = []
        for floor in clear_of(space.floor.buffer(-SKIN, join_style="mitre"), fence):
            around = shapely.line_interpolate_point(floor.exterior, np.linspace(0, 1, 80), normalized=True)
            fenced = (shapely.dwithin(fence, around, 0.1) | shapely.dwithin(self._walls, around, 0.1)).mean()
            walled = float(shapely.dwithin(self._walls, around, BESIDE_THE_WALL).mean())
            if fenced > 0.85 and walled > 0.1 and floor.area < LARGEST_BALCONY:
                walls = self._walls.buffer(BESIDE_THE_WALL, join_style="mitre")
                balconies.append(replace(self._space(floor), walls=walls, walled=walled, outdoors=True))
        return balconies

    def _space(self, floor: Polygon, enclosed: bool = False) -> Space:
        soup, spots, level = self._soup, self._spots.within(floor), self.level
        around = shapely.line_interpolate_point(floor.exterior, np.linspace(0, 1, 200), normalized=True)
        walled = float(shapely.dwithin(self._walls, around, 0.08).mean())
        if len(spots):  # the floor, and not a rug on it or the bottom of its joints
            level = float(np.quantile(spots.z, 0.5 if self._is_a_scan else 0.15, method="nearest"))
        ceiling = usual_height(spots) if len(spots) else self._ceiling_over(floor)
        height = ceiling - level if ceiling else 0.0
        if not ceiling and walled > 0.2:
            near = soup.near(floor.buffer(0.5).bounds, level + KNEE, np.inf)
            middles = soup.xy[:, near].mean(axis=0)
            in_walls = soup.is_upright[near] & shapely.contains_xy(self._walls, middles.real, middles.imag)
            height = usual_top(soup, near[in_walls], level) or self._height
        return Space(floor, level, height, self._walls, walled, enclosed, bool(ceiling), bool(self._tolerance))

    def _ceiling_over(self, floor: Polygon) -> float | None:
        """Of a room with no floor to stand on."""
        above = self._hits.within(floor).between(self.level + HEADROOM, self.level + 12)
        first = above.z[np.unique(above.line, return_index=True)[1]]
        return float(np.median(first)) if above.area > 0.5 * floor.area else None


def _grown(areas: list[Polygon]) -> BaseGeometry:
    return shapely.union_all(shapely.buffer(areas, SKIN, join_style="mitre"))


def _envelope(walls: BaseGeometry) -> BaseGeometry:
    """The rectangle around two walls that is square to the longer. The smallest may lie along their diagonal."""
    edges = max(shapely.get_parts(walls), key=lambda part: part.area).exterior.coords
    runs = np.diff(np.array(edges) @ np.array([1, 1j]))
    angle = np.angle(runs[abs(runs).argmax()])
    upright = affinity.rotate(walls, -angle, (0, 0), use_radians=True).envelope
    return affinity.rotate(upright, angle, (0, 0), use_radians=True)
