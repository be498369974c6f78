"""Built-in models as Blender's meshes and materials."""

import bpy
import numpy as np
from bpy.types import Material, Mesh

from ...furniture.palettes import finish_of, material_name
from ...furniture.parts import Model
from ..native.arrays import fill
from ..native.objects import input_of


def roles_of(model: Model) -> list[str]:
    """What its material slots are for."""
    return list(dict.fromkeys(part.material for part in model.parts))


def mesh_from(model: Model, name: str) -> Mesh:
    vertices, (corners, sides), roles = model.vertices(), model.faces(), roles_of(model)
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(vertices))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(sides))
    fill(mesh.attributes["position"], "vector", vertices.astype(np.float32).ravel())
    fill(mesh.attributes[".corner_vert"], "value", corners)
    mesh.polygons.foreach_set("loop_start", (sides.cumsum() - sides).astype(np.int32))
    slots = model.per_face([roles.index(part.material) for part in model.parts]).astype(np.int32)
    fill(mesh.attributes.new("material_index", "INT", "FACE"), "value", slots)
    smooth = model.per_face([part.smooth for part in model.parts]) & (sides == 4)
    fill(mesh.attributes.new("sharp_face", "BOOLEAN", "FACE"), "value", ~smooth)
    mesh.update(calc_edges=True)
    return mesh


def shared_material(palette: str, role: str) -> Material:
    return bpy.data.materials.get(material_name(palette, role)) or new_material(palette, role)


def new_material(palette: str, role: str) -> Material:
    finish, material = finish_of(palette, role), bpy.data.materials.new(material_name(palette, role))
    material.diffuse_color, material.roughness = (*finish.colour, finish.alpha), finish.roughness
    if not material.node_tree:  # from Blender 5 on, every material has one
        material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    values = {
        "Base Color": (*finish.colour, 1),
        "Emission Color": (*finish.colour, 1),
        "Emission Strength": finish.glow,
        "Roughness": finish.roughness,
        "Metallic": finish.metallic,
        "Alpha": finish.alpha,
    }
    for socket, value in values.items():
        input_of(shader, socket).default_value = value
    return material
