"""Pieces that belong together, and changes that keep them together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..catalogue.traits import Bond, Mount, Size, Stance
from ..geometry.boxes import Array, Boxes, penetration, squareness
from ..geometry.plan import Plan
from ..geometry.resting import resting_pairs
from ..layout.room import Piece
from ..rules.base.roster import Roster
from ..rules.base.setting import TOUCH
from ..rules.walls import WALL_GAP, WIDEST_WALL_GAP

WITHIN_REACH = 1.2  # metres from its partner, beyond which a piece is not of its group
SQUARE = np.cos(4 * np.radians(1))
DEEPEST_IN_A_WALL = 1.5


def leaders(roster: Roster, layout: Boxes) -> Array:
    """[N]: the piece at the head of each one's group. A lamp goes with its nightstand, which goes with its bed."""
    apart = layout.distance(layout.centre[:, None])
    watches = roster.each(lambda kind: kind.bond is Bond.WATCHED)[:, None]  # a TV belongs to its wall
    attached = roster.partners & ~watches & (apart < WITHIN_REACH) | resting_pairs(roster.pieces)
    leader = np.where(attached.any(axis=1), np.where(attached, apart, np.inf).argmin(axis=1), np.arange(len(roster)))
    return leader[leader][leader]


def drawn_inside(plan: Plan, roster: Roster, layout: Boxes) -> Boxes:
    """The layout, with each group that a wall has been moved into shifted back into the room as one."""
    layout, walls, head = layout.copy(), plan.long_walls, leaders(roster, layout)
    for _ in range(2):  # a corner has two walls
        corners = walls[:, None, None].local(layout.corners())  # [wall, piece, corner]
        depth = corners.imag.max(axis=2)
        beside = abs(corners.real.mean(axis=2)) < walls.width[:, None] / 2
        square = squareness(layout.axis, walls.axis[:, None]) > SQUARE
        struck = (penetration(walls[:, None], layout) > TOUCH) | ~plan.contains(layout.centre)
        sunk = beside & square & struck & roster.shifts & (depth > TOUCH) & (depth < DEEPEST_IN_A_WALL)
        for group in set(head[sunk.any(axis=0)].tolist()):
            members = (head == group) & roster.shifts
            deepest = np.where(sunk[:, members], depth[:, members], 0).max(axis=1)
            wall = np.where(deepest > 0, deepest, np.inf).argmin()
            layout.centre[members] += walls.front[wall] * (deepest[wall] + WALL_GAP)
    return layout


def resized(plan: Plan, pieces: Sequence[Piece], sizes: Sequence[Size]) -> list[Piece]:
    """Each keeps its back edge or what it hangs from, and what stood on it stays on top."""
    roster, old = Roster(pieces), plan.boxes_of(pieces)
    new = plan.boxes_of([replace(piece, size=size) for piece, size in zip(pieces, sizes, strict=True)])
    to_wall = plan.walls.distance(old.world(0.5j * old.depth)[:, None]).min(axis=1)
    seats = roster.each(lambda kind: kind.is_lounge_seat)
    has_a_back = (roster.stance[Stance.BACKED] | seats | (to_wall < WIDEST_WALL_GAP)) & roster.solid
    new.centre[...] += has_a_back * old.front * (new.depth - old.depth) / 2
    new.bottom[...] -= roster.mounted[Mount.CEILING] * (new.height - old.height)
    stacks = np.argwhere(resting_pairs(pieces))
    for thing, support in stacks[old.bottom[stacks[:, 0]].argsort()]:  # from the bottom up
        place = old[support].local(old.centre[thing])
        along, across = place.real / old.width[support], place.imag / old.depth[support]
        new.centre[thing] = new[support].world(along * new.width[support] + 1j * across * new.depth[support])
        new.bottom[thing] = new.top[support]
    placed = plan.placed([replace(piece, size=size) for piece, size in zip(pieces, sizes, strict=True)], new)
    unchanged = (abs(new.data - old.data) < 1e-3).all(axis=1)
    return [piece if same else other for piece, other, same in zip(pieces, placed, unchanged, strict=True)]
