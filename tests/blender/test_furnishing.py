import math
from collections import Counter

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from scene_support import active, exported, named, ops, pose, refused, select, snapshot, want
from support import BOX, L_FLOOR, assert_usable

from debara_blender.layout.room import Room
from debara_blender.layout.roomfile import room_record, write_records
from debara_blender.training.corpus.rooms import make_room
from samples.modelling import add_box, add_mesh, add_room, floor_of, sheet


def counts():
    return Counter(piece.category for piece in exported().pieces)


def test_a_selected_floor_is_furnished_with_named_pieces_in_a_collection():
    select(add_mesh("Plane", sheet(floor_of(Room(L_FLOOR)), 0)))
    assert ops.generate(room_type="LIVING_ROOM", seed=2) == {"FINISHED"}
    room = exported()
    assert_usable(room, room.pieces)
    assert {"Sofa", "Coffee Table"} <= set(active().objects.keys())
    assert sum(entry.count for entry in active().debara.entries) == len(active().objects) == len(room.pieces)
    ops.generate(room_type="OFFICE", seed=2)
    assert "Desk" in active().objects


def test_a_seed_repeats_and_nothing_is_left_over(bedroom):
    first = snapshot()
    ops.generate(seed=2)
    assert snapshot() != first
    ops.generate(seed=1)
    assert snapshot() == first


def duplicate(obj):
    select(obj)
    bpy.ops.object.duplicate()
    bpy.context.object.location.z += 9


TOUCHES = {
    "moved": lambda obj: setattr(obj.location, "x", obj.location.x + 0.002),
    "scaled": lambda obj: setattr(obj.scale, "z", 0.9),
    "edited": lambda obj: setattr(obj.data.vertices[5].co, "z", 0.3),
    "modified": lambda obj: obj.modifiers.new("Bevel", "BEVEL"),
    "repainted": lambda obj: setattr(obj.material_slots[0], "material", bpy.data.materials.new("Oak")),
    "animated": lambda obj: obj.keyframe_insert("location"),
    "duplicated": duplicate,
    "locked": lambda obj: setattr(obj, "lock_location", (True, True, True)),
    "given a child": lambda obj: setattr(add_box("Cube", (0.05, 0.05, 0.05)), "parent", obj),
    "given a load": lambda obj: add_box("Vase", (0.1, 0.1, 0.1), (*obj.location.xy, obj.dimensions.z)),
}


@pytest.mark.parametrize("touch", TOUCHES)
def test_a_touched_piece_is_the_artists(bedroom, touch):
    wardrobe, plant = named("Wardrobe"), named("Plant").session_uid
    TOUCHES[touch](wardrobe)
    before, identity = pose(wardrobe), wardrobe.session_uid
    ops.generate(seed=5)
    assert (named("Wardrobe").session_uid, pose(named("Wardrobe"))) == (identity, before)
    assert named("Plant").session_uid != plant
    assert counts() == {"double_bed": 1, "nightstand": 2, "wardrobe": 1, "plant": 1}


def test_ownership_and_the_list_survive_saving_and_renaming(bedroom, tmp_path):
    named("Wardrobe").location.x += 0.002
    before = pose(named("Wardrobe"))
    active().name, named("Walls").name = "Guest room", "Shell"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "flat.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "flat.blend"))
    plant = named("Plant").session_uid
    ops.generate(seed=7)
    assert (active().name, len(active().objects), pose(named("Wardrobe"))) == ("Guest room", 5, before)
    assert named("Plant").session_uid != plant


def test_counts_are_totals_that_include_the_artists_pieces():
    add_room(BOX)
    bed = add_box("SM_DoubleBed_02", (1.6, 2, 0.9), (2.6, 3, 0))
    before = pose(bed)
    want(double_bed=1, nightstand=2)
    ops.generate()
    assert (counts(), pose(bed)) == ({"double_bed": 1, "nightstand": 2}, before)


def test_complete_adds_the_list_and_then_what_suits(bedroom):
    before, _ = snapshot()
    want(desk=1)
    ops.complete()
    assert snapshot()[0].keys() - before.keys() == {"Desk"}
    ops.complete()
    after, _ = snapshot()
    assert all(after[name] == before[name] for name in before)
    assert len(after) > len(before) + 1
    assert_usable(BOX, exported().pieces)


