"""Runs in a Blender of its own: turns each model of some files into one mesh in the cache."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

import bmesh
import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object
from mathutils import Matrix

from ...library.classify import Reading
from ...library.index import READER_VERSION, digest
from ...library.models import Model, models_in
from ...library.poses import poses_of
from ...survey.shapes import Shape
from ..jobs.batches import serve
from ..native.arrays import mesh_arrays
from ..native.objects import booleans_of, mesh_in

UV_MAP = "UVMap"
Part = tuple[Mesh, Matrix]  # evaluated, with its materials


def main() -> None:
    serve(lambda path, key, cache: {"models": [asdict(reading) for reading in _convert(path, key, Path(cache))]})


def _convert(path: Path, key: str, cache: Path) -> list[Reading]:
    _load(path)
    objects = {obj.name_full: obj for obj in bpy.data.objects}
    shown = {obj for obj in bpy.context.view_layer.objects if obj.visible_get()} - _not_rendered()
    marked, parts = _marked(), _evaluated_parts()
    if not marked:
        chosen = _visible(list(objects.values()), shown)
        shapes = [_shape(obj, parts[obj] if obj in chosen else []) for obj in objects.values() if not obj.library]
    readings = []
    for name, names, keys in marked or models_in(shapes, path.stem, path.parent.name):
        members = _visible([objects[key] for key in keys], shown)
        mesh = _joined([part for obj in objects.values() if obj in members for part in parts[obj]])
        vertices, triangles = mesh_arrays(mesh)
        if len(triangles) and np.ptp(vertices, axis=0).max() > 0:
            poses = poses_of(Shape("", vertices=vertices.astype(float), triangles=triangles), names)
            readings.append(Reading(f"{key}#{name}", names, f"{digest(READER_VERSION, key, name)}.blend", poses))
            mesh.name = names[0]
            bpy.data.libraries.write(str(cache / readings[-1].cache), {mesh}, path_remap="ABSOLUTE", fake_user=True)
    return readings


def _load(path: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    match path.suffix.lower():
        case ".blend":
            bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
            if bpy.context.mode != "OBJECT":
                bpy.ops.object.mode_set(mode="OBJECT")
        case ".glb" | ".gltf":
            bpy.ops.import_scene.gltf(filepath=str(path))
        case ".fbx":
            bpy.ops.import_scene.fbx(filepath=str(path))
        case _:
            bpy.ops.wm.obj_import(filepath=str(path))
    bpy.context.view_layer.update()


def _marked() -> list[Model]:
    """The file's own assets."""
    models = []
    for block in (*bpy.data.objects, *bpy.data.collections):
        if block.asset_data and not block.library:
            members = [block, *block.children_recursive] if isinstance(block, Object) else _rendered_in(block)
            tags = " ".join(tag.name for tag in block.asset_data.tags)
            models.append(Model(block.name, (block.name, tags), [obj.name_full for obj in members]))
    return models


def _rendered_in(collection: Collection) -> list[Object]:
    children = (child for child in collection.children if not (child.hide_render or child.hide_viewport))
    return [*collection.objects, *(obj for child in children for obj in _rendered_in(child))]


def _not_rendered() -> set[Object]:
    """What the scene holds only in collections that renders leave out."""
    return set(bpy.context.scene.objects) - set(_rendered_in(bpy.context.scene.collection))


def _visible(objects: list[Object], shown: set[Object]) -> set[Object]:
    """Those that the file shows. A model that it shows nothing of was put away whole, and is taken whole."""
    solid = {obj for obj in objects if obj.type not in ("CAMERA", "LIGHT") and (obj.data or obj.instance_collection)}
    return solid & shown or solid


def _helpers() -> set[Object]:
    """The cutters of Boolean modifiers, and what is never rendered."""
    booleans = booleans_of(bpy.data.objects)
    cutters = {modifier.object for modifier in booleans if modifier.operand_type == "OBJECT"}
    collections = {modifier.collection for modifier in booleans if modifier.operand_type == "COLLECTION"}
    cutters |= {obj for collection in collections if collection for obj in collection.all_objects}
    return cutters | {obj for obj in bpy.data.objects if obj.hide_render or not obj.visible_camera}


def _evaluated_parts() -> dict[Object, list[Part]]:
    """The geometry of every object, wherever it is in the file. Instances belong to the object that makes them."""
    scene, helpers = bpy.context.scene, _helpers()
    for obj in set(bpy.data.objects) - set(scene.collection.objects):
        scene.collection.objects.link(obj)
    bpy.context.view_layer.update()
    for obj in scene.objects:
        obj.hide_set(False)
    parts: dict[Object, list[Part]] = defaultdict(list)
    copies: dict[tuple[object, ...], Mesh] = {}
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj, owner = instance.object, (instance.parent or instance.object).original
        if obj.type == "MESH" and (instance.is_instance or instance.show_self) and not {owner, obj.original} & helpers:
            materials = [slot.material and slot.material.original for slot in obj.material_slots]
            if (identity := (obj.data.as_pointer(), *materials)) not in copies:
                copies[identity] = _copied(mesh_in(obj), materials)
            parts[owner].append((copies[identity], instance.matrix_world.copy()))
    return parts


def _copied(evaluated: Mesh, materials: list[bpy.types.Material | None]) -> Mesh:
    """Joining matches UV maps by name, so the one that renders gets the same name in every part."""
    mesh = evaluated.copy()
    for index, material in enumerate(materials[: len(mesh.materials)]):
        mesh.materials[index] = material
    if rendered := next((layer.name for layer in mesh.uv_layers if layer.active_render), None):
        values = np.empty(2 * len(mesh.loops), np.float32)
        mesh.uv_layers[rendered].uv.foreach_get("vector", values)
        # The old name stays too, for materials that ask for it.
        if common := mesh.uv_layers.get(UV_MAP) or mesh.uv_layers.new(name=UV_MAP):
            common.uv.foreach_set("vector", values)
    return mesh


def _shape(obj: Object, parts: list[Part]) -> Shape:
    parent = obj.parent.name_full if obj.parent else None
    shape = Shape(obj.name_full, (obj.name, getattr(obj.instance_collection, "name", "")), parent)
    placed = [mesh_arrays(mesh)[0] @ np.array(m.to_3x3()).T + np.array(m.translation) for mesh, m in parts]
    shape.vertices = np.concatenate([shape.vertices, *placed])
    return shape


def _joined(parts: list[Part]) -> Mesh:
    whole, materials = bmesh.new(), []
    for part, matrix in parts:
        first_vertex, first_face = len(whole.verts), len(whole.faces)
        whole.from_mesh(part)
        faces = whole.faces[first_face:]
        bmesh.ops.transform(whole, matrix=matrix, verts=whole.verts[first_vertex:])
        if matrix.is_negative:
            bmesh.ops.reverse_faces(whole, faces=faces)
        slots = list(part.materials) or [None]
        materials += [material for material in dict.fromkeys(slots) if material not in materials]
        numbers = [materials.index(material) for material in slots]
        for face in faces:
            face.material_index = numbers[min(face.material_index, len(numbers) - 1)]
    mesh = bpy.data.meshes.new("Model")
    whole.to_mesh(mesh)
    whole.free()
    for material in materials:
        mesh.materials.append(material)
    if UV_MAP in mesh.uv_layers:
        common = mesh.uv_layers[UV_MAP]
        mesh.uv_layers.active, common.active_render = common, True
    return mesh
