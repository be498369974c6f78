"""Outlines that the artist draws."""

import numpy as np
import shapely
from bpy.types import Object

from ...survey.floors.soup import Soup
from ...survey.shapes import Shape
from ..native.arrays import mesh_arrays
from ..native.objects import splines_in


def drawn_outline(obj: Object | None) -> tuple[shapely.Polygon, float] | None:
    """The outline and the level that a closed curve gives, or some but not all of a mesh's faces in Edit Mode."""
    if obj and obj.type == "CURVE" and any(spline.use_cyclic_u for spline in splines_in(obj)):
        mesh = obj.to_mesh()
        vertices = np.array([obj.matrix_world @ vertex.co for vertex in mesh.vertices]).reshape(-1, 3)
        edges = shapely.linestrings(vertices[np.array([edge.vertices[:] for edge in mesh.edges])][..., :2])
        obj.to_mesh_clear()
        area, level = (
            shapely.union_all(shapely.get_parts(shapely.polygonize([shapely.union_all(edges)]))),
            vertices[:, 2].min(),
        )
    elif obj and obj.type == "MESH" and obj.mode == "EDIT":
        obj.update_from_editmode()
        mesh = obj.to_mesh()
        chosen, faces = np.empty(len(mesh.polygons), bool), np.empty(len(mesh.loop_triangles), np.int32)
        mesh.polygons.foreach_get("select", chosen)
        mesh.loop_triangle_polygons.foreach_get("value", faces)
        (vertices, triangles), matrix = mesh_arrays(mesh), np.array(obj.matrix_world)
        vertices = vertices @ matrix[:3, :3].T + matrix[:3, 3]
        obj.to_mesh_clear()
        soup = Soup([Shape("", vertices=vertices, triangles=triangles[chosen[faces]])], 1.0)
        if chosen.all() or not soup.is_flat.any():
            return None
        level = soup.high[(abs(soup.plan_area) * soup.is_flat).argmax()]
        area = soup.shadow(soup.lying_at(level))
    else:
        return None
    largest = max(shapely.get_parts(area), key=lambda part: part.area, default=None)
    return (largest.simplify(0.001), float(level)) if largest and largest.area else None
