"""Generated pieces as objects. Each is one mesh object, which shows a box, a built-in model or a library's."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Collection, Material, Mesh, Object, Scene

from ..furniture.models import built_in, proxy_box
from ..furniture.palettes import finish_of, material_name
from ..layout.catalogue import CATALOGUE, Size
from ..layout.room import Piece
from ..library.index import Asset
from . import journal, ownership
from .library import library_of, mesh_of


@dataclass(frozen=True)
class Placed:
    """A piece with all that is needed to make its object."""

    piece: Piece
    slot: str = ""  # the same for a piece in each variation of one click
    asset: str = ""  # the library model that it shows, once one is chosen


class Maker:
    """Makes and dresses the pieces of one room. Pieces that look the same share their mesh."""

    def __init__(self, scene: Scene, room: Collection) -> None:
        self.room, self.settings = room, room.debara
        self.library = library_of(scene) if self.settings.display == "LIBRARY" else None
        self._meshes: dict[object, Mesh | None] = {}
        self._shed: set[Mesh] = set()
        self._chosen: dict[tuple[str, Size], Asset | None] = {}

    def asset_for(self, category: str, size: Size, key: str = "") -> Asset | None:
        """The named model, or else the best fit. The pieces of a set have one size, so they get one model."""
        if not self.library:
            return None
        if (asset := self.library.assets.get(key)) and asset.category == category:
            return asset
        if (category, size) not in self._chosen:
            self._chosen[category, size] = next(iter(self.library.fitting(category, size)), None)
        return self._chosen[category, size]

    def make(self, placed: Placed) -> Object:
        piece, scale = placed.piece, self.settings.read_scale
        assert piece.size and piece.position
        mesh, asset = self._mesh(piece.category, piece.size, placed.asset)
        obj = bpy.data.objects.new(piece.kind.label, mesh)
        x, y, z = piece.position
        obj.location, obj.scale = (x / scale, y / scale, (z + self.settings.level) / scale), (1 / scale,) * 3
        obj.rotation_euler.z = math.radians(piece.yaw)
        marks = obj.debara
        marks.mark, marks.has_turn, marks.size, marks.slot, marks.asset = (
            piece.category,
            True,
            piece.size,
            placed.slot,
            asset,
        )
        self.room.objects.link(obj)
        ownership.stamp(obj)
        return obj

    def dress(self, obj: Object, key: str = "") -> None:
        """Give a piece the mesh for the room's display. It does not move."""
        journal.touch(obj)
        marks = obj.debara
        if not self._shed:
            journal.later(lambda: _remove_unused(self._shed))
        self._shed.add(obj.data)
        obj.data, asset = self._mesh(marks.mark, size_of(obj), key or marks.asset)
        marks.asset = asset or marks.asset

    def _mesh(self, category: str, size: Size, key: str) -> tuple[Mesh, str]:
        if self.library and (asset := self.asset_for(category, size, key)):
            if asset not in self._meshes:
                self._meshes[asset] = mesh_of(self.library, asset)
            if mesh := self._meshes[asset]:
                return mesh, asset.key
        if not (mesh := self._meshes.get((category, size))):
            mesh = self._meshes[category, size] = self._modelled(category, size)
        return mesh, key

    def _modelled(self, category: str, size: Size) -> Mesh:
        model = (proxy_box if self.settings.display == "BOXES" else built_in)(category, size)
        roles = {role: number for number, role in enumerate(dict.fromkeys(part.material for part in model.parts))}
        vertices, (corners, sides) = model.vertices(), model.faces()
        mesh = bpy.data.meshes.new(Piece(category).kind.label)
        mesh.vertices.add(len(vertices))
        mesh.loops.add(len(corners))
        mesh.polygons.add(len(sides))
        mesh.attributes["position"].data.foreach_set("vector", vertices.astype(np.float32).ravel())
        mesh.attributes[".corner_vert"].data.foreach_set("value", corners)
        mesh.polygons.foreach_set("loop_start", (sides.cumsum() - sides).astype(np.int32))
        slots = model.per_face([roles[part.material] for part in model.parts]).astype(np.int32)
        mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", slots)
        smooth = model.per_face([part.smooth for part in model.parts]) & (sides == 4)
        mesh.attributes.new("sharp_face", "BOOLEAN", "FACE").data.foreach_set("value", ~smooth)
        mesh.update(calc_edges=True)
        for role in roles:
            mesh.materials.append(_material(self.settings.palette, role))
        return mesh

    def placed(self, obj: Object) -> Placed:
        """The reverse of `make`, for an untouched piece."""
        x, y, z = (round(value * self.settings.read_scale, 5) for value in obj.location)
        piece = Piece(obj.debara.mark, size_of(obj), (x, y, z - self.settings.level))
        return Placed(replace(piece, yaw=math.degrees(obj.rotation_euler.z)), obj.debara.slot, obj.debara.asset)


def shows_a_model(obj: Object) -> bool:
    """Whether it shows one of the library's."""
    return bool(obj.data.get("debara_asset"))


def size_of(obj: Object) -> Size:
    """The size that the layout gave a piece, whatever it shows."""
    width, depth, height = (round(side, 5) for side in obj.debara.size)
    return width, depth, height


def stand_ins(room: Collection, objects: Iterable[Object]) -> str:
    """A sentence on the kinds that the library lacks, if the room shows it and there are any."""
    pieces = (obj for obj in objects if obj.debara.token and obj.data and obj.debara.mark in CATALOGUE)
    lacking = sorted({CATALOGUE[obj.debara.mark].label for obj in pieces if not shows_a_model(obj)})
    return f"Built-ins stand in for {', '.join(lacking)}" if lacking and room.debara.display == "LIBRARY" else ""


def replace_pieces(maker: Maker, old: list[Object], new: list[Placed]) -> list[Object]:
    made = [maker.make(placed) for placed in new]

    def clear_away() -> None:
        meshes = {obj.data for obj in old}
        bpy.data.batch_remove(old)
        _remove_unused(meshes)
        for obj, placed in zip(made, new, strict=True):
            obj.name = placed.piece.kind.label  # the plain names are free again
            if not shows_a_model(obj):
                obj.data.name = obj.name

    journal.later(clear_away)
    return made


def _remove_unused(meshes: Iterable[Mesh]) -> None:
    """A library's meshes stay for the next click; Blender drops them on saving if nothing shows them."""
    bpy.data.batch_remove([mesh for mesh in meshes if not (mesh.users or mesh.get("debara_asset"))])


def _material(palette: str, role: str) -> Material:
    name = material_name(palette, role)
    if material := bpy.data.materials.get(name):
        return material
    finish, material = finish_of(palette, role), bpy.data.materials.new(name)
    material.diffuse_color, material.roughness = (*finish.colour, finish.alpha), finish.roughness
    if not material.node_tree:  # from Blender 5 on, every material has one
        material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    values = {
        "Base Color": (*finish.colour, 1),
        "Emission Color": (*finish.colour, 1),
        "Emission Strength": finish.glow,
    }
    for socket, value in (
        values | {"Roughness": finish.roughness, "Metallic": finish.metallic, "Alpha": finish.alpha}
    ).items():
        shader.inputs[socket].default_value = value
    return material
