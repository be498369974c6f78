"""Everything is held up: by the floor, another piece, a wall or the ceiling."""

import numpy as np

from ..catalogue.traits import Mount, Stance
from ..geometry.boxes import Array, Boxes, agreement
from ..geometry.plan import Plan
from ..geometry.resting import rests_on
from .base.faults import Fault
from .base.roster import pick
from .base.rule import Rule, Stage, Step
from .base.setting import Setting
from .base.settling import MAX_SHIFT, MAX_TURN, Settling
from .walls import against_wall

ON_THE_FLOOR = 0.02
ON_THE_WALL = 0.04
BACK_POINTS = np.array([-0.4, 0, 0.4])  # the shares of a back's width that each need a wall
LOWEST_HUNG, DEEPEST_HUNG = 0.35, 0.55  # of a cabinet or a basin that an artist has hung
NEARLY_CENTRED = 0.12  # a thing this close to the middle of its support goes there,
LITTLE_PLAY = 0.15  # and so does one that could move no further than this
OVER_A_PIECE, NEARLY_OVER_ITS_MIDDLE = 0.1, 0.15  # of a picture


def _on_wall(plan: Plan, boxes: Boxes) -> Array:
    on_wall = against_wall(plan, boxes, ON_THE_WALL)
    if len(plan.open_sides):
        to_open_side = plan.open_sides.distance(boxes.along_back(BACK_POINTS)[..., None])
        on_wall &= (to_open_side >= ON_THE_WALL).all(axis=(2, 3))
    return on_wall


def _unsupported(setting: Setting, boxes: Boxes) -> Array:
    """What nothing holds is floating. A small thing on the floor is astray if the room has a support for it."""
    roster = setting.roster
    resting = (rests_on(boxes[:, :, None], boxes[:, None]) & roster.supports).any(axis=2)
    on_wall = _on_wall(setting.plan, boxes)
    can_be_hung = roster.mounted[Mount.WALL] | (boxes.bottom > LOWEST_HUNG) & (boxes.depth < DEEPEST_HUNG)
    held = (boxes.bottom < ON_THE_FLOOR) | resting | on_wall & can_be_hung | roster.mounted[Mount.CEILING]
    sunk = boxes.bottom < -setting.touch
    astray = roster.supports.any(axis=1) & ~resting & ~on_wall
    return Fault.FLOATING * (~held | sunk) | Fault.ASTRAY * astray


def _set_down(settling: Settling) -> None:
    """Put each small thing that was sampled in the air on the support nearest to it."""
    roster, boxes, sampled = settling.roster, settling.boxes, settling.sampled
    if not len(rows := np.flatnonzero(roster.supports.any(axis=1) & ~roster.carried)):
        return
    leader = roster.nearest(boxes, rows, roster.supports)
    things, supports = boxes[:, rows], pick(boxes, leader)
    support_shift = supports.centre - pick(sampled, leader).centre
    place = supports.local(sampled.centre[:, rows] + support_shift)
    along = _within_edges(place.real, supports.width - things.width)
    across = _within_edges(place.imag, supports.depth - things.depth)
    aligned = agreement(things.axis, supports.axis) > np.cos(MAX_TURN)
    axis = np.where(aligned, supports.axis, things.axis)
    at_its_height = abs(things.bottom - supports.top) < MAX_SHIFT

    resting = settling.move(rows, supports.world(along + 1j * across), axis, at_its_height)
    boxes.bottom[:, rows] = np.where(resting, supports.top, things.bottom)
    settling.resting[:, rows] = resting
    settling.follow(rows, leader, resting)


def _within_edges(offset: Array, spare: Array) -> Array:
    play = np.maximum(0, spare) / 2
    centred = (abs(offset) < NEARLY_CENTRED) | (play < LITTLE_PLAY)
    return np.where(centred, 0, offset.clip(-play, play))


def _carry(settling: Settling) -> None:
    """Keep each carried thing just as it was on its support, wherever that has gone."""
    roster, boxes = settling.roster, settling.boxes
    if not len(carried := np.flatnonzero(roster.carried)):
        return
    given = settling.plan.boxes_of(roster.pieces)
    for row in carried[given.bottom[carried].argsort()]:  # a stack, from the bottom up
        below = roster.supports[row].argmax()
        was, now = given[below], boxes[:, below]
        boxes.centre[:, row] = now.world(was.local(given.centre[row]))
        boxes.axis[:, row] = now.axis * was.axis.conj() * given.axis[row]
        boxes.bottom[:, row] = now.top
        settling.sampled.data[:, row] = boxes.data[:, row]  # the denoiser had no say in it
        settling.resting[:, row] = True
        settling.follow(np.array([row]), np.array([below]), settling.resting[:, [row]])


def _centre_pictures(settling: Settling) -> None:
    """A picture or mirror that hangs nearly over the middle of a piece hangs exactly there."""
    roster, boxes = settling.roster, settling.boxes
    if not len(rows := np.flatnonzero(roster.mounted[Mount.WALL] & roster.stance[Stance.BACKED])):
        return
    furniture = roster.mounted[Mount.FLOOR] & ~roster.stance[Stance.FREE]
    nearest = roster.nearest(boxes, rows, np.tile(furniture, (len(roster), 1)))
    hung, below = boxes[:, rows], pick(boxes, nearest)
    aside = hung.local(below.centre).real
    over_it = (below.distance(hung.centre) < OVER_A_PIECE) & (below.top < hung.bottom)
    suits_it = (abs(aside) < NEARLY_OVER_ITS_MIDDLE) & (hung.width < below.width)
    settling.move(rows, hung.world(aside), hung.axis, over_it & suits_it & ~roster.carried[rows])


RULE = Rule(
    checks=(_unsupported,),
    steps=(Step(Stage.SUPPORTS, _set_down), Step(Stage.LOADS, _carry), Step(Stage.FINISH, _centre_pictures)),
)
