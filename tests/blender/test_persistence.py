"""Rooms, lists, locks and variations in files that are saved, renamed, copied and appended."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from scene_support import active, named, ops, pose, refused

from debara_blender.blender.store import ownership, stored


def reopened(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.open_mainfile(filepath=str(path))


def renamed(path):
    active().name, named("Floor").name, named("Walls").name = "Gästezimmer", "床", "Cube"
    reopened(path)


def scene_copied(path):
    bpy.ops.scene.new(type="FULL_COPY")
    assert len(bpy.data.scenes) == 2
    assert active().name.endswith(".001")


def collection_copied(path):
    """As the Outliner's Duplicate Collection does it, with the first then hidden."""
    first, copy = active(), active().copy()
    for obj in first.objects:
        copy.objects.unlink(obj)
        copy.objects.link(twin := obj.copy())
        twin.data = obj.data.copy()
    bpy.context.scene.collection.children.link(copy)
    first.hide_viewport = True
    ops.activate_room(name=copy.name)


def appended(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=f"{path}/Collection/", filename="Room 1")
    bpy.ops.object.select_all(action="DESELECT")
    ops.read_room()


def layout():
    return sorted((obj.debara.mark, *np.round(obj.location, 3)) for obj in active().objects)


def assert_whole(entries, variations):
    """The list is there, the locked wardrobe stays, and the other pieces still step through the variations."""
    (room,) = [room for room in stored.rooms_of(bpy.context.scene) if not room.hide_viewport]
    assert (room, room.debara.version, len(room.debara.variations)) == (active(), 1, variations)
    assert {entry.category: entry.count for entry in room.debara.entries} == entries
    (wardrobe,) = [obj for obj in room.objects if obj.debara.mark == "wardrobe"]
    before, place = layout(), pose(wardrobe)
    ops.variation(index=2)
    assert layout() != before
    ops.variation(index=1)
    assert layout() == before
    ops.generate(seed=5)
    assert (len(room.objects), pose(wardrobe)) == (sum(entries.values()), place)


@pytest.mark.parametrize("journey", [reopened, renamed, scene_copied, collection_copied, appended])
def test_a_room_survives(bedroom, tmp_path, journey):
    ops.lock(object_name="Wardrobe")
    variations = len(active().debara.variations)
    journey(tmp_path / "комната 1.blend")
    assert_whole({"double_bed": 1, "nightstand": 2, "wardrobe": 1, "plant": 1}, variations)


def open_released(version):
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).parent / "released" / f"{version}.blend"))


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_a_released_file_opens_whole(version):
    open_released(version)
    assert_whole({"double_bed": 1, "nightstand": 2, "wardrobe": 1, "desk": 1, "office_chair": 1}, 9)


def recolour_in_place(obj):
    obj.data.materials[-1].node_tree.nodes["Principled BSDF"].inputs["Roughness"].default_value = 0.123


@pytest.mark.parametrize(
    "edit",
    [
        None,
        recolour_in_place,
        lambda obj: obj.data.shade_smooth(),
        lambda obj: setattr(obj, "pass_index", 3),
        lambda obj: obj.__setitem__("sku", "A-1"),
    ],
)
def test_edits_that_a_released_stamp_does_not_cover_are_kept(edit):
    open_released("0.2.0")
    desk = named("Desk")
    before = {obj.session_uid for obj in active().objects}
    if edit:
        edit(desk)
    identity = desk.session_uid
    ops.lock(object_name="Wardrobe")
    ops.generate(seed=3)
    kept = before & {obj.session_uid for obj in active().objects}
    assert identity in kept if edit else not kept


def test_work_on_a_copy_leaves_the_first_room_alone(bedroom):
    first, before = active(), {obj: pose(obj) for obj in active().objects}
    collection_copied(None)
    ops.generate(seed=2)
    first.hide_viewport = False
    assert {obj: pose(obj) for obj in first.objects} == before
    assert len(ownership.untouched(first)) == 5


def test_a_room_of_a_newer_format_is_refused(bedroom):
    active().debara.version = 2
    for operator in (ops.generate, ops.read_room, ops.variation, ops.add_piece, ops.clear_list, ops.remove_piece):
        refused("newer DeBaRA", operator)


def test_variations_are_not_laid_out_where_the_room_used_to_be(bedroom):
    ops.generate(seed=2, room_type="OFFICE")
    for obj in bpy.context.scene.objects:
        obj.location.x += 20
    refused("room has moved", ops.variation, index=0)


def test_a_linked_room_is_the_artists_furniture(bedroom, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "a.blend"), link=True) as (_, target):
        target.collections, target.objects = ["Room 1"], ["Floor", "Walls"]
    bpy.context.scene.collection.children.link(target.collections[0])
    for obj in target.objects:
        bpy.context.scene.collection.objects.link(obj)
    ops.complete(seed=1)
    assert not active().library
    assert "double_bed" in stored.already_there(active().debara)
    assert "double_bed" not in {obj.debara.mark for obj in active().objects}
