"""Where objects are, and their parts as the types that they really have."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy.types import BooleanModifier, Mesh, Node, Object, Spline
from mathutils import Matrix, Vector


def ancestors(obj: Object) -> set[Object]:
    found = set()
    while obj := obj.parent:
        found.add(obj)
    return found


def world_matrix(obj: Object) -> Matrix:
    """Blender does not keep `matrix_world` up to date for a disabled or excluded object."""
    if obj.visible_get() or obj.constraints or (obj.parent and obj.parent_type != "OBJECT"):
        return obj.matrix_world
    matrix = obj.matrix_basis
    while obj.parent:
        matrix, obj = obj.matrix_parent_inverse @ matrix, obj.parent
        if obj.visible_get():
            return obj.matrix_world @ matrix
        matrix = obj.matrix_basis @ matrix
    return matrix


def xyz(vector: Vector | Sequence[float]) -> tuple[float, float, float]:
    return vector[0], vector[1], vector[2]


def mesh_in(obj: Object) -> Mesh:
    """Of a mesh object."""
    return obj.data


def splines_in(obj: Object) -> Iterable[Spline]:
    """Of a curve object."""
    return obj.data.splines


def booleans_of(objects: Iterable[Object]) -> list[BooleanModifier]:
    return [modifier for obj in objects for modifier in obj.modifiers if modifier.type == "BOOLEAN"]


def input_of(node: Node, name: str) -> Any:
    """A socket that has a `default_value`."""
    return node.inputs[name]


def append_mesh(path: Path) -> Mesh:
    """The first of a .blend file."""
    with bpy.data.libraries.load(str(path)) as (source, target):
        target.meshes = source.meshes[:1]
    (mesh,) = target.meshes
    mesh.use_fake_user = False
    return mesh
