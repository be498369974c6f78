"""How well libraries are indexed: python -m benchmarks.libraries [--kenney DIR] [--kaykit DIR] [--sweethome DIR]"""

import argparse
import math
import os
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

os.environ.setdefault("BLENDER_USER_RESOURCES", tempfile.mkdtemp())  # before bpy reads it: not the user's own cache

import bpy
import numpy as np
from mathutils import Matrix

import debara_blender
from debara_blender.blender.assets.library import library_of, mesh_of
from debara_blender.blender.native.arrays import mesh_arrays
from debara_blender.blender.scene import rooms
from debara_blender.blender.scene.gather import gather
from debara_blender.catalogue.categories import BEDS, SEATS
from debara_blender.layout.room import Room
from debara_blender.library.index import Asset
from samples.modelling import add_room, leave

from .yardsticks import print_table, share

Row = tuple[str, ...]
SCALE_SLACK = 1.25  # a model is at true scale within this factor
HALL = Room(((0, 0), (12, 0), (12, 9), (0, 9)))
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
KAYKIT_UNIT, KENNEY_UNIT = 0.68, 2.0  # metres; KayKit's makes its beds 2.04 m long and its chairs 0.86 m high
_TABLES, _CHAIRS = "dining_table coffee_table side_table console_table desk", "dining_chair office_chair armchair"
_CABINETS, _LAMPS = "cabinet sideboard nightstand dresser wardrobe", "table_lamp floor_lamp pendant_lamp ceiling_lamp"
# Model-labelled: the right categories, by a pattern in the file's name. The first match counts.
KAYKIT = {
    "stool": "stool ottoman",
    "armchair": "armchair",
    "chair": "dining_chair",
    "bed_double": "double_bed",
    "bed_single": "single_bed",
    "cabinet": _CABINETS,
    "cactus": "plant",
    "couch": "sofa",
    "lamp_standing": "floor_lamp",
    "lamp_table": "table_lamp",
    "picture": "picture",
    "rug": "rug",
    "shelf": "wall_shelf",
    "table_low": "coffee_table",
    "table_medium": "dining_table",
    "table_small": "side_table dining_table",
}
# Model-labelled, by a pattern in the name that Sweet Home 3D's catalogue gives. What matches none is no furniture.
EITHER = "either"  # what could be argued both ways, and is not counted
SWEETHOME = {
    "tennis|(pool|football|changing) table|table fan|wheelchair|abdominal|workbench|remote|water heater|street|"
    "wall (lamp|light)|shower (door|head|curtain)|toilet (brush|paper)|lamppost": "",
    "(deck|beach|relax|high) chair|(outdoor|camping) lamp|pool lounge|class seat|bidet|urinal|jacuzzi|flower|tulip|"
    "lily|orchid|bamboo|cactus|bonsai|(little|succulent) plant|plant box|^frame|imac|hood|cook|^stove|propane|"
    "microwave|small oven|futon$|tatami|track lights|strip|lantern|living room|^box$|clothes rack|locker|opened|"
    "armchair ottoman|^basin|ceiling fan": EITHER,
    "bedside": "nightstand",
    "bunk|mezzanine": "bunk_bed",
    "baby bed|crib": "crib",
    r"\bbed$": "double_bed single_bed",
    "sofa|couch": "sofa",
    "armchair": "armchair dining_chair",
    "stool|bar chair|piano bench": "stool",
    "chair": _CHAIRS,
    "lamp": _LAMPS,
    "hanging light|fluorescent light": "pendant_lamp ceiling_lamp",
    "dressing table": "dressing_table",
    "coffee table": "coffee_table",
    "desk": "desk",
    r"\btable\b": _TABLES,
    "tv stand|television cabinet": "tv_stand",
    r"\btv\b": "tv",
    "filing": "filing_cabinet",
    "cabinet|oven|fridge|refrigerator|freezer|stove|^sink|^island( ext|$)": "kitchen_unit",
    "bookcase|shelves": "bookshelf",
    "cupboard": _CABINETS,
    "wardrobe": "wardrobe",
    "dresser": "dresser",
    "chest|trunck": "toy_box dresser",
    "bench|bank": "bench",
    "piano": "piano",
    "puff": "ottoman",
    r"bin$|trash ?can": "bin",
    "plant|ficus|yucca|spathiphyllum": "plant",
    "rug|carpet|mat$": "rug",
    "toilets": "toilet",
    "washbasin|vanity|lavatory": "basin",
    "bath(tub)?$": "bathtub",
    "shower stall": "shower",
    "washing|dryer": "washing_machine",
    "towel rack": "towel_rail",
    "radiator": "radiator",
    "fireplace": "fireplace",
}
TALLEST_PIECE = 3.0  # metres; a ficus beyond it is a tree


class Truth(NamedTuple):
    categories: str  # none for what is no furniture
    unit: float | None = None
    size: tuple[float, ...] | None = None  # where its maker gives one
    faces_front: bool = True


def _labelled(starts: dict[str, str], name: str) -> str | None:
    return next((label for label, each in starts.items() if name.startswith(tuple(each.split()))), None)


def _matched(patterns: dict[str, str], name: str) -> str:
    return next((labels for pattern, labels in patterns.items() if re.search(pattern, name.lower())), "")


def kenney_truths(folder: Path) -> dict[Path, Truth]:
    return {path: Truth(_labelled(KENNEY, path.name) or EITHER, KENNEY_UNIT) for path in folder.glob("*.glb")}


