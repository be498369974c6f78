import math
from dataclasses import replace

import bmesh
import bpy
import pytest
import shapely
from mathutils import Matrix
from scene_support import active, exported, named, ops, select, snapshot, want
from support import BOX, assert_usable, footprint

from debara_blender.blender.store import stored
from debara_blender.blender.ui import overlay
from debara_blender.layout.room import Opening
from samples.modelling import add_box, add_mesh, add_room, floor_of, prism, sheet


def area():
    return floor_of(exported()).area


def categories():
    return sorted(piece.category for piece in exported().pieces)


def add_flat(level=0.0):
    """Rooms of 12 and 20 m², with a door between them."""
    walls = shapely.box(-0.2, -0.2, 8.3, 4.2) - shapely.box(0, 0, 3, 4) - shapely.box(3.1, 0, 8.1, 4)
    faces = [
        *prism(walls - shapely.box(2.9, 1, 3.2, 1.9), level, level + 2.05),
        *prism(walls, level + 2.05, level + 2.6),
    ]
    add_mesh("Cube", faces)
    return add_mesh("Cube", prism(shapely.box(-0.2, -0.2, 8.3, 4.2), level - 0.25, level))


def add_empty(name, *children):
    empty = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(empty)
    for child in children:
        child.parent = empty
    return empty


def sofa_parts(x=2.0, y=2.0):
    """Its front is +X."""
    return add_box("Cube", (0.9, 2, 0.4), (x, y, 0)), add_box("Cube", (0.2, 2, 0.45), (x - 0.35, y, 0.4))


def test_find_rooms_lists_every_room_of_every_storey_once():
    add_flat(), add_flat(2.85)
    add_mesh("Plane", sheet(shapely.box(-20, -20, 20, 20), -0.1))
    add_box("Toilet", (0.4, 0.65, 0.8), (1, 3.6, 2.85))
    for _ in range(2):
        ops.find_rooms()
        found = [
            (round(r.debara.level, 2), round(r.debara.area), r.debara.room_type)
            for r in stored.rooms_of(bpy.context.scene)
        ]
        assert found == [(0, 20, "LIVING_ROOM"), (0, 12, "BEDROOM"), (2.85, 20, "LIVING_ROOM"), (2.85, 12, "BATHROOM")]
    bpy.context.scene.cursor.location = 5, 2, 2.85
    ops.read_room()
    ops.generate()
    assert (exported().height, len(exported().doors)) == (pytest.approx(2.6, abs=0.03), 1)
    assert min(obj.location.z for obj in active().objects) == pytest.approx(2.85)


def test_each_room_keeps_its_list_and_follows_the_selection():
    add_flat()
    for x, category in ((1, "desk"), (5, "sofa")):
        bpy.context.scene.cursor.location = x, 2, 0
        ops.read_room()
        want(**{category: 1})
        ops.generate()
    select(named("Desk"))
    assert (area(), categories()) == (pytest.approx(12), ["desk"])
    assert [entry.category for entry in active().debara.entries] == ["desk"]


def test_a_selected_floor_comes_before_the_cursor():
    add_room(BOX)
    ops.read_room()
    select(add_mesh("Plane", sheet(shapely.box(20, 0, 25, 5), 1)))
    ops.generate()
    assert area() == pytest.approx(25)


def test_selected_walls_come_before_the_cursor():
    add_room(BOX)
    floor, walls = add_room(replace(BOX, floor=((0, 0), (3, 0), (3, 4), (0, 4))))
    floor.location.x = walls.location.x = 10
    select(walls)
    assert area() == pytest.approx(12)


def test_a_room_follows_its_meshes_even_while_they_are_hidden():
    floor, walls = add_room(BOX)
    ceiling = add_mesh("Plane", sheet(floor_of(BOX), 2.45))
    walls.modifiers.new("Weld", "WELD")
    ops.read_room()
    ceiling.hide_set(True)
    walls.hide_viewport = True
    for obj in (floor, walls, ceiling):
        obj.scale.x, obj.location.y = 1.2, 30
    room = exported()
    assert (floor_of(room).area, room.height, len(room.doors)) == (pytest.approx(21.6), 2.45, 1)
    assert walls.hide_viewport


def test_faces_in_edit_mode_give_the_outline():
    floor = add_mesh("Plane", [[(x, 0, 0), (x + 3, 0, 0), (x + 3, 4, 0), (x, 4, 0)] for x in (0, 3, 6)])
    select(floor)
    bpy.ops.object.mode_set(mode="EDIT")
    mesh = bmesh.from_edit_mesh(floor.data)
    for index, face in enumerate(mesh.faces):
        face.select = index > 0
    bmesh.ops.translate(mesh, verts=[v for v in mesh.verts if v.co.x == 9], vec=(1, 0, 0))
    bmesh.update_edit_mesh(floor.data)
    ops.read_room()
    assert area() == pytest.approx(28)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert area() == pytest.approx(28)


def test_a_closed_curve_gives_the_outline():
    bpy.ops.curve.primitive_bezier_circle_add(radius=2.5, location=(3, 1, 0.5))
    assert area() == pytest.approx(math.pi * 2.5**2, rel=0.01)
    bpy.context.object.scale = 2, 1, 1
    assert area() == pytest.approx(2 * math.pi * 2.5**2, rel=0.01)


def test_a_cube_seen_from_inside():
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 1.3))
    bpy.context.object.scale = 5, -4, 2.6
    assert (area(), exported().height) == (pytest.approx(20), 2.6)


