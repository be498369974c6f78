import pytest
from rule_support import ATTIC, SOUND, at, faults, settled

from debara_blender.rules.base.faults import Fault

TABLE = at("dining_table", 2.5, 2)


def test_a_low_bed_may_use_the_slope_but_a_wardrobe_may_not():
    assert faults(at("double_bed", 2.5, 2.994, size=(1.6, 2, 0.75)), room=ATTIC) == [SOUND]
    assert faults(at("wardrobe", 2.5, 3.694), room=ATTIC) == [Fault.OUTSIDE]


def test_nobody_has_to_crouch_at_a_desk():
    facing_the_room, facing_the_eaves = (faults(at("desk", 2.5, 3.1, yaw), room=ATTIC)[0] for yaw in (0, 180))
    assert (facing_the_room, facing_the_eaves) == (SOUND, Fault.CRAMPED)


def test_a_pendant_hangs_over_the_table():
    assert [faults(TABLE, at("pendant_lamp", x, 2, z=2.3))[1] for x in (2.5, 3.8)] == [SOUND, Fault.ASTRAY]


def test_pendants_are_spaced_along_it():
    _, left, right = settled(TABLE, at("pendant_lamp", 2.3, 2.1, z=2.3), at("pendant_lamp", 2.9, 1.9, z=2.3))
    assert [*left.position[:2], *right.position[:2]] == pytest.approx([2.15, 2, 2.85, 2])


def test_a_ceiling_lamp_meets_the_slope_and_a_table_the_floor():
    lamp, table = settled(at("ceiling_lamp", 1, 2.35, z=2), at("dining_table", 3, 1.5, z=0.2), room=ATTIC)
    assert lamp.position[2] + lamp.size[2] == pytest.approx(2.15, abs=0.002)  # over its lower edge
    assert table.position[2] == 0
