"""Room files in and out of the scene."""

import cmath
from dataclasses import replace
from pathlib import Path

import bpy
import shapely
from bpy.types import Collection, Context, Object

from ...catalogue.room_types import guess_room_type
from ...errors import DebaraError
from ...geometry.plan import DOOR_HEIGHT
from ...layout import roomfile
from ...layout.room import Hold, Opening, Room
from ...survey.shapes import Role
from ..scene import rooms, selection
from ..scene.pieces import Maker, Placed
from ..scene.readings import LiveRoom
from ..store import ownership, stored
from ..store.settings import object_settings, room_settings
from .furnish import write_list

WINDOW_HEIGHT = 1.3


def export_room(live: LiveRoom, path: Path) -> None:
    record = roomfile.room_record(live.holding(live.reading.found))
    roomfile.write_records(path, [{"id": live.collection.name} | record])


def import_room(context: Context, path: Path) -> Collection:
    """A floor, a marker for each opening, and the pieces; those with no position only join the list."""
    records = roomfile.read_records(path)
    if len(records) > 1:
        raise DebaraError(f"{path.name} holds {len(records)} rooms. Import a file with one")
    room, scale = roomfile.parse_room(records[0]), stored.scene_scale(context.scene)
    room_type = room.room_type or guess_room_type(piece.category for piece in room.pieces) or "bedroom"
    collection = stored.add_room(context, room_type, str(records[0].get("id") or path.stem))
    floor = _floor(collection, room, scale)
    for role, openings in ((Role.DOOR, room.doors), (Role.WINDOW, room.windows)):
        for opening in openings:
            add_opening(collection, role, opening, 0, scale).parent = floor
    settings = room_settings(collection)
    settings.read_scale = scale
    maker = Maker(context.scene, collection)
    for piece in room.pieces:
        if piece.position:
            obj = maker.make(Placed(replace(piece, size=piece.size or piece.kind.typical_size)))
            ownership.stamp(collection, [obj])
            obj.lock_location = [piece.pinned or piece.hold is Hold.POSITION] * 3
            obj.lock_rotation = [piece.pinned or piece.hold is Hold.YAW] * 3
            object_settings(obj).hint = piece.hold is Hold.ROUGHLY
    settings.height, settings.scale = (room.height or 0) / scale, scale
    write_list(settings, room.pieces, suggested=False)
    stored.outline_room(
        collection, floor, shapely.transform(shapely.Polygon(room.floor, room.holes), lambda xy: xy / scale), 0.0
    )
    rooms.refresh(context, collection)
    selection.activate(context, collection)
    return collection


def _floor(collection: Collection, room: Room, scale: float) -> Object:
    triangles = shapely.orient_polygons(shapely.constrained_delaunay_triangles(shapely.Polygon(room.floor, room.holes)))
    numbers: dict[tuple[float, ...], int] = {}
    faces = [
        [numbers.setdefault(xy, len(numbers)) for xy in t.exterior.coords[:3]] for t in shapely.get_parts(triangles)
    ]
    mesh = bpy.data.meshes.new("Floor")
    mesh.from_pydata([(x / scale, y / scale, 0) for x, y in numbers], [], faces)
    floor = bpy.data.objects.new("Floor", mesh)
    collection.objects.link(floor)
    return floor


def add_opening(collection: Collection, role: Role, opening: Opening, level: float, scale: float) -> Object:
    start, end = complex(*opening.start), complex(*opening.end)
    size = abs(end - start), 0.1, DOOR_HEIGHT if role is Role.DOOR else WINDOW_HEIGHT
    return add_marker(collection, role, (start + end) / 2, level + opening.sill, cmath.phase(end - start), size, scale)


def add_marker(
    collection: Collection,
    role: Role,
    centre: complex,
    bottom: float,
    angle: float,
    size: tuple[float, ...],
    scale: float,
) -> Object:
    """An empty that the artist can move and resize, and that never renders."""
    marker = bpy.data.objects.new(role.value, None)
    marker.empty_display_type, object_settings(marker).mark, object_settings(marker).has_turn = "CUBE", role.name, True
    marker.location = centre.real / scale, centre.imag / scale, (bottom + size[2] / 2) / scale
    marker.rotation_euler.z, marker.scale = angle, [side / 2 / scale for side in size]
    collection.objects.link(marker)
    return marker
