"""Slopes, skirting, open sides, stacks, halls and balconies, from the room file to the answer."""

from dataclasses import replace

import pytest
import shapely
from rule_support import ATTIC, at
from support import BOX, assert_usable, footprint

from debara_blender.arrangement.audit import audit
from debara_blender.catalogue.categories import CATALOGUE
from debara_blender.catalogue.traits import Category, Mount, Stance
from debara_blender.layout.room import Opening, Piece, Room
from debara_blender.layout.roomfile import parse_room, room_record


def furnished(engine, room, names, seed):
    answer = engine.generate(parse_room(room_record(replace(room, pieces=tuple(map(Piece, names.split()))))), seed)
    assert not answer.problems
    return answer.pieces


def top(piece):
    return piece.position[2] + piece.size[2]


def attic_headroom(piece):
    return min(2.6, 2.6 - 0.9 * (footprint(piece).bounds[3] - 2))


def test_in_an_attic_only_what_is_low_goes_under_the_slope(engine):
    layouts = [furnished(engine, ATTIC, "double_bed wardrobe ceiling_lamp", seed) for seed in range(5)]
    for bed, wardrobe, lamp in layouts:
        assert top(bed) < attic_headroom(bed) + 0.005
        assert 1.8 < top(wardrobe) < attic_headroom(wardrobe) + 0.005
        assert top(lamp) == pytest.approx(attic_headroom(lamp), abs=0.005)
    assert any(attic_headroom(bed) < 1.8 for bed, *_ in layouts)


@pytest.mark.parametrize("seed", range(3))
def test_furniture_clears_the_skirting(engine, seed):
    runs = [(2.25, 3.98, 0, 4.5), (2.85, 0.02, 0, 3.3), (0.02, 2, 90, 4), (4.48, 2, 90, 4)]
    skirting = tuple(at("obstacle", x, y, yaw, size=(length, 0.04, 0.12)) for x, y, yaw, length in runs)
    boards = shapely.union_all([footprint(board) for board in skirting])
    for piece in furnished(engine, replace(BOX, juts=skirting), "double_bed nightstand wardrobe dresser", seed):
        assert 0 < boards.distance(footprint(piece)) < 0.05


def test_nothing_hangs_on_an_open_side_and_tall_pieces_mostly_keep_off_it(engine):
    room = replace(BOX, open_sides=(Opening((4.5, 0), (4.5, 4)), Opening((4.5, 4), (0, 4))))
    edge = shapely.LineString([(4.5, 0), (4.5, 4), (0, 4)])
    backed_on_it = 0
    for seed in range(6):
        picture, *tall = furnished(engine, room, "picture bookshelf cabinet", seed)
        assert edge.distance(shapely.Point(picture.position[:2])) > 0.1
        backed_on_it += sum(edge.buffer(0.05).intersection(footprint(piece)).area > 0.025 for piece in tall)
    assert backed_on_it <= 2


@pytest.mark.parametrize("strength", [0.2, 1])
def test_a_plant_stays_on_its_sideboard(engine, strength):
    room = replace(BOX, pieces=(at("sideboard", 2.5, 3.55, 7), at("plant", 2.9, 3.6, z=0.8)))
    assert not audit(room)
    sideboard, plant = engine.rearrange(room, strength).pieces
    assert sideboard.yaw % 90 == 0
    assert plant.position[2] == 0.8
    assert footprint(sideboard).contains(footprint(plant).centroid)


@pytest.mark.parametrize("seed", range(3))
def test_a_corridor_keeps_its_floor_free_and_a_lobby_is_furnished(engine, seed):
    def on_the_floor(length, width):
        doors = Opening((0, 0.1), (0, 1)), Opening((length, 0.1), (length, 1))
        room = Room(((0, 0), (length, 0), (length, width), (0, width)), doors=doors, room_type="hall")
        pieces = engine.generate(room, seed).pieces
        assert_usable(room, pieces)
        return [piece for piece in pieces if piece.kind.stands_on_floor]

    assert not on_the_floor(8, 1.2)
    assert on_the_floor(4, 2.5)


@pytest.mark.parametrize(("length", "width"), [(2.5, 1), (4, 1.4), (5, 3)])
def test_a_balcony_gets_nothing_hung(engine, length, width):
    corners = (0, 0), (length, 0), (length, width), (0, width)
    railings = tuple(map(Opening, corners[1:], (*corners[2:], corners[0])))
    room = Room(corners, doors=(Opening((0.2, 0), (1, 0)),), open_sides=railings, room_type="balcony")
    pieces = engine.generate(room).pieces
    assert_usable(room, pieces)
    assert all(piece.kind.mount is Mount.FLOOR for piece in pieces)


def test_a_category_that_the_model_never_saw_is_placed(engine, monkeypatch):
    locker = Category("locker", (0.6, 0.4, 1.6), (1.0, 0.5, 1.9), stance=Stance.BACKED, clearance=0.5)
    monkeypatch.setitem(CATALOGUE, "locker", locker)
    pieces = engine.generate(replace(BOX, pieces=(Piece("double_bed"), Piece("locker")))).pieces
    assert_usable(BOX, pieces)
    assert shapely.Polygon(BOX.floor).boundary.distance(footprint(pieces[1])) < 0.02
