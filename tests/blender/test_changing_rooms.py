"""Layouts stay sound when the room changes under them: locks, walls, partitions, zones and models."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
import shapely
from scene_support import active, exported, named, ops, pose, refused, select
from support import BOX, assert_usable, footprint

from debara_blender.blender.scene.pieces import stand_ins
from debara_blender.blender.store import stored
from debara_blender.catalogue.categories import CATALOGUE
from debara_blender.layout.room import Piece
from samples.modelling import add_box, add_mesh, add_room, prism

LOUNGE = replace(BOX, floor=((0, 0), (5, 0), (5, 4.5), (0, 4.5)))


def findings():
    ops.check_room()
    return [(finding.object_name, finding.complaint) for finding in active().debara.findings]


def all_pieces():
    """Of every room, measured from the objects."""
    bpy.context.view_layer.update()
    objects = [obj for obj in bpy.context.scene.objects if obj.debara.token]
    return [Piece(o.debara.mark, o.dimensions[:], o.location[:], np.degrees(o.rotation_euler.z)) for o in objects]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rearranged", [False, True])
def test_every_variation_is_sound_around_a_locked_piece(seed, rearranged):
    add_room(LOUNGE)
    ops.read_brief(text="sofa, coffee table, 2 armchairs, tv stand, bookshelf")
    ops.generate(seed=seed)
    if rearranged:
        select(*active().objects)
        ops.rearrange(seed=seed + 1)
    ops.lock(object_name="Sofa")
    sofa, layouts = pose(named("Sofa")), set()
    for index in [*range(2, len(active().debara.variations)), 1]:
        ops.variation(index=index)
        assert pose(named("Sofa")) == sofa
        assert_usable(LOUNGE, all_pieces())
        assert named("Coffee Table").matrix_world.translation.xy[:] == pytest.approx(
            named("Sofa").location.xy[:], abs=1.8
        )
        layouts.add(frozenset(all_pieces()))
    assert len(layouts) > 1


def push_in_the_wall_behind(obj, metres):
    """Returns the room that is left."""
    back = np.round([-np.sin(obj.rotation_euler.z), np.cos(obj.rotation_euler.z)])
    corners = np.array(LOUNGE.floor, float)
    line = (corners @ back).max()
    for part in (named("Walls"), named("Floor")):
        for vertex in part.data.vertices:
            if np.dot(vertex.co.xy, back) > line - 0.01:
                vertex.co.xy = np.subtract(vertex.co.xy, metres * back)
    corners[corners @ back > line - 0.01] -= metres * back
    return replace(LOUNGE, floor=tuple(map(tuple, corners)), doors=()), -metres * back


@pytest.fixture
def bedside():
    add_room(LOUNGE)
    ops.read_brief(text="double bed, 2 nightstands, 2 table lamps")
    ops.generate(seed=2)


@pytest.mark.parametrize("metres", [0.15, 0.4, 0.7])
def test_a_moved_wall_is_found_out_and_tidy_shifts_the_group_together(bedside, metres):
    room, shift = push_in_the_wall_behind(named("Double Bed"), metres)
    in_the_wall = {name for name, complaint in findings() if "in a wall" in complaint}
    assert in_the_wall >= {"Double Bed", "Nightstand", "Nightstand.001"}
    before = {obj: np.array(obj.location.xy) for obj in active().objects}
    select(*active().objects)
    ops.rearrange(strength=0.2)
    assert list(active().debara.findings) == []
    assert_usable(room, all_pieces())
    for obj, place in before.items():
        assert np.array(obj.location.xy) - place == pytest.approx(shift, abs=0.03)


def test_variations_and_generate_follow_a_moved_wall(bedside):
    room, _ = push_in_the_wall_behind(named("Double Bed"), 0.7)
    for index in (2, 1):
        ops.variation(index=index)
        assert_usable(room, all_pieces())
    ops.generate(seed=3)
    assert len(all_pieces()) == 5


def test_a_piece_parked_outside_is_no_longer_in_the_room(bedside):
    named("Table Lamp").location = 5.6, 2, 0
    assert [piece.category for piece in exported().pieces].count("table_lamp") == 1


def test_findings_go_with_their_pieces(bedside):
    add_box("Stool", (0.4, 0.4, 0.5), (0.6, 0.4, 0))
    push_in_the_wall_behind(named("Double Bed"), 0.1)
    assert {"Stool", "Double Bed"} <= dict(findings()).keys()
    bpy.data.objects.remove(named("Stool"))
    bpy.context.view_layer.update()
    assert "Stool" not in {finding.object_name for finding in active().debara.findings}
    ops.generate(seed=4)
    assert list(active().debara.findings) == []


WIDE = replace(BOX, floor=((0, 0), (8, 0), (8, 4), (0, 4)))


def add_partition():
    return add_mesh("Partition", prism(shapely.box(4, 0, 4.1, 4) - shapely.box(3, 1, 5, 1.9), 0, 2.6))


@pytest.mark.parametrize("find_again", [False, True])
def test_two_rooms_that_became_one_are_furnished_once_and_can_part_again(find_again):
    add_room(WIDE)
    partition = add_partition()
    ops.furnish_all(seed=1)
    ops.activate_room(name="Room 2")
    ops.read_brief(text="desk")
    ops.activate_room(name="Room 1")
    old = {obj.session_uid for obj in bpy.data.objects if obj.debara.token}
    bpy.data.objects.remove(partition)
    if find_again:
        ops.find_rooms()
    ops.furnish_all(seed=2)
    assert [round(room.debara.area) for room in stored.rooms_of(bpy.context.scene)] == [32]
    assert old.isdisjoint(obj.session_uid for obj in bpy.data.objects)
    assert_usable(WIDE, all_pieces())
    add_partition()
    ops.find_rooms()
    assert [room.name for room in stored.rooms_of(bpy.context.scene)] == ["Room 1", "Room 2"]
    assert [entry.category for entry in bpy.data.collections["Room 2"].debara.entries] == ["desk"]


@pytest.mark.parametrize("width", [3.2, 4.6])
def test_a_zone_and_its_room_each_furnish_their_own_floor(width):
    add_room(WIDE)
    ops.furnish_all(seed=1)
    zone = shapely.box(8 - width, 0, 8, 4)
    curve = bpy.data.curves.new("Zone", "CURVE")
    spline = curve.splines.new("POLY")
    spline.points.add(3)
    spline.points.foreach_set("co", [value for xy in zone.exterior.coords[:4] for value in (*xy, 0, 1)])
    spline.use_cyclic_u = True
    bpy.context.scene.collection.objects.link(outline := bpy.data.objects.new("Zone", curve))
    select(outline)
    ops.read_room()
    active().debara.room_type = "OFFICE"
    for seed in (2, 4):
        ops.furnish_all(seed=seed)
        assert_usable(WIDE, all_pieces())
        assert "Desk" in bpy.data.collections["Room 2"].objects
        theirs = [
            p
            for p in all_pieces()
            if p.position[:2] in {o.location.xy[:] for o in stored.rooms_of(bpy.context.scene)[0].objects}
        ]
        standing = [p for p in theirs if p.position[2] < 0.01]
        assert standing and not any(footprint(piece).intersects(zone.buffer(-0.02)) for piece in standing)


LIST = "double bed, 2 nightstands, 2 table lamps, wardrobe, dresser, plant"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each model is as large as its kind can be. There is no plant, and one wardrobe fits no room."""
    folder = tmp_path_factory.mktemp("models")
    sizes = {name: CATALOGUE[name].largest for name in ("double_bed", "nightstand", "table_lamp", "dresser")}
    sizes |= {"wardrobe_a": (1, 0.5, 2), "wardrobe_b": (2.4, 0.7, 2.75), "wardrobe_c": (2.4, 0.7, 2.2)}
    for name, size in sizes.items():
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.data.libraries.write(str(folder / f"{name}.blend"), {add_box(name, size)})
    return folder


