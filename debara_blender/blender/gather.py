"""The scene's evaluated, world-space geometry as shapes."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import shapely
from bpy.types import Context, Mesh, Object
from mathutils import Matrix

from ..errors import DebaraError
from ..layout.boxes import Array
from ..layout.catalogue import find_category
from ..survey.shapes import Role, Shape
from ..survey.soup import Soup

MAX_TRIANGLES = 20_000_000
Geometry = tuple[Array, Array]  # vertices and triangles

# Properties by which other add-ons say what an object is.
_SIGNS = {
    "IS_ENTRY_DOOR_BP": "door",
    "IS_OPEN_DOORWAY": "door",
    "archipack_door": "door",
    "IS_WINDOW_BP": "window",
    "archipack_window": "window",
    "IS_WALL_BP": "wall",
    "archipack_wall2": "wall",
    "IS_FLOOR_BP": "floor",
}
_VOLUMES = ("IfcSpace", "IfcBuilding/", "IfcBuildingStorey/", "IfcStructural", "IfcOpening", "IfcAnnotation")
_CUBE = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)


def gather(context: Context, remembered: Iterable[Object] = ()) -> list[Shape]:
    """Every visible object, and the remembered ones even while they are hidden. Keys are `name_full`."""
    for obj in context.objects_in_mode or ():
        obj.update_from_editmode()
    objects = list(context.scene.objects)
    hidden = [obj for obj in remembered if not obj.visible_get()]
    parts = _visible_geometry(context) | _hidden_geometry(context, hidden)
    cutters = {m.object for obj in objects for m in obj.modifiers if m.type == "BOOLEAN"}
    shapes = []
    for obj in objects:
        shape = _described(obj)
        own = parts.get(obj, [])
        if shape.role and obj.type == "EMPTY" and not own and not obj.children and (obj.visible_get() or obj in hidden):
            own = [_placed((_CUBE * obj.empty_display_size, shape.triangles), obj.matrix_world)]
        if own and (shape.role or not (obj in cutters or _is_a_helper(obj))):
            starts = np.cumsum([0, *(len(vertices) for vertices, _ in own)]) if len(own) > 1 else [0]
            shape.vertices = np.concatenate([vertices for vertices, _ in own]) if len(own) > 1 else own[0][0]
            shape.triangles = np.concatenate([t + start for (_, t), start in zip(own, starts, strict=False)])
        shapes.append(shape)
    return shapes


def _is_a_helper(obj: Object) -> bool:
    return (obj.hide_render and obj.display_type in ("WIRE", "BOUNDS")) or obj.name.startswith(_VOLUMES)


def _described(obj: Object) -> Shape:
    data, collection, marks = obj.data, obj.instance_collection, obj.debara
    keys = [*obj.keys(), *(data.keys() if data else ())]
    names = [*(_SIGNS[key] for key in keys if key in _SIGNS), obj.name]
    for block in (obj, collection):
        if block and block.asset_data:
            names.append(" ".join(tag.name for tag in block.asset_data.tags))
    names += [block.name for block in (collection, data) if block]
    shape = Shape(
        obj.name_full, tuple(names), obj.parent and obj.parent.name_full, heading=heading_of(obj.matrix_world)
    )
    if mark := marks.mark:
        shape.role = Role.__members__.get(mark)
        shape.category = None if shape.role else find_category(mark).name
    shape.turn = marks.turn if marks.has_turn else None
    return shape


def heading_of(matrix: Matrix) -> complex:
    """Where an object's X axis points from above; its Y axis, if X stands upright. Mirroring keeps the front."""
    (xx, yx, *_), (xy, yy, *_) = matrix[0], matrix[1]
    along, across = complex(xx, xy), complex(yx, yy)
    heading = along if abs(along) > 1e-3 * abs(across) else across
    return heading / abs(heading) * (-1 if (along.conjugate() * across).imag < -1e-12 else 1) if heading else 1


def _visible_geometry(context: Context) -> dict[Object, list[Geometry]]:
    """Instances belong to the object that makes them. Curves and text arrive here as instanced meshes."""
    parts: dict[Object, list[Geometry]] = defaultdict(list)
    meshes, total = {}, 0
    for instance in context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        if obj.type != "MESH" or not (instance.is_instance or instance.show_self):
            continue
        mesh = obj.data
        if (key := mesh.as_pointer()) not in meshes:
            meshes[key] = mesh_arrays(obj.to_mesh() if obj.mode == "EDIT" else mesh)
        if count := len(meshes[key][1]):
            if (total := total + count) > MAX_TRIANGLES:
                raise DebaraError(
                    f"Over {MAX_TRIANGLES // 10**6} million triangles are visible. Hide scattered or dense objects"
                )
            parts[(instance.parent or obj).original].append(_placed(meshes[key], instance.matrix_world))
    return parts


def _hidden_geometry(context: Context, objects: list[Object]) -> dict[Object, list[Geometry]]:
    """Blender applies no modifiers to a disabled object, so each is enabled for the moment."""
    disabled = [obj for obj in objects if obj.hide_viewport and obj.modifiers and not obj.library]
    try:
        for obj in disabled:
            obj.hide_viewport = False
        graph = context.evaluated_depsgraph_get()
        evaluated = {obj: obj.evaluated_get(graph) for obj in objects if obj.type == "MESH"}
        return {obj: [_placed(mesh_arrays(live.data), live.matrix_world)] for obj, live in evaluated.items()}
    finally:
        for obj in disabled:
            obj.hide_viewport = True


def mesh_arrays(mesh: Mesh) -> Geometry:
    if not len(triangles := mesh.loop_triangles):
        return np.empty((0, 3)), np.empty((0, 3), np.int32)
    vertices = np.empty(3 * len(mesh.vertices), np.float32)
    corners, loops = np.empty(len(mesh.loops), np.int32), np.empty(3 * len(triangles), np.int32)
    # These three are stored as plain arrays, which Blender copies many times faster than `co` or `vertices`.
    mesh.attributes["position"].data.foreach_get("vector", vertices)
    mesh.attributes[".corner_vert"].data.foreach_get("value", corners)
    triangles.foreach_get("loops", loops)
    return vertices.reshape(-1, 3), corners[loops].reshape(-1, 3)


def _placed(geometry: Geometry, matrix: Matrix) -> Geometry:
    transform = np.array(matrix)
    return geometry[0] @ transform[:3, :3].T + transform[:3, 3], geometry[1]


def drawn_outline(obj: Object | None) -> tuple[shapely.Polygon, float] | None:
    """The outline and the level that a closed curve gives, or some but not all of a mesh's faces in Edit Mode."""
    if obj and obj.type == "CURVE" and any(spline.use_cyclic_u for spline in obj.data.splines):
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
        vertices, triangles = _placed(mesh_arrays(mesh), obj.matrix_world)
        obj.to_mesh_clear()
        soup = Soup([Shape("", vertices=vertices, triangles=triangles[chosen[faces]])], 1.0)
        if chosen.all() or not len(soup.flat):
            return None
        level = soup.levels(0.5, 0.03)[0]
        area = soup.shadow(soup.lying_at(level))
    else:
        return None
    largest = max(shapely.get_parts(area), key=lambda part: part.area, default=None)
    return (largest.simplify(0.001), float(level)) if largest and largest.area else None
