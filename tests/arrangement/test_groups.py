from dataclasses import replace

import pytest
from rule_support import at, checker_of
from support import BOX

from debara_blender.arrangement.groups import drawn_inside, leaders, resized
from debara_blender.geometry.plan import Plan


def bed_group(x, y):
    return at("double_bed", x, y), at("nightstand", x - 1.03, y + 0.8), at("table_lamp", x - 1.03, y + 0.8, z=0.5)


def drawn(*pieces):
    checker, boxes = checker_of(replace(BOX, pieces=pieces))
    return checker.plan.placed(pieces, drawn_inside(checker.plan, checker.roster, boxes[0]))


def test_groups_are_led_by_their_main_piece():
    others = at("sideboard", 3, 0.2), at("plant", 3, 0.2, z=0.8), at("nightstand", 0.3, 0.3)
    checker, boxes = checker_of(replace(BOX, pieces=(*bed_group(2.5, 3), *others)))
    assert leaders(checker.roster, boxes[0]).tolist() == [0, 0, 0, 3, 3, 5]


def test_a_group_in_a_corners_two_walls_comes_back_as_one_and_the_rest_stays():
    plant = at("plant", 1, 1)
    *group, same = drawn(*bed_group(3.9, 3.3), plant)
    for piece, expected in zip(group, bed_group(3.694, 2.994), strict=True):
        assert piece.position == pytest.approx(expected.position)
    assert same == plant


def test_a_locked_piece_stays_in_the_wall():
    locked = at("wardrobe", 2, 3.9, locked=True)
    assert drawn(locked) == [locked]


def test_a_resized_piece_keeps_its_back_its_ceiling_and_its_load():
    lamp, table = at("ceiling_lamp", 2, 2, z=2.52), at("dining_table", 2, 1.5)
    pieces = [at("plant", 2.4, 3.8, z=1.15), at("toy_box", 2.4, 3.8, z=0.8), at("sideboard", 2, 3.8), lamp, table]
    sizes = [pieces[0].size, pieces[1].size, (2, 0.6, 1), (0.3, 0.3, 0.2), (1.6, 1, 0.75)]
    places = [(2.5, 3.7, 1.35), (2.5, 3.7, 1), (2, 3.7, 0), (2, 2, 2.4), (2, 1.5, 0)]
    result = resized(Plan(BOX), pieces, sizes)
    assert [(piece.position, piece.size) for piece in result] == list(zip(places, sizes, strict=True))
