import pytest
from rule_support import SOUND, at, blemish, faults, pose, settled

from debara_blender.rules.base.faults import Fault


def test_a_piece_beyond_the_walls_is_outside():
    assert faults(at("plant", 6, 2)) == [Fault.OUTSIDE]


def test_a_wardrobe_has_its_back_to_a_wall():
    assert [faults(at("wardrobe", 2, y))[0] for y in (3.65, 3.4)] == [SOUND, Fault.OFF_WALL]


def test_a_table_is_square_to_the_walls_but_an_armchair_need_not_be():
    assert faults(at("dining_table", 2.5, 2, 10)) == [Fault.ASKEW]
    assert faults(at("armchair", 2.5, 2, 10)) == [SOUND]


def test_what_is_nearly_square_is_squared():
    assert [settled(at("armchair", 2.5, 2, yaw))[0].yaw for yaw in (100, 135)] == pytest.approx([90, 135])


def test_a_small_gap_behind_is_closed_and_a_large_one_left():
    assert [settled(at("sideboard", 2, y))[0].position[1] for y in (3.6, 3)] == pytest.approx([3.794, 3])


def test_a_wardrobe_slides_into_a_near_corner():
    assert pose(settled(at("wardrobe", 3.85, 3.694))[0]) == pytest.approx((3.994, 3.694, 0))


def test_a_shower_is_better_in_a_corner():
    ballast = at("dining_table", 2.25, 2)  # so that the room is as bare either way
    cornered, adrift = (blemish(ballast, at("shower", x, 3.6)) for x in (4.1, 2.25))
    assert cornered + 0.3 < adrift
