import random

import pytest

from debara_blender.catalogue.categories import CATALOGUE
from debara_blender.catalogue.room_types import guess_room_type
from debara_blender.survey.pieces.names import meaning_of, named_categories
from debara_blender.survey.pieces.sizes import best_fit
from debara_blender.survey.shapes import Role


def kind(name, size):
    category = best_fit(meaning_of((name,)).senses, size)[1]
    return category and category.name


def test_every_name_of_the_catalogue_means_its_category():
    for category in CATALOGUE.values():
        for name in category.names:
            assert kind(f"SM_{name}_02.001", category.typical_size) == category.name, name


@pytest.mark.parametrize(
    ("name", "category"),
    [
        ("pictureframe", "picture"),
        ("dustbin", "bin"),
        ("oakchairs", "dining_chair"),
        ("lampRoundTable", "table_lamp"),
        ("lamp_table", "table_lamp"),
        ("Bed_Side_Table", "nightstand"),
        ("Table with lamp", "dining_table"),
        ("walk in closet", "wardrobe"),
        ("Sofa_Living_Room", "sofa"),
        ("Wall TV", "tv"),
        ("Ledersofa", "sofa"),
        ("Stühle", "dining_chair"),
        ("Kuehlschrank", "kitchen_unit"),
        ("lampe de chevet", "table_lamp"),
        ("mueble de lavabo", "basin"),
        ("sillas", "dining_chair"),
        ("IfcFurniture/M_Base Cabinet-Double Door & 2 Drawer:1000mm", "kitchen_unit"),
    ],
)
def test_a_name_is_about_its_head_noun(name, category):
    assert kind(name, CATALOGUE[category].typical_size) == category


@pytest.mark.parametrize(
    "name",
    [
        *("tableFan", "poolTable", "table_tennis", "toilet brush", "TV remote", "water heater", "wheelchair"),
        *("portable", "vegetables", "tablet", "bed room", "Kitchen_Floor", "Floor_Carpet", "TV wall"),
        *("Tischventilator", "housse de canapé", "silla de ruedas", "IfcWall/Kitchen"),
    ],
)
def test_what_only_mentions_furniture_is_none(name):
    assert named_categories((name,)) == ()


@pytest.mark.parametrize(
    ("role", "names"),
    [
        (Role.DOOR, "IfcDoor/Haustuer, M_Single-Flush 0915 x 2134mm [1234], Doors_IntSgl, Opening0, Toilet_Door"),
        (Role.DOOR, "sweethome3d_opening_on_hinge_1_door, Zimmertuer, porte-fenêtre, frontdoor, Puerta de cocina"),
        (Role.WINDOW, "IfcWindow/EG-6, M_Fixed 0915 x 1220mm, M_Casement, sweethome3d_window_pane, Kellerfenster"),
        (None, "Wardrobe_Door, window curtain, wallDoorway, doormat, outdoorTiles, fixed cube, porte-manteau"),
        (None, "IfcWall/Door side, Window light, sweethome3d_opening_on_hinge_1"),
    ],
)
def test_openings_under_the_names_that_other_tools_give_them(role, names):
    assert {name: meaning_of((name,)).opening for name in names.split(", ")} == dict.fromkeys(names.split(", "), role)


def test_size_tells_kin_apart():
    sizes = (1.6, 0.9, 0.75), (2.85, 1.05, 0.36), (0.45, 0.45, 0.55), (9, 5, 3)
    assert [kind("Table", size) for size in sizes] == ["dining_table", "coffee_table", "side_table", None]
    assert kind("Bookshelf", (2.6, 1.05, 3.1)) == "bookshelf"


def test_any_jumble_of_words_has_a_meaning():
    rng = random.Random(0)
    words = "de of with table lamp floor leg door wall set fan 3 d / : Ifc IfcDoor ß 椅子 pied bed room".split()  # noqa: SIM905
    for _ in range(2000):
        meaning = meaning_of((rng.choice(["", " ", "_"]).join(rng.choices(words, k=rng.randint(0, 7))),))
        assert bool(meaning.senses) + bool(meaning.opening) + meaning.other <= 1


def test_a_sink_makes_a_bathroom_only_where_nothing_else_speaks():
    rooms = "basin", "basin kitchen_unit", "basin sofa", "basin double_bed", "basin toilet kitchen_unit"
    assert [guess_room_type(room.split()) for room in rooms] == ["bathroom", None, "living_room", "bedroom", "bathroom"]
