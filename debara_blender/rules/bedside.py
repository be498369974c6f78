"""A bed can be got into, and has its nightstands at its head."""

import numpy as np

from ..catalogue.traits import Bond
from ..geometry.boxes import Array, Boxes, agreement, penetration
from .base.bonds import Couples, bond_check, bond_step
from .base.faults import Fault
from .base.rule import Rule
from .base.setting import Setting
from .base.settling import Settling

STAND_GAP = 0.03  # between a bed and its nightstand,
WIDEST_STAND_GAP = 0.2  # and the most
BY_THE_PILLOW = 0.3  # how far a nightstand's back may be from the head of the bed
FACING_ALIKE = 0.99  # a cosine
ACCESS = 0.4  # the least free floor beside a bed,
ROOMY_ACCESS, TIGHT_ACCESS = 0.65, 0.48  # and what is planned for
ACCESS_GAP = 0.01  # so that the bed itself is not in it
ACCESS_LENGTH, ACCESS_TO_FOOT = 0.35, 0.1  # shares of the bed: how long that floor is, and how far from the middle
ONE_SIDED_COST = 0.6


def _at_head(_: Setting, stand: Boxes, bed: Boxes) -> Array:
    place = bed.local(stand.centre)
    gap = abs(place.real) - (bed.width + stand.width) / 2
    from_head = bed.depth / 2 - place.imag
    by_pillow = (from_head > 0) & (from_head - stand.depth / 2 < BY_THE_PILLOW)
    return (gap < WIDEST_STAND_GAP) & by_pillow & (agreement(stand.axis, bed.axis) > FACING_ALIKE)


def _flank(settling: Settling, couples: Couples) -> None:
    rows, leader, stands, beds = couples
    side = np.sign(beds.local(stands.centre).real)
    across = side * ((beds.width + stands.width) / 2 + STAND_GAP)
    at_the_head = (beds.depth - stands.depth) / 2
    moved = settling.move(rows, beds.world(across + 1j * at_the_head), beds.axis)
    settling.follow(rows, leader, moved)


def _free_sides(setting: Setting, boxes: Boxes) -> Array:
    """[B, N]: from how many of its long sides each bed can be got into."""
    plan, roster = setting.plan, setting.roster
    counts = np.zeros(boxes.centre.shape, int)
    if len(rows := np.flatnonzero(roster.beds)):
        beds = boxes[:, rows, None, None]
        across = np.array([[-1], [1]]) * ((beds.width + ACCESS) / 2 + ACCESS_GAP)
        middles = beds.world(across - 1j * ACCESS_TO_FOOT * beds.depth)
        sides = Boxes.of(middles, beds.axis, ACCESS, ACCESS_LENGTH * beds.depth)
        furniture = (penetration(sides, boxes[:, None, None]) > 0) & roster.in_the_way(boxes)[:, None, None]
        walled = (penetration(sides, plan.walls) > 0).any(axis=3) | ~plan.contains(sides.centre[..., 0])
        counts[:, rows] = (~furniture.any(axis=3) & ~walled).sum(axis=2)
    return counts


def _shut_in(setting: Setting, boxes: Boxes) -> Array:
    return Fault.CRAMPED * (setting.roster.beds & (_free_sides(setting, boxes) == 0))


def _one_sided(setting: Setting, boxes: Boxes) -> Array:
    """A double bed that one sleeper cannot reach."""
    needed = setting.roster.each(lambda kind: kind.bed_sides)
    return ONE_SIDED_COST * ((needed > 1) & (_free_sides(setting, boxes) < needed)).sum(axis=1)


RULE = Rule(
    checks=(bond_check(Bond.HEAD, _at_head), _shut_in), steps=(bond_step(Bond.HEAD, _flank),), tastes=(_one_sided,)
)