def furnish_beside(folder, seed):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.debara.folder = str(folder)
    ops.index_library()
    add_room(LOUNGE)
    ops.read_brief(text=LIST)
    ops.generate(seed=seed)


def gap_behind(obj):
    bpy.context.view_layer.update()
    back = obj.matrix_world @ (obj.dimensions.y / 2 * obj.location.__class__((0, 1, 0)))
    return shapely.Polygon(LOUNGE.floor).exterior.distance(shapely.Point(back.xy))


@pytest.mark.parametrize("seed", range(4))
def test_the_switch_to_the_library_and_back_leaves_no_fault(folder, seed):
    furnish_beside(folder, seed)
    for click in (lambda: ops.display(display="LIBRARY"), ops.variation, lambda: ops.display(display="BUILT_IN")):
        click()
        assert_usable(LOUNGE, all_pieces())
        assert [f for f in findings() if f[1] != "is cramped"] == []
        assert gap_behind(named("Double Bed")) < 0.02
        assert named("Table Lamp").location.z == pytest.approx(named("Nightstand").dimensions.z, abs=0.005) or named(
            "Table Lamp"
        ).location.z == pytest.approx(named("Dresser").dimensions.z, abs=0.005)
    assert not active().debara.seen


def test_swap_keeps_the_back_edge_and_passes_over_what_cannot_fit(folder):
    furnish_beside(folder, 1)
    ops.display(display="LIBRARY")
    widths = set()
    for _ in range(3):
        ops.swap(object_name="Wardrobe")
        assert_usable(LOUNGE, all_pieces())
        assert gap_behind(named("Wardrobe")) < 0.02
        widths.add(round(named("Wardrobe").dimensions.x, 2))
    assert widths == {1, 2.4}
    refused("no other model", ops.swap, object_name="Double Bed")


def test_only_what_the_library_lacks_is_said_to_be_stood_in_for(folder):
    furnish_beside(folder, 1)
    named("Dresser")["sku"] = 7
    ops.display(display="LIBRARY")
    assert stand_ins(bpy.context.scene, active(), active().objects) == "Built-ins stand in for Plant"
