"""The rooms of a scene as they are stored. Nothing here reads a mesh."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

import bpy
import shapely
from bpy.types import Collection, Context, LayerCollection, Object, Scene
from mathutils import Vector

from ...errors import DebaraError
from ...layout.room import Room
from ...layout.roomfile import parse_room
from ..native.objects import world_matrix, xyz
from .settings import FORMAT_VERSION, RoomSettings, is_room, object_settings, room_settings, scene_settings


def rooms_of(scene: Scene) -> list[Collection]:
    return [collection for collection in dict.fromkeys(scene.collection.children_recursive) if is_room(collection)]


def active_room(scene: Scene) -> Collection | None:
    room = scene_settings(scene).room
    return room if room and room in rooms_of(scene) else None


def room_named(scene: Scene, name: str) -> Collection:
    for room in rooms_of(scene):
        if room.name == name:
            return room
    raise DebaraError(f"There is no room '{name}'")


@lru_cache(1024)
def stored_plan(text: str) -> Room:
    return parse_room(json.loads(text))


@lru_cache(1024)
def _floor_in(text: str) -> shapely.Polygon:
    return shapely.Polygon(stored_plan(text).floor, stored_plan(text).holes)


def floor_of(room: Collection) -> shapely.Polygon:
    """In metres, as of the last reading."""
    return _floor_in(room_settings(room).plan)


def anchor_of(room: Collection) -> Vector:
    """A point on the room's floor, which moves with its meshes."""
    settings = room_settings(room)
    if settings.anchor_object:
        return world_matrix(settings.anchor_object) @ Vector(settings.anchor)
    inside = floor_of(room).point_on_surface()  # the object is gone, so the last plan must do
    return Vector((inside.x, inside.y, settings.level)) / settings.read_scale


def is_in_sight(room: Collection) -> bool:
    """Not hidden, disabled or excluded, and nor is a collection that it is in."""

    def shows(layer: LayerCollection) -> bool:
        if layer.exclude or layer.hide_viewport or layer.collection.hide_viewport:
            return False
        if layer.collection == room:
            return True
        direct: LayerCollection | None = layer.children.get(room.name)
        return (bool(direct) and shows(direct)) or any(map(shows, layer.children))

    return shows(bpy.context.view_layer.layer_collection)


def note_places(room: Collection, objects: Iterable[Object], afresh: bool = False) -> None:
    """Remember where the room's things stand, to tell later whether they have moved or its walls have."""
    places = {} if afresh else _places_in(room_settings(room).places)
    room_settings(room).places = json.dumps(places | dict(map(_place_of, objects)))


def stays_put(room: Collection, obj: Object) -> bool:
    """Whether it was in the room, and has not been moved since."""
    name, place = _place_of(obj)
    if not room_settings(room).places:  # the room has not been read since 0.2
        return bool(object_settings(obj).token) and obj.name in room.objects
    return _places_in(room_settings(room).places).get(name) == place


def _place_of(obj: Object) -> tuple[str, list[float]]:
    matrix = world_matrix(obj) if obj.parent else obj.matrix_basis  # a new object has no world matrix yet
    return object_settings(obj).token or obj.name_full, [round(value, 4) for value in xyz(matrix.translation)]


@lru_cache(16)
def _places_in(text: str) -> dict[str, list[float]]:
    return json.loads(text or "{}")


def scene_scale(scene: Scene) -> float:
    units = scene.unit_settings
    return float(f"{units.scale_length:.6g}") if units.system != "NONE" else 1.0


def require_in_sight(room: Collection) -> None:
    if not is_in_sight(room):
        raise DebaraError(f"'{room.name}' is hidden or excluded. Show it in the Outliner first")


def add_room(context: Context, room_type: str, name: str | None = None) -> Collection:
    numbered = (f"Room {number}" for number in count(len(rooms_of(context.scene)) + 1))
    room = bpy.data.collections.new(name or next(free for free in numbered if free not in bpy.data.collections))
    settings = room_settings(room)
    settings.version, settings.room_type = FORMAT_VERSION, room_type.upper()
    if previous := active_room(context.scene):
        looks = room_settings(previous)
        settings.display, settings.palette, settings.style = looks.display, looks.palette, looks.style
    context.scene.collection.children.link(room)
    return room


def outline_room(room: Collection, holder: Object, outline: shapely.Polygon, level: float) -> None:
    """Give a room an outline of its own, in scene units, that moves with the holder."""
    into = world_matrix(holder).inverted_safe()
    rings = [[(into @ Vector((x, y, level)))[:] for x, y in ring.coords] for ring in shapely.get_rings(outline)]
    room_settings(room).anchor_object, room_settings(room).outline = holder, json.dumps(rings)


def already_there(settings: RoomSettings) -> Counter[str]:
    return Counter(seen.category for seen in settings.seen)
