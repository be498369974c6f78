"""The rooms of a scene as they are stored. Nothing here reads a mesh."""

import json
import uuid
from collections import Counter
from functools import lru_cache

import bpy
import shapely
from bpy.types import Collection, Context, Object, Scene
from mathutils import Vector

from ..errors import DebaraError
from ..layout.room import Room
from ..layout.roomfile import parse_room
from .properties import FORMAT_VERSION, is_room


def rooms_of(scene: Scene) -> list[Collection]:
    return [
        collection for collection in dict.fromkeys(scene.collection.children_recursive) if is_room(None, collection)
    ]


def active_room(scene: Scene) -> Collection | None:
    room = scene.debara.room
    return room if room and room in rooms_of(scene) else None


def room_named(scene: Scene, name: str) -> Collection:
    for room in rooms_of(scene):
        if room.name == name:
            return room
    raise DebaraError(f"There is no room '{name}'")


@lru_cache(64)
def stored_plan(text: str) -> Room:
    return parse_room(json.loads(text))


def scene_scale(scene: Scene) -> float:
    units = scene.unit_settings
    return float(f"{units.scale_length:.6g}") if units.system != "NONE" else 1.0


def add_room(context: Context, room_type: str, name: str | None = None) -> Collection:
    room = bpy.data.collections.new(name or f"Room {len(rooms_of(context.scene)) + 1}")
    room.debara.version, room.debara.room_type = FORMAT_VERSION, room_type.upper()
    room.debara.lineage = uuid.uuid4().hex
    if previous := active_room(context.scene):
        for look in ("display", "palette", "style"):
            setattr(room.debara, look, getattr(previous.debara, look))
    context.scene.collection.children.link(room)
    return room


def outline_room(room: Collection, holder: Object, outline: shapely.Polygon, level: float) -> None:
    """Give a room an outline of its own, in scene units, that moves with the holder."""
    into = holder.matrix_world.inverted_safe()
    rings = [[(into @ Vector((x, y, level)))[:] for x, y in ring.coords] for ring in shapely.get_rings(outline)]
    room.debara.anchor_object, room.debara.outline = holder, json.dumps(rings)


def already_there(room: Collection) -> Counter[str]:
    return Counter(seen.category for seen in room.debara.seen)
