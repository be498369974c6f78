import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
import torch
from support import BEDROOM, BOX, L_FLOOR, assert_usable, footprint

from debara_blender.catalogue.lists import stands_on_floor
from debara_blender.catalogue.room_types import CORPUS_TYPES
from debara_blender.engine.engine import Engine
from debara_blender.layout.room import Hold, Piece, Room
from debara_blender.training.corpus.plans import make_plan

ROOM = replace(BOX, pieces=BEDROOM)


def mean_move(before, after):
    return np.mean([math.dist(a.position, b.position) for a, b in zip(before, after, strict=True)])


@pytest.mark.parametrize("room_type", CORPUS_TYPES)
@pytest.mark.parametrize("seed", range(2))
def test_every_type_of_room_gets_a_list_and_a_usable_layout(engine, room_type, seed):
    room = make_plan(room_type, np.random.default_rng([41, seed]))
    answer = engine.generate(room, seed)
    assert not answer.problems
    assert_usable(room, answer.pieces)
    assert sum(stands_on_floor(piece.category) for piece in answer.pieces) >= 2


def test_a_seed_repeats_and_another_differs(engine):
    assert engine.generate(ROOM, 1) == engine.generate(ROOM, 1) != engine.generate(ROOM, 2)


def test_order_sizes_and_locks_are_kept_exactly(engine):
    locked = Piece("double_bed", (1.61234, 2.1, 1.0), (2.5, 2.9499, 0), 360.0, locked=True)
    room = replace(
        BOX, pieces=(Piece("wardrobe", (1.23456, 0.6, 2.0)), locked, Piece("nightstand"), Piece("nightstand"))
    )
    pieces = engine.generate(room).pieces
    assert [piece.category for piece in pieces] == [piece.category for piece in room.pieces]
    assert (pieces[0].size, pieces[1], pieces[2].size) == ((1.23456, 0.6, 2.0), locked, pieces[3].size)
    assert_usable(room, pieces)
    assert footprint(pieces[2]).distance(footprint(locked)) < 0.2


def test_a_room_far_from_the_origin_turned_and_wound_backwards(engine):
    floor = [complex(x, y) * np.exp(0.6j) + 2.6e6 + 1.2e6j for x, y in reversed(L_FLOOR)]
    room = Room(tuple((corner.real, corner.imag) for corner in floor), pieces=BEDROOM)
    assert_usable(room, engine.generate(room).pieces)


def test_a_round_room_with_a_pillar(engine):
    floor, pillar = shapely.Point(0, 0).buffer(3.6, quad_segs=100), shapely.Point(1, 1).buffer(0.2)
    room = Room(tuple(floor.exterior.coords[:-1]), (tuple(pillar.exterior.coords[:-1]),), pieces=BEDROOM)
    assert_usable(room, engine.generate(room).pieces)


def test_things_off_the_floor_are_held_up(engine):
    names = ["sofa", "tv_stand", "tv", "side_table", "table_lamp", "ceiling_lamp", "picture"]
    room = replace(BOX, height=3.1, pieces=tuple(map(Piece, names)))
    pieces = dict(zip(names, engine.generate(room).pieces, strict=True))
    assert_usable(room, pieces.values())
    for thing, support in (("tv", "tv_stand"), ("table_lamp", "side_table")):
        assert pieces[thing].position[2] == pytest.approx(pieces[support].size[2], abs=0.01)
    assert pieces["ceiling_lamp"].position[2] + pieces["ceiling_lamp"].size[2] == pytest.approx(3.1, abs=0.01)
    assert shapely.Polygon(room.floor).boundary.distance(footprint(pieces["picture"])) < 0.02


def test_fixtures_stay_and_keep_their_clearance(engine):
    kitchen = Piece("kitchen_unit", (2.4, 0.6, 0.9), (1.2, 5.2, 0))
    room = Room(L_FLOOR, pieces=(kitchen,), room_type="living_dining")
    first, *others = engine.generate(room).pieces
    assert first == kitchen
    aisle = shapely.box(0.3, 4.1, 2.1, 4.9)
    assert len(others) > 5
    assert not any(footprint(piece).intersects(aisle) for piece in others if stands_on_floor(piece.category))


def test_a_fireplace_is_a_focal_point(engine):
    fire = Piece("fireplace", (1.3, 0.4, 1.1), (2.5, 4.3, 0))
    room = Room(((0, 0), (5, 0), (5, 4.5), (0, 4.5)), pieces=(fire, *map(Piece, ["sofa", "coffee_table", "armchair"])))
    sofas = [engine.generate(room, seed).pieces[1] for seed in range(6)]
    ahead = [
        (complex(2.5, 4.3) - complex(*sofa.position[:2])) * np.exp(-1j * math.radians(sofa.yaw - 90)) for sofa in sofas
    ]
    assert sum(abs(np.angle(towards)) < math.radians(70) for towards in ahead) >= 5


def test_a_bare_list_does_not_win(engine):
    lists = [["double_bed"], [piece.category for piece in BEDROOM]]
    for seed in range(3):
        answer = engine.choose(BOX, lists, seed)
        assert answer.list_scores[1] < answer.list_scores[0]
        assert len(answer.pieces) > 3


