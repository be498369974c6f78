"""On files written here in ATISS's form, from rooms of our own."""

import json
import math

import numpy as np
import pytest
import shapely
from support import footprint

from debara_blender.catalogue.categories import CATALOGUE, find_category
from debara_blender.cli import main
from debara_blender.errors import DebaraError
from debara_blender.layout.room import Room
from debara_blender.training import sources, threed_front
from debara_blender.training.corpus.rooms import make_room

CLASSES = [*CATALOGUE, "l_shaped_sofa", "start", "end"]


def write(folder, room):
    faces = shapely.get_parts(shapely.constrained_delaunay_triangles(shapely.Polygon(room.floor, room.holes)))
    vertices = np.array([(x, 0.3, -y) for face in faces for x, y in face.exterior.coords[:3]])
    centroid = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    centres = [(p.position[0], 0.3 + p.position[2] + p.size[2] / 2, -p.position[1]) for p in room.pieces]
    arrays = {
        "class_labels": np.eye(len(CLASSES), dtype=np.float32)[[CLASSES.index(p.category) for p in room.pieces]],
        "translations": np.float32(centres - centroid),
        "sizes": np.float32([(p.size[0], p.size[2], p.size[1]) for p in room.pieces]) / 2,
        "angles": np.float32([[math.radians((p.yaw + 180) % 360 - 180)] for p in room.pieces]),
        "floor_plan_vertices": vertices,
        "floor_plan_faces": np.arange(len(vertices)).reshape(-1, 3),
        "floor_plan_centroid": centroid,
    }
    folder.mkdir()
    np.savez_compressed(folder / "boxes", **arrays)
    return arrays


@pytest.fixture
def data(tmp_path):
    (tmp_path / "dataset_stats.txt").write_text(json.dumps({"class_labels": CLASSES}))
    parts = ["train", "val", "train", "test", "test"]
    (tmp_path / "splits.csv").write_text("".join(f"Bedroom-{n},{part}\r\n" for n, part in enumerate(parts)))
    for number in range(6):
        write(tmp_path / f"0a1b-{number}_Bedroom-{number}", make_room(4, number, "bedroom"))
    return tmp_path


@pytest.mark.parametrize("index", range(10))
def test_a_room_reads_back(tmp_path, index):
    room = make_room(7, index)
    x, _, z = write(tmp_path / "room", room)["floor_plan_centroid"]
    record = threed_front.read_room(tmp_path / "room", CLASSES)
    floor = shapely.transform(shapely.Polygon(record["floor"], record["holes"]), lambda xy: xy + np.array([x, -z]))
    assert floor.symmetric_difference(shapely.Polygon(room.floor, room.holes)).area < 0.05
    for piece, read in zip(room.pieces, record["objects"], strict=True):
        assert read["category"] == piece.category
        assert (*np.add(read["position"], (x, -z, 0)), *read["size"]) == pytest.approx(
            (*piece.position, *piece.size), abs=0.021
        )
        assert math.cos(math.radians(read["yaw"] - piece.yaw)) > 0.9999


def test_a_box_turns_as_atiss_turns_it(data):
    """There, a positive angle takes a model's +Z, its front, towards +X."""
    angle, path = 0.5, next(data.glob("*-0/boxes.npz"))
    box = {"translations": [[1, 0.4, 0.5]], "sizes": [[1, 0.4, 0.45]], "angles": [[angle]]}
    np.savez(path, **dict(np.load(path)) | box | {"class_labels": np.eye(len(CLASSES))[[-3]]})
    (sofa,) = next(sources.read_rooms(data, Room.furnished, pytest.fail)).pieces
    assert (sofa.category, sofa.position, sofa.size) == ("sofa", (1, -0.5, 0), (2, 0.9, 0.8))
    front = np.mean(sorted(footprint(sofa).exterior.coords[:4], key=lambda xy: xy[1] - 0.55 * xy[0])[:2], axis=0)
    assert front == pytest.approx((1 + 0.45 * math.sin(angle), -(0.5 + 0.45 * math.cos(angle))))


def test_every_class_of_the_usual_subsets_has_a_category():
    usual = """armchair bookshelf cabinet ceiling_lamp chair chaise_longue_sofa children_cabinet chinese_chair
        coffee_table console_table corner_side_table desk dining_chair dining_table double_bed dressing_chair
        dressing_table kids_bed l_shaped_sofa lazy_sofa lounge_chair loveseat_sofa multi_seat_sofa nightstand
        pendant_lamp round_end_table shelf single_bed sofa stool table tv_stand wardrobe wine_cabinet"""
    assert not any(find_category(threed_front._CATEGORIES.get(name, name)).fixture for name in usual.split())


def test_the_split_decides_and_bad_rooms_are_named(data):
    def read(parts):
        return list(sources.read_rooms(data, Room.furnished, skipped.append, parts=parts))

    skipped = []
    assert (len(read(sources.TRAINING)), len(read(sources.TEST)), skipped) == (3, 2, [])
    cut, pickled, unreal = (next(data.glob(f"*-{number}/boxes.npz")) for number in (0, 1, 2))
    cut.write_bytes(cut.read_bytes()[:200])
    np.savez(pickled, **dict(np.load(pickled)) | {"sizes": np.array([print], object)})
    np.savez(unreal, **(arrays := dict(np.load(unreal))) | {"angles": arrays["angles"] * np.nan})
    with pytest.raises(DebaraError, match="no usable room"):
        read(sources.TRAINING)
    assert [f"Bedroom-{number}" in str(error) for number, error in enumerate(skipped)] == [True] * 3
    (data / "splits.csv").unlink()
    with pytest.raises(DebaraError, match="--split"):
        read(sources.TEST)


def test_train_and_evaluate_read_the_form(data, capsys):
    model, split = str(data / "model.safetensors"), str((data / "splits.csv").rename(data / "splits.txt"))
    assert main(["train", str(data), "-o", model, "--steps", "2", "--split", split]) == 0
    assert main(["evaluate", str(data), "--split", split]) == 0
    assert json.loads(capsys.readouterr().out)["reference_rooms"] == 2
