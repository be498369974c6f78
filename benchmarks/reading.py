"""How reading and furnishing grow with the scene: python -m benchmarks.reading SHARED

Blender evaluates a scene again whenever an object is added. That part of a click is also timed alone, with an empty.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import bpy
import shapely
from bpy.types import Mesh, Object

import debara_blender
from debara_blender.layout.room import Opening, Room
from samples.modelling import add_box, add_mesh, add_room, leave, prism

from .yardsticks import print_table, reference_seconds

Row = tuple[str, ...]
ops = bpy.ops.debara
BEDROOM = Room(
    ((0, 0), (4.5, 0), (4.5, 4), (0, 4)),
    doors=(Opening((0.3, 0), (1.2, 0)),),
    windows=(Opening((4.5, 1), (4.5, 2.4), 0.9),),
)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def start_with_a_bedroom() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    add_room(BEDROOM)
    bpy.context.scene.cursor.location = 2, 2, 0


def ball(subdivisions: int, radius: float) -> Mesh:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=subdivisions, radius=radius)
    mesh = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    return mesh


def outside(count: int, reach: float) -> list[tuple[float, float, float]]:
    rng = random.Random(0)
    spots = ((rng.uniform(-reach, reach), rng.uniform(-reach, reach), 0.0) for _ in range(2 * count + 20))
    return [(x, y, z) for x, y, z in spots if not (-4 < x < 8 and -4 < y < 8)][:count]


def put(mesh: Mesh | None, place: tuple[float, float, float]) -> Object:
    obj = bpy.data.objects.new("Thing", mesh)
    obj.location = place
    bpy.context.scene.collection.objects.link(obj)
    return obj


def blenders_own() -> float:
    """What adding an object and removing another costs in this scene, with no extension involved."""
    old = put(None, (0, 0, -9))
    bpy.context.view_layer.update()
    return seconds(lambda: (bpy.data.objects.remove(old), put(None, (0, 0, -9)), bpy.context.view_layer.update()))


def clicks() -> Iterator[Row]:
    bare = 0.0
    for name, count, subdivisions in (("bare", 0, 1), ("12 million triangles", 37, 8), ("20,000 objects", 20_000, 1)):
        start_with_a_bedroom()
        mesh = ball(subdivisions, 0.3)
        for place in outside(count, 60):
            put(mesh.copy(), place)
        bpy.context.view_layer.update()
        first = seconds(ops.read_room)
        ops.generate(seed=0)
        click = median(seconds(lambda seed=seed: ops.generate(seed=seed)) for seed in range(1, 10))
        own, bare = median(blenders_own() for _ in range(3)), bare or click
        times = f"{first:.2f} s", f"{click:.3f} s", f"{click / bare:.2f}", f"{own:.3f} s", f"{(click - own) / bare:.2f}"
        yield name, *times


def garden(reference: float) -> Iterator[Row]:
    for name, is_scattered in (("3,000 instanced shrubs", True), ("3,000 shrubs, each an object", False)):
        start_with_a_bedroom()
        add_box("Lawn", (90, 90, 0.15), (0, 0, -0.2))
        shrub, places = ball(4, 0.3), outside(3000, 40)
        if is_scattered:
            scatter = add_mesh("Garden", [])
            scatter.data.from_pydata(places, [], [])
            scatter.instance_type, put(shrub, (0, 0, 0)).parent = "VERTS", scatter
        for place in () if is_scattered else places:
            put(shrub, place)
        bpy.context.view_layer.update()
        taken = seconds(ops.read_room)
        yield name, f"{bpy.context.scene.debara.room.debara.area:.1f} m²", f"{taken:.2f} s", f"{taken / reference:.2f}"


def add_hotel(storeys: int, per_storey: int) -> None:
    """A row of bedrooms on each storey, as one mesh of walls."""
    length = 4.2 * per_storey
    rooms = [shapely.box(4.2 * number, 0, 4.2 * number + 4, 5) for number in range(per_storey)]
    doors = [shapely.box(4.2 * number + 0.3, -1, 4.2 * number + 1.2, 1) for number in range(per_storey)]
    walls = shapely.box(-0.2, -0.2, length, 5.2) - shapely.union_all(rooms)
    for level in (3.0 * storey for storey in range(storeys)):
        add_mesh(
            "Walls",
            prism(walls - shapely.union_all(doors), level, level + 2.1) + prism(walls, level + 2.1, level + 2.8),
        )
        add_box("Slab", (length + 0.2, 5.4, 0.2), (length / 2 - 0.1, 2.5, level - 0.2))


def growth() -> Iterator[Row]:
    small = 0.0
    for storeys, per_storey in ((1, 10), (5, 20)):
        bpy.ops.wm.read_homefile(use_empty=True)
        add_hotel(storeys, per_storey)
        finding = seconds(ops.find_rooms)
        for room in bpy.data.collections:
            room.debara.room_type = "BEDROOM"
        first, again = (seconds(lambda seed=seed: ops.furnish_all(seed=seed)) for seed in (1, 200))
        small = small or again
        yield (
            str(len(bpy.data.collections)),
            f"{finding:.2f} s",
            f"{first:.2f} s",
            f"{again:.2f} s",
            f"{again / small:.1f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds bench/")
    reference = reference_seconds(parser.parse_args().shared / "bench")
    debara_blender.register()
    try:
        # Blender prints as it works, so the tables come at the end.
        tables = {
            ("elsewhere", "first reading", "Generate", "of bare", "Blender's own", "of bare, without that"): list(
                clicks()
            ),
            ("garden", "room", "first reading", f"of the reference ({reference:.2f} s)"): list(garden(reference)),
            ("rooms", "Find Rooms", "Furnish All", "again", "of the first row"): list(growth()),
        }
    finally:
        debara_blender.unregister()
    for heading, rows in tables.items():
        print()
        print_table(heading, rows)


if __name__ == "__main__":
    main()
    leave()
