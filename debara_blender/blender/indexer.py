"""Runs in a Blender of its own: turns each model of some files into one upright mesh in the cache."""

from dataclasses import asdict
from pathlib import Path

import bmesh
import bpy
import numpy as np
from bpy.types import Mesh, Object
from mathutils import Matrix

from ..layout.boxes import Boxes
from ..library.index import Asset, digest
from ..survey.measure import face_front, measure
from ..survey.names import named_categories
from ..survey.shapes import Shape
from .batches import serve
from .meshes import mesh_arrays

Model = tuple[str, tuple[str, ...], list[Object]]  # its name in the file, the names that say what it is, its objects


def main() -> None:
    serve(lambda path, key, cache: {"assets": [asdict(asset) for asset in _convert(path, key, Path(cache))]})


def _convert(path: Path, key: str, cache: Path) -> list[Asset]:
    bpy.ops.wm.read_homefile(use_empty=True)
    assets = []
    for name, names, objects in _load(path):
        mesh = _joined(objects)
        if mesh.polygons:
            asset = Asset(f"{key}#{name}", names, f"{digest(key, name)}.blend", _upright(mesh, names))
            mesh.name = names[0]
            bpy.data.libraries.write(str(cache / asset.cache), {mesh}, path_remap="ABSOLUTE", fake_user=True)
            assets.append(asset)
    return assets


def _load(path: Path) -> list[Model]:
    """The marked assets of a file; else its named pieces of furniture; else the whole file as one model."""
    scene = bpy.context.scene
    match path.suffix.lower():
        case ".blend":
            with bpy.data.libraries.load(str(path)) as (source, target):
                target.objects, target.collections = source.objects, source.collections
            for obj in filter(None, target.objects):
                scene.collection.objects.link(obj)
            # Appending strips the asset marks, so they are read from a link.
            with bpy.data.libraries.load(str(path), link=True, assets_only=True) as (source, marked):
                marked.objects, marked.collections = source.objects, source.collections
            models: list[Model] = []
            for block in filter(None, (*marked.objects, *marked.collections)):
                tags = " ".join(tag.name for tag in block.asset_data.tags)
                if isinstance(block, Object):
                    root = bpy.data.objects[block.name, None]
                    models.append((block.name, (block.name, tags), [root, *root.children_recursive]))
                else:
                    models.append(
                        (block.name, (block.name, tags), list(bpy.data.collections[block.name, None].all_objects))
                    )
            if models:
                return models
        case ".glb" | ".gltf":
            bpy.ops.import_scene.gltf(filepath=str(path))
        case ".fbx":
            bpy.ops.import_scene.fbx(filepath=str(path))
        case _:
            bpy.ops.wm.obj_import(filepath=str(path))
    roots = [obj for obj in scene.objects if not obj.parent]
    names = {obj: (obj.name, getattr(obj.instance_collection, "name", "")) for obj in roots}
    furniture = [obj for obj in roots if named_categories(names[obj])]
    if named_categories((path.stem,)) or not furniture:
        return [("", (path.stem, path.parent.name), list(scene.objects))]
    return [(obj.name, names[obj], [obj, *obj.children_recursive]) for obj in furniture]


def _joined(objects: list[Object]) -> Mesh:
    """The evaluated geometry of the objects and their instances, with its materials and UVs."""
    whole, materials, wanted = bmesh.new(), [], {obj.name_full for obj in objects if not obj.hide_render}
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        if obj.type != "MESH" or (instance.parent or obj).name_full not in wanted:
            continue
        first_vertex, first_face = len(whole.verts), len(whole.faces)
        whole.from_mesh(obj.data)
        faces = whole.faces[first_face:]
        bmesh.ops.transform(whole, matrix=instance.matrix_world, verts=whole.verts[first_vertex:])
        if instance.matrix_world.is_negative:
            bmesh.ops.reverse_faces(whole, faces=faces)
        slots = [slot.material and slot.material.original for slot in obj.material_slots] or [None]
        materials += [material for material in dict.fromkeys(slots) if material not in materials]
        numbers = [materials.index(material) for material in slots]
        for face in faces:
            face.material_index = numbers[min(face.material_index, len(numbers) - 1)]
    mesh = bpy.data.meshes.new("Model")
    whole.to_mesh(mesh)
    whole.free()
    for material in materials:
        mesh.materials.append(material)
    return mesh


def _upright(mesh: Mesh, names: tuple[str, ...]) -> tuple[float, float, float]:
    """Stand the mesh on the origin with its front at -Y, and return its size."""
    vertices, triangles = mesh_arrays(mesh)
    shape = Shape("", vertices=vertices.astype(float), triangles=triangles)
    scale = 1.5 / float(np.ptp(shape.bounds, axis=0).max())  # its unit is not known yet
    box = measure(shape, [shape], scale)
    for kind in named_categories(names)[:1]:
        box = face_front(shape, [shape], scale, box, kind, Boxes.join([]))
    x, y, _, _, bottom, width, depth, height = (box.data / scale).tolist()
    mesh.transform(Matrix.Rotation(-float(np.angle(box.axis)), 4, "Z") @ Matrix.Translation((-x, -y, -bottom)))
    return width, depth, height
