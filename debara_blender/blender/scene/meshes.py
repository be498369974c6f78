"""Evaluated meshes and instances as arrays. They are copied once, and kept until Blender evaluates them again."""

import zlib
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property

import bpy
import numpy as np
from bpy.types import Collection, Depsgraph, Material, Object, Scene

from ...geometry.boxes import Array
from ...survey.floors.soup import reaching_into
from ...survey.shell.building import forget_buildings
from ..native.app import handle
from ..native.arrays import material_indices, mesh_arrays
from ..native.objects import mesh_in

MOST_CROPS = 256
CUBE = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
_MAKES_MESHES = {"CURVE", "SURFACE", "FONT", "META"}  # these arrive as instances of a mesh
_SCATTERS = {"NODES", "PARTICLE_SYSTEM"}


@dataclass(eq=False)
class Geometry:
    """One mesh, in its own space."""

    vertices: Array
    triangles: Array
    slots: Array  # each triangle's material slot
    materials: list[str]  # by slot
    _crops: dict[bytes, "Geometry"] = field(default_factory=dict)  # they go when the mesh does

    @classmethod
    def of(cls, obj: Object) -> "Geometry":
        mesh = obj.to_mesh() if obj.mode == "EDIT" else mesh_in(obj)
        vertices, triangles = mesh_arrays(mesh)
        slots = np.zeros(len(triangles), np.int32)
        if len(obj.material_slots) > 1 and len(triangles) and "material_index" in mesh.attributes:
            mesh.loop_triangle_polygons.foreach_get("value", slots)
            slots = material_indices(mesh)[slots].clip(0, len(obj.material_slots) - 1)
        materials = [slot.material.name if isinstance(slot.material, Material) else "" for slot in obj.material_slots]
        return cls(vertices, triangles, slots, materials or [""])

    def cropped(self, matrix: Array, region: Array) -> "Geometry":
        """The triangles that reach into a region of the world."""
        if (key := matrix.tobytes() + region.tobytes()) not in self._crops:
            if len(self._crops) == MOST_CROPS:
                self._crops.clear()
            transform = matrix.astype(np.float32)
            kept = reaching_into(region, self.vertices @ transform[:3, :3].T + transform[:3, 3], self.triangles)
            used, corners = np.unique(self.triangles[kept], return_inverse=True)
            triangles = corners.reshape(-1, 3).astype(np.int32)
            self._crops[key] = Geometry(self.vertices[used], triangles, self.slots[kept], self.materials)
        return self._crops[key]

    @cached_property
    def corners(self) -> Array:
        low, high = self.vertices.min(axis=0), self.vertices.max(axis=0)
        return np.where(CUBE < 0, low, high)

    @cached_property
    def digest(self) -> int:
        return zlib.crc32(self.triangles.data, zlib.crc32(self.vertices.data))


@dataclass(eq=False)
class Copies:
    """One mesh in one place or many."""

    geometry: Geometry
    matrices: Array  # [K, 4, 4]

    @cached_property
    def bounds(self) -> Array:
        return world_bounds(self.geometry.corners, self.matrices)


def world_bounds(corners: Array, matrices: Array) -> Array:
    """[K, 2, 3], of boxes whose corners are in the order of Blender's `bound_box` or of CUBE."""
    low, high = corners[..., 0, :], np.maximum(corners[..., 6, :], corners[..., 7, :])
    middle = (matrices[:, :3, :3] @ ((low + high) / 2)[..., None])[..., 0] + matrices[:, :3, 3]
    reach = (abs(matrices[:, :3, :3]) @ ((high - low) / 2)[..., None])[..., 0]
    return np.stack([middle - reach, middle + reach], axis=1)


@dataclass
class Instances:
    """All that a view layer's objects instance. Objects are known by `session_uid`."""

    by_maker: dict[int, list[Copies]] = field(default_factory=dict)
    visible: dict[int, bool] = field(default_factory=dict)  # each object that can make instances, when they were listed
    sources: set[int] = field(default_factory=set)  # the objects and collections that are instanced


