"""Variations, locks, checking, whole flats and lists."""

import math
from collections import Counter
from dataclasses import replace

import bpy
import numpy as np
import pytest
from scene_support import active, exported, named, ops, pose, select, snapshot, want
from support import BOX, L_FLOOR, assert_usable

from debara_blender.blender.store import stored
from debara_blender.blender.ui import overlay
from debara_blender.catalogue.categories import CATALOGUE
from debara_blender.furniture.models import built_in, proxy_box
from samples.demo import add_flat
from samples.modelling import add_box, add_room

ROOM = replace(BOX, floor=L_FLOOR)


@pytest.fixture
def bedroom():
    add_room(ROOM)
    want(double_bed=1, nightstand=2, table_lamp=2, wardrobe=1, desk=1, office_chair=1)
    ops.generate(seed=1)


def poses():
    return snapshot()[0]


def layout():
    return {(obj.debara.mark, *np.round(obj.location, 3)) for obj in active().objects}


@pytest.mark.parametrize("make", [built_in, proxy_box])
def test_every_category_has_a_model_of_the_exact_size(make):
    rng = np.random.default_rng(0)
    for kind in CATALOGUE.values():
        for size in (kind.smallest, kind.largest, tuple(np.multiply(kind.typical_size, rng.uniform(0.5, 2, 3)))):
            model = make(kind.name, size)
            vertices = model.vertices()
            assert np.ptp(vertices, axis=0) == pytest.approx(size)
            assert (vertices[:, 2].min(), vertices[:, 0].min() + vertices[:, 0].max()) == pytest.approx((0, 0))
            assert set(model.faces()[0]) == set(range(len(vertices)))


def test_the_display_switch_keeps_the_layout_and_spares_the_artists_pieces(bedroom):
    named("Desk").location.z += 0.001
    before, pieces, desk = poses(), exported().pieces, named("Desk").data
    assert len(named("Double Bed").data.polygons) > 100
    assert named("Nightstand").data == named("Nightstand.001").data
    ops.display(display="BOXES")
    assert (len(named("Double Bed").data.polygons), named("Desk").data) == (9, desk)
    ops.display(display="BUILT_IN", palette="WALNUT")
    assert "DeBaRA Walnut Wood" in named("Double Bed").data.materials
    assert (poses(), set(exported().pieces)) == (before, set(pieces))
    assert [seen.object_name for seen in active().debara.seen] == ["Desk"]
    assert not any(obj.data.validate() for obj in active().objects)
    assert all(mesh.users for mesh in bpy.data.meshes)


def test_variations_differ_and_keep_the_original(bedroom):
    original = layout()
    ops.generate(seed=2)
    count, seen = len(active().debara.variations), []
    assert 3 <= count <= 9
    for _ in range(count):
        seen.append(layout())
        assert_usable(ROOM, exported().pieces)
        ops.variation(step=1)
    assert (layout(), seen[-1]) == (seen[0], original)
    assert len(set(map(frozenset, seen))) == count


def test_edits_by_hand_survive_stepping(bedroom):
    ops.generate(seed=2)
    named("Wardrobe").location.z += 0.001
    bpy.data.objects.remove(named("Desk"))
    wardrobe = pose(named("Wardrobe"))
    for index in (2, 0, 1):
        ops.variation(index=index)
        marks = Counter(obj.debara.mark for obj in active().objects)
        assert (pose(named("Wardrobe")), marks["wardrobe"], marks["desk"], marks["double_bed"]) == (wardrobe, 1, 0, 1)


def test_the_original_of_complete_is_the_room_before_it(bedroom):
    before = poses()
    want(dresser=1)
    ops.complete()
    ops.variation(index=0)
    assert poses() == before


def test_the_artists_own_arrangement_outlives_several_tries(tmp_path):
    add_room(ROOM)
    select(add_box("Bed", (1.6, 2, 0.9), (2, 2, 0)), add_box("Desk", (1.2, 0.6, 0.75), (5, 1, 0)))
    original = poses()
    for seed in (1, 2):
        ops.rearrange(seed=seed)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    named("Desk").location.x += 0.01
    desk = pose(named("Desk"))
    ops.variation(index=0)
    assert poses() == original | {"Desk": desk}
    ops.variation(step=1)
    assert (pose(named("Desk")), pose(named("Bed")) == original["Bed"]) == (desk, False)


@pytest.mark.parametrize("seed", range(3))
def test_locks_on_position_and_rotation(bedroom, seed):
    ops.lock(object_name="Wardrobe")
    ops.lock(object_name="Office Chair", what="location")
    ops.lock(object_name="Double Bed", what="rotation")
    named("Office Chair").rotation_euler.z += math.pi / 2
    before = {name: np.array(matrix) for name, matrix in poses().items()}
    select(*active().objects)
    ops.rearrange(seed=seed)
    after = {name: np.array(matrix) for name, matrix in poses().items()}
    assert (after["Wardrobe"] == before["Wardrobe"]).all()
    assert (after["Office Chair"][:, 3] == before["Office Chair"][:, 3]).all()
    assert after["Double Bed"][:3, :3] == pytest.approx(before["Double Bed"][:3, :3], abs=1e-3)
    assert any(not np.allclose(after[name], before[name], atol=0.05) for name in before)
    assert_usable(ROOM, exported().pieces)


def test_a_size_fixed_in_the_list_is_kept(bedroom):
    entry = active().debara.entries[0]
    entry.size, entry.fixed_size = (1.41, 2.03, 0.8), True
    ops.generate(seed=3)
    assert named("Double Bed").dimensions[:] == pytest.approx((1.41, 2.03, 0.8))


