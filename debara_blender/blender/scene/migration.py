"""Pieces that 0.1 and 0.2 generated. Their stamps cover some settings; the rest is compared with a new piece."""

import zlib

import numpy as np
from bpy.types import Collection, Material, Mesh, Object, Scene

from ...furniture.models import built_in, proxy_box
from ...furniture.palettes import PALETTES, material_name
from ..assets.library import library_of
from ..assets.modelling import mesh_from, new_material, roles_of
from ..native.arrays import material_indices
from ..native.fingerprints import changes, mesh_layers, stem
from ..native.objects import append_mesh, mesh_in, xyz
from ..store import ownership
from ..store.journal import Journal, touch
from ..store.settings import object_settings

_POSE = {"location", "rotation_euler", "scale"}


def upgrade_stamps(scene: Scene, room: Collection) -> None:
    """A piece that is still as it was made gets today's stamp."""
    old = [obj for obj in ownership.generated(room) if not (object_settings(obj).stamp_version or obj.library)]
    old = [obj for obj in old if not mesh_in(obj).is_editmode]
    if not old:
        return
    scratch = Journal(scene)
    with scratch.recording():
        as_made = {obj: _is_as_made(scene, obj) for obj in old}
    scratch.roll_back()
    for obj in old:
        touch(obj)
        marks, differences = (
            object_settings(obj),
            {path for path in changes(obj) if not path.startswith("material_slots")},
        )
        unchanged = as_made[obj] and marks.fingerprint == _old_fingerprint(obj)
        ownership.stamp(room, [obj])
        if not (unchanged and differences <= _POSE | ownership.HOLDS):
            marks.fingerprint = ""
        if not as_made[obj]:
            marks.mesh_fingerprint = ""


def _is_as_made(scene: Scene, obj: Object) -> bool:
    """Of its mesh and materials."""
    mesh, marks = mesh_in(obj), object_settings(obj)
    if marks.mesh_fingerprint != _old_mesh_fingerprint(mesh) or not all(mesh.materials):
        return False
    if mesh.get("debara_asset"):
        cached = _cached_model(scene, marks.asset)
        return bool(cached) and _alike(mesh, cached, list(cached.materials))
    for make in (built_in, proxy_box):
        model = make(marks.mark, xyz(marks.size))
        for palette in PALETTES:
            roles = roles_of(model)
            if [material.name for material in mesh.materials] == [material_name(palette, role) for role in roles]:
                return _alike(mesh, mesh_from(model, ""), [new_material(palette, role) for role in roles])
    return False


def _cached_model(scene: Scene, key: str) -> Mesh | None:
    library = library_of(scene)
    if not ((asset := library.assets.get(key)) and (library.cache / asset.cache).exists()):
        return None
    return append_mesh(library.cache / asset.cache)


def _alike(mesh: Mesh, model: Mesh, materials: list[Material]) -> bool:
    """The old stamp vouches for the positions and the materials' names."""

    def apart_from_positions(each: Mesh) -> object:
        settings = {path: value for path, value in changes(each).items() if not path.startswith("materials")}
        return settings, {name: value for name, value in mesh_layers(each).items() if name != "position"}

    same_materials = list(map(changes, mesh.materials)) == list(map(changes, materials))
    return same_materials and apart_from_positions(mesh) == apart_from_positions(model)


def _old_mesh_fingerprint(mesh: Mesh) -> str:
    positions, slots = np.empty(3 * len(mesh.vertices), np.float32), material_indices(mesh)
    mesh.vertices.foreach_get("co", positions)
    materials = [material and stem(material.name) for material in mesh.materials]
    facts = materials, len(mesh.edges), len(mesh.uv_layers), len(mesh.color_attributes), bool(mesh.shape_keys)
    return _old_checksum(positions.tobytes() + slots.tobytes(), facts)


def _old_fingerprint(obj: Object) -> str:
    marks = object_settings(obj)
    pose = [obj.location[:], obj.rotation_euler[:], obj.scale[:], obj.delta_location[:], obj.rotation_quaternion[:]]
    facts = (
        (stem(obj.name), marks.mark, marks.turn, marks.asset, marks.hint),
        [slot.link for slot in obj.material_slots],
        (len(obj.modifiers), len(obj.vertex_groups), bool(obj.parent), bool(obj.asset_data)),
    )
    return _old_checksum(np.concatenate(pose, dtype=np.float32).tobytes(), facts)


def _old_checksum(numbers: bytes, facts: object) -> str:
    return f"{zlib.crc32(repr(facts).encode(), zlib.crc32(numbers)):08x}"
