"""Pieces and their users fit under the ceiling, lamps hang from it, and pendants hang over their table."""

import numpy as np

from ..catalogue.traits import Bond, Mount
from ..geometry.boxes import Array, Boxes
from .base.bonds import Couples, bond_check, bond_step, even_shares
from .base.faults import Fault
from .base.rule import Rule, Stage, Step
from .base.setting import Setting
from .base.settling import Settling

STANDING_OFF = 0.3  # how far before a piece its user stands,
STANDING_SPOT = 0.1  # on how wide a spot,
STOOPING = 1.4  # and the headroom needed there
LOWEST_PENDANT, HIGHEST_PENDANT = 1.5, 2.3  # its bottom, above the floor
SHORTEST_PENDANT = 0.2
CEILING_GAP = 0.02  # over a piece whose height is free
LOWEST_PICTURE, PICTURE_GAP = 0.3, 0.01  # from the floor, and from the ceiling


def _too_tall(setting: Setting, boxes: Boxes) -> Array:
    return Fault.OUTSIDE * (boxes.top > setting.plan.ceilings.over(boxes) + setting.touch)


def _stooping(setting: Setting, boxes: Boxes) -> Array:
    """The low part of an attic is for what one need not stand at."""
    ceilings = setting.plan.ceilings
    if not ceilings:
        return np.zeros(boxes.centre.shape, int)
    before = boxes.world(-0.5j * boxes.depth) + STANDING_OFF * boxes.front
    headroom = ceilings.over(Boxes.of(before, boxes.axis, STANDING_SPOT, STANDING_SPOT))
    return Fault.CRAMPED * (setting.roster.visited & (headroom < STOOPING))


def _over_table(_: Setting, lamp: Boxes, table: Boxes) -> Array:
    return table.distance(lamp.centre) == 0


def _space_pendants(settling: Settling, couples: Couples) -> None:
    rows, leader, lamps, tables = couples
    along = tables.width * even_shares(tables.local(lamps.centre).real, leader)
    moved = settling.move(rows, tables.world(along), lamps.axis)
    settling.follow(rows, leader, moved)


def _fit_heights(settling: Settling) -> None:
    """Free heights suit the ceiling, and then each piece meets what holds it."""
    boxes, roster = settling.boxes, settling.roster
    ceiling = settling.plan.ceilings.over(boxes)
    hanging, on_wall = roster.mounted[Mount.CEILING], roster.mounted[Mount.WALL]

    # A lamp whose size is free keeps its sampled height above the floor, and gets the cord that this takes.
    corded = hanging & ~roster.sized & roster.movable & roster.each(lambda kind: kind.bond is Bond.ABOVE)
    drop = ceiling - boxes.bottom.clip(LOWEST_PENDANT, HIGHEST_PENDANT)
    boxes.height[...] = np.where(corded, np.maximum(drop, SHORTEST_PENDANT), boxes.height)

    # Only the room's full height can make a piece lower than its kind is made; under a slope it is at fault instead.
    lowest_made = roster.each(lambda kind: kind.smallest[2])
    headroom = np.maximum(ceiling, np.minimum(settling.plan.height, lowest_made + CEILING_GAP))
    boxes.height[...] = np.where(roster.sized, boxes.height, np.minimum(boxes.height, headroom - CEILING_GAP))

    highest = ceiling - boxes.height
    bottom = np.select([hanging, on_wall], [highest, boxes.bottom.clip(LOWEST_PICTURE, highest - PICTURE_GAP)], 0)
    boxes.bottom[...] = np.where(roster.shifts & ~settling.resting, bottom, boxes.bottom)


RULE = Rule(
    checks=(_too_tall, _stooping, bond_check(Bond.ABOVE, _over_table)),
    steps=(bond_step(Bond.ABOVE, _space_pendants), Step(Stage.HEIGHTS, _fit_heights)),
)
