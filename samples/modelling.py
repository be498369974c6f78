"""A room's floor and walls as meshes, in the ways that artists model them."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import NoReturn

import bpy
import numpy as np
import shapely
from bpy.types import Object

from debara_blender.layout.room import Room

from .faces import HEAD, Face, fence, floor_of, prism, reveal, sheet, solid_walls, thin_walls

__all__ = [
    "HEAD",
    "add_box",
    "add_mesh",
    "add_room",
    "fence",
    "floor_of",
    "leave",
    "prism",
    "reveal",
    "sheet",
    "solid_walls",
    "thin_walls",
]


def add_mesh(name: str, faces: Iterable[Face]) -> Object:
    numbers: dict[tuple[float, ...], int] = {}
    loops = [[numbers.setdefault(tuple(np.round(corner, 6)), len(numbers)) for corner in face] for face in faces]
    obj = bpy.data.objects.new(name, bpy.data.meshes.new("Mesh"))
    obj.data.from_pydata(list(numbers), [], loops)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def add_box(name: str, size: Sequence[float], location: Sequence[float] = (0, 0, 0)) -> Object:
    obj = add_mesh(name, prism(shapely.box(-size[0] / 2, -size[1] / 2, size[0] / 2, size[1] / 2), 0, size[2]))
    obj.location = location
    return obj


def add_room(room: Room, thickness: float = 0.2) -> tuple[Object, Object]:
    """A floor and solid walls."""
    floor = add_mesh("Floor", sheet(floor_of(room).buffer(thickness, join_style="mitre"), 0))
    return floor, add_mesh("Walls", [face for block in solid_walls(room, thickness) for face in block])


def leave() -> NoReturn:
    """End a script that has succeeded. bpy can hang while Python shuts down."""
    sys.stdout.flush()
    os._exit(0)
