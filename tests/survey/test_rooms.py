"""Rooms are read from triangles alone, whatever real scenes have around and inside them."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from plans import random_plan
from support import BOX

from debara_blender.errors import DebaraError
from debara_blender.geometry.boxes import Boxes
from debara_blender.geometry.plan import Plan
from debara_blender.layout.room import Opening
from debara_blender.survey.cuts import meets_box
from debara_blender.survey.survey import Survey
from samples import traits
from samples.faces import fence, floor_of, prism, sheet
from samples.traits import TRAITS, Site, bare_site

ROOM = replace(BOX, windows=(Opening((4.5, 1), (4.5, 2.4), 0.9),))


def block(x0, x1, y0, y1, z0, z1):
    return prism(shapely.box(x0, y0, x1, y1), z0, z1)


def site_of(*meshes, room=None):
    rng = np.random.default_rng(0)
    site = bare_site(room, rng) if room else Site(ROOM, rng)
    for mesh in meshes:
        site.add(*mesh) if isinstance(mesh, tuple) else site.add(mesh)
    return site


def readings(site, factor=1):
    survey = Survey.at_likely_scale(site.shapes(lambda points: points * factor), 1.0)
    return [survey.read(space) for space in survey.rooms()]


def misreading(seed):
    rng = np.random.default_rng(seed)
    room = random_plan(rng)
    site, drawn = bare_site(room, rng), [trait for trait in TRAITS if rng.random() < 0.3]
    for trait in drawn:
        trait(site)
    turn, shift = np.exp(1j * rng.uniform(0, 7)), rng.uniform(-30, 30, 3)

    def place(points):
        flat = (points[:, 0] + 1j * points[:, 1]) * turn
        return np.column_stack([flat.real, flat.imag, points[:, 2]]) + shift

    survey = Survey.at_likely_scale(site.shapes(place), 1.0)
    inside = place(np.array([[*floor_of(room).point_on_surface().coords[0], 0]]))[0]
    reading = survey.read(survey.space_at(tuple(inside)))
    got = (
        survey.scale,
        len(survey.rooms()),
        len(reading.room.doors),
        len(reading.room.windows),
        len(reading.room.pieces),
    )
    wanted = 1, 1 + (traits.storey_below in drawn), len(room.doors), len(room.windows), 0
    area, level = reading.space.floor.area / floor_of(room).area, reading.level - shift[2]
    if got != wanted or abs(area - 1) > 0.03 or abs(level) > 0.005:
        return f"{seed} {[trait.__name__ for trait in drawn]}: {got} for {wanted}, area {area:.2f}, level {level:.2f}"
    return None


def test_random_plans_with_random_traits():
    wrong = list(filter(None, map(misreading, range(80))))
    assert len(wrong) <= 4, "\n".join(wrong)


@pytest.mark.parametrize("factor", [0.01, 0.1, 0.5, 1.5, 2, 3, 4, 39.37, 100, 1000])
@pytest.mark.parametrize("covered", [False, True])
def test_a_wrong_scale_is_noticed(factor, covered):
    site = site_of(room=ROOM)
    if covered:
        traits.ceiling(site)
    (reading,) = readings(site, factor)
    assert reading.scale * factor == pytest.approx(1, rel=0.06)
    assert (len(reading.room.doors), len(reading.room.windows)) == (1, 1)


@pytest.mark.parametrize(("width", "height"), [(2, 2.3), (9, 4.5), (14, 6)])
def test_a_small_room_and_a_hall_are_believed_by_their_doors(width, height):
    room = replace(BOX, floor=((0, 0), (width, 0), (width, 0.8 * width), (0, 0.8 * width)), height=height)
    assert readings(site_of(room=room))[0].scale == 1


@pytest.mark.parametrize("size", [0.2, 1, 3])
def test_a_corner_set_on_a_plinth_and_a_backdrop(size):
    walls = block(-0.2, 0, 0, 4.2, -0.4, 2.7), block(0, 4, 4, 4.2, -0.4, 2.7)
    (reading,) = readings(site_of(*walls, block(0, 4, 0, 4, -0.4, 0), sheet(shapely.box(-15, -15, 15, 15), -0.4)), size)
    assert reading.scale * size == pytest.approx(1, rel=0.12)
    assert (reading.space.floor.area / (reading.scale * size) ** 2, reading.level) == pytest.approx((16, 0), abs=0.1)
    assert (reading.room.doors, reading.room.windows, len(reading.room.open_sides)) == ((), (), 2)


def test_an_attic_keeps_its_low_part_and_knows_its_slopes():
    profile = [(0, 0), (6, 0), (6, 0.9), (3, 3), (0, 0.9)]
    gables = [[(x, y, z) for y, z in profile] for x in (0, 5)]
    shell = [[(0, *a), (5, *a), (5, *b), (0, *b)] for a, b in zip(profile[1:], profile[2:] + profile[:1], strict=True)]
    rafters = [[(x, 0, 0.7), (x, 3, 2.8), (x, 3, 3), (x, 0, 0.9)] for x in (0.9, 1, 2.9, 3)]
    (reading,) = readings(site_of(block(-0.2, 5.2, -0.2, 6.2, -0.2, 0), gables, shell, rafters))
    room, plan = reading.room, Plan(reading.room)
    assert (reading.space.floor.area, room.pieces, room.windows, room.doors) == (pytest.approx(30), (), (), ())
    spots = Boxes.of(plan.to_local(np.array([2 + 0.5j, 2 + 3j, 2 + 5j])), 1, 0.01, 0.01)
    assert plan.ceilings.over(spots) == pytest.approx([1.25, 3, 1.6], abs=0.02)


def test_each_side_of_a_split_level_is_a_room():
    outer = shapely.box(-0.2, -0.2, 10.2, 5.2) - shapely.box(0, 0, 5, 5) - shapely.box(5.2, 0, 10, 5)
    floors = block(0, 5, 0, 5, -0.25, 0), block(5.2, 10, 0, 5, -1, -0.75)
    found = readings(site_of(prism(outer, -0.75, 2.7), *floors, block(-0.2, 10.2, -0.2, 5.2, 2.7, 2.9)))
    assert [(round(r.space.floor.area), round(r.level, 2)) for r in found] == [(24, -0.75), (25, 0)]


def test_a_stairwell_is_no_floor_and_a_podium_is_in_the_way():
    site = site_of(block(3, 4.5, 2.2, 4, 0, 0.15), room=ROOM)
    site.meshes[1] = "Slab", prism(site.around(0.24) - shapely.box(0, 2, 1.2, 4), -0.2, 0)
    (reading,) = readings(site)
    assert reading.space.floor.area == pytest.approx(18 - 2.4, abs=0.05)
    assert [found.piece.size[2] for found in reading.found] == [pytest.approx(0.15)]


def test_a_balcony_is_a_room_and_a_doorstep_is_none():
    balcony = shapely.box(0, 4.24, 4, 6)
    parapet = prism(balcony.buffer(0.1, join_style="mitre") - balcony - shapely.box(-1, 0, 5, 4.24), 0, 1)
    found = readings(
        site_of(parapet, block(-0.1, 4.1, 4.24, 6.1, -0.1, 0), block(0, 2, -1.7, -0.24, -0.1, 0), room=ROOM)
    )
    assert [(round(r.space.floor.area), r.space.outdoors) for r in found] == [(18, False), (7, True)]


def test_a_tree_of_crossed_planes_holds_no_room():
    planes = fence([shapely.LineString([(8, 2), (11.4, 2)]), shapely.LineString([(9.7, 0.3), (9.7, 3.7)])], 0, 6)
    bed = sheet(shapely.Point(9.7, 2).buffer(1.6), 0)
    assert [round(reading.space.floor.area) for reading in readings(site_of(planes, bed, room=ROOM))] == [18]


def three_walls():
    walls = shapely.box(-0.2, -0.2, 5.2, 4) - shapely.box(0, 0, 5, 4)
    return prism(walls, 0, 2.6), block(-3, 8, -3, 8, -0.2, 0)


@pytest.mark.parametrize("name", ["Glass", "Window", "IfcPlate/Glazed"])
def test_a_glass_front_is_a_window(name):
    (reading,) = readings(site_of(*three_walls(), (block(0, 5, 4, 4.03, 0, 2.6), name)))
    assert (round(reading.space.floor.area), len(reading.room.windows), reading.room.doors) == (20, 1, ())


def test_niches_and_mouldings_are_no_openings():
    niche = prism(shapely.box(0, 4, 5, 4.4) - shapely.box(2, 4, 3, 4.2), 0.9, 1.8)
    north = [*block(0, 5, 4, 4.4, 0, 0.9), *niche, *block(0, 5, 4, 4.4, 1.8, 2.6)]
    mouldings = block(0, 0.12, 0, 4, 0, 0.35), block(0, 0.12, 0, 4, 2.3, 2.6)
    (reading,) = readings(site_of(*three_walls(), north, *mouldings))
    assert (reading.room.windows, reading.room.doors) == ((), ())


@pytest.mark.parametrize(
    "door",
    [(block(1, 1.85, 3.97, 3.99, 0.02, 2.05), "Group"), ([[(1, 4, 0), (1.85, 4, 0), (1.85, 4.001, 0)]], "Door")],
    ids=["an unnamed leaf", "a line"],
)
def test_a_door_on_a_wall_with_no_hole(door):
    (reading,) = readings(site_of(door, room=replace(ROOM, doors=())))
    assert [sorted([each.start[0], each.end[0]]) for each in reading.room.doors] == [pytest.approx([1, 1.85], abs=0.03)]


@pytest.mark.parametrize("recess", [0.005, 0.015, 0.05])
def test_a_closed_leaf_in_a_short_wall_is_a_door(recess):
    room = replace(ROOM, floor=((0, 0), (2, 0), (2, 4), (0, 4)), doors=(Opening((0.5, 0), (1.4, 0)),), windows=())
    site = site_of(block(0.5, 1.4, -recess - 0.04, -recess, 0, 2.1), room=room)
    (reading,) = readings(site)
    assert len(reading.room.doors) == 1


def test_an_open_leaf_makes_no_second_door():
    room = replace(ROOM, doors=(Opening((0.05, 0), (0.85, 0)),))
    (reading,) = readings(site_of((block(0.05, 0.09, 0, 0.8, 0, 2.03), "Door"), room=room))
    assert len(reading.room.doors) == 1


@pytest.mark.parametrize("noise", [0.001, 0.004, 0.012])
@pytest.mark.parametrize("furnished", [False, True])
def test_a_rough_scan(noise, furnished):
    """A scanner sees no floor under a bed, and no wall behind it."""
    outline, bed = shapely.box(0, 0, 4, 3.5), shapely.box(0, 0, 2 * furnished, 1.6)
    rings = [shapely.segmentize((outline - bed if z < 5 else outline).exterior, 0.1) for z in range(25)]
    walls = [face for z, ring in enumerate(rings) for face in fence([ring], z / 10, z / 10 + 0.1)]
    tiles = [shapely.box(x / 10, y / 10, x / 10 + 0.1, y / 10 + 0.1) for x in range(40) for y in range(35)]
    site = site_of([*walls, *(face for tile in tiles for face in sheet(tile, 0.5 * bed.contains(tile.centroid)))])

    def roughened(points):
        welded, index = np.unique(points.round(4), axis=0, return_inverse=True)
        return (welded + np.random.default_rng(0).normal(0, noise, welded.shape))[index.ravel()]

    survey = Survey.at_likely_scale(site.shapes(roughened), 1.0)
    (space,) = survey.rooms()
    room = survey.read(space).room
    assert (space.floor.area, space.level) == (pytest.approx(14, rel=0.04), pytest.approx(0, abs=0.02))
    assert (room.doors, room.windows, len(room.pieces)) == ((), (), furnished)


def test_a_leaning_wall_bounds_the_room_where_it_is_closest():
    leaning = [[(x, y - 0.05 * z, z) for x, y, z in face] for face in block(-0.2, 5.2, 4, 4.2, 0, 2.6)]
    (reading,) = readings(site_of(*three_walls(), leaning))
    assert reading.space.floor.bounds[3] == pytest.approx(3.87, abs=0.02)
    assert (reading.room.doors, reading.room.windows) == ((), ())


def test_what_a_box_cuts_is_told_exactly():
    site = site_of(room=ROOM)
    traits.skirting(site)
    (reading,) = readings(site)

    def cuts(y, bottom=0.0):
        return reading.solid.cut_by(Boxes.of(2 + 1j * y, 1, 1, 0.6, bottom, 1)) is not None

    assert [cuts(3.67), cuts(3.695), cuts(3.695, 0.2), cuts(3.72, 0.2)] == [False, True, False, True]
    assert max(jut.position[2] + jut.size[2] for jut in reading.room.juts) == pytest.approx(0.11, abs=0.03)


def test_the_box_test_agrees_with_sampling():
    rng = np.random.default_rng(0)
    triangles, half = rng.normal(0, 1, (3, 400, 3)) + rng.normal(0, 1, (400, 3)), np.array([0.7, 0.4, 0.9])
    points = np.einsum("sc,ctk->stk", rng.dirichlet([0.5] * 3, 4000), triangles)
    depth = (half - abs(points)).min(axis=2).max(axis=0)
    meets = meets_box(triangles, half)
    assert meets[depth > 0].all() and not meets[depth < -0.06].any()
    assert 50 < meets.sum() < 350


@pytest.mark.parametrize(
    ("mesh", "cause"),
    [(block(0, 9, 0, 0.2, 0, 2.6), "walls enclose no floor"), (sheet(shapely.box(0, 0, 9, 0.7), 0), "0.8 m wide")],
)
def test_a_scene_with_no_room_is_told_why(mesh, cause):
    with pytest.raises(DebaraError, match=cause):
        Survey(site_of(mesh).shapes(), 1.0).rooms()
