"""How well and how fast scenes are read: python -m benchmarks.reading SHARED [--plots FOLDER]"""

import argparse
import lzma
import math
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import bpy
import shapely
from mathutils import Matrix

import debara_blender
from debara_blender.blender import rooms, stored
from debara_blender.blender.gather import gather
from debara_blender.catalogue.categories import BEDS, SEATS
from debara_blender.evaluation.plots import draw_sheet
from debara_blender.layout.room import Opening, Room
from debara_blender.survey.building import forget_buildings
from samples.modelling import add_room, leave

from .yardsticks import print_table, reference_seconds, share

Row = tuple[str, ...]
SCENES = {
    "archimesh_L_room.blend": [(0, 0)],
    "bonsai_simple.glb": [(0, 0)],
    "sh3d_house.obj.xz": [(358, -350), (281, -152), (661, -294)],
    "io7m_bedroom.blend": [(0, 0)],
    "iotsim_bedroom.glb": [(0, 0)],
    "f2b_floorplan.blend": [(-5, 4), (-4, 2), (-7.5, 1.5), (-6, 1.5)],
}
# Model-labelled: the floor-standing models of the Kenney kit that have a category here, by how their names begin.
KENNEY = {
    "basin": "bathroomSink",
    "bathtub": "bathtub",
    "bunk_bed": "bedBunk",
    "double_bed": "bedDouble",
    "single_bed": "bedSingle",
    "bench": "bench",
    "bookshelf": "bookcase",
    "nightstand": "cabinetBed",
    "tv_stand": "cabinetTelevision",
    "office_chair": "chairDesk",
    "dining_chair": "chair",
    "coat_rack": "coatRackStanding",
    "desk": "desk",
    "washing_machine": "dryer washer",
    "kitchen_unit": "kitchenBar kitchenCabinet. kitchenCabinetCorner kitchenCabinetDrawer "
    "kitchenFridge kitchenSink kitchenStove",
    "floor_lamp": "lampRoundFloor lampSquareFloor",
    "armchair": "loungeChair loungeDesignChair",
    "ottoman": "loungeSofaOttoman",
    "sofa": "loungeSofa loungeDesignSofa",
    "plant": "pottedPlant",
    "rug": "rug",
    "shower": "shower",
    "side_table": "sideTable",
    "stool": "stool",
    "coffee_table": "tableCoffee",
    "dining_table": "table",
    "toilet": "toilet",
    "bin": "trashcan",
}
HALL = Room(
    ((0, 0), (12, 0), (12, 9), (0, 9)), doors=(Opening((1, 0), (2, 0)),), windows=(Opening((4, 9), (7, 9), 0.9),)
)


def load(path: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    if path.suffix == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=False)
    elif path.suffix == ".glb":
        bpy.ops.import_scene.gltf(filepath=str(path), loglevel=40)
    else:
        with tempfile.TemporaryDirectory() as folder:
            (unpacked := Path(folder, path.stem)).write_bytes(lzma.decompress(path.read_bytes()))
            bpy.ops.wm.obj_import(filepath=str(unpacked))


def real_scenes(folder: Path, plots: Path | None) -> Iterator[Row]:
    drawn = {}
    for name, cursors in SCENES.items():
        load(folder / name)
        for cursor in cursors:
            bpy.context.scene.cursor.location = (*cursor, -1 if name.startswith("f2b") else 0)
            bpy.ops.debara.read_room()
            settings = bpy.context.scene.debara.room.debara
            if settings.scale_in_doubt:
                bpy.ops.debara.set_scale()
            room = stored.stored_plan(settings.plan)
            pieces = ", ".join(sorted({piece.category for piece in room.pieces}))
            try:
                bpy.ops.debara.complete()
            except RuntimeError as error:
                print(error)
            live = rooms.current(bpy.context)
            drawn[f"{name} {cursor}"] = live.holding(live.reading.found)
            counts = (len(room.doors), len(room.windows), pieces, len(live.ours))
            yield name, f"{settings.area:.1f}", f"{settings.read_scale:g}", *map(str, counts)
    if plots:
        draw_sheet(list(drawn.values()), plots / "scenes.png", list(drawn))


