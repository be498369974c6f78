from dataclasses import replace

import numpy as np
import pytest
from rule_support import checker_of, faults
from support import BOX

from debara_blender.arrangement.settle import settle
from debara_blender.layout.room import Opening, Piece
from debara_blender.rules.base.faults import HARD, Fault
from debara_blender.rules.base.settling import MAX_SHIFT, MAX_TURN
from debara_blender.training.corpus.rooms import make_room

BED = Piece("double_bed", (1.6, 2, 1), (2.5, 3, 0))


@pytest.mark.parametrize(
    ("piece", "fault"),
    [
        (Piece("plant", (0.4, 0.4, 1), (0.3, 3.7, 0)), Fault(0)),
        (Piece("plant", (0.4, 0.4, 1), (0.1, 3.7, 0)), Fault.OUTSIDE),
        (Piece("plant", (0.4, 0.4, 1), (9, 9, 0)), Fault.OUTSIDE),
        (Piece("plant", (0.4, 0.4, 2.7), (0.3, 3.7, 0)), Fault.OUTSIDE),
        (Piece("plant", (0.4, 0.4, 1), (2.5, 1.9, 0)), Fault.OVERLAP),
        (Piece("plant", (0.4, 0.4, 1), (0.6, 0.6, 0)), Fault.DOOR),
        (Piece("plant", (0.4, 0.4, 1), (0.3, 3.7, 0.5)), Fault.FLOATING),
        (Piece("wardrobe", (1, 0.6, 2), (4.2, 1, 0), 270), Fault.WINDOW),
        (Piece("wardrobe", (1, 0.6, 2), (2.5, 0.6, 0), 180), Fault.OFF_WALL),
        (Piece("nightstand", (0.4, 0.4, 0.5), (0.3, 3.7, 0)), Fault.ASTRAY),
        (Piece("rug", (2, 2, 0.01), (2.5, 2, 0)), Fault(0)),
    ],
)
def test_each_fault_is_blamed_on_the_lesser_piece(piece, fault):
    room = replace(BOX, windows=(Opening((4.5, 0.5), (4.5, 1.5), 0.9),))
    assert faults(BED, piece, room=room) == [Fault(0), fault]


def test_a_fixture_keeps_its_clearance():
    kitchen = Piece("kitchen_unit", (2, 0.6, 0.9), (2.5, 3.7, 0))
    assert faults(kitchen, Piece("plant", (0.4, 0.4, 1), (2.5, 2.9, 0))) == [Fault(0), Fault.FIXTURE]


def test_faults_among_fixed_pieces_count_for_nothing():
    fence = Piece("bench", (4.4, 0.4, 0.5), (2.25, 1.3, 0), locked=True)
    twin = replace(BED, locked=True)
    assert not any(faults(twin, twin, fence, Piece("plant", (0.4, 0.4, 1), (4.2, 0.3, 0))))


def test_a_keep_clear_zone_bars_furniture_but_not_walkers():
    zone = Piece("obstacle", (4.5, 0.8, 0.02), (2.25, 1.4, 0))
    assert not any(faults(BED, zone))
    assert faults(zone, Piece("plant", (0.4, 0.4, 1), (4.2, 1.4, 0)))[1] == Fault.OVERLAP


def test_settling_mends_small_errors_within_its_bounds():
    rng, before, after = np.random.default_rng(0), [], []
    for index in range(30):
        checker, boxes = checker_of(make_room(5, index))
        movable, noisy = checker.roster.movable, boxes.copy()
        noisy.centre[:, movable] += rng.normal(0, 0.04, (movable.sum(), 2)) @ [1, 1j]
        noisy.axis[:, movable] *= np.exp(1j * rng.normal(0, 0.06, movable.sum()))
        settled = settle(checker, noisy)
        assert abs(settled.centre - noisy.centre).max() <= MAX_SHIFT + 1e-9
        assert abs(np.angle(settled.axis / noisy.axis)).max() <= MAX_TURN + 1e-9
        assert settled.data[:, ~movable] == pytest.approx(boxes.data[:, ~movable])
        before.append((checker.faults(noisy) & HARD).any())
        after.append((checker.faults(settled) & HARD).any())
    assert sum(before) >= 27
    assert sum(after) <= 6
