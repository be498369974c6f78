"""Checksums of all that can be set on an object, its mesh and its materials.

They follow Blender's own property definitions, so no kind of edit has to be foreseen. Only what differs from a new
block counts, so a checksum survives saving, and a later Blender that has more properties.
"""

import re
import zlib
from collections import Counter
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import (
    ID,
    Material,
    Mesh,
    Node,
    NodeLink,
    Object,
    Property,
    bpy_prop_array,
    bpy_prop_collection,
    bpy_struct,
)
from mathutils import Color, Euler, Quaternion, Vector

Settings = dict[str, Any]

# What follows from other properties, or only says what is selected and unfolded.
_NO_SETTINGS = {
    "ID": "name original preview tag is_runtime_data use_extra_user library_weak_reference debara",
    "Object": "data dimensions matrix_world matrix_local matrix_basis active_material active_material_index "
    "active_shape_key_index active_selection_set",
    "Mesh": "vertices edges loops polygons vertex_normals polygon_normals corner_normals loop_triangles "
    "loop_triangle_polygons attributes uv_layers vertex_colors color_attributes skin_vertices uv_layer_clone "
    "uv_layer_stencil uv_layer_clone_index uv_layer_stencil_index texspace_location texspace_size",
    "Material": "texture_paint_images texture_paint_slots paint_active_slot paint_clone_slot",
    "NodeTree": "interface view_center",
    "Node": "name select location location_absolute width height internal_links inputs outputs parent panel_states",
}
# Blender 5.2 opens a material that 4.5 made with these, all three, where a new one has others. That is no edit.
_OF_BLENDER_4 = {
    "node_tree.nodes[ShaderNodeBsdfPrincipled1].subsurface_method": "RANDOM_WALK_LEGACY",
    "node_tree.nodes[ShaderNodeBsdfPrincipled1][Subsurface Scale]": float(np.float32(0.05)),
    "use_backface_culling_lightprobe_volume": False,
}
DEEPEST = 6  # some structs point back at their owners
_ARRAYS = {"FLOAT": np.float32, "BOOLEAN": bool, "INT": np.int32}
_ZERO_IF_ABSENT = (".", "material_index", "sharp_face", "sharp_edge", "uv_seam")  # Edit Mode adds and drops these
_SELECTION = (".select_", ".uv_select", ".vs.", ".es.")


def stem(name: str) -> str:
    """Without the number that Blender adds to make a name unique."""
    return re.sub(r"\.\d+$", "", name)


def checksum(facts: object) -> str:
    text = re.sub(r"-0\.0\b", "0.0", repr(facts))
    return f"{zlib.crc32(text.encode()):08x}"


def changes(block: Object | Mesh | Material) -> Settings:
    """How it differs from a new one."""
    own, new = _settings(block, "", {}), _settings_of_new(type(block))
    found = {path: own.get(path) for path in sorted(own.keys() | new.keys()) if own.get(path) != new.get(path)}
    if all(found.get(path) == value for path, value in _OF_BLENDER_4.items()):
        return {path: value for path, value in found.items() if path not in _OF_BLENDER_4}
    return found


def mesh_fingerprint(mesh: Mesh) -> str:
    return checksum((changes(mesh), mesh_layers(mesh)))


def mesh_layers(mesh: Mesh) -> dict[str, int]:
    """A checksum of each attribute. Positions, faces, shading, seams and UVs are all attributes."""
    layers = {"faces": zlib.crc32(_column(mesh.polygons, mesh.bl_rna.properties["polygons"], "loop_start").data)}
    for attribute in sorted(mesh.attributes, key=lambda attribute: attribute.name):
        if attribute.name.startswith(_SELECTION):
            continue
        items = attribute.bl_rna.properties["data"]
        field = next(p for p in items.fixed_type.properties if p.identifier in ("value", "vector", "color"))
        values = _column(attribute.data, items, field.identifier) if field.type in _ARRAYS else np.ones(1)
        if values.any() or not attribute.name.startswith(_ZERO_IF_ABSENT):
            layers[attribute.name] = zlib.crc32(values.data)
    return layers


def _column(items: Any, definition: Property, name: str) -> np.ndarray:
    field = definition.fixed_type.properties[name]
    values = np.empty(len(items) * max(1, field.array_length), _ARRAYS[field.type])
    items.foreach_get(name, values)
    return values


