"""Whose objects are they? A generated piece is ours to replace only while it is exactly as we left it."""

import re
import uuid
import zlib
from collections import Counter

import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object


def is_locked(obj: Object) -> bool:
    return any(obj.lock_location) or any(obj.lock_rotation)


def why_immovable(obj: Object) -> str | None:
    if obj.library or (obj.override_library and obj.override_library.is_system_override):
        return "linked"
    if obj.animation_data and (
        obj.animation_data.action or obj.animation_data.drivers or obj.animation_data.nla_tracks
    ):
        return "animated"
    if any(constraint.enabled and constraint.influence for constraint in obj.constraints):
        return "constrained"
    return None


def stamp(obj: Object) -> None:
    """Record a generated piece as it is now."""
    obj.debara.token = obj.debara.token or uuid.uuid4().hex
    obj.debara.fingerprint, obj.debara.mesh_fingerprint = _fingerprint(obj), mesh_fingerprint(obj.data)


def untouched(room: Collection) -> list[Object]:
    """The room's generated pieces that the artist has not moved, edited, duplicated, locked or given a child."""
    pieces = [obj for obj in room.objects if obj.debara.token and obj.type == "MESH"]
    if not pieces:
        return []
    # Duplicating a whole room, its scene, or appending it twice, makes two rooms that each still own their pieces.
    twins = [
        c for c in bpy.data.collections if c != room and c.debara.lineage and c.debara.lineage == room.debara.lineage
    ]
    elsewhere = {obj for twin in twins for obj in twin.objects} - set(pieces)
    copies = Counter(obj.debara.token for obj in bpy.data.objects if obj.users and obj not in elsewhere)
    parents = {obj.parent for obj in bpy.data.objects}
    return [
        obj
        for obj in pieces
        if copies[obj.debara.token] == 1
        and obj not in parents
        and len(obj.users_collection) == 1
        and not (why_immovable(obj) or is_locked(obj) or any(obj.lock_scale) or obj.hide_select)
        and obj.debara.fingerprint == _fingerprint(obj)
        and not is_remodelled(obj)
    ]


def is_remodelled(obj: Object) -> bool:
    """One that is open in Edit Mode may be, and its mesh cannot tell yet."""
    return obj.type != "MESH" or obj.data.is_editmode or obj.debara.mesh_fingerprint != mesh_fingerprint(obj.data)


# Fingerprints must come out the same after saving and in other versions of Blender, so they read only plain values.


def mesh_fingerprint(mesh: Mesh) -> str:
    positions, slots = np.empty(3 * len(mesh.vertices), np.float32), np.zeros(len(mesh.polygons), np.int32)
    mesh.vertices.foreach_get("co", positions)
    if attribute := mesh.attributes.get("material_index"):
        attribute.data.foreach_get("value", slots)
    materials = [material and _stem(material.name) for material in mesh.materials]
    facts = materials, len(mesh.edges), len(mesh.uv_layers), len(mesh.color_attributes), bool(mesh.shape_keys)
    return _checksum(positions.tobytes() + slots.tobytes(), facts)


def _fingerprint(obj: Object) -> str:
    marks = obj.debara
    pose = np.array(
        [*obj.location, *obj.rotation_euler, *obj.scale, *obj.delta_location, *obj.rotation_quaternion], np.float32
    )
    facts = (
        (_stem(obj.name), marks.mark, marks.turn, marks.asset, marks.hint),
        [slot.link for slot in obj.material_slots],
        (len(obj.modifiers), len(obj.vertex_groups), bool(obj.parent), bool(obj.asset_data)),
    )
    return _checksum(pose.tobytes(), facts)


def _stem(name: str) -> str:
    """Without the number that Blender adds to make a name unique."""
    return re.sub(r"\.\d+$", "", name)


def _checksum(numbers: bytes, facts: object) -> str:
    return f"{zlib.crc32(repr(facts).encode(), zlib.crc32(numbers)):08x}"