def test_pillars_stairs_and_fixtures():
    add_room(BOX)
    add_box("Cube", (0.4, 0.4, 2.6), (2, 2, 0))
    add_mesh(
        "Cube",
        [
            f
            for step in range(8)
            for f in prism(shapely.box(3.6, 0.25 * step, 4.5, 0.25 * step + 0.25), 0, 0.2 * step + 0.2)
        ],
    )
    add_box("Heizkörper", (1, 0.1, 0.6), (1, 3.94, 0.15))
    add_box("outdoorTiles", (0.9, 0.04, 2), (3, 4.22, 0))
    room = exported()
    assert (len(room.holes), len(room.doors), categories()) == (1, 1, ["obstacle", "radiator"])
    assert footprint(next(p for p in room.pieces if p.category == "obstacle")).area == pytest.approx(1.8, abs=0.1)


def test_furniture_joined_to_the_walls_is_in_the_way():
    floor, walls = add_room(BOX)
    select(walls, floor, *sofa_parts())
    bpy.ops.object.join()
    assert area() == pytest.approx(18)
    assert shapely.union_all([footprint(p) for p in exported().pieces]).contains(shapely.box(1.6, 1.1, 2.4, 2.9))


@pytest.mark.parametrize("factor", [100, 0.5, 1000, 39.37])
def test_a_wrong_scale_is_noticed_and_set_without_touching_the_meshes(factor):
    for obj in add_room(BOX):
        obj.data.transform(Matrix.Scale(factor, 4))
    before, _ = snapshot()
    with pytest.raises(RuntimeError, match="Set Scale"):
        ops.generate()
    ops.set_scale()
    assert snapshot()[0] == before
    ops.generate(room_type="BEDROOM")
    assert area() == pytest.approx(18, rel=0.01)
    assert 1.9 < named("Double Bed").dimensions.y / factor < 2.3
    assert_usable(exported(), exported().pieces)


def test_low_walls_at_true_scale_can_be_kept():
    _, walls = add_room(BOX)
    walls.scale.z = 0.45
    ops.read_room()
    assert active().debara.scale_in_doubt
    ops.set_scale(scale=1)
    assert (area(), exported().height) == (pytest.approx(18), None)


def test_a_bare_floor_with_furniture_is_not_taken_for_a_model():
    add_mesh("Plane", sheet(floor_of(BOX), 0))
    sofa_parts()
    bpy.ops.mesh.primitive_cube_add(location=(3.4, 2.9, 0))
    assert (area(), categories()) == (pytest.approx(18), ["obstacle", "obstacle"])
    assert not active().debara.scale_in_doubt


def test_each_piece_is_found_once_however_it_is_built():
    add_room(replace(BOX, floor=((0, 0), (9, 0), (9, 6), (0, 6))))
    sofa = add_empty("loungeSofa", *sofa_parts())
    wardrobe = add_box("Armoire", (1.2, 0.6, 2), (5, 5.7, 0))
    add_box("door", (0.55, 0.02, 1.9), (0.3, -0.31, 0)).parent = wardrobe
    table = add_box("table", (1.4, 0.8, 0.75), (5, 2, 0))
    for y in (-0.6, 0.6):
        add_box("Stuhl", (0.45, 0.45, 0.9), (0, y, 0)).parent = table
    add_empty("Furniture", sofa, wardrobe, table)
    asset, instance = bpy.data.collections.new("A17"), add_empty("Empty")
    asset.objects.link(part := add_box("Cube", (0.45, 0.4, 0.5), (8, 5, 0)))
    bpy.context.scene.collection.objects.unlink(part)
    asset.asset_mark()
    asset.asset_data.tags.new("bedside table")
    instance.instance_type, instance.instance_collection = "COLLECTION", asset
    assert categories() == ["dining_chair", "dining_chair", "dining_table", "nightstand", "sofa", "wardrobe"]
    assert next(p for p in exported().pieces if p.category == "sofa").yaw == pytest.approx(90)


def test_corrections_are_remembered(tmp_path):
    add_room(BOX)
    seat, back = sofa_parts()
    select(seat, back)
    bpy.ops.object.join()
    ops.read_room()
    assert [(seen.object_name, seen.category) for seen in active().debara.seen] == [(seat.name, "obstacle")]
    ops.mark(mark="sofa")
    ops.turn_front()
    seat.rotation_euler.z = math.radians(20)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    ((category, yaw),) = [(piece.category, piece.yaw) for piece in exported().pieces]
    assert (category, yaw) == ("sofa", pytest.approx(200))
    ops.mark(mark="IGNORED")
    assert categories() == []


def test_marks_and_markers_correct_the_plan():
    add_room(replace(BOX, doors=(), windows=(Opening((4.5, 1), (4.5, 2), 0.4),)))
    select(add_box("Cube", (0.1, 1, 2), (4.55, 1.5, 0)))
    ops.mark(mark="DOOR")
    for role, cursor in (("WINDOW", (2, 3.7, 0)), ("KEEP_CLEAR", (2, 2, 0))):
        bpy.context.scene.cursor.location = cursor
        ops.add_marker(role=role, width=1.2)
    ops.generate(room_type="OFFICE")
    room = exported()
    assert (len(room.doors), [sorted([window.start, window.end]) for window in room.windows]) == (
        1,
        [[(1.4, 4), (2.6, 4)]],
    )
    assert_usable(room, room.pieces)
    lines = overlay.plan_lines(active().debara.plan, 0.0, 1.0)
    assert lines[overlay.DOOR][:, 0].min() == pytest.approx(3.6, abs=0.01)
    assert lines[overlay.OBSTACLE][:, :2].mean(axis=0) == pytest.approx((2, 2), abs=0.2)
