"""No placed piece cuts the scene's triangles, whatever the plan was read as; and far geometry is left alone."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
import shapely
from scene_support import active, exported, named, ops, want
from support import BOX

from benchmarks.scenes import GRAZE, tree_of
from debara_blender.blender.scene import gather, meshes
from debara_blender.survey.shell import building
from samples.modelling import add_box, add_mesh, add_room, prism


def cuts():
    bpy.context.view_layer.update()
    objects = [obj for obj in bpy.context.scene.objects if obj.type == "MESH"]
    scene = [(obj.name, tree_of(obj)) for obj in objects if not obj.debara.token]
    pieces = [(obj.name, tree) for obj in objects if obj.debara.token and (tree := tree_of(obj, GRAZE))]
    assert pieces
    return [(piece, name) for piece, tree in pieces for name, other in scene if tree.overlap(other)]


def soffit():
    add_box("Ceiling", (4.9, 4.4, 0.1), (2.25, 2, 2.6))
    add_mesh("Soffit", prism(shapely.box(0, 0, 4.5, 4) - shapely.box(0.7, -1, 5, 3.3), 1.9, 2.6))


def slope():
    add_mesh("Roof", [[(0, 0, 2.6), (4.5, 0, 2.6), (4.5, 2, 2.6), (0, 2, 2.6)]])
    add_mesh("Roof", [[(0, 2, 2.6), (4.5, 2, 2.6), (4.5, 4, 1.1), (0, 4, 1.1)]])


def skirting():
    add_mesh("Trim", prism(shapely.box(0, 0, 4.5, 4) - shapely.box(0.04, -1, 4.46, 3.96), 0, 0.12))


@pytest.mark.parametrize("trait", [soffit, slope, skirting])
@pytest.mark.parametrize("misread", [False, True])
def test_nothing_cuts_the_building_in_any_variation(trait, misread, monkeypatch):
    if misread:
        monkeypatch.setattr(building, "ceilings_of", lambda *_: ())
        monkeypatch.setattr(building, "traced_juts", lambda *_: [])
        monkeypatch.setattr(building, "traced_obstacles", lambda *_: [])
    building.forget_buildings()
    add_room(BOX), trait()
    want(double_bed=1, nightstand=2, wardrobe=1, bookshelf=1, ceiling_lamp=1)
    ops.generate(seed=1)
    assert "Double Bed" in active().objects
    for _ in range(3):
        if active().objects:
            assert cuts() == []
        ops.variation(step=1)
    building.forget_buildings()


def test_check_room_finds_a_wardrobe_in_the_roof():
    add_room(BOX), slope()
    add_box("Wardrobe", (1.2, 0.6, 2), (2, 3.69, 0))
    ops.check_room()
    assert [(f.object_name, f.complaint) for f in active().debara.findings] == [
        ("Wardrobe", "is in a wall or the ceiling")
    ]


def test_new_chairs_and_lamps_clear_the_artists_table_and_what_is_on_it():
    add_room(replace(BOX, floor=((0, 0), (6, 0), (6, 5), (0, 5))))
    add_box("Dining Table", (1.5, 0.9, 0.75), (3.4, 2.6, 0))  # solid, as in a scan
    add_box("Sideboard", (1.6, 0.45, 0.8), (3, 4.77, 0))
    add_box("Bowl", (0.5, 0.3, 0.1), (3, 4.77, 0.8))
    want(dining_table=1, dining_chair=4, sideboard=1, table_lamp=1)
    ops.generate(seed=1)
    assert cuts() == []
    assert sum(obj.debara.mark == "dining_chair" for obj in active().objects) == 4


def test_far_geometry_is_neither_counted_nor_copied_again(monkeypatch):
    add_room(BOX)
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=7, location=(30, 0, 0))
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=150, y_subdivisions=150, size=90, location=(0, 0, -0.1))
    bpy.ops.object.select_all(action="DESELECT")
    monkeypatch.setattr(gather, "MAX_TRIANGLES", 30_000)
    ops.generate(seed=1)
    copied, copy = [], meshes.Geometry.of
    monkeypatch.setattr(meshes.Geometry, "of", lambda obj: copied.append(obj.name) or copy(obj))
    ops.generate(seed=2)
    assert copied and not {"Icosphere", "Grid", "Walls"} & set(copied)
    named("Walls").data.transform(np.diag([1.2, 1, 1, 1]).tolist())
    named("Floor").scale.x = 1.2
    named("Walls").data.update()
    assert shapely.Polygon(exported().floor).area == pytest.approx(21.6)


def test_a_room_with_no_door_says_so(capfd):
    add_room(replace(BOX, doors=()))
    ops.generate(seed=1)
    assert "No door was found" in capfd.readouterr().out
    ops.add_marker(role="DOOR")
    ops.generate(seed=1)
    assert "No door was found" not in capfd.readouterr().out
