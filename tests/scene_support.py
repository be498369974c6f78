import tempfile
from pathlib import Path

import bpy
import numpy as np

from debara_blender.layout.roomfile import parse_room, read_records

ops = bpy.ops.debara


def exported():
    """The active room as a script would get it."""
    with tempfile.TemporaryDirectory() as folder:
        ops.export_room(filepath=f"{folder}/room.json")
        return parse_room(read_records(Path(folder, "room.json"))[0])


def active():
    return bpy.context.scene.debara.room


def select(*objects):
    bpy.context.view_layer.update()
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0] if objects else None


def want(**counts):
    for category, count in counts.items():
        for _ in range(count):
            ops.add_piece(category=category)


def pose(obj):
    bpy.context.view_layer.update()
    return np.array(obj.matrix_world).round(4).tolist()


def snapshot():
    blocks = bpy.data.meshes, bpy.data.collections, bpy.data.materials
    return {obj.name: pose(obj) for obj in bpy.data.objects}, [sorted(kind.keys()) for kind in blocks]


def named(name):
    return bpy.data.objects[name]
