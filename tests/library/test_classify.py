from dataclasses import replace

import numpy as np
import pytest
from shape_support import boxes, chair, legs

from debara_blender.library.classify import Reading, classified
from debara_blender.library.models import models_in
from debara_blender.library.poses import poses_of

MODELS = {
    "chair": chair(),
    "sofa": ((0, 2, 0, 0.9, 0, 0.42), (0, 2, 0.7, 0.9, 0.42, 0.85)),
    "bed": ((0, 1.6, 0, 2.1, 0, 0.5), (0, 1.6, 2, 2.1, 0.5, 1)),
    "table": ((0, 1.6, 0, 0.9, 0.7, 0.75), *legs(0, 1.6, 0, 0.9, 0.7)),
    "wardrobe": ((0, 1.5, 0, 0.6, 0, 2.1),),
}
CATEGORIES = ["dining_chair", "sofa", "double_bed", "dining_table", "wardrobe"]
Z_UP_READ_AS_Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


def reading(name, spans, scale=1.0, folder="kit", turn=None):
    shape = boxes(name, *spans, scale=scale)
    if turn is not None:
        shape = replace(shape, vertices=shape.vertices @ turn.T)
    return Reading(f"/{folder}/{name}.obj#", (name,), "", poses_of(shape, (name,)))


def kit(**more):
    return [reading(name, spans, **more) for name, spans in MODELS.items()]


def front(asset):
    """Where its front points in its file."""
    return np.array(asset.pose)[:2, :3].T @ [(0, -1), (1, 0), (0, 1), (-1, 0)][asset.quarter_turns]


@pytest.mark.parametrize(("drawn", "slack"), [(1, 0), (100, 0), (1 / 0.0254, 0), (1.5, 0.08), (0.7, 0.08), (27, 0.08)])
def test_a_kit_has_one_unit(drawn, slack):
    assets = classified(kit(scale=drawn))
    assert [asset.category for asset in assets] == CATEGORIES
    (scale,) = {asset.scale for asset in assets}
    assert scale * drawn == pytest.approx(1, abs=slack + 1e-9)


def test_each_folder_has_its_own_unit_and_a_stray_model_too():
    strays = [reading("cafe_chair", chair(), 8, "a"), reading("sofa2", MODELS["sofa"], 1, "a")]
    assets = classified([*kit(scale=100, folder="a"), *kit(scale=1.5, folder="b"), *strays])
    assert [asset.category for asset in assets] == [*CATEGORIES, *CATEGORIES, "dining_chair", "sofa"]
    drawn = [100] * 5 + [1.5] * 5 + [8, 1]
    assert [asset.scale * factor for asset, factor in zip(assets, drawn, strict=True)] == pytest.approx([1] * 12, 0.1)


def test_a_miniature_is_not_blown_up():
    assert classified([*kit(), reading("dolls_bed", MODELS["bed"], 0.3)])[-1].category is None


def test_models_that_lie_on_their_faces_are_stood_up():
    upright, lying = classified(kit()), classified(kit(turn=Z_UP_READ_AS_Y_UP))
    assert np.array([asset.size for asset in lying]) == pytest.approx(np.array([asset.size for asset in upright]))
    assert [asset.pose[2][:3] for asset in upright + lying] == [(0, 0, 1)] * 5 + [(0, -1, 0)] * 5


def test_detail_does_not_turn_a_model_but_a_backrest_and_its_folder_do():
    sockets = [(x, x + 0.03, 0.05, 0.09, 0.2, 0.23) for x in np.linspace(0.3, 0.8, 10)]
    (tv,) = classified([reading("tv", [(0, 1.1, 0, 0.05, 0, 0.65), *sockets])])
    assert front(tv) == pytest.approx([0, -1, 0])
    for asset in classified(kit(turn=np.diag([-1, -1, 1]))):
        assert front(asset) == pytest.approx([0, 1, 0]), asset.key


def models(stem, **parts):
    shapes = [boxes(name, span) for name, span in parts.items()]
    return [(model.name.split(".")[0], len(model.keys)) for model in models_in(shapes, stem, "kit")]


def test_a_part_is_never_taken_for_its_model():
    crown = (-0.8, 1.3, -0.8, 1.3, 0.45, 4)
    assert models("oak", Trunk=(0, 0.5, 0, 0.5, 0, 0.45), Crown=crown) == [("", 2)]
    assert models("hemnes", mirror=(0, 0.7, 0, 0.02, 1.1, 1.8), Cube=(0, 0.8, 0, 0.5, 0, 0.85)) == [("", 2)]
    assert models("billy", Bookcase=(0, 0.8, 0, 0.3, 0, 2), Shelf=(0, 0.8, 0, 0.3, 1, 1.03)) == [("Bookcase", 2)]
    assert models("kitchen island", Worktop=(0, 2, 0, 1, 0.86, 0.9), Cupboard=(0, 2, 0, 1, 0, 0.86)) == [("", 2)]


@pytest.mark.parametrize("x", [0, 3])
def test_a_pack_gives_each_piece_without_the_ground(x):
    parts = {"Sofa": (0, 2, 0, 0.9, 0, 0.8), "Stool": (x, x + 0.4, 0, 0.4, 0, 0.5), "Plane": (-9, 9, -9, 9, 0, 0)}
    assert models("pack", **parts) == [("Sofa", 1), ("Stool", 1)]
