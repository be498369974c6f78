from dataclasses import replace

import pytest
import shapely
from support import BOX

from debara_blender.geometry.zones import without
from debara_blender.layout.room import Opening
from debara_blender.layout.roomfile import parse_room, room_record

ROOM = replace(BOX, windows=(Opening((4.5, 1), (4.5, 2), 0.9),))


def lines(openings):
    return shapely.MultiLineString([(each.start, each.end) for each in openings])


def test_what_is_cut_off_takes_its_openings_along_and_leaves_an_open_side():
    left = without(ROOM, [shapely.box(3, -1, 5, 5)])
    assert shapely.Polygon(left.floor).equals(shapely.box(0, 0, 3, 4))
    assert (left.doors, left.windows) == (ROOM.doors, ())
    assert lines(left.open_sides).hausdorff_distance(shapely.LineString([(3, 0), (3, 4)])) < 0.06
    assert parse_room(room_record(left)) == left


def test_a_zone_in_the_middle_is_a_hole_that_is_open_all_round():
    left = without(ROOM, [shapely.box(2, 1.5, 3, 2.5)])
    assert len(left.holes) == 1
    assert lines(left.open_sides).length == pytest.approx(4)


def test_slivers_and_the_smaller_part_go():
    left = without(ROOM, [shapely.box(1, 0.3, 1.5, 4)])
    assert shapely.Polygon(left.floor).equals(shapely.box(1.5, 0, 4.5, 4))


def test_zones_that_leave_nothing_or_miss_the_room_change_nothing():
    assert without(ROOM, [shapely.box(-1, -1, 9, 9)]) == ROOM
    assert shapely.Polygon(without(ROOM, [shapely.box(7, 7, 8, 8)]).floor).equals(shapely.Polygon(ROOM.floor))


def test_an_opening_that_is_cut_keeps_the_part_that_remains():
    wide = replace(BOX, windows=(Opening((0.5, 4), (4, 4), 0.6),), open_sides=(Opening((1.5, 0), (4.5, 0)),))
    left = without(wide, [shapely.box(3, -1, 5, 5)])
    (window,) = left.windows
    assert (*window.start, *window.end, window.sill) == pytest.approx((0.5, 4, 3, 4, 0.6), abs=0.06)
    assert lines(left.open_sides).length == pytest.approx(4 + 1.5, abs=0.11)


def test_a_cut_in_line_with_a_wall_is_open_only_where_there_is_no_wall():
    room = replace(BOX, floor=((0, 0), (6, 0), (6, 1.5), (4, 1.5), (4, 4), (0, 4)))
    left = without(room, [shapely.box(4, 0, 6, 1.5)])
    assert lines(left.open_sides).length == pytest.approx(1.5, abs=0.11)
