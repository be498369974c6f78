"""Seats gather round a coffee table, with side tables at their arms."""

import numpy as np

from ..catalogue.traits import Bond
from ..geometry.boxes import Array, Boxes, agreement, penetration
from .base.bonds import PARALLEL, Couples, bond_check, bond_step, line_up
from .base.rule import Rule
from .base.setting import Setting
from .base.settling import Settling

LEG_ROOM = (0.37, 0.45)  # between a seat and its coffee table,
FARTHEST_TABLE = 0.85  # and the most
MIDDLE_SEATS = 0.4  # the share of a sofa's width that its table must be before
ARM_GAP = 0.04  # between a seat and its side table,
WIDEST_ARM_GAP = 0.27  # and the most
GAZE = 1.1  # how far ahead of its middle a seat would have the table
COMPANY = 0.8  # a table this close to that point is near enough
ALOOF_COST = 0.2  # for each seat and metre, up to one metre


def _before_sofa(_: Setting, table: Boxes, sofa: Boxes) -> Array:
    return penetration(sofa.ahead(FARTHEST_TABLE, MIDDLE_SEATS), table) > 0


def _beside_seat(_: Setting, table: Boxes, seat: Boxes) -> Array:
    return penetration(table, seat) > -WIDEST_ARM_GAP


def _draw_up(settling: Settling, couples: Couples) -> None:
    """Close a small gap between a side table and the arm of its seat."""
    rows, _, tables, seats = couples
    place = seats.local(tables.centre)
    parallel = agreement(tables.axis, seats.axis) > PARALLEL
    at_the_arm = abs(place.imag) < seats.depth / 2
    across = np.sign(place.real) * ((seats.width + tables.width) / 2 + ARM_GAP)
    settling.move(rows, seats.world(across + 1j * place.imag), tables.axis, parallel & at_the_arm)


def _aloof(setting: Setting, boxes: Boxes) -> Array:
    """Seats that are far from company."""
    seats = boxes[:, setting.roster.each(lambda kind: kind.is_lounge_seat)]
    tables = setting.roster.each(lambda kind: kind.bond is Bond.BEFORE)
    if not tables.any():
        return np.zeros(len(boxes))
    gaze = seats.world(-1j * GAZE)
    to_table = abs(gaze[..., None] - boxes.centre[:, None, tables]).min(axis=2)
    return ALOOF_COST * (to_table - COMPANY).clip(0, 1).sum(axis=1)


RULE = Rule(
    checks=(bond_check(Bond.BEFORE, _before_sofa), bond_check(Bond.BESIDE, _beside_seat)),
    steps=(bond_step(Bond.BEFORE, line_up), bond_step(Bond.BESIDE, _draw_up)),
    tastes=(_aloof,),
)
