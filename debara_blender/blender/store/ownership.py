"""Whose objects are they? A generated piece is ours to replace only while it provably is as we left it."""

import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import bpy
from bpy.types import ID, Collection, Object, Scene

from ..native.fingerprints import changes, checksum, mesh_fingerprint, stem
from ..native.objects import mesh_in
from .settings import object_settings, room_settings
from .stored import note_places

STAMP_VERSION = 2
# These make a piece the artist's for as long as they are set.
HOLDS = {"lock_location", "lock_rotation", "lock_scale", "hide_select", "hide_viewport"}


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


class _Inspector:
    """Looks once at each mesh and material, however many pieces share it."""

    def __init__(self) -> None:
        self.mesh = cache(mesh_fingerprint)
        self._material = cache(lambda material: material and checksum(changes(material)))

    def piece(self, obj: Object) -> str:
        marks = object_settings(obj)
        names = stem(obj.name), stem(obj.data.name)
        materials = [self._material(material) for material in mesh_in(obj).materials]
        settings = {path: value for path, value in changes(obj).items() if path not in HOLDS}
        return checksum((settings, names, (marks.mark, marks.turn, marks.asset, marks.hint), materials))


def stamp(room: Collection, pieces: Iterable[Object]) -> None:
    """Record generated pieces as they are now."""
    inspector, pieces = _Inspector(), list(pieces)
    for obj in pieces:
        marks = object_settings(obj)
        marks.token, marks.stamp_version = marks.token or uuid.uuid4().hex, STAMP_VERSION
        marks.fingerprint, marks.mesh_fingerprint = inspector.piece(obj), inspector.mesh(mesh_in(obj))
    note_places(room, pieces)


def generated(room: Collection) -> list[Object]:
    return [obj for obj in room.objects if obj.type == "MESH" and object_settings(obj).token]


def untouched(room: Collection) -> list[Object]:
    """The room's generated pieces that are in sight, exactly as they were stamped, and referred to by nothing."""
    pieces, inspector = generated(room), _Inspector()
    copies = Counter(object_settings(obj).token for obj in pieces)
    unchanged = [
        obj
        for obj in pieces
        if copies[object_settings(obj).token] == 1
        and not (obj.library or mesh_in(obj).is_editmode or _is_hidden(obj))
        and not (is_locked(obj) or any(obj.lock_scale) or obj.hide_select)
        and object_settings(obj).fingerprint == inspector.piece(obj)
        and object_settings(obj).mesh_fingerprint == inspector.mesh(mesh_in(obj))
    ]
    return _unreferenced(room, unchanged) if unchanged else []


def is_remodelled(obj: Object) -> bool:
    """One that is open in Edit Mode may be, and its mesh cannot tell yet."""
    return (
        obj.type != "MESH"
        or mesh_in(obj).is_editmode
        or object_settings(obj).mesh_fingerprint != mesh_fingerprint(mesh_in(obj))
    )


def _is_hidden(obj: Object) -> bool:
    layers = bpy.context.scene.view_layers
    return not obj.visible_get() or (len(layers) > 1 and any(obj.hide_get(view_layer=layer) for layer in layers))


def _unreferenced(room: Collection, pieces: Sequence[Object]) -> list[Object]:
    """A scene refers to all its objects, so its own pointers are told by the count of users, and looked for."""
    users = bpy.data.user_map(subset=pieces)
    rooms_own = Counter(entry.object for entry in room_settings(room).moved)
    scenes = {user for each in users.values() for user in each if isinstance(user, Scene)}
    targets = {target for scene in scenes for target in _targets_of(scene)}

    def is_theirs(user: ID) -> bool:
        return user != room and not isinstance(user, Scene | bpy.types.Screen | bpy.types.WindowManager)

    return [
        obj
        for obj in pieces
        if obj.users == 1 + rooms_own[obj] and obj not in targets and not any(map(is_theirs, users[obj]))
    ]


def _targets_of(scene: Scene) -> list[ID]:
    drivers = scene.animation_data.drivers if scene.animation_data else ()
    driving = [target.id for curve in drivers for variable in curve.driver.variables for target in variable.targets]
    keyed = [path.id for keying_set in scene.keying_sets for path in keying_set.paths]
    return [scene.camera, *(marker.camera for marker in scene.timeline_markers), *driving, *keyed]
