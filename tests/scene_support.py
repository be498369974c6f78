import tempfile
from pathlib import Path

import bpy
import numpy as np
import pytest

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


def refused(cause, operator, **options):
    before = everything()
    with pytest.raises(RuntimeError, match=cause):
        operator(**options)
    assert everything() == before


def everything():
    """The snapshot, with what each object shows and all that the extension stores."""

    def stored(group):
        def plain(prop, value):
            if prop.type == "COLLECTION":
                return list(map(stored, value))
            return (
                getattr(value, "name", None)
                if prop.type == "POINTER"
                else value[:]
                if hasattr(value, "__len__")
                else value
            )

        props = [prop for prop in group.bl_rna.properties if prop.identifier != "rna_type"]
        return {prop.identifier: plain(prop, getattr(group, prop.identifier)) for prop in props}

    blocks = [*bpy.data.objects, *bpy.data.collections, *bpy.data.scenes]
    shown = {obj.name: (obj.data and obj.data.name, obj.lock_location[:]) for obj in bpy.data.objects}
    return snapshot(), shown, {repr(block): stored(block.debara) for block in blocks}


def named(name):
    return bpy.data.objects[name]
