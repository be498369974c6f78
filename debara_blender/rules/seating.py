"""Chairs face their table, tucked in and evenly shared."""

import numpy as np

from ..catalogue.traits import Bond
from ..geometry.boxes import Array, Boxes, penetration, squareness
from .base.bonds import Couples, bond_check, bond_step, even_shares
from .base.faults import Fault
from .base.rule import Rule
from .base.setting import Setting
from .base.settling import Settling

TUCK = 0.36  # the share of a chair that is under its table,
GOOD_TUCKS = (0.22, 0.42)  # what looks as well,
DEEPEST_TUCK = 0.55  # and the most that may be
STAND_OFF = 0.03  # from a piece with no room for knees, such as a piano
ELBOW = 0.05  # the least gap between two chairs
MOST_ASKEW = np.radians(8)
REACH = 0.25  # a sitter's, from the front of the chair
LAP = 0.2  # the share of a chair's width that must face the table
OVER_THE_EDGE = 0.01
AT_THE_TABLE = 0.2  # a chair this close is a way to reach it
FREE_STANDING = 0.3  # metres from every wall
BALANCED = 0.06  # the middle of the chairs, from that of their table


def _faces_table(_: Setting, chair: Boxes, table: Boxes) -> Array:
    square = squareness(chair.axis, table.axis) > np.cos(4 * MOST_ASKEW)
    within_reach = penetration(chair.ahead(REACH, LAP), table) > OVER_THE_EDGE
    return square & within_reach


def _lopsided(setting: Setting, boxes: Boxes) -> Array:
    """A free-standing dining table whose even number of chairs do not balance."""
    roster, faults = setting.roster, np.zeros(boxes.centre.shape, int)
    tables = np.flatnonzero(roster.each(lambda kind: kind.dined_at))
    if len(tables) != 1:
        return faults
    seats = roster.bonded[Bond.SEATED]
    chairs = seats[roster.first_choice[seats, tables[0]]]
    if len(chairs) and len(chairs) % 2 == 0 and roster.shifts[chairs].all():
        table = boxes[:, tables]
        free = penetration(table, setting.plan.walls).max(axis=1) < -FREE_STANDING
        off_balance = abs(table.local(boxes.centre[:, chairs]).mean(axis=1))
        faults[:, tables[0]] = Fault.ASTRAY * (free & (off_balance > BALANCED))
    return faults


def _crowding(setting: Setting, boxes: Boxes) -> Array:
    """Two chairs or lamps at one desk while the next desk has none."""
    roster, faults = setting.roster, np.zeros(boxes.centre.shape, int)
    same = roster.names[:, None] == roster.names
    wants = (roster.partners & roster.tucks) | roster.supports
    has_a_choice, has_fellows = wants.sum(axis=1) > 1, same.sum(axis=1) > 1
    if len(rows := np.flatnonzero(has_a_choice & has_fellows)):
        leader = roster.nearest(boxes, rows, wants)
        is_at = (leader[..., None] == np.arange(len(roster))).astype(int)
        served = same[rows][:, rows] @ is_at  # [B, rows, N]: how many of this kind each piece has
        shared = np.take_along_axis(served, leader[..., None], axis=2)[..., 0] > 1
        one_has_none = (same[leader] & (served == 0)).any(axis=2)
        faults[:, rows] = Fault.ASTRAY * (shared & one_has_none)
    return faults


def _seat(settling: Settling, couples: Couples) -> None:
    """Square each chair to the side that it faces, tuck it in, and space the chairs of a side evenly."""
    rows, leader, chairs, tables = couples
    quarter_turns = np.round(np.angle(chairs.axis * tables.axis.conj()) / (np.pi / 2))
    side = 1j**quarter_turns
    axis = tables.axis * side
    at_an_end = abs(side.imag) > 0.5
    length = np.where(at_an_end, tables.depth, tables.width)
    thickness = np.where(at_an_end, tables.width, tables.depth)

    tuck = np.where(settling.roster.tucks[rows, leader], TUCK * np.minimum(chairs.depth, chairs.width), -STAND_OFF)
    back = 1j * ((thickness + chairs.depth) / 2 - tuck)
    along = ((chairs.centre - tables.centre) * axis.conj()).real
    squared = settling.move(rows, tables.centre + (along + back) * axis, axis)

    table_side = leader + side.round() / 4  # one number for each side of each table
    evenly = length * even_shares(along, table_side)
    spaced = settling.move(rows, tables.centre + (evenly + back) * axis, axis)
    settling.follow(rows, leader, squared | spaced)


RULE = Rule(
    checks=(bond_check(Bond.SEATED, _faces_table), _lopsided, _crowding), steps=(bond_step(Bond.SEATED, _seat),)
)