@dataclass
class _Kept:
    graph: int = 0  # the address of the one that evaluated them
    geometry: dict[int, Geometry] = field(default_factory=dict)
    instances: Instances | None = None


_kept = _Kept()


def geometry_of(obj: Object, graph: Depsgraph) -> Geometry:
    """With its modifiers, unless it is disabled or excluded: Blender evaluates none then."""
    _use(graph)
    if (known := _kept.geometry.get(obj.session_uid)) and obj.visible_get():
        return known
    evaluated = obj.evaluated_get(graph)
    geometry = Geometry.of(evaluated)
    if evaluated.is_evaluated and obj.mode != "EDIT":
        _kept.geometry[obj.session_uid] = geometry
    return geometry


def instances_in(graph: Depsgraph, objects: bpy.types.SceneObjects, uids: Array) -> Instances:
    _use(graph)
    known = _kept.instances
    if known and known.visible:  # hiding an object does not count as an update of it
        listed = list(objects)
        makers = (listed[index] for index in np.flatnonzero(np.isin(uids, list(known.visible))))
        known = known if all(obj.visible_get() == known.visible[obj.session_uid] for obj in makers) else None
    _kept.instances = known = known or _list_instances(graph, objects)
    return known


def _list_instances(graph: Depsgraph, objects: bpy.types.SceneObjects) -> Instances:
    makers = [obj for obj in objects if _can_instance(obj)]
    instances = Instances(visible={obj.session_uid: obj.visible_get() for obj in makers})
    for collection in {obj.instance_collection for obj in makers if obj.instance_type == "COLLECTION"} - {None}:
        blocks = (collection, *collection.children_recursive, *collection.all_objects)
        instances.sources |= {block.session_uid for block in blocks}
    meshes: dict[int, Geometry] = {}
    matrices = defaultdict(list)
    for instance in graph.object_instances if makers else ():
        if instance.is_instance and (obj := instance.object).type == "MESH":
            if (mesh := obj.data.as_pointer()) not in meshes:
                meshes[mesh] = Geometry.of(obj)
                instances.sources.add(obj.original.session_uid)
            matrices[instance.parent.original.session_uid, mesh].append(instance.matrix_world.copy())
    for (maker, mesh), places in matrices.items():
        if len(meshes[mesh].triangles):
            instances.by_maker.setdefault(maker, []).append(Copies(meshes[mesh], np.array(places, float)))
    return instances


def _can_instance(obj: Object) -> bool:
    scatters = any(modifier.type in _SCATTERS for modifier in obj.modifiers)
    return scatters or obj.instance_type != "NONE" or obj.type in _MAKES_MESHES


def _use(graph: Depsgraph) -> None:
    if _kept.graph != graph.as_pointer() or _on_update not in bpy.app.handlers.depsgraph_update_post:
        _forget()
        _kept.graph = graph.as_pointer()


def _forget(*_: object) -> None:
    _kept.geometry, _kept.instances = {}, None


def _on_update(_: Scene, graph: Depsgraph) -> None:
    if not (_kept.geometry or _kept.instances):
        return
    for update in graph.updates:
        reshaped = update.is_updated_geometry
        if not (reshaped or update.is_updated_transform):
            continue
        block, known = update.id.original, _kept.instances
        if reshaped:
            _kept.geometry.pop(block.session_uid, None)
        if known and isinstance(block, Object | Collection):
            involved = block.session_uid in known.sources or block.session_uid in known.visible
            if involved or (isinstance(block, Object) and _can_instance(block)):
                _kept.instances = None


def start(at_stop: ExitStack) -> None:
    handle(["depsgraph_update_post"], _on_update, at_stop)
    handle(["frame_change_post", "undo_post", "redo_post", "load_post"], _forget, at_stop)
    at_stop.callback(_forget)
    at_stop.callback(forget_buildings)
