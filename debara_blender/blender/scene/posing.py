"""Giving objects new places without touching their scale, parents or locks."""

import math

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from ..native.objects import ancestors, world_matrix, xyz
from ..store import journal


def breaks_a_lock(obj: Object, world: Matrix) -> bool:
    """Whether this pose would change what the artist has locked."""
    now, new = np.array(world_matrix(obj)), np.array(world)
    shifted, turned = (not np.allclose(now[part], new[part], atol=2e-3) for part in (np.s_[:3, 3], np.s_[:3, :3]))
    return (shifted and position_locked(obj)) or (turned and rotation_locked(obj))


def position_locked(obj: Object) -> bool:
    return any(obj.lock_location[:2]) or (obj.lock_location[2] and bool(obj.parent))


def rotation_locked(obj: Object) -> bool:
    return obj.lock_rotation[2] or (any(obj.lock_rotation) and bool(obj.parent))


def move_objects(context: Context, targets: dict[Object, Matrix]) -> None:
    for obj in sorted(targets, key=lambda obj: len(ancestors(obj))):
        journal.touch(obj)
        if ancestors(obj) & targets.keys():
            context.view_layer.update()
        if not np.allclose(np.array(world_matrix(obj)), np.array(targets[obj]), rtol=0, atol=1e-5):
            _set_pose(obj, targets[obj])
    context.view_layer.update()


def _set_pose(obj: Object, world: Matrix) -> None:
    basis = obj.matrix_basis @ world_matrix(obj).inverted_safe() @ world
    new, old = np.array(basis.to_3x3()), np.array(obj.matrix_basis.to_3x3())
    if not np.allclose(new.T @ new, old.T @ old, rtol=1e-3, atol=1e-4 * obj.scale.length_squared):
        # Under an unevenly scaled parent no rotation of its own is rigid, so the parent inverse takes the move.
        obj.matrix_parent_inverse = obj.matrix_parent_inverse @ basis @ obj.matrix_basis.inverted_safe()
        return
    # Assigning a matrix rewrites the scale, and would move the minus sign of a mirrored one.
    scale, location = obj.scale.copy(), obj.location.copy()
    obj.matrix_basis = basis @ Matrix.Diagonal([math.copysign(1, side) for side in xyz(scale)]).to_4x4()
    obj.scale = scale
    if position_locked(obj):
        obj.location = location
