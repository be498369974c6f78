import pytest
from rule_support import SOUND, at, faults, pose, settled

from debara_blender.rules.base.faults import Fault

TABLE = at("dining_table", 2.5, 2.2)


@pytest.mark.parametrize(
    ("y", "yaw", "fault"), [(2.7, 0, SOUND), (3.3, 0, Fault.ASTRAY), (2.7, 180, Fault.ASTRAY), (2.8, 15, Fault.ASTRAY)]
)
def test_a_chair_faces_its_table_squarely_and_within_reach(y, yaw, fault):
    assert faults(TABLE, at("dining_chair", 2.5, y, yaw)) == [SOUND, fault]


def test_a_chair_may_be_tucked_in_but_not_vanish():
    assert faults(TABLE, at("dining_chair", 2.5, 2.45))[1] == Fault.OVERLAP


def test_the_chairs_of_a_free_standing_table_balance():
    north, south = at("dining_chair", 2.2, 2.7), at("dining_chair", 2.8, 1.7, 180)
    assert not any(faults(TABLE, north, south))
    assert faults(TABLE, north, at("dining_chair", 2.8, 2.7))[0] == Fault.ASTRAY


def test_no_desk_has_two_chairs_while_another_has_none():
    desks = at("desk", 1, 3.7), at("desk", 3, 3.7)
    first = at("office_chair", 0.7, 3.2, 180)
    assert not any(faults(*desks, first, at("office_chair", 3, 3.2, 180)))
    assert faults(*desks, first, at("office_chair", 1.3, 3.2, 180))[2:] == [Fault.ASTRAY] * 2


def test_chairs_are_squared_tucked_in_and_spaced():
    _, left, right = settled(TABLE, at("dining_chair", 2.25, 2.85, 9), at("dining_chair", 2.95, 2.75, -6))
    assert [*pose(left), *pose(right)] == pytest.approx([2.15, 2.67, 0, 2.85, 2.67, 0])
