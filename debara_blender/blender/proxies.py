"""The boxes that stand for generated pieces. The front face and an arrow on top are darker."""

import colorsys
import math
import zlib

import bpy
from bpy.types import Collection, Material, Object

from ..layout.room import Piece
from . import ownership

# A unit box on the origin, with the middle of its top front edge as the arrow's tip.
_CORNERS = [(x, y, z) for z in (0, 1) for x, y in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))]
_CORNERS += [(0, -0.5, 1), (0.5, -0.1, 1), (-0.5, -0.1, 1)]
_FRONT = [(0, 1, 5, 8, 4), (8, 9, 10)]
_REST = [(3, 2, 1, 0), (1, 2, 6, 9, 5), (2, 3, 7, 6), (3, 0, 4, 10, 7), (4, 8, 10), (8, 5, 9), (10, 9, 6, 7)]


def make_proxy(room: Collection, piece: Piece, level: float, scale: float) -> Object:
    """`level` is in metres, and `scale` the metres in a unit."""
    assert piece.size and piece.position
    mesh = bpy.data.meshes.new(piece.kind.label)
    mesh.from_pydata(
        [[c * side / scale for c, side in zip(corner, piece.size, strict=True)] for corner in _CORNERS],
        [],
        _FRONT + _REST,
    )
    mesh.polygons.foreach_set("material_index", [1] * len(_FRONT) + [0] * len(_REST))
    for front in (False, True):
        mesh.materials.append(_material(piece, front))
    obj = bpy.data.objects.new(piece.kind.label, mesh)
    x, y, z = piece.position
    obj.location, obj.rotation_euler.z = (x / scale, y / scale, (z + level) / scale), math.radians(piece.yaw)
    obj.debara.mark, obj.debara.has_turn = piece.category, True
    room.objects.link(obj)
    ownership.stamp(obj)
    return obj


def remove_proxies(objects: list[Object]) -> None:
    meshes = [obj.data for obj in objects if obj.data.users == 1]
    bpy.data.batch_remove([*objects, *meshes])


def _material(piece: Piece, front: bool) -> Material:
    name = f"DeBaRA {piece.kind.label}{' Front' * front}"
    if material := bpy.data.materials.get(name):
        return material
    hue = zlib.crc32(piece.category.encode()) % 360 / 360
    colour = (*colorsys.hsv_to_rgb(hue, 0.7 if front else 0.42, 0.35 if front else 0.72), 1)
    material = bpy.data.materials.new(name)
    material["debara"], material.diffuse_color = name, colour
    if material.node_tree:  # from Blender 5 on, every material has one
        next(n for n in material.node_tree.nodes if n.type == "BSDF_PRINCIPLED").inputs[
            0
        ].default_value = colour
    return material