def kaykit_truths(folder: Path) -> dict[Path, Truth]:
    paths = (path for path in folder.iterdir() if path.suffix in (".gltf", ".obj"))
    return {path: Truth(_matched(KAYKIT, path.stem), KAYKIT_UNIT) for path in paths}


def sweethome_truths(folder: Path) -> dict[Path, Truth]:
    """The folder holds each .sh3f archive unzipped into a folder of its own."""
    truths = {}
    for catalogue in folder.glob("*/PluginFurnitureCatalog.properties"):
        entries: dict[str, dict[str, str]] = defaultdict(dict)
        for key, number, value in re.findall(r"^(\w+)#(\d+)=(.*)$", catalogue.read_text("latin-1"), re.MULTILINE):
            entries[number][key] = value.strip()
        for entry in entries.values():
            size = tuple(float(entry[side]) / 100 for side in ("width", "depth", "height"))
            labels = _matched(SWEETHOME, entry["name"]) if size[2] < TALLEST_PIECE else ""
            path = catalogue.parent / entry["model"].lstrip("/")
            truths[path] = Truth(labels, size=size, faces_front="modelRotation" not in entry)
    return truths


def _is_at_true_scale(asset: Asset, truth: Truth) -> bool:
    """By the middle one of its three sides, since a catalogue may stretch one."""
    ratio = asset.scale / truth.unit if truth.unit else np.median(np.divide(sorted(asset.size), sorted(truth.size)))
    return bool(1 / SCALE_SLACK < ratio < SCALE_SLACK)


def _stands_as_in_its_file(asset: Asset, path: Path) -> bool:
    """Whether the model's vertices lie around their middle as the file's do."""
    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.wm.obj_import if path.suffix == ".obj" else bpy.ops.import_scene.gltf)(filepath=str(path))
    bpy.context.scene.debara.folder = str(path.parent)
    drawn = np.concatenate([shape.vertices for shape in gather(bpy.context)])
    shown = mesh_arrays(mesh_of(library_of(bpy.context.scene), asset))[0] / asset.scale
    profiles = [np.percentile(v - v.min(axis=0), np.linspace(0, 100, 11), axis=0) for v in (drawn, shown)]
    return bool(abs(profiles[0] - profiles[1]).max() < 0.1 * profiles[0].max())


def indexed(name: str, folder: Path, truths: dict[Path, Truth]) -> tuple[Row, list[Row]]:
    """A library's figures, and its misses. A file that gives several models is right only if it gives one in use."""
    bpy.context.scene.debara.folder = str(folder)
    bpy.ops.debara.index_library()
    in_use: dict[Path, list[Asset]] = defaultdict(list)
    for asset in library_of(bpy.context.scene).assets.values():
        if asset.category:
            in_use[Path(asset.key.rpartition("#")[0])].append(asset)
    right, accepted, unturned = [], [], []
    misses: list[Row] = []
    for path, truth in sorted(truths.items()):
        assets = in_use[path]
        found = ", ".join(f"{a.category} of {' x '.join(f'{side:.2f}' for side in a.size)}" for a in assets)
        if not truth.categories:
            accepted.append(bool(assets))
            misses += [(name, path.stem, "no furniture", found)] * accepted[-1]
        elif truth.categories != EITHER:
            is_named = len(assets) == 1 and assets[0].category in truth.categories.split()
            right.append(is_named and _is_at_true_scale(assets[0], truth))
            misses += [(name, path.stem, truth.categories.split()[0], found)] * (not right[-1])
            if is_named and truth.faces_front:
                unturned.append(_stands_as_in_its_file(assets[0], path))
                misses += [(name, path.stem, "as in its file", "turned")] * (not unturned[-1])
    figures = (f"{sum(results)} of {len(results)}" for results in (right, accepted, unturned))
    return (name, *figures), misses


def kenney_in_a_room(folder: Path) -> Iterator[Row]:
    """Each model alone in the middle of a room, at twice its size, with a random turn applied to its meshes."""
    rng, categories, fronts = random.Random(0), {}, {}
    for path in sorted(folder.glob("*.glb")):
        if not (truth := _labelled(KENNEY, path.name)):
            continue
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.import_scene.gltf(filepath=str(path), loglevel=40)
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


def main() -> None:
    readers = {"kenney": kenney_truths, "kaykit": kaykit_truths, "sweethome": sweethome_truths}
    parser = argparse.ArgumentParser(description=__doc__)
    for name in readers:
        parser.add_argument(f"--{name}", type=Path, metavar="DIR")
    folders = {name: folder.resolve() for name, folder in vars(parser.parse_args()).items() if folder}
    debara_blender.register()
    try:
        results = [indexed(name, folder, readers[name](folder)) for name, folder in folders.items()]
        in_a_room = list(kenney_in_a_room(folders["kenney"])) if "kenney" in folders else []
    finally:
        debara_blender.unregister()
    # Blender prints as it loads, so the tables come at the end.
    for heading, rows in {
        ("library", "furniture right", "other things accepted", "left facing -Y"): [row for row, _ in results],
        ("library", "model", "should be", "is"): [miss for _, misses in results for miss in misses],
        ("Kenney kit in a room", "right", "missed"): in_a_room,
    }.items():
        print()
        print_table(heading, rows)


if __name__ == "__main__":
    main()
    leave()
