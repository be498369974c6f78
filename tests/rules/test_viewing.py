from dataclasses import replace

import pytest
from rule_support import SOUND, at, blemish, faults, pose, settled
from support import BOX

from debara_blender.rules.base.faults import Fault

SOFA, STAND = at("sofa", 2.8, 3.544), at("tv_stand", 2.8, 0.206, 180)


@pytest.mark.parametrize(
    ("between", "fault"),
    [
        (at("coffee_table", 2.8, 2.4), SOUND),
        (at("dining_table", 2.8, 1.8), Fault.ASTRAY),
        (at("coat_rack", 2.8, 1.8), Fault.ASTRAY),
    ],
)
def test_nothing_tall_and_no_dining_table_stands_in_the_line_of_sight(between, fault):
    assert faults(SOFA, STAND, between)[1] == fault


def test_the_tv_is_ahead_and_not_behind_a_wall():
    assert faults(SOFA, at("tv_stand", 0.206, 2.5, 90))[1] == Fault.ASTRAY
    pillar = replace(BOX, holes=(((2.6, 1.7), (3, 1.7), (3, 2), (2.6, 2)),))
    assert faults(SOFA, STAND, room=pillar)[1] == Fault.ASTRAY


def test_the_tv_is_lined_up_with_the_sofa():
    assert pose(settled(SOFA, at("tv_stand", 2.95, 0.206, 180))[1]) == pytest.approx(pose(STAND))


def test_a_sofa_had_better_face_the_fire():
    fire = at("fireplace", 2.25, 3.85)
    facing, side_on, away = (blemish(fire, at("sofa", 2.25, 2, yaw)) for yaw in (180, 90, 0))
    assert facing + 0.3 < side_on < away - 0.3
