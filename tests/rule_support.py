"""Layouts made by hand, and what the rules make of them. The room is 4.5 m wide and 4 m deep."""

from dataclasses import replace

from support import BOX

from debara_blender.arrangement.checks import Checker
from debara_blender.arrangement.settle import settle
from debara_blender.catalogue.categories import CATALOGUE
from debara_blender.geometry.plan import Plan
from debara_blender.layout.room import Piece
from debara_blender.rules.base.faults import Fault
from debara_blender.rules.base.roster import Roster

SOUND = Fault(0)
# It falls from 2.6 m along the middle of the room to 0.8 m at the north wall.
ATTIC = replace(BOX, ceilings=(((0, 2, 2.6), (4.5, 2, 2.6), (4.5, 4, 0.8), (0, 4, 0.8)),))
_SIZES = {
    "double_bed": (1.6, 2, 1),
    "nightstand": (0.4, 0.4, 0.5),
    "wardrobe": (1, 0.6, 2),
    "sofa": (2, 0.9, 0.8),
    "coffee_table": (1, 0.5, 0.4),
    "side_table": (0.4, 0.4, 0.5),
    "tv_stand": (1.2, 0.4, 0.5),
    "dining_table": (1.4, 0.8, 0.75),
    "dining_chair": (0.5, 0.5, 0.9),
    "desk": (1.2, 0.6, 0.75),
    "sideboard": (1.6, 0.4, 0.8),
    "picture": (0.6, 0.04, 0.5),
}


def at(category, x, y, yaw=0, z=0, size=None, **more):
    """With no yaw it faces south."""
    return Piece(category, size or _SIZES.get(category) or CATALOGUE[category].smallest, (x, y, z), yaw, **more)


def checker_of(room):
    plan = Plan(room)
    return Checker(plan, Roster(room.pieces, [not p.pinned for p in room.pieces])), plan.boxes_of(room.pieces)[None]


def faults(*pieces, room=BOX):
    checker, boxes = checker_of(replace(room, pieces=pieces))
    return [Fault(int(flags)) for flags in checker.faults(boxes)[0]]


def blemish(*pieces, room=BOX):
    checker, boxes = checker_of(replace(room, pieces=pieces))
    return float(checker.blemishes(boxes)[0])


def settled(*pieces, room=BOX):
    checker, boxes = checker_of(replace(room, pieces=pieces))
    return checker.plan.placed(pieces, settle(checker, boxes)[0])


def pose(piece):
    return *piece.position[:2], piece.yaw
