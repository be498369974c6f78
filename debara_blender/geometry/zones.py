"""Taking a part out of a room's floor."""

from collections.abc import Sequence
from dataclasses import replace

import shapely

from ..layout.room import Opening, Ring, Room
from .boxes import Array, as_lines
from .plan import simplified, walls_of

SLIVER = 0.25  # half the width of the narrowest floor that is worth keeping
ON_THE_OUTLINE = 0.05
NEAR_THE_OUTLINE = 0.5  # an opening may be drawn this far off it
NARROWEST_OPENING = 0.1


def without(room: Room, zones: Sequence[shapely.Geometry]) -> Room:
    """The largest part that the zones leave, with open sides where it meets them."""
    if not zones:
        return room
    whole = shapely.Polygon(room.floor, room.holes)
    left = whole.difference(shapely.union_all(zones)).buffer(-SLIVER, join_style="mitre")
    if left.is_empty:
        return room
    floor = simplified(left.buffer(SLIVER, join_style="mitre"), 0.002)

    def still_there(openings: Sequence[Opening]) -> tuple[Opening, ...]:
        return tuple(part for opening in openings for part in _remains(opening, whole, floor))

    edges = as_lines(walls_of(floor).corners()[:, :2])
    cut = _openings(shapely.difference(edges, whole.boundary.buffer(ON_THE_OUTLINE)))
    return replace(
        room,
        floor=ring_of(floor.exterior),
        holes=tuple(map(ring_of, floor.interiors)),
        doors=still_there(room.doors),
        windows=still_there(room.windows),
        open_sides=(*still_there(room.open_sides), *cut),
    )


def _remains(opening: Opening, whole: shapely.Polygon, floor: shapely.Polygon) -> list[Opening]:
    """The parts of an opening of the whole floor that the smaller floor still has."""
    ends = shapely.points([opening.start, opening.end])
    if shapely.dwithin(floor.boundary, ends, NEAR_THE_OUTLINE).all():
        return [opening]
    on_the_outline = shapely.LineString(shapely.get_coordinates(shapely.shortest_line(whole.boundary, ends))[::2])
    return _openings(on_the_outline.intersection(floor.buffer(ON_THE_OUTLINE)), opening.sill)


def _openings(lines: Array | shapely.Geometry, sill: float = 0.0) -> list[Opening]:
    parts = (part for part in shapely.get_parts(lines) if part.length > NARROWEST_OPENING)
    return [Opening(part.coords[0], part.coords[-1], sill) for part in parts]


def ring_of(ring: shapely.LinearRing) -> Ring:
    return tuple(dict.fromkeys(map(tuple, shapely.get_coordinates(ring).round(4).tolist())))
