from dataclasses import replace

import pytest
from rule_support import SOUND, at, faults, settled
from support import BOX, footprint

from debara_blender.rules.base.faults import Fault

SKIRTED = replace(BOX, juts=(at("obstacle", 2.25, 3.985, size=(4.5, 0.03, 0.1)),))


def test_a_wardrobe_needs_room_to_open():
    assert faults(at("wardrobe", 2.5, 3.694), at("plant", 2.5, 3.1)) == [SOUND, Fault.CRAMPED]


def test_a_toilet_needs_elbow_room():
    assert [faults(at("toilet", x, 3.72))[0] for x in (0.4, 0.2)] == [SOUND, Fault.CRAMPED]


@pytest.mark.parametrize(
    ("behind", "fault"), [("sofa", SOUND), ("radiator", Fault.FIXTURE), ("tv_stand", Fault.CRAMPED)]
)
def test_an_ottoman_is_welcome_only_before_a_seat(behind, fault):
    piece = at(behind, 2.5, 3.8, size=(1.5, 0.4, 0.6))
    assert faults(piece, at("ottoman", 2.5, 3.38))[1] == fault


def test_the_lighter_piece_gives_way():
    table, plant = settled(at("dining_table", 2.5, 2), at("plant", 3.25, 2))
    assert footprint(table).distance(footprint(plant)) == pytest.approx(0.004, abs=0.001)
    assert 0 < 2.5 - table.position[0] < plant.position[0] - 3.25


def test_furniture_clears_skirting_and_a_picture_hangs_above_it():
    pieces = at("sideboard", 1.2, 3.794), at("picture", 3.5, 3.974, z=1.3)
    assert faults(*pieces, room=SKIRTED) == [Fault.OUTSIDE, SOUND]
    sideboard, picture = settled(*pieces, room=SKIRTED)
    assert faults(sideboard, picture, room=SKIRTED) == [SOUND, SOUND]
    assert picture == pieces[1]
