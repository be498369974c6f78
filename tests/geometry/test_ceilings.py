import numpy as np
import pytest

from debara_blender.geometry.boxes import Boxes
from debara_blender.geometry.ceilings import Ceilings, plane_through

SLOPE = np.array([(0, 2, 2.6), (4, 2, 2.6), (4, 4, 1), (0, 4, 1)])
BEAM = np.array([(1, 0, 2.2), (1.2, 0, 2.2), (1.2, 4, 2.2), (1, 4, 2.2)])


def test_a_plane_is_found_far_from_the_origin():
    assert plane_through(SLOPE + np.array([1e5, 0, 0])) == pytest.approx([0, -0.8, 4.2], abs=1e-6)


def test_headroom_is_the_least_anywhere_over_a_box():
    rng = np.random.default_rng(0)
    centres = rng.uniform(0.8, 3.2, (60, 2)) @ [1, 1j]
    boxes = Boxes.of(centres, np.exp(7j * rng.random(60)), *rng.uniform(0.2, 1, (2, 60)))
    corners = boxes.corners()
    under_beam = (corners.real.max(axis=1) > 1) & (corners.real.min(axis=1) < 1.2)
    expected = np.minimum(4.2 - 0.8 * corners.imag.max(axis=1), np.where(under_beam, 2.2, 2.6))
    assert Ceilings([SLOPE, BEAM], 2.6).over(boxes) == pytest.approx(expected, abs=0.003)


def test_a_box_that_only_touches_a_low_part_is_not_under_it():
    assert Ceilings([BEAM], 2.6).over(Boxes.of([1.7 + 1j], 1, 1, 1)) == [2.6]


def test_a_part_may_be_higher_than_the_rest():
    well = np.array([(0, 0, 4), (2, 0, 4), (2, 2, 4), (0, 2, 4)])
    assert Ceilings([well], 2.6).over(Boxes.of([1 + 1j, 2 + 1j], 1, 1, 1)) == pytest.approx([4, 2.6])


def test_overlapping_high_parts_do_not_lift_what_reaches_out_from_under_them():
    well = np.array([(0, 0, 4), (2, 0, 4), (2, 2, 4), (0, 2, 4)])
    assert Ceilings([well, well + np.array([0, 0, 0.2])], 2.6).over(Boxes.of([2 + 1j], 1, 1, 1)) == [2.6]