@cache
def _settings_of_new(kind: type) -> Settings:
    mesh, material = bpy.data.meshes.new("New"), bpy.data.materials.new("New")
    if not material.node_tree:
        material.use_nodes = True
    blocks = {Mesh: mesh, Material: material, Object: bpy.data.objects.new("New", mesh)}
    try:
        return _settings(blocks[kind], "", {})
    finally:
        bpy.data.batch_remove(blocks.values())


def _settings(struct: bpy_struct, path: str, found: Settings) -> Settings:
    """Adds each value in and under a struct that is not its property's default."""
    definitions = _definitions(type(struct), len(struct.bl_rna.properties))
    for name, default, value in zip(definitions.names, definitions.defaults, definitions.read(struct), strict=False):
        if value != default and (value := _plain(value)) != default:
            found[path + name] = value
    for name in definitions.nested:
        if value := getattr(struct, name):
            _below(value, path + name, found)
    for name, default in definitions.registered:  # reading an add-on's unset group would add it to the file
        if not struct.is_property_set(name):
            continue
        if default is None:
            _below(getattr(struct, name), path + name, found)
        elif (value := _plain(getattr(struct, name))) != default:
            found[path + name] = value
    for key, value in struct.items() if isinstance(struct, ID) else ():
        if not (key.startswith("debara") or key in struct.bl_rna.properties or _plain(value) == {}):
            found[f"{path}[{key}]"] = _plain(value)
    return found


def _below(value: Any, path: str, found: Settings) -> None:
    if isinstance(value, ID) and not value.is_embedded_data:
        found[path] = stem(value.name)
    elif isinstance(value, NodeLink):
        found[path] = (
            value.from_node.bl_idname,
            value.from_socket.identifier,
            value.to_socket.identifier,
            value.is_muted,
        )
    elif isinstance(value, bpy_struct) and path.count(".") < DEEPEST:
        _settings(value, f"{path}.", found)
        # Later Blenders insert sockets and translate their names, so only the identifier tells which is which.
        for socket in value.inputs if isinstance(value, Node) else ():
            found[f"{path}[{socket.identifier}]"] = _plain(getattr(socket, "default_value", None))
    elif isinstance(value, bpy_prop_collection):
        seen: Counter[str] = Counter()
        for item in value:
            seen[kind := item.bl_idname if isinstance(item, Node) else ""] += 1
            found[f"{path}[{kind}{seen[kind]}] is there"] = True
            _below(item, f"{path}[{kind}{seen[kind]}]", found)


class _Definitions(NamedTuple):
    names: list[str]  # of the plain values
    defaults: list[Any]
    read: Callable[[bpy_struct], tuple]
    nested: list[str]  # pointers and collections
    registered: list[tuple[str, Any]]  # by add-ons, each with its default, or None if it is nested


@cache
def _definitions(kind: type, count: int) -> _Definitions:
    """`count` renews the cache when an add-on registers more."""
    left_out = {"rna_type", *(name for base in kind.__mro__ for name in _NO_SETTINGS.get(base.__name__, "").split())}
    values, nested, registered = {}, [], []
    for definition in kind.bl_rna.properties:
        name, is_nested = definition.identifier, definition.type in ("POINTER", "COLLECTION")
        if name in left_out or name.startswith("bl_") or getattr(definition, "is_deprecated", False):
            continue
        if definition.is_readonly and not is_nested:
            continue
        if definition.is_runtime:
            registered.append((name, None if is_nested else _default(definition)))
        elif is_nested:
            nested.append(name)
        else:
            values[name] = _default(definition)
    read = attrgetter(*values, "bl_rna", "bl_rna")  # with fewer than two names it would give no tuple
    return _Definitions(list(values), list(values.values()), read, nested, registered)


def _default(definition: Property) -> Any:
    if getattr(definition, "is_array", False):
        return tuple(definition.default_array)
    return _plain(definition.default_flag) if definition.is_enum_flag else definition.default


def _plain(value: Any) -> Any:
    """Numbers, strings and flat tuples of them."""
    if value is None or isinstance(value, (str, int, float, bytes)):
        return value
    if isinstance(value, (bpy_prop_array, Vector, Euler, Quaternion, Color)):
        return tuple(value[:])
    if isinstance(value, ID):
        return stem(value.name)
    if hasattr(value, "keys"):
        return {key: _plain(item) for key, item in value.items()}
    items = [_plain(item) for item in (sorted(value) if isinstance(value, set) else value)]
    return tuple(part for item in items for part in (item if isinstance(item, tuple) else (item,)))
