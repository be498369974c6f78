"""Taking a part out of a room's floor."""

from collections.abc import Sequence
from dataclasses import replace

import shapely

from ..layout.room import Opening, Ring, Room
from .boxes import as_xy
from .plan import simplified, walls_of

SLIVER = 0.25  # half the width of the narrowest floor that is worth keeping
ON_THE_OUTLINE = 0.05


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
        ends = [shapely.points([each.start, each.end]) for each in openings]
        near = [shapely.dwithin(floor.boundary, pair, 10 * ON_THE_OUTLINE).all() for pair in ends]
        return tuple(each for each, is_near in zip(openings, near, strict=True) if is_near)

    edges = walls_of(floor)
    inner = edges[~shapely.dwithin(whole.boundary, shapely.points(as_xy(edges.centre)), ON_THE_OUTLINE)]
    cut = [Opening(tuple(start), tuple(end)) for start, end in as_xy(inner.corners()[:, :2]).tolist()]
    return replace(
        room,
        floor=ring_of(floor.exterior),
        holes=tuple(map(ring_of, floor.interiors)),
        doors=still_there(room.doors),
        windows=still_there(room.windows),
        open_sides=(*still_there(room.open_sides), *cut),
    )


def ring_of(ring: shapely.LinearRing) -> Ring:
    return tuple(dict.fromkeys(map(tuple, shapely.get_coordinates(ring).round(4).tolist())))
