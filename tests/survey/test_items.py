import math
import random

import pytest
from shape_support import boxes, chair, legs

from debara_blender.survey.pieces.items import find_items
from debara_blender.survey.pieces.scale_clues import furniture_clues
from debara_blender.survey.shapes import Role

TOP, LEGS = (1, 2.6, 3.2, 4, 0.7, 0.75), legs(1, 2.6, 3.2, 4, 0.7)


def pieces(*shapes):
    items = find_items(list(shapes), 1.0)
    members = sorted(member.key for item in items for member in item.members)
    assert members == sorted(shape.key for shape in shapes if len(shape.vertices)), "each object is found once"
    return sorted((item.kind.name, len(item.members)) for item in items if item.kind)


@pytest.mark.parametrize(
    ("top", "leg"), [("deskTop", "deskLeg"), ("Desk", "Leg"), ("Desk", "Cube"), ("Desk_1", "Desk_2")]
)
def test_loose_parts_are_one_piece_in_any_order(top, leg):
    shapes = [boxes(top, TOP), *(boxes(leg, span) for span in LEGS), boxes("Plane", (0, 5, 0, 5, -0.1, 0))]
    shapes += [boxes("monitor", (1.5, 2.1, 3.7, 3.9, 0.75, 1.2)), boxes("Cube", (2, 2.2, 3.4, 3.6, 0, 0.3))]
    for seed in range(5):
        random.Random(seed).shuffle(shapes)
        assert pieces(*shapes) == [("desk", 5), ("monitor", 1)]


def test_parts_keep_the_names_of_the_empties_around_them():
    groups = [boxes("deskTop"), *(boxes("deskLeg") for _ in LEGS)]
    meshes = [boxes("Object_4", span, parent=group) for group, span in zip(groups, [TOP, *LEGS], strict=True)]
    assert pieces(*groups, *meshes) == [("desk", 5)]


def test_a_bare_top_is_a_desk():
    assert pieces(boxes("Desk", TOP)) == [("desk", 1)]


def test_a_corrected_piece_keeps_its_parts():
    assert pieces(boxes("deskTop", TOP, category="dining_table"), *(boxes("deskLeg", s) for s in LEGS)) == [
        ("dining_table", 5)
    ]


def test_a_cushion_joins_the_artists_sofa_but_not_a_generated_one():
    spans, cushion = ((0, 3.3, 5.05, 6, 0, 0.3), (0, 3.3, 5.8, 6, 0.3, 0.85)), (0.1, 3.2, 5.1, 5.8, 0.3, 0.45)
    assert pieces(boxes("Sofa", *spans), boxes("Cushion", cushion)) == [("sofa", 2)]
    assert pieces(boxes("Sofa", *spans, category="sofa"), boxes("Cushion", cushion)) == [("sofa", 1)]


def test_pieces_that_touch_stay_apart():
    assert pieces(boxes("Chair", *chair()), boxes("Chair", *chair(0.45))) == [("dining_chair", 1)] * 2
    stack = boxes("Washer", (0, 0.6, 0, 0.6, 0, 0.85)), boxes("Dryer", (0, 0.6, 0, 0.6, 0.85, 1.7))
    assert pieces(*stack) == [("washing_machine", 1)] * 2


@pytest.mark.parametrize("gap", [0, 2.7])
def test_a_group_of_tables_is_no_table(gap):
    group = boxes("Table_grp")
    tables = [boxes("Table0", (x, x + 0.8, 0, 0.8, 0, 0.75), parent=group) for x in (0, 0.8 + gap)]
    assert pieces(group, *tables) == [("dining_table", 1)] * 2


def test_a_plural_names_what_it_holds():
    group = boxes("Chairs")
    assert pieces(group, *(boxes("Cube", *chair(x), parent=group) for x in (0, 0.6))) == [("dining_chair", 1)] * 2


def test_a_fitted_kitchen_takes_in_its_sink_and_cabinets():
    run = [
        boxes("Base Cabinet 1000", (0, 1, 4.4, 5, 0, 0.86)),
        boxes("Storage0", (1, 1.6, 4.4, 5, 0, 0.86)),
        boxes("Upper Cabinet 600", (1.2, 1.8, 4.65, 5, 1.45, 2.1)),
        boxes("Sink", (1.8, 2.6, 4.4, 5, 0, 0.9)),
    ]
    assert pieces(*run) == [("kitchen_unit", 1)] * 4
    behind_the_wall = boxes("Sink", (0, 0.6, 5.1, 5.6, 0, 0.85)), boxes("WC", (1, 1.4, 5.1, 5.8, 0, 0.8))
    assert pieces(run[0], *behind_the_wall) == [("basin", 1), ("kitchen_unit", 1), ("toilet", 1)]


@pytest.mark.parametrize(
    ("name", "span", "role"),
    [
        ("Opening0", (1, 2, 0, 0, 0, 2), Role.DOOR),
        ("Door", (1, 1.9, 0, 0, 0, 0), Role.DOOR),
        ("Door", (1, 1.5, 0, 0.02, 0, 0.7), None),
        ("Door handle", (1, 1.6, 0, 0.02, 1, 1.02), None),
        ("Wardrobe door", (1, 1.6, 0, 0.02, 0, 2), None),
    ],
)
def test_doors(name, span, role):
    assert [item.role for item in find_items([boxes(name, span)], 1.0)] == [role]


@pytest.mark.parametrize("unit", [1, 0.01, 0.0254, 0.3, 40])
def test_clues_give_the_unit_and_leave_out_parts_and_folders(unit):
    def make(name, *spans, **more):
        return boxes(name, *spans, scale=1 / unit, **more)

    folder = make("Chairs")
    sure = [make("Door", (0, 0.9, 8, 8.05, 0, 2.05)), make("Bed", (5, 6.6, 0, 2.1, 0, 0.95))]
    sure += [folder, *(make("Chair", *chair(x), parent=folder) for x in (0, 1))]
    sure += [make("deskTop", TOP), *(make("deskLeg", span) for span in LEGS)]
    silent = [make("Sofa_Leg", (9, 9.05, 0, 0.05, 0, 0.1)), make("Table fan", (8, 8.3, 0, 0.3, 0, 0.5))]
    clues = furniture_clues(sure + silent)
    assert [log_unit for log_unit, _ in clues] == pytest.approx([math.log(unit)] * 5, abs=0.15)
    ((_, vague),) = furniture_clues([make("Plant", (0, 0.5, 0, 0.5, 0, 1))])
    assert max(deviation for _, deviation in clues) < vague
