import pytest
from rule_support import SOUND, at, blemish, faults, pose, settled

from debara_blender.rules.base.faults import Fault

SOFA, TABLE = at("sofa", 2.25, 3.544), at("coffee_table", 2.25, 2.45)


def test_a_coffee_table_stands_before_the_sofa():
    assert faults(SOFA, TABLE) == [SOUND, SOUND]
    assert faults(SOFA, at("coffee_table", 2.25, 1.6))[1] == Fault.ASTRAY


def test_a_side_table_is_within_reach():
    assert faults(SOFA, at("side_table", 3.55, 3.6))[1] == SOUND
    assert faults(SOFA, at("side_table", 3.9, 3.6))[1] == Fault.ASTRAY


def test_both_are_drawn_to_their_places():
    _, coffee, side = settled(SOFA, at("coffee_table", 2.4, 2.45), at("side_table", 3.65, 3.5))
    assert [*pose(coffee), *pose(side)] == pytest.approx([*pose(TABLE), 3.49, 3.5, 0])


def test_an_armchair_had_better_turn_to_the_company():
    turned_in, turned_out = (blemish(SOFA, TABLE, at("armchair", 3.5, 2.3, yaw)) for yaw in (270, 90))
    assert turned_in + 0.1 < turned_out
