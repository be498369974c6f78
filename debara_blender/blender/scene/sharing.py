"""Rooms that share floor: zones of an open plan, and rooms that became one when a partition was taken out."""

from collections.abc import Iterable

import shapely
from bpy.types import Collection, Scene
from shapely import Polygon

from ...survey.floors.storeys import Space
from ..native.objects import xyz
from ..store.settings import is_room, room_settings
from ..store.stored import anchor_of, floor_of, is_in_sight, rooms_of

SAME_STOREY = 0.5  # metres
SHARED = 0.5  # m²
THE_SAME = 0.9  # of its floor


def _others_on(scene: Scene, room: Collection, floor: Polygon, level: float) -> list[tuple[Collection, Polygon]]:
    """The rooms in sight that share some of this floor, each with that part."""
    others = [
        r
        for r in rooms_of(scene)
        if r != room and room_settings(r).plan and abs(room_settings(r).level - level) < SAME_STOREY
    ]
    parts = shapely.intersection(floor, [floor_of(other) for other in others]) if others else ()
    return [(r, part) for r, part in zip(others, parts, strict=True) if part.area > SHARED and is_in_sight(r)]


def zones_in(scene: Scene, room: Collection, space: Space) -> list[shapely.Geometry]:
    """The parts of a room's floor that are a smaller room's, which the artist drew or picked."""
    return [
        part
        for other, part in _others_on(scene, room, space.floor, space.level)
        if is_drawn(other)
        and (room_settings(other).area, other.name) < (room_settings(room).area, room.name)
        and part.area < THE_SAME * space.floor.area
    ]


def is_drawn(room: Collection) -> bool:
    return bool(room_settings(room).outline) or room_settings(room).is_zone


def share_floor(room: Collection, others: Iterable[Collection]) -> bool:
    floors = [
        floor_of(other) for other in others if abs(room_settings(other).level - room_settings(room).level) < SAME_STOREY
    ]
    return bool(floors) and bool(shapely.area(shapely.intersection(floor_of(room), floors)).max() > SHARED)


def twin_of(scene: Scene, room: Collection, among: Iterable[Collection]) -> Collection | None:
    """The one of these rooms that has the same floor."""
    among = set(among)
    for other, part in _others_on(scene, room, floor_of(room), room_settings(room).level):
        if other in among and part.area > THE_SAME * max(room_settings(room).area, room_settings(other).area):
            return other
    return None


def is_absorbed_by(room: Collection, other: Collection) -> bool:
    """Of two rooms whose anchors are on one floor. A zone is not, and nor is a copy that is kept hidden."""
    return not is_drawn(room) and is_in_sight(room) and is_in_sight(other)


def merged_rooms(scene: Scene) -> list[Collection]:
    """Those that are part of another for now. They keep their lists, and come back if the partition does."""
    return [
        room
        for room in scene.collection.children_recursive
        if room_settings(room).merged and is_room(room, merged=True)
    ]


def stands_on(room: Collection, space: Space, scale: float) -> bool:
    x, y, z = xyz(anchor_of(room) * scale)
    return abs(z - space.level) < SAME_STOREY and bool(shapely.contains_xy(space.floor, x, y))


def merged_into(scene: Scene, space: Space, scale: float) -> list[Collection]:
    return [room for room in merged_rooms(scene) if stands_on(room, space, scale)]


def on_another_floor(scene: Scene, room: Collection, x: float, y: float) -> bool:
    return bool(_others_on(scene, room, shapely.Point(x, y).buffer(0.45), room_settings(room).level))
