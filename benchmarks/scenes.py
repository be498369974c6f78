"""How strangers' scenes are read and furnished: python -m benchmarks.scenes FOLDER_OR_FILE... [--no-furniture]

Each NAME.blend has a NAME.json with its true `scale` in metres a unit, the factor `scale_slack` by which a reading may
differ, and `rooms`. A room has a `point` on its floor and its `area`, both in units, and a count of `doors` or null.
Only operators and stored properties are used, so any release can be measured.
"""

import argparse
import json
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import shapely
from bpy.types import Collection, Object
from mathutils.bvhtree import BVHTree

import debara_blender
from samples.modelling import leave

AREA_SLACK, LEVEL_SLACK = 0.07, 0.06
MOST_DOORS = 8  # in a room whose own count is unclear
GRAZE = 0.01  # metres by which a piece is shrunk before it is tested against the scene's triangles
UNDERFOOT = 0.04  # by which its feet are cut off: it may stand in a carpet, or on a scanned floor
ops = bpy.ops.debara


def read_rooms() -> list[Collection]:
    ops.find_rooms()
    if bpy.context.scene.debara.room.debara.scale_in_doubt:
        ops.set_scale()
    return [each for each in bpy.context.scene.collection.children if each.debara.version]


def room_at(rooms: list[Collection], point: list[float]) -> Collection | None:
    def holds(room: Collection) -> bool:
        x, y, z = np.multiply(point, room.debara.read_scale)
        floor = shapely.Polygon(json.loads(room.debara.plan)["floor"])
        return abs(z - room.debara.level) < 1.2 and floor.contains(shapely.Point(x, y))

    return min(filter(holds, rooms), key=lambda room: room.debara.area, default=None)


def misreadings(room: Collection | None, truth: dict[str, Any], scene: dict[str, Any]) -> Iterator[str]:
    if not room:
        yield "not found"
        return
    settings, true_scale = room.debara, scene["scale"]
    if abs(math.log(settings.read_scale / true_scale)) > math.log(scene["scale_slack"]):
        yield f"scale {settings.read_scale:.3g} for {true_scale:g}"
    if abs((area := settings.area / settings.read_scale**2) / truth["area"] - 1) > AREA_SLACK:
        yield f"{area * true_scale**2:.1f} m² for {truth['area'] * true_scale**2:.1f}"
    if abs(off := (settings.level / settings.read_scale - truth["point"][2]) * true_scale) > LEVEL_SLACK:
        yield f"floor off by {off:.2f} m"
    doors = len(json.loads(settings.plan)["doors"])
    if doors > MOST_DOORS if truth["doors"] is None else doors != truth["doors"]:
        yield f"{doors} doors for {truth['doors']}"


def tree_of(obj: Object, shrink: float = 0.0) -> BVHTree | None:
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    if not mesh.polygons:
        return None
    points = np.array([vertex.co for vertex in mesh.vertices])
    middle, size = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).clip(1e-9)
    if shrink and size[2] < 4 * shrink:
        return None  # a rug lies in the floor's own plane
    matrix, points = np.array(obj.matrix_world), middle + (points - middle) * (1 - 2 * shrink / size).clip(0.2)
    if shrink:
        points[:, 2] = points[:, 2].clip(UNDERFOOT)
    points = points @ matrix[:3, :3].T + matrix[:3, 3]
    return BVHTree.FromPolygons(points.tolist(), [each.vertices[:] for each in mesh.loop_triangles])


def furnish(rooms: list[Collection]) -> tuple[int, list[str]]:
    """How many pieces Generate places, and those that cut a mesh of the scene."""
    meshes = [o for o in bpy.context.scene.objects if o.type == "MESH" and o.visible_get() and not o.hide_render]
    scene = {
        obj.name: tree
        for obj in meshes
        if not obj.name.startswith(("IfcSpace", "IfcBuilding/")) and (tree := tree_of(obj))
    }
    for room in rooms:
        ops.activate_room(name=room.name)
        with suppress(RuntimeError):
            ops.generate(seed=1)
    pieces = {obj: tree_of(obj, GRAZE) for obj in bpy.context.scene.objects if obj.debara.token}
    cuts = [
        (obj, next((name for name, other in scene.items() if tree.overlap(other)), None))
        for obj, tree in pieces.items()
        if tree
    ]
    return len(pieces), [f"{obj.name} cuts {name}" for obj, name in cuts if name]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--no-furniture", action="store_true")
    options = parser.parse_args()
    debara_blender.register()
    lines, scenes_right, rooms_right, placed, cutting = [], [], [], 0, 0
    for file in (
        file for path in options.paths for file in (sorted(path.glob("*.blend")) if path.is_dir() else [path])
    ):
        truth, started = json.loads(file.with_suffix(".json").read_text("utf-8")), time.process_time()
        bpy.ops.wm.open_mainfile(filepath=str(file), use_scripts=False)
        try:
            rooms, faults = read_rooms(), []
        except RuntimeError as error:
            rooms, faults = [], [str(error).strip()[:200]]
        seconds, matched = time.process_time() - started, [room_at(rooms, each["point"]) for each in truth["rooms"]]
        for room, each in zip(matched, truth["rooms"], strict=True):
            wrong = ", ".join(misreadings(room, each, truth))
            rooms_right.append(not wrong)
            faults += [f"{each['name']}: {wrong}"] * bool(wrong)
        count, cuts = (0, []) if options.no_furniture else furnish(list(dict.fromkeys(filter(None, matched))))
        placed, cutting = placed + count, cutting + len(cuts)
        scenes_right.append(not (faults or cuts))
        found = f"{len(rooms)} rooms for {len(truth['rooms'])}{'' if truth.get('complete') else ' or more'}"
        lines.append(
            f"| {file.stem} | {found} | {seconds:.1f} s | {count} | {'; '.join([*faults, *cuts[:4]]) or 'right'} |"
        )
    print("| scene | found | opening and reading | placed | result |", "|---|---|---|---|---|", *lines, sep="\n")
    right = f"{sum(scenes_right)} of {len(scenes_right)} scenes and {sum(rooms_right)} of {len(rooms_right)} rooms"
    print(f"| all | {right} are right | | {placed} | {cutting} cut the scene |")
    debara_blender.unregister()


if __name__ == "__main__":
    main()
    leave()
