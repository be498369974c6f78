"""3D-FRONT in the preprocessed form of ATISS (Paschalidou et al. 2021).

That form is Y-up. A box is its centre, measured from the floor's centroid; its half extents; and its angle about +Y,
at zero of which its front is +Z. The floor's vertices are not centred.
"""

import csv
import json
import zipfile
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import shapely

from ..catalogue.categories import find_category
from ..errors import DebaraError
from ..geometry.boxes import Array
from ..geometry.plan import DEFAULT_HEIGHT, simplified
from ..layout.roomfile import Record

STATISTICS = "dataset_stats.txt"
CRACK = 0.005  # metres between two parts of a floor that belong together
ON_THE_FLOOR = 0.02

# Its classes that are not among the catalogue's names and synonyms, or that mean something else there.
_CATEGORIES = {
    "chaise_longue_sofa": "sofa",
    "children_cabinet": "cabinet",
    "chinese_chair": "dining_chair",
    "corner_side_table": "side_table",
    "dressing_chair": "stool",
    "l_shaped_sofa": "sofa",
    "lazy_sofa": "ottoman",
    "loveseat_sofa": "sofa",
    "multi_seat_sofa": "sofa",
    "round_end_table": "side_table",
    "table": "side_table",
    "wine_cabinet": "cabinet",
}


def class_names(folder: Path) -> list[str]:
    try:
        return [str(name) for name in json.loads((folder / STATISTICS).read_text("utf-8-sig"))["class_labels"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DebaraError(f"{folder / STATISTICS} is missing, or is not JSON with 'class_labels'") from error


def room_folders(folder: Path, split: Path | None, parts: Collection[str]) -> list[Path]:
    """The rooms that the split file gives to these parts. Each folder is named <house>_<room id>."""
    if not split:
        beside = list(folder.glob("*.csv"))
        if len(beside) != 1:
            raise DebaraError(
                f"{folder} is a 3D-FRONT folder with {len(beside)} .csv files. Name its split with --split"
            )
        (split,) = beside
    try:
        rows = [[cell.strip() for cell in row] for row in csv.reader(split.read_text("utf-8-sig").splitlines())]
    except (OSError, ValueError, csv.Error) as error:
        raise DebaraError(f"Cannot read the split {split}") from error
    wanted = {row[0] for row in rows if len(row) > 1 and row[1] in parts}
    return sorted(room for room in folder.glob("*/") if wanted & {room.name, room.name.partition("_")[2]})


def read_room(folder: Path, classes: Sequence[str]) -> Record:
    try:
        with np.load(folder / "boxes.npz") as data:  # which unpickles nothing
            origin = _z_up(data["floor_plan_centroid"])[0]
            triangles = (_z_up(data["floor_plan_vertices"]) - origin)[data["floor_plan_faces"].reshape(-1, 3), :2]
            labels, centres, angles = data["class_labels"], _z_up(data["translations"]), data["angles"].ravel()
            sizes = 2 * data["sizes"].astype(float)[:, [0, 2, 1]]
        if labels.shape[1] != len(classes):
            raise DebaraError(f"it has {labels.shape[1]} classes, and {STATISTICS} has {len(classes)}")
        centres[:, 2] -= sizes[:, 2] / 2
        centres[abs(centres[:, 2]) < ON_THE_FLOOR, 2] = 0
        names = [classes[label] for label in labels.argmax(axis=1)]
        objects = [
            {"category": _CATEGORIES.get(name) or find_category(name).name, "size": size, "position": at, "yaw": yaw}
            for name, size, at, yaw in zip(
                names, sizes.tolist(), centres.tolist(), np.degrees(angles.astype(float)).tolist(), strict=True
            )
        ]
        outer, *holes = (list(ring.coords) for ring in shapely.get_rings(_outline(triangles)))
    except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise DebaraError(f"its boxes.npz cannot be read ({error})") from error
    height = float((centres[:, 2] + sizes[:, 2]).max(initial=DEFAULT_HEIGHT))  # the form has no ceiling
    return {"id": folder.name, "floor": outer, "holes": holes, "height": height, "objects": objects}


def _z_up(points: Array) -> Array:
    return points.astype(float).reshape(-1, 3)[:, [0, 2, 1]] * [1, -1, 1]


def _outline(triangles: Array) -> shapely.Polygon:
    if not np.isfinite(triangles).all():
        raise ValueError("the floor is not finite")
    faces = np.asarray(shapely.polygons(triangles))
    floor = shapely.union_all(faces[shapely.area(faces) > 1e-9])
    floor = floor.buffer(CRACK, join_style="mitre").buffer(-CRACK, join_style="mitre")
    if floor.is_empty:
        raise ValueError("the floor is empty")
    return simplified(floor, CRACK)
