"""Generated pieces as objects. Each is one mesh object, which shows a box, a built-in model or a library's."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object, Scene

from ...arrangement.groups import resized
from ...catalogue.categories import CATALOGUE
from ...catalogue.traits import Size
from ...furniture.models import built_in, proxy_box
from ...geometry.plan import Plan
from ...layout.room import Piece
from ...library.index import Asset
from ..assets.library import library_of, mesh_of
from ..assets.modelling import mesh_from, roles_of, shared_material
from ..native.app import view_3d
from ..native.arrays import mesh_arrays
from ..native.objects import mesh_in, xyz
from ..store import journal, ownership
from ..store.settings import object_settings, room_settings


@dataclass(frozen=True)
class Placed:
    """A piece with all that is needed to make its object."""

    piece: Piece
    slot: str = ""  # the same for a piece in each variation of one click
    asset: str = ""  # the library model that it shows, once one is chosen


class Maker:
    """Makes and dresses the pieces of one room. Pieces that look the same share their mesh."""

    def __init__(self, scene: Scene, room: Collection) -> None:
        self.room, self.settings = room, room_settings(room)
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
        marks = object_settings(obj)
        marks.mark, marks.has_turn, marks.size, marks.slot, marks.asset = (
            piece.category,
            True,
            piece.size,
            placed.slot,
            asset,
        )
        self.room.objects.link(obj)
        if (view := view_3d(bpy.context)) and view.local_view:
            bpy.context.view_layer.update()
            obj.local_view_set(view, True)
        return obj

    def at_true_size(self, plan: Plan, layout: list[Placed]) -> list[Placed]:
        """A layout that was made for other models, with the sizes of those that it would show now."""
        assets = [self.asset_for(p.piece.category, p.piece.size or (1, 1, 1), p.asset) for p in layout]
        if not any(assets):
            return layout
        sizes = [asset.size if asset else p.piece.size or (1, 1, 1) for p, asset in zip(layout, assets, strict=True)]
        pieces = resized(plan, [placed.piece for placed in layout], sizes)
        keys = [asset.key if asset else placed.asset for placed, asset in zip(layout, assets, strict=True)]
        return [Placed(piece, placed.slot, key) for piece, placed, key in zip(pieces, layout, keys, strict=True)]

    def dress(self, obj: Object, key: str = "") -> None:
        """Give a piece the mesh for the room's display. It does not move."""
        journal.touch(obj)
        marks = object_settings(obj)
        if not self._shed:
            journal.later(lambda: journal.remove_unused(self._shed))
        self._shed.add(mesh_in(obj))
        obj.data, asset = self._mesh(marks.mark, size_of(obj), key or marks.asset)
        self._shed.add(mesh_in(obj))  # in case it is taken back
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
        mesh = mesh_from(model, Piece(category).kind.label)
        for role in roles_of(model):
            mesh.materials.append(shared_material(self.settings.palette, role))
        return mesh

    def placed(self, obj: Object) -> Placed:
        """The reverse of `make`, for an untouched piece."""
        marks = object_settings(obj)
        x, y, z = (round(value * self.settings.read_scale, 5) for value in xyz(obj.location))
        piece = Piece(
            marks.mark, shown_size(obj) if shows_a_model(obj) else size_of(obj), (x, y, z - self.settings.level)
        )
        return Placed(replace(piece, yaw=math.degrees(obj.rotation_euler.z)), marks.slot, marks.asset)


def shows_a_model(obj: Object) -> bool:
    """Whether it shows one of the library's."""
    return bool(obj.data.get("debara_asset"))


def size_of(obj: Object) -> Size:
    """The size that the layout gave a piece, whatever it shows."""
    width, depth, height = (round(side, 5) for side in object_settings(obj).size)
    return width, depth, height


def shown_size(obj: Object) -> Size:
    """Of its mesh, in metres."""
    width, depth, height = np.ptp(mesh_arrays(mesh_in(obj))[0], axis=0).astype(float).round(4).tolist()
    return width, depth, height


def stand_ins(scene: Scene, room: Collection, objects: Iterable[Object]) -> str:
    """A sentence on the kinds that the library lacks, if the room shows it and these pieces are of any."""
    if room_settings(room).display != "LIBRARY":
        return ""
    stocked = {asset.category for asset in library_of(scene).assets.values()}
    kinds = {
        object_settings(obj).mark
        for obj in objects
        if object_settings(obj).token and obj.data and not shows_a_model(obj)
    }
    lacking = sorted(CATALOGUE[kind].label for kind in kinds - stocked if kind in CATALOGUE)
    return f"Built-ins stand in for {', '.join(lacking)}" if lacking else ""


def replace_pieces(maker: Maker, old: list[Object], new: list[Placed]) -> list[Object]:
    made = [maker.make(placed) for placed in new]
    ownership.stamp(maker.room, made)
    journal.discard(old)

    def take_the_plain_names() -> None:
        for obj, placed in zip(made, new, strict=True):
            obj.name = placed.piece.kind.label
            if not shows_a_model(obj):
                obj.data.name = obj.name

    journal.later(take_the_plain_names)
    return made
