import pytest

from debara_blender.catalogue.categories import CATALOGUE
from debara_blender.layout.words import parse_brief


@pytest.mark.parametrize(
    ("text", "counts", "unknown"),
    [
        ("double bed, 2 nightstands and a desk", {"double_bed": 1, "nightstand": 2, "desk": 1}, []),
        ("A Couch with a pair of Bookshelves; no TV.", {"sofa": 1, "bookshelf": 2}, []),
        ("3x benches\nbedside tables\nplant x3", {"bench": 3, "nightstand": 2, "plant": 3}, []),
        ("dining table for six", {"dining_table": 1, "dining_chair": 6}, []),
        ("a 3 seater sofa without rug, two red armchairs", {"sofa": 1, "armchair": 2}, ["3", "seater", "red"]),
        ("a radiator + 2 unicorns", {}, ["radiator", "unicorns"]),
        ("", {}, []),
    ],
)
def test_briefs(text, counts, unknown):
    assert parse_brief(text) == (counts, unknown)


def test_every_name_of_every_piece_of_furniture_is_understood():
    for kind in CATALOGUE.values():
        for name in kind.names * (not kind.fixture):
            assert parse_brief(f"3 {name}") == ({kind.name: 3}, [])
