import pytest
from rule_support import at

from debara_blender.geometry.resting import resting_pairs, riding_on
from debara_blender.layout.room import Piece


@pytest.mark.parametrize(
    ("thing", "support", "rests"),
    [
        (at("plant", 0.5, 0, z=0.81), at("sideboard", 0, 0), True),
        (at("plant", 0.5, 0, z=0.9), at("sideboard", 0, 0), False),
        (at("plant", 0.9, 0, z=0.8), at("sideboard", 0, 0), False),
        (at("plant", 0, 0, z=0.01), at("rug", 0, 0), False),
        (at("tv", 0, 0.4, z=0.8), at("sofa", 0, 0), False),
        (at("ceiling_lamp", 0, 0, z=2), at("wardrobe", 0, 0), False),
        (at("plant", 0, 0, z=0.8), Piece("sideboard", (1, 1, 0.8)), False),
        (at("obstacle", 0, 0, z=0.8, size=(0.3, 0.2, 0.01)), at("sideboard", 0, 0), True),
    ],
)
def test_what_rests_on_what(thing, support, rests):
    assert resting_pairs([thing, support]).tolist() == [[False, rests], [False, False]]


def test_a_whole_stack_rides_on_its_support():
    pieces = [at("plant", 0, 0, z=1.15), at("toy_box", 0, 0, z=0.8), at("sideboard", 0, 0), at("plant", 3, 0)]
    assert riding_on(pieces, [False, False, True, False]).tolist() == [True, True, False, False]
    assert not riding_on([], []).size
