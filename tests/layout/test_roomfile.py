import json

import pytest

from debara_blender.catalogue.categories import CATALOGUE, find_category, name_key
from debara_blender.errors import DebaraError
from debara_blender.layout.roomfile import parse_room, read_records, room_record, write_records
from debara_blender.training.corpus.rooms import make_room

FLOOR = [[0, 0], [4, 0], [4, 3], [0, 3]]


def test_rooms_survive_a_file(tmp_path):
    rooms = [make_room(0, index) for index in range(20)]
    write_records(tmp_path / "rooms.jsonl", [room_record(room) for room in rooms])
    assert [parse_room(record) for record in read_records(tmp_path / "rooms.jsonl")] == rooms


def test_a_room_as_people_write_it_equals_the_clean_one(tmp_path):
    typed = {
        "floor": [*FLOOR, FLOOR[0]],
        "room_type": "Living Room",
        "doors": None,
        "objects": [{"category": " Double Bed"}, {"category": "BEDSIDE-TABLE", "size": None}],
    }
    (tmp_path / "a.json").write_bytes(json.dumps(typed, indent=2).replace("\n", "\r\n").encode("utf-8-sig"))
    clean = {
        "floor": FLOOR,
        "room_type": "living_room",
        "objects": [{"category": "double_bed"}, {"category": "nightstand"}],
    }
    assert parse_room(read_records(tmp_path / "a.json")[0]) == parse_room(clean)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"floor": None}, "'floor' is missing"),
        ({"floor": [[0, 0], [4, 3], [4, 0], [0, 3]]}, "must not cross"),
        ({"floor": [[0, 0], [4000, 0], [4000, 3000]]}, "in metres"),
        ({"floor": [[0, 0], [float("nan"), 0], [4, 3]]}, "finite"),
        ({"floor": [[0, 0], [1, 1]]}, "three different corners"),
        ({"height": 260}, "1 to 30"),
        ({"room_type": "garage"}, "Unknown room_type"),
        ({"doors": [{"start": [9, 9], "end": [9, 8]}]}, "from any wall"),
        ({"objects": [{"category": "sofaa"}]}, "Did you mean 'sofa'"),
        ({"objects": [{"category": "spaceship"}]}, "Use one of"),
        ({"objects": [{"category": "sofa", "size": [2, -1, 1]}]}, "positive"),
        ({"objects": [{"category": "sofa", "locked": True}]}, "needs a 'position'"),
        ({"objects": [{"category": "radiator"}]}, "needs a 'position'"),
        ({"objects": [{"category": "sofa"}] * 201}, "the limit is 200"),
    ],
)
def test_a_refusal_names_its_cause(change, cause):
    with pytest.raises(DebaraError, match=cause):
        parse_room({"floor": FLOOR} | change)


@pytest.mark.parametrize("junk", [None, True, 7, -1e999, "x", [], [[]], [1, 2], [None] * 3, {}, {"a": 1}, [{}]])
def test_junk_under_any_key_is_read_or_refused(junk):
    opening = {"start": [0, 0], "end": [1, 0], "sill": 1}
    piece = {"category": "sofa", "size": [2, 1, 1], "position": [2, 2, 0], "yaw": 0, "locked": False, "hold": "yaw"}
    records = [{key: junk} for key in ("floor", "holes", "height", "doors", "windows", "objects", "room_type")]
    records += [{"windows": [opening | {key: junk}]} for key in opening]
    records += [{"objects": [piece | {key: junk}]} for key in piece]
    refused = 0
    for record in records:
        try:
            parse_room({"floor": FLOOR} | record)
        except DebaraError:
            refused += 1
    assert refused >= 4


def test_no_name_means_two_categories():
    for category in CATALOGUE.values():
        assert {find_category(name) for name in category.names} == {category}
    assert name_key("TV Stand") == name_key("tv_stand")
    assert len(CATALOGUE) >= 40


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("ceilings", [[[0, 0, 2], [1, 0, 2]]]),
        ("ceilings", [[[0, 0, 2], [1, 1, 2], [1, 0, 2], [0, 1, 2]]]),
        ("ceilings", [[[0, 0], [1, 0], [1, 1]]]),
        ("ceilings", [3]),
        ("juts", [{"size": [1, 1, 1]}]),
        ("juts", [{"size": [1, -1, 1], "position": [1, 1, 0]}]),
        ("open_sides", [{"start": [20, 20], "end": [21, 20]}]),
        ("open_sides", [[0, 0]]),
    ],
)
def test_bad_ceilings_juts_and_open_sides_are_refused_by_name(key, value):
    with pytest.raises(DebaraError, match=key):
        parse_room({"floor": [[0, 0], [4, 0], [4, 4], [0, 4]], key: value})
