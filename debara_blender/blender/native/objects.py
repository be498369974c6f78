"""Where objects are."""

from bpy.types import Object
from mathutils import Matrix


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
