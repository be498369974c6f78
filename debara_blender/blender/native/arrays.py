"""Meshes as arrays."""

import numpy as np
from bpy.types import Attribute, Mesh

from ...geometry.boxes import Array


def mesh_arrays(mesh: Mesh) -> tuple[Array, Array]:
    """Vertices and triangles."""
    triangles, vertices = mesh.loop_triangles, np.empty(3 * len(mesh.vertices), np.float32)
    corners, loops = np.empty(len(mesh.loops), np.int32), np.empty(3 * len(triangles), np.int32)
    # These three are stored as plain arrays, which Blender copies many times faster than `co` or `vertices`.
    if len(vertices):
        mesh.attributes["position"].data.foreach_get("vector", vertices)
    if len(loops):
        mesh.attributes[".corner_vert"].data.foreach_get("value", corners)
        triangles.foreach_get("loops", loops)
    return vertices.reshape(-1, 3), corners[loops].reshape(-1, 3)


def material_indices(mesh: Mesh) -> Array:
    """Of each face."""
    indices = np.zeros(len(mesh.polygons), np.int32)
    if "material_index" in mesh.attributes:
        mesh.attributes["material_index"].data.foreach_get("value", indices)
    return indices


def fill(attribute: Attribute, field: str, values: Array) -> None:
    attribute.data.foreach_set(field, values)
