"""The walls of one storey, as one area, and the cells that they enclose."""

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from ...geometry.boxes import Array, Boxes, as_lines, as_xy
from ...geometry.plan import mended, simplified, walls_of

SKIN = 0.04  # walls are grown by this, which gives paper-thin ones a body and closes cracks
THICKEST_WALL = 1.0
NARROWEST_ROOM = 0.8
DOORWAY = 1.7  # a gap between two wall ends up to this wide parts two rooms
DOORWAY_BY_A_WALL = 1.05  # the same between a wall's end and another's side
WIDEST_GAP = 3.3  # a gap up to this wide is closed if the room would otherwise be open to the outside

SLIVER = 0.22  # half the width of floor that is only a gap, such as the hollow of a wall


def solid_walls(lines: Array) -> BaseGeometry:
    """The walls as one area, grown by SKIN, with their doorways closed."""
    if not len(lines):
        return Polygon()
    grown = shapely.union_all(shapely.buffer(as_lines(lines), SKIN, cap_style="square"))
    holes = _holes(grown)
    solid = shapely.union_all([grown, *holes[~_roomy(holes)]])
    # Where lintels already close the rooms, a wall that stops short of another is a stub, not a doorway's side.
    narrow, wide = _bridges(solid, 0 if _roomy(holes).any() else DOORWAY_BY_A_WALL)
    solid = shapely.union_all([solid, *narrow.footprints()])
    if len(wide):
        inside = shapely.union_all(
            shapely.polygons(
                shapely.get_exterior_ring(shapely.get_parts(shapely.union_all([solid, *wide.footprints()])))
            )
        )
        sides = wide[:, None].world(np.array([-1, 1]) * (wide.width[:, None] / 2 + 0.1))
        outer = shapely.contains_xy(inside, sides.real, sides.imag).sum(axis=1) == 1
        solid = shapely.union_all([solid, *wide[outer].footprints()])
    return solid


def enclosed_cells(solid: BaseGeometry) -> list[Polygon]:
    """The floor within each ring of walls, less the pillars and walls that stand in it."""
    holes = _holes(solid)
    holes = holes[_roomy(holes)]
    outer, inner = shapely.STRtree(holes).query(holes, "contains")
    return [cell for hole in np.delete(holes, inner[outer != inner]) for cell in clear_of(hole, solid)]


def clear_of(area: BaseGeometry, solid: BaseGeometry) -> list[Polygon]:
    """The parts of an area that the walls leave and that are wide enough to be rooms, out to the walls' true faces."""
    parts = shapely.get_parts(mended(area).difference(solid))
    parts = shapely.get_parts([_without_slivers(part) for part in parts[_roomy(parts)]])
    # Out a little too far and back, which leaves no hairline slits.
    cells = shapely.buffer(
        shapely.buffer(parts[_roomy(parts)], SKIN + 0.003, join_style="mitre"), -0.003, join_style="mitre"
    )
    return [_tidied(max(shapely.get_parts(cell), key=lambda part: part.area)) for cell in cells]


def _without_slivers(area: Polygon) -> BaseGeometry:
    core = area.buffer(SKIN - SLIVER, join_style="mitre").buffer(SLIVER - SKIN + 1e-4, join_style="mitre")
    return mended(core).intersection(area) if core.area < area.area - 0.05 else area


def _tidied(cell: Polygon) -> Polygon:
    pillars = [ring for ring in cell.interiors if Polygon(ring).area > 0.008]
    outline = simplified(Polygon(cell.exterior, pillars), 0.006)
    # Simplifying keeps a ring's first point, even in the middle of a wall, unless it starts elsewhere.
    return simplified(outline, 0.006)


def _holes(solid: BaseGeometry) -> Array:
    return np.array([Polygon(ring) for part in shapely.get_parts(solid) for ring in part.interiors], object)


def _roomy(polygons: Array) -> Array:
    return ~shapely.is_empty(shapely.buffer(polygons, SKIN - NARROWEST_ROOM / 2, quad_segs=1))


def _bridges(solid: BaseGeometry, doorway_by_a_wall: float) -> tuple[Boxes, Boxes]:
    """Boxes that carry each wall's end on to what it points at: across doorways, and across wider gaps."""
    faces, ends, slender, large = [], [], [], []
    for part in shapely.get_parts(shapely.orient_polygons(solid.simplify(0.6 * SKIN))):
        for ring in shapely.get_rings(part):
            edges = walls_of(Polygon(ring))
            edges.axis[:] *= -1 if ring.is_ccw else 1  # to face away from the solid
            corner = abs((edges.axis * np.roll(edges.axis, 1).conj()).imag - (1 if ring.is_ccw else -1)) < 0.25
            faces.append(edges)
            ends.append(corner & np.roll(corner, -1) & (edges.width < THICKEST_WALL + 2 * SKIN))
            slender.append(np.maximum(np.roll(edges.width, 1), np.roll(edges.width, -1)) > edges.width + 0.05)
            large.append(np.full(len(edges), part.length > 4))  # more than a pillar
    edges, (is_end, is_slender, is_large) = Boxes.join(faces), map(np.concatenate, (ends, slender, large))
    sources = np.flatnonzero(is_end)
    starts = edges.centre[sources] + 0.005 * edges.front[sources]
    rays = as_lines(np.stack([starts, starts + WIDEST_GAP * edges.front[sources]], axis=1))
    lines = as_lines(edges.corners()[:, :2])
    ray, struck = shapely.STRtree(lines).query(rays, "intersects")
    hits = shapely.intersection(rays[ray], lines[struck])
    gaps = np.asarray(shapely.distance(shapely.points(as_xy(starts[ray])), hits))
    order = np.lexsort((gaps, ray))
    nearest = order[np.diff(ray[order], prepend=-1) > 0]
    source, struck, gaps = sources[ray[nearest]], struck[nearest], gaps[nearest]

    paired = is_end[struck] & ((edges.axis[source] * edges.axis[struck].conj()).real < -0.95)
    paired &= abs(edges.width[source] - edges.width[struck]) < 0.3
    wanted = paired | is_large[source]
    deep = (is_slender & is_large)[source] | paired & (is_slender & is_large)[struck]
    narrow = deep & (gaps + 2 * SKIN < np.where(paired, DOORWAY, doorway_by_a_wall))
    bridges = Boxes.of(
        edges.centre[source] + edges.front[source] * gaps / 2, edges.axis[source], edges.width[source], gaps + SKIN
    )
    return bridges[wanted & narrow], bridges[wanted & ~narrow]
