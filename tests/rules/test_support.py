from dataclasses import replace

import pytest
from rule_support import SOUND, at, faults, settled
from support import BOX

from debara_blender.layout.room import Opening
from debara_blender.rules.base.faults import Fault

SIDEBOARD = at("sideboard", 2.5, 3.794)


@pytest.mark.parametrize(
    ("thing", "fault"),
    [
        (at("table_lamp", 2.5, 3.8, z=0.8), SOUND),
        (at("plant", 2.9, 3.8, z=0.8), SOUND),
        (at("table_lamp", 2.5, 3.75, z=0.9), Fault.FLOATING | Fault.ASTRAY),
        (at("table_lamp", 0.5, 3), Fault.ASTRAY),
        (at("plant", 0.5, 3, z=-0.1), Fault.FLOATING),
        (at("picture", 0.8, 3.974, z=1.3), SOUND),
        (at("picture", 0.8, 3.88, z=1.3), Fault.FLOATING),
    ],
)
def test_everything_is_held_up(thing, fault):
    assert faults(SIDEBOARD, thing) == [SOUND, fault]


def test_nothing_hangs_on_an_open_side():
    room = replace(BOX, open_sides=(Opening((0, 4), (2, 4)),))
    hung = [faults(at("picture", x, 3.974, z=1.3), room=room)[0] for x in (1, 2.1, 3)]
    assert hung == [Fault.FLOATING, Fault.FLOATING, SOUND]


def test_a_lamp_in_the_air_is_set_down():
    assert settled(SIDEBOARD, at("table_lamp", 2.55, 3.7, z=0.95))[1].position == pytest.approx((2.5, 3.794, 0.8))


def test_a_stack_keeps_its_place_on_a_support_that_moves():
    pot, box = at("plant", 2.9, 3.6, z=1.15), at("toy_box", 2.9, 3.6, z=0.8)
    *stack, _ = settled(pot, box, at("sideboard", 2.5, 3.6))
    assert [piece.position for piece in stack] == [(2.9, 3.794, 1.15), (2.9, 3.794, 0.8)]


def test_a_picture_is_centred_over_the_piece_below():
    assert settled(SIDEBOARD, at("picture", 2.6, 3.974, z=1.3))[1].position == pytest.approx((2.5, 3.974, 1.3))