def test_rearrange_moves_the_selection_rigidly_with_what_it_carries():
    floor, walls = add_room(BOX)
    group = bpy.data.objects.new("Furniture", None)
    bpy.context.scene.collection.objects.link(group)
    group.rotation_euler.z, group.scale = 0.3, (1, 2, 1)
    desk = add_box("Desk", (1.3, 0.6, 0.75), (2, 1, 0))
    desk.scale.x, desk.rotation_mode = -1, "QUATERNION"
    drawer, cup = (add_box("Cube", (0.3, 0.3, 0.1), (0.3, 0, 0.5)), add_box("Cup", (0.1, 0.1, 0.1), (2.2, 1.1, 0.75)))
    drawer.parent = desk
    dresser, bed = add_box("Kommode", (1.0, 0.45, 0.8), (2, 1, 0)), add_box("Bed", (1.6, 2, 0.9), (3, 3, 0))
    dresser.parent, dresser.matrix_parent_inverse = (
        group,
        (Matrix.Rotation(0.3, 4, "Z") @ Matrix.Diagonal((1, 2, 1, 1))).inverted(),
    )
    dresser.location.y = 1.7
    bed.lock_location[0] = bed.lock_rotation[2] = True
    rug, pebble = (add_box("Rug", (1.5, 1, 0.01), (0.9, 3, 0)), add_box("Pebble", (0.1, 0.1, 0.1), (0.9, 3, 0.01)))
    select(desk, dresser, bed, rug, floor, walls)
    before = {obj: np.array(pose(obj)) for obj in bpy.context.scene.objects}
    ops.rearrange(seed=1)

    moves = {obj: np.array(pose(obj)) @ np.linalg.inv(old) for obj, old in before.items()}
    for obj in (floor, walls, bed, pebble, group):
        assert moves[obj] == pytest.approx(np.eye(4), abs=1e-4)
    for obj in (desk, dresser):
        assert moves[obj] != pytest.approx(np.eye(4), abs=0.05)
        assert moves[obj][:3, :3] @ moves[obj][:3, :3].T == pytest.approx(np.eye(3), abs=1e-3)
    for obj in (drawer, cup):
        assert moves[obj] == pytest.approx(moves[desk], abs=2e-3)
    assert (drawer.parent, cup.parent, dresser.parent, desk.scale[:], dresser.scale[:]) == (
        desk,
        None,
        group,
        (-1, 1, 1),
        (1, 1, 1),
    )
    assert_usable(BOX, [piece for piece in exported().pieces if piece.category != "obstacle"])


def test_rearranged_generated_pieces_can_still_be_replaced(bedroom):
    select(*active().objects)
    ops.rearrange(seed=4)
    ops.generate(seed=2)
    assert len(active().objects) == 5
    assert not active().debara.seen


def test_one_click_is_one_undo_step(bedroom):
    before = snapshot()
    bpy.ops.ed.undo_push()
    ops.generate("EXEC_DEFAULT", True, seed=9)
    assert snapshot() != before
    bpy.ops.ed.undo()
    assert snapshot() == before
    ops.generate(seed=3)
    assert len(active().objects) == 5


def test_refusals_say_what_to_do_and_change_nothing():
    refused("Select a floor", ops.generate)
    bpy.ops.mesh.primitive_cube_add()
    refused("Select a floor", ops.generate)
    bpy.ops.object.delete()
    floor, _ = add_room(BOX)
    refused("Select the furniture", ops.rearrange)
    select(floor)
    refused("Select the furniture", ops.rearrange)
    refused("Unknown category 'yacht'", ops.add_piece, category="yacht")
    select(add_box("Cube", (2, 0.8, 0.8), (2, 2, 0)))
    refused("give it a category", ops.rearrange)
    ops.read_room()
    active().debara.entries.add().category = "yacht"
    refused("Use one of", ops.generate)


def test_a_selection_that_cannot_fit_is_left_alone():
    add_room(BOX)
    select(*(add_box("Bed", (1.9, 2.1, 0.9), (2 + 0.05 * index, 2.5, 0)) for index in range(4)))
    refused("Nothing was moved", ops.rearrange)


@pytest.mark.parametrize("index", range(8))
def test_a_room_file_survives_import_and_export(tmp_path, index):
    room = make_room(8, index)
    write_records(tmp_path / "room.json", [room_record(room)])
    ops.import_room(filepath=str(tmp_path / "room.json"))
    back = exported()
    assert floor_of(back).symmetric_difference(floor_of(room)).area < 0.01
    assert (len(back.doors), len(back.windows), back.room_type) == (len(room.doors), len(room.windows), room.room_type)
    assert back.height == pytest.approx(room.height)
    assert len(back.pieces) == len(room.pieces)
    for piece in room.pieces:
        twin = min(
            (p for p in back.pieces if p.category == piece.category),
            key=lambda p: math.dist(p.position, piece.position),
        )
        assert (*twin.position, *twin.size) == pytest.approx((*piece.position, *piece.size), abs=1e-3)
        assert math.cos(math.radians(twin.yaw - piece.yaw)) > 0.99999
