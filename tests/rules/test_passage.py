from dataclasses import replace

from rule_support import SOUND, at, faults

from debara_blender.rules.base.faults import Fault

BED = at("double_bed", 2.5, 3)


def fence(width):
    return at("bench", width / 2 + 0.01, 1.3, size=(width, 0.4, 0.5))


def test_a_piece_that_walls_off_the_door_is_found():
    assert [faults(BED, fence(width))[1] for width in (3.8, 4.1)] == [SOUND, Fault.WALKWAY]


def test_what_is_fixed_in_the_way_is_not_held_against_a_layout():
    assert not any(faults(replace(BED, locked=True), replace(fence(4.4), locked=True), at("plant", 4.2, 0.3)))
