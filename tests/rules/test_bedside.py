import pytest
from rule_support import SOUND, at, blemish, faults, pose, settled

from debara_blender.rules.base.faults import Fault

BED = at("double_bed", 2.5, 2.994)


@pytest.mark.parametrize(
    ("x", "y", "yaw", "fault"),
    [(3.55, 3.8, 0, SOUND), (3.9, 3.8, 0, Fault.ASTRAY), (3.55, 2.1, 0, Fault.ASTRAY), (3.55, 3.8, 90, Fault.ASTRAY)],
)
def test_a_nightstand_flanks_the_head_of_the_bed(x, y, yaw, fault):
    assert faults(BED, at("nightstand", x, y, yaw)) == [SOUND, fault]


def test_a_nightstand_is_drawn_to_the_head():
    assert pose(settled(BED, at("nightstand", 3.7, 3.6))[1]) == pytest.approx((3.53, 3.794, 0))


def test_a_bed_needs_a_free_side():
    cornered = at("double_bed", 3.69, 2.994)
    assert faults(cornered) == [SOUND]
    assert faults(cornered, at("obstacle", 2.6, 3, size=(0.4, 1.5, 1)))[0] == Fault.CRAMPED


def test_a_bed_for_two_is_better_with_both_sides_free():
    def cost_of_a_blocked_side(category):
        bed = at(category, 2.5, 2.994, size=(1.4, 2, 1))
        return blemish(bed, at("plant", 3.4, 2.8)) - blemish(bed)

    assert cost_of_a_blocked_side("double_bed") > 0.3
    assert cost_of_a_blocked_side("single_bed") == 0