def kenney(folder: Path) -> Iterator[Row]:
    """Each model alone in the middle of a room, at twice its size, with a random turn applied to its meshes."""
    rng, categories, fronts = random.Random(0), {}, {}
    for path in sorted(folder.glob("*.glb")):
        truth = next((name for name, starts in KENNEY.items() if path.name.startswith(tuple(starts.split()))), None)
        if not truth:
            continue
        load(path)
        yaw = rng.uniform(0, 360)
        lowest = min(shape.bounds[0, 2] for shape in gather(bpy.context))
        turn = (
            Matrix.Translation((6, 4.5, -2 * lowest)) @ Matrix.Rotation(math.radians(yaw), 4, "Z") @ Matrix.Scale(2, 4)
        )
        for obj, world in [(obj, obj.matrix_world.copy()) for obj in bpy.context.scene.objects]:
            if obj.data:
                obj.data = obj.data.copy()
                obj.data.transform(turn @ world)
            obj.matrix_basis = Matrix()
        add_room(HALL)
        pieces = [found.piece for found in rooms.read_here(bpy.context).reading.found]
        categories[path.stem] = [piece.category for piece in pieces] == [truth]
        if truth in (*BEDS, *SEATS, "dining_chair", "office_chair", "bench"):
            fronts[path.stem] = len(pieces) == 1 and math.cos(math.radians(pieces[0].yaw - yaw)) > 0.98
    for measure, results in (("category", categories), ("front of seats and beds", fronts)):
        missed = ", ".join(name for name, right in results.items() if not right)
        yield measure, f"{share(results.values())} of {len(results)}", missed


def speed(reference: float) -> Iterator[Row]:
    """A room with finely divided walls, and unnamed spheres in and around it, each with a mesh of its own."""
    for triangles, objects in ((200_000, 500), (600_000, 1500), (2_000_000, 5000)):
        bpy.ops.wm.read_homefile(use_empty=True)
        for obj in add_room(HALL):
            modifier = obj.modifiers.new("Subdivision", "SUBSURF")
            modifier.subdivision_type, modifier.levels = "SIMPLE", 2
        bpy.ops.mesh.primitive_uv_sphere_add(segments=20, ring_count=11, radius=0.15)
        sphere, rng = bpy.context.object, random.Random(0)
        for _ in range(objects - 3):
            copy = bpy.data.objects.new("Sphere", sphere.data.copy())
            copy.location = rng.uniform(-10, 22), rng.uniform(-10, 19), rng.uniform(0.15, 1.5)
            bpy.context.scene.collection.objects.link(copy)
        bpy.context.scene.cursor.location = 6, 4, 0
        counted = sum(len(shape.triangles) for shape in gather(bpy.context))
        assert counted > 0.99 * triangles
        times = []
        for kept in (False, False, False, True):
            if not kept:
                forget_buildings()
            started = time.perf_counter()
            live = rooms.read_here(bpy.context)
            times.append(time.perf_counter() - started)
        assert round(shapely.Polygon(live.reading.room.floor).area) == 108
        first = median(times[:3])
        yield (f"{counted:,}", f"{objects:,}", f"{first:.2f} s", f"{first / reference:.2f}", f"{times[3]:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds bench/, scenes/ and furniture/")
    parser.add_argument("--plots", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    shared, reference = options.shared.resolve(), reference_seconds(options.shared / "bench")
    debara_blender.register()
    try:
        # Blender prints as it loads, so the tables come at the end.
        tables = {
            ("scene", "m²", "m a unit", "doors", "windows", "found", "added"): list(
                real_scenes(shared / "scenes", options.plots)
            ),
            ("Kenney kit", "right", "missed"): list(kenney(shared / "furniture" / "kenney")),
            ("triangles", "objects", "first reading", f"of the reference ({reference:.2f} s)", "again"): list(
                speed(reference)
            ),
        }
    finally:
        debara_blender.unregister()
    for heading, rows in tables.items():
        print()
        print_table(heading, rows)


if __name__ == "__main__":
    main()
    leave()
