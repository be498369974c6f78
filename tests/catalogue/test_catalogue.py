import pytest

from debara_blender.catalogue.categories import CATALOGUE
from debara_blender.catalogue.room_types import ROOM_TYPES, guess_room_type, likely_room_type
from debara_blender.furniture.models import built_in


def test_the_ids_that_blend_files_store_stay():
    stored = "bedroom kids_room living_room dining_room living_dining office studio bathroom hall balcony"
    assert [ROOM_TYPES[name].id for name in stored.split()] == list(range(10))
    assert len({room_type.id for room_type in ROOM_TYPES.values()}) == len(ROOM_TYPES)


def test_every_name_in_an_entry_is_a_category():
    for kind in CATALOGUE.values():
        named = *kind.partners, *kind.stand_ins, *kind.rests_on, *kind.tucks_under, *kind.likes_near, *kind.hangs_over
        assert set(named) <= CATALOGUE.keys(), kind.name
    for room_type in ROOM_TYPES.values():
        named = " ".join(each.names for each in (*room_type.wants, *room_type.clues))
        assert set(named.replace("|", " ").split()) <= CATALOGUE.keys(), room_type.name


def test_every_category_has_a_model_of_its_size():
    for kind in CATALOGUE.values():
        vertices = built_in(kind.name, kind.typical_size).vertices()
        assert vertices.max(axis=0) - vertices.min(axis=0) == pytest.approx(kind.typical_size, abs=0.02), kind.name


@pytest.mark.parametrize(
    ("pieces", "room_type"),
    [
        ("double_bed single_bed desk", "bedroom"),
        ("crib dining_table", "kids_room"),
        ("bunk_bed sofa dining_table", "studio"),
        ("sofa dining_table", "living_dining"),
        ("sofa desk", "living_room"),
        ("dining_table desk", "dining_room"),
        ("desk basin", "office"),
        ("shower kitchen_unit", "bathroom"),
        ("basin", "bathroom"),
        ("basin kitchen_unit", None),
    ],
)
def test_pieces_point_to_a_type(pieces, room_type):
    assert guess_room_type(pieces.split()) == room_type


@pytest.mark.parametrize(
    ("pieces", "area", "width", "doors", "outdoors", "room_type"),
    [
        (["sofa"], 6, 1.5, 3, True, "living_room"),
        (["plant"], 6, 1.5, 3, True, "balcony"),
        ([], 7, 1.2, 1, False, "hall"),
        ([], 4, 1.7, 2, False, "hall"),
        ([], 8, 2.6, 3, False, "hall"),
        ([], 4, 1.7, 1, False, "bathroom"),
        ([], 14, 3.2, 3, False, "bedroom"),
        ([], 25, 4, 1, False, "living_room"),
        ([], 40, 5, 4, False, "living_dining"),
    ],
)
def test_with_no_such_pieces_the_shape_decides(pieces, area, width, doors, outdoors, room_type):
    assert likely_room_type(pieces, area, width, doors, outdoors) == room_type