def test_a_rough_place_is_taken_as_a_hint():
    add_room(ROOM)
    bed = add_box("Bed", (1.6, 2, 0.9), (1.7, 4.3, 0))
    bed.rotation_euler.z, bed.debara.hint, bed.debara.has_turn = 0.15, True, True
    select(bed, add_box("Wardrobe", (1.2, 0.6, 2), (3, 1, 0)))
    ops.rearrange(seed=1)
    assert bed.location.y == pytest.approx(4.5, abs=0.02)
    assert (abs(bed.location.x - 1.7) < 0.5, bed.rotation_euler.z) == (True, pytest.approx(0, abs=1e-3))


def test_the_rest_follows_a_dragged_piece(bedroom):
    bed = named("Double Bed")
    bed.location, bed.rotation_euler.z = (6 - bed.dimensions.y / 2, 1.8, 0), -math.pi / 2
    select(bed)
    before = pose(bed)
    ops.follow(seed=1)
    assert pose(bed) == before
    assert all((named(name).location - bed.location).length < 1.8 for name in ("Nightstand", "Nightstand.001"))
    assert_usable(ROOM, exported().pieces)


def test_animated_constrained_and_linked_objects_stay_and_are_named(tmp_path):
    bpy.data.libraries.write(str(tmp_path / "a.blend"), {piano := add_box("Piano", (1.4, 0.6, 1.2), (5, 3.3, 0))})
    bpy.data.objects.remove(piano)
    with bpy.data.libraries.load(str(tmp_path / "a.blend"), link=True) as (_, linked):
        linked.objects = ["Piano"]
    bpy.context.scene.collection.objects.link(*linked.objects)
    add_room(ROOM)
    desk, sofa, bed = (
        add_box("Desk", (1.2, 0.6, 0.75), (5, 0.3, 0)),
        add_box("Sofa", (2, 0.9, 0.8), (3, 0.5, 0)),
        add_box("Bed", (1.6, 2, 0.9), (3, 1, 0)),
    )
    desk.keyframe_insert("location")
    sofa.constraints.new("LIMIT_SCALE")
    select(desk, sofa, bed, *linked.objects)
    before = poses()
    ops.rearrange()
    assert {name for name, matrix in poses().items() if matrix != before[name]} == {"Bed"}
    assert_usable(ROOM, exported().pieces)
    select(desk, sofa, *linked.objects)
    with pytest.raises(RuntimeError) as refusal:
        ops.rearrange()
    for words in ("'Desk' stays: it is animated", "'Sofa' stays: it is constrained", "'Piano' stays: it is linked"):
        assert words in str(refusal.value)


def test_check_room_names_marks_and_selects_culprits():
    add_room(BOX)
    add_box("Bed", (1.6, 2, 0.9), (2.5, 3, 0))
    ops.check_room()
    assert not active().debara.findings
    add_box("Plant", (0.4, 0.4, 1), (2.5, 2, 0)), add_box("Stool", (0.4, 0.4, 0.5), (0.9, 0.6, 0))
    add_box("Cube", (4.4, 0.3, 0.5), (2.25, 1.4, 0)).debara.mark = "bench"
    ops.check_room()
    findings = active().debara.findings
    assert {(f.object_name, f.complaint) for f in findings} >= {
        ("Plant", "overlaps something"),
        ("Stool", "blocks a door"),
    }
    assert "leaves no way through" in {finding.complaint for finding in findings}
    marked = overlay.plan_lines(active().debara.plan, 0.0, 1.0, (findings[0].piece,))[overlay.FAULT]
    assert (marked.min(axis=0) + marked.max(axis=0)) / 2 == pytest.approx((2.5, 2, 1))
    ops.select(object_name=findings[0].object_name)
    assert bpy.context.selected_objects == [named("Plant")]


def test_furnish_all_is_one_undo_step_and_spares_the_artists_objects():
    add_flat()
    add_box("Sofa", (2, 0.9, 0.8), (2, 3.8, 0))
    before = snapshot()
    bpy.ops.ed.undo_push()
    ops.furnish_all("EXEC_DEFAULT", True)
    assert [len(room.objects) > 3 for room in stored.rooms_of(bpy.context.scene)] == [True] * 3
    assert pose(named("Sofa")) == before[0]["Sofa"]
    bpy.ops.ed.undo()
    assert snapshot() == before


def listed():
    return {entry.category: entry.count for entry in active().debara.entries}


def test_a_preset_carries_a_list_to_another_file(bedroom):
    name, before = "../Guest's \\ room", listed()
    ops.save_preset(name=name)
    with pytest.raises(RuntimeError, match="already"):
        ops.save_preset(name=name)
    bpy.ops.wm.read_homefile(use_empty=True)
    add_room(BOX)
    ops.use_preset(name=name)
    assert listed() == before
    ops.delete_preset(name=name)
    with pytest.raises(RuntimeError, match="no preset"):
        ops.use_preset(name=name)


def test_a_brief_fills_the_list_and_shows_what_it_did_not_know():
    add_room(BOX)
    ops.read_brief(text="double bed, 2 nightstands, an aquarium and a desk")
    assert (listed(), active().debara.unknown_words) == ({"double_bed": 1, "desk": 1, "nightstand": 2}, "aquarium")
    with pytest.raises(RuntimeError, match="cosy"):
        ops.read_brief(text="cosy")
    ops.generate()
    assert len(active().objects) == 4
