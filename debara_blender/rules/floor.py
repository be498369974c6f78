"""No part of the floor is left bare, and a rug lies in line with its group."""

import numpy as np

from ..catalogue.traits import MINOR, Bond
from ..geometry.boxes import Array, Boxes, penetration
from .base.bonds import bond_check, bond_step, line_up
from .base.rule import Rule
from .base.setting import Setting

WIDEST_RUG_GAP = 0.15
RUG_OFF_CENTRE = 0.35
FURNISHED_WITHIN = 0.7  # metres from the heart of a part of the room to the nearest piece
BAREST = 3.0  # further metres; more make no difference
BARE_COST = 0.5  # for each of them


def _under_group(_: Setting, rug: Boxes, piece: Boxes) -> Array:
    near = penetration(rug, piece) > -WIDEST_RUG_GAP
    in_line = abs(piece.local(rug.centre).real) < RUG_OFF_CENTRE
    return near & in_line


def _bare(setting: Setting, boxes: Boxes) -> Array:
    roster, spots = setting.roster, setting.plan.open_spots
    furniture = roster.in_the_way(boxes) & (roster.importance > MINOR)
    distances = boxes[:, None].distance(spots.centre[:, None])  # [B, spot, piece]
    to_furniture = np.where(furniture[:, None], distances, np.inf).min(axis=2)
    bareness = (to_furniture - FURNISHED_WITHIN).clip(0, BAREST)
    return BARE_COST * np.average(bareness, axis=1, weights=spots.width**2)


RULE = Rule(checks=(bond_check(Bond.UNDER, _under_group),), steps=(bond_step(Bond.UNDER, line_up),), tastes=(_bare,))
