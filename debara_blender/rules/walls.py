"""Pieces stand inside the walls, square to them, and with their backs against them if they are made so."""

import numpy as np

from ..catalogue.traits import Mount, Stance
from ..geometry.boxes import Array, Boxes, agreement, cast, squareness
from ..geometry.plan import Plan
from .base.faults import Fault
from .base.rule import Rule, Stage, Step
from .base.setting import Setting
from .base.settling import MAX_TURN, Settling

WALL_GAP = 0.006  # behind a piece that stands against a wall,
WIDEST_WALL_GAP = 0.12  # and the most
BACK_ENDS = np.array([-0.4, 0.4])  # the shares of a back's width at which the gap is measured
MOST_ASKEW = np.radians(6)

# Of the walls that it nearly agrees with, a piece follows the long and near one. These are radians of disagreement.
FAR_WALL_COST = 0.04  # for each metre away
SHORT_WALL_COST = 0.06  # of a wall one metre long
PAST_THE_END = 0.15  # how far a piece's middle may be beyond its wall
OVERHANG_COST = 0.3  # the gap that is as bad as a metre of back with no wall behind it
BACKED_PULL, SQUARE_PULL = 1.0, 0.16  # the gap that a piece of each stance closes

IN_THE_CORNER = 0.08
ADRIFT_COST = 0.5


def against_wall(plan: Plan, boxes: Boxes, gap: float) -> Array:
    to_wall = plan.walls.distance(boxes.along_back(BACK_ENDS)[..., None]).min(axis=-1)
    return (to_wall < gap).all(axis=-1)


def _outside(setting: Setting, boxes: Boxes) -> Array:
    return Fault.OUTSIDE * ~setting.plan.contains(boxes.centre)


def _off_wall(setting: Setting, boxes: Boxes) -> Array:
    backed = against_wall(setting.plan, boxes, WIDEST_WALL_GAP)
    return Fault.OFF_WALL * (setting.roster.stance[Stance.BACKED] & ~backed)


def _askew(setting: Setting, boxes: Boxes) -> Array:
    squarest = squareness(boxes.axis[..., None], setting.plan.long_walls.axis).max(axis=2)
    return Fault.ASKEW * (~setting.roster.stance[Stance.FREE] & (squarest < np.cos(MOST_ASKEW)))


def _square(settling: Settling) -> None:
    boxes, walls = settling.boxes, settling.plan.long_walls
    askew = np.angle((boxes.axis[..., None] * walls.axis.conj()) ** 4) / 4  # [B, N, wall]
    distance = walls.distance(boxes.centre[..., None])
    chosen = (abs(askew) + FAR_WALL_COST * distance + SHORT_WALL_COST / walls.width).argmin(axis=2)
    turn = np.take_along_axis(askew, chosen[..., None], axis=2)[..., 0]
    settling.move(settling.everyone, boxes.centre, boxes.axis * np.exp(-1j * turn))


def _flush(settling: Settling) -> None:
    """Back pieces on to the wall behind them."""
    each, walls, roster = settling.sampled[:, :, None], settling.plan.walls, settling.roster
    place = walls.local(each.centre)  # [B, N, wall]
    gap = -place.imag - each.depth / 2
    overhang = np.maximum(0, abs(place.real) + (each.width - walls.width) / 2)
    back_to_it = agreement(each.axis, walls.axis) > np.cos(MAX_TURN)
    before_it = abs(place.real) < walls.width / 2 + PAST_THE_END
    misfit = np.where(back_to_it & before_it, abs(gap) + OVERHANG_COST * overhang, np.inf)

    wall = walls[misfit.argmin(axis=2)]
    along = wall.local(settling.sampled.centre).real
    centre = wall.world(along - 1j * (settling.boxes.depth / 2 + WALL_GAP))
    needs_a_wall = roster.stance[Stance.BACKED] | roster.mounted[Mount.WALL]
    likes_a_wall = roster.stance[Stance.SQUARE] & roster.solid
    pull = np.select([needs_a_wall, likes_a_wall], [BACKED_PULL, SQUARE_PULL], 0)
    settling.backed = settling.move(settling.everyone, centre, wall.axis, misfit.min(axis=2) < pull)


def _into_corners(settling: Settling) -> None:
    """Close a gap to the side wall that is too narrow to be of use."""
    if len(rows := np.flatnonzero(settling.roster.cornered)):
        boxes = settling.boxes[:, rows]
        left, right = sides = np.array([-1, 1])[:, None, None] * boxes.axis
        to_wall = cast(np.broadcast_to(boxes.centre, sides.shape), sides, settling.plan.walls)
        left_gap, right_gap = to_wall - boxes.width / 2 - WALL_GAP
        slide = np.where(left_gap < right_gap, left_gap * left, right_gap * right)
        settling.move(rows, boxes.centre + slide, boxes.axis, settling.backed[:, rows])


def _adrift(setting: Setting, boxes: Boxes) -> Array:
    """A bath or shower in the middle of a wall."""
    baths = boxes[:, setting.roster.each(lambda kind: kind.cornered and kind.plumbed), None]
    ends = baths.world(np.array([-0.5, 0.5]) * baths.width)
    to_wall = setting.plan.walls.distance(ends[..., None]).min(axis=(2, 3))
    return ADRIFT_COST * (to_wall > IN_THE_CORNER).sum(axis=1)


RULE = Rule(
    checks=(_outside, _off_wall, _askew),
    steps=(Step(Stage.WALLS, _square), Step(Stage.WALLS, _flush), Step(Stage.WALLS, _into_corners)),
    tastes=(_adrift,),
)
