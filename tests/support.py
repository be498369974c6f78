"""Rooms, and a judge of them that shares no geometry with the product."""

from itertools import combinations
from pathlib import Path

import shapely
from shapely import affinity

from debara_blender.layout.room import Opening, Piece, Room

WEIGHTS = Path(__file__).parents[1] / "weights" / "debara.safetensors"
L_FLOOR = ((0, 0), (6, 0), (6, 3.6), (3.4, 3.6), (3.4, 5.5), (0, 5.5))
BOX = Room(((0, 0), (4.5, 0), (4.5, 4), (0, 4)), doors=(Opening((0.2, 0), (1.1, 0)),), height=2.6)
BEDROOM = tuple(map(Piece, ["double_bed", "nightstand", "nightstand", "wardrobe", "desk", "office_chair"]))


def footprint(piece):
    width, depth, _ = piece.size
    turned = affinity.rotate(shapely.box(-width / 2, -depth / 2, width / 2, depth / 2), piece.yaw)
    return affinity.translate(turned, *piece.position[:2])


def assert_usable(room, pieces):
    """Everything is inside the walls and under the ceiling, clear of the doors and of everything else."""
    floor = shapely.Polygon(room.floor, room.holes).buffer(0.01)
    assert pieces
    for piece in pieces:
        assert piece.position, piece
        assert floor.contains(footprint(piece)), piece
        assert -0.01 < piece.position[2] < piece.position[2] + piece.size[2] < (room.height or 3) + 0.01, piece
        for door in room.doors:
            line = shapely.LineString([door.start, door.end])
            swing = line.buffer(min(0.9, line.length), cap_style="flat").buffer(-0.01)
            assert piece.category == "rug" or piece.position[2] > 2 or not swing.intersects(footprint(piece)), piece
    for a, b in combinations([piece for piece in pieces if piece.category != "rug"], 2):
        level = min(a.position[2] + a.size[2], b.position[2] + b.size[2]) > max(a.position[2], b.position[2]) + 0.01
        tucked = a.category in b.kind.tucks_under or b.category in a.kind.tucks_under
        assert not level or footprint(a).intersection(footprint(b)).area < (0.25 if tucked else 0.005), (a, b)