def test_a_hold_keeps_one_part_of_a_pose(engine):
    desk = Piece("desk", (1.2, 0.6, 0.75), (3.0, 0.31, 0), 90, hold=Hold.POSITION)
    bed = Piece("double_bed", (1.6, 2, 1), (1, 1, 0), 90, hold=Hold.YAW)
    answer = engine.generate(replace(BOX, pieces=(desk, bed)))
    assert (answer.pieces[0].position, answer.pieces[1].yaw) == (desk.position, 90)
    assert_usable(BOX, answer.pieces)


def test_complete_keeps_what_is_there_faults_and_all(engine):
    there = (Piece("double_bed", (1.6, 2, 1), (2.5, 3.1, 0), 3), Piece("obstacle", (1, 1, 1), (2.5, 2.2, 0)))
    answer = engine.complete(replace(BOX, pieces=(*there, Piece("wardrobe"))))
    assert (answer.pieces[:2], answer.problems) == (there, ())
    assert_usable(BOX, answer.pieces[1:])


def test_complete_suggests_what_is_missing(engine):
    bed = Piece("double_bed", (1.6, 2, 1), (2.5, 3, 0))
    first, *added = engine.complete(replace(BOX, pieces=(bed,))).pieces
    assert first == bed
    assert "nightstand" in {piece.category for piece in added}
    assert not any("bed" in piece.category for piece in added)


def test_tidy_leaves_a_good_room_and_mends_a_shaken_one(engine):
    good, rng = engine.generate(ROOM).pieces, np.random.default_rng(0)
    assert mean_move(good, engine.rearrange(replace(BOX, pieces=good), 0.2).pieces) < 0.05
    shaken = tuple(
        replace(p, position=(*(p.position[:2] + rng.normal(0, 0.2, 2)), 0), yaw=p.yaw + rng.normal(0, 12)) for p in good
    )
    tidied = engine.rearrange(replace(BOX, pieces=shaken), 0.2).pieces
    assert_usable(BOX, tidied)
    assert mean_move(shaken, tidied) < 0.45
    assert [piece.size for piece in tidied] == [piece.size for piece in good]


@pytest.mark.parametrize("strength", [0, 0.2, 0.6, 1])
def test_rearrange_also_places_a_piece_that_stands_nowhere(engine, strength):
    room = replace(BOX, pieces=(*engine.generate(ROOM).pieces[:3], Piece("dresser")))
    assert_usable(room, engine.rearrange(room, strength).pieces)


def test_what_cannot_fit_is_named_and_the_important_pieces_stay(engine):
    names = ["plant"] * 20 + ["wardrobe"] * 20 + ["double_bed"] + ["dresser"] * 18
    room = replace(BOX, pieces=(*map(Piece, names), Piece("bookshelf", (1, 0.3, 2.9))))
    answer = engine.generate(room)
    placed = [piece for piece in answer.pieces if piece.position]
    assert {"double_bed", "wardrobe"} <= {piece.category for piece in placed}
    assert len(answer.problems) == 60 - len(placed) > 0
    assert "taller than the ceiling" in answer.problems[-1]
    assert_usable(room, placed)


def test_a_list_of_which_nothing_fits(engine):
    answer = engine.generate(replace(BOX, pieces=(Piece("sofa", (9, 1, 1)), Piece("sofa", (5, 3, 1)))))
    assert [piece.position for piece in answer.pieces] == [None, None]
    assert len(answer.problems) == 2


@pytest.mark.skipif(not (torch.cuda.is_available() or torch.backends.mps.is_available()), reason="needs a GPU")
def test_the_gpu_gives_usable_repeatable_layouts():
    engine = Engine(device="gpu")
    answers = [engine.generate(ROOM, seed=1) for _ in range(3)]  # eager first, then replayed
    assert answers[1] == answers[2]
    assert engine.device.type != "cpu", answers[0].notes
    assert_usable(ROOM, answers[0].pieces)
    assert_usable(ROOM, answers[2].pieces)


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 MiB"), "ran out of memory"),
        (RuntimeError("MPS backend out of memory"), "ran out of memory"),
        (RuntimeError("CUDA error: no kernel image is available\nmore"), "no kernel image"),
        (TypeError("Cannot convert a MPS Tensor to float64"), "float64"),
        (AssertionError(), "AssertionError"),
    ],
)
def test_a_failing_gpu_hands_over_to_the_cpu_and_says_so_once(engine, error, words):
    def failing(*_):
        raise error

    room, fallen = replace(BOX, pieces=BEDROOM), Engine(device="cpu")
    fallen._denoise = failing
    with pytest.raises(type(error)):  # on the CPU it is a bug, and is not hidden
        fallen.generate(room)
    fallen.device = torch.device("cuda")
    answer = fallen.generate(room)
    assert (answer.pieces, fallen.device.type) == (engine.generate(room).pieces, "cpu")
    assert words in answer.notes[0]
    assert not fallen.generate(room).notes
