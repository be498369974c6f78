import pytest
from rule_support import SOUND, at, blemish, faults, pose, settled

from debara_blender.layout.room import Room
from debara_blender.rules.base.faults import Fault

SOFA = at("sofa", 2.25, 3.544)


def rug(x, y):
    return at("rug", x, y, size=(2, 1.4, 0.01))


def test_a_rug_lies_at_its_group_and_in_line_with_it():
    assert [faults(SOFA, rug(*place))[1] for place in ((2.25, 2.6), (3, 2.6), (2.25, 1))] == [
        SOUND,
        *[Fault.ASTRAY] * 2,
    ]


def test_a_rug_is_lined_up():
    assert pose(settled(SOFA, rug(2.4, 2.6))[1]) == pytest.approx((2.25, 2.6, 0))


def test_a_long_room_is_better_furnished_at_both_ends():
    room = Room(((0, 0), (10, 0), (10, 3), (0, 3)))
    huddled, spread = (blemish(at("desk", 2, 2.7), at("desk", x, 2.7), room=room) for x in (3.3, 7.5))
    assert spread + 0.2 < huddled
