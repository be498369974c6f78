"""Finding the faults of a batch of layouts. Fixed pieces are never blamed."""

from collections.abc import Callable

import numpy as np
import shapely

from ..catalogue.traits import Bond, Mount, Stance
from ..geometry.boxes import Array, Boxes, cast, penetration
from ..geometry.plan import Plan
from ..geometry.walkways import Walkways
from ..rules.base.faults import HARD, Fault
from ..rules.base.roster import Roster
from ..rules.clearance import Contacts

TOUCH = 0.002  # metres of overlap that are rounding
WALKER = 0.26  # half the narrowest passage
BED_ACCESS = 0.4  # free floor beside a bed
STANDING_OFF, STOOPING = 0.3, 1.4  # how far before a piece its user stands, and the headroom needed there


class Checker:
    def __init__(self, plan: Plan, roster: Roster, touch: float = TOUCH) -> None:
        self.plan, self.roster, self._touch = plan, roster, touch
        self.contacts = Contacts(plan, roster)
        self._walkways = Walkways(plan, WALKER)
        self._reachable: tuple[Array, Array] | None = None

    def faults(self, boxes: Boxes) -> Array:
        """[B, N] of Fault flags. The walkways are only checked in layouts that are otherwise usable."""
        plan, roster = self.plan, self.roster
        faults = self._collisions(boxes)
        faults |= Fault.OUTSIDE * (~plan.contains(boxes.centre) | (boxes.top > plan.ceilings.over(boxes) + self._touch))
        if plan.ceilings:  # the low part of an attic is for what one need not stand at
            standing = Boxes.of(boxes.world(-0.5j * boxes.depth) + STANDING_OFF * boxes.front, boxes.axis, 0.1, 0.1)
            faults |= Fault.CRAMPED * (roster.visited & (plan.ceilings.over(standing) < STOOPING))
        resting = self._resting(boxes)
        backed, on_wall = self._backed(boxes, 0.12), self._backed(boxes, 0.04)
        if len(plan.open_sides):
            on_wall &= ~self._in_the_open(boxes)
        held = (boxes.bottom < 0.02) | resting | roster.mounted[Mount.CEILING] | roster.mounted[Mount.WALL] & on_wall
        held |= on_wall & (boxes.bottom > 0.35) & (boxes.depth < 0.55)  # a cabinet or a basin that an artist has hung
        faults |= Fault.FLOATING * (~held | (boxes.bottom < -self._touch))
        faults |= Fault.OFF_WALL * (roster.stance[Stance.BACKED] & ~backed)
        turns = (boxes.axis[..., None] * plan.long_walls.axis.conj()) ** 4
        faults |= Fault.ASKEW * (~roster.stance[Stance.FREE] & (turns.real.max(axis=2) < np.cos(np.radians(6))))
        faults |= Fault.ASTRAY * (roster.supports.any(axis=1) & ~resting & ~on_wall)
        faults |= Fault.CRAMPED * (roster.beds & (self.open_sides(boxes) == 0))
        for bond, rows in roster.bonded.items():
            if len(rows):
                kept = _BONDS[bond](self, boxes[:, rows, None], boxes[:, None]) & roster.partners[rows]
                faults[:, rows] |= Fault.ASTRAY * ~kept.any(axis=2)
        faults |= Fault.ASTRAY * (self._crowding(boxes) | self._lopsided(boxes))
        faults *= roster.movable
        for index in np.flatnonzero(~(faults & HARD).any(axis=1)):
            faults[index] |= Fault.WALKWAY * self.in_walkways(boxes[index])
        return faults

    def open_sides(self, boxes: Boxes) -> Array:
        """[B, N]: from how many of its long sides each bed can be got into."""
        counts, rows = np.zeros(boxes.centre.shape, int), np.flatnonzero(self.roster.beds)
        if len(rows):
            beds = boxes[:, rows, None, None]
            across = np.array([[-1], [1]]) * (beds.width + BED_ACCESS + 0.02) / 2
            sides = Boxes.of(beds.world(across - 0.1j * beds.depth), beds.axis, BED_ACCESS, 0.35 * beds.depth)
            furniture = (penetration(sides, boxes[:, None, None]) > 0) & self.roster.in_the_way(boxes)[:, None, None]
            walled = (penetration(sides, self.plan.walls) > 0).any(axis=3) | ~self.plan.contains(sides.centre[..., 0])
            counts[:, rows] = (~furniture.any(axis=3) & ~walled).sum(axis=2)
        return counts

    def _collisions(self, boxes: Boxes) -> Array:
        """Of two pieces that collide, the one that matters less is at fault."""
        contacts, roster = self.contacts, self.roster
        layout, pair, *_ = contacts.near(boxes, -self._touch)
        a, b = contacts.owner[contacts.first[pair]], contacts.owner[contacts.second[pair]]
        standing = np.append(np.where(roster.movable, roster.importance, np.inf), np.inf)
        faults = np.zeros(boxes.centre.shape, int)
        np.bitwise_or.at(faults, (layout, np.where(standing[a] < standing[b], a, b)), contacts.fault[pair])
        return faults

    def _lopsided(self, boxes: Boxes) -> Array:
        """A free-standing dining table whose even number of chairs do not balance."""
        roster, lopsided = self.roster, np.zeros(boxes.centre.shape, bool)
        tables, chairs = np.flatnonzero(roster.names == "dining_table"), roster.names == "dining_chair"
        if len(tables) == 1 and chairs.any() and chairs.sum() % 2 == 0 and roster.shifts[chairs].all():
            table = boxes[:, tables]
            free = penetration(table, self.plan.walls).max(axis=1) < -0.3
            lopsided[:, tables[0]] = free & (abs(table.local(boxes.centre[:, chairs]).mean(axis=1)) > 0.06)
        return lopsided

    def _crowding(self, boxes: Boxes) -> Array:
        """Two chairs or lamps at one desk while the next desk has none."""
        roster, crowding = self.roster, np.zeros(boxes.centre.shape, bool)
        same = roster.names[:, None] == roster.names
        wants = (roster.partners & roster.tucks) | roster.supports
        if len(rows := np.flatnonzero((wants.sum(axis=1) > 1) & (same.sum(axis=1) > 1))):
            leader = roster.nearest(boxes, rows, wants)
            served = same[rows][:, rows] @ (leader[..., None] == np.arange(len(roster))).astype(int)  # [B, rows, N]
            shared = np.take_along_axis(served, leader[..., None], axis=2)[..., 0] > 1
            crowding[:, rows] = shared & (same[leader] & (served == 0)).any(axis=2)
        return crowding

    def _resting(self, boxes: Boxes) -> Array:
        above, below = boxes[:, :, None], boxes[:, None]
        return (
            (abs(above.bottom - below.top) < 0.02) & (below.distance(above.centre) == 0) & self.roster.supports
        ).any(axis=2)

    def _backed(self, boxes: Boxes, gap: float) -> Array:
        each = boxes[:, :, None]
        back = each.world(np.array([-0.4, 0.4]) * each.width + 0.5j * each.depth)
        return (self.plan.walls.distance(back[..., None]).min(axis=3) < gap).all(axis=2)

    def _in_the_open(self, boxes: Boxes) -> Array:
        each = boxes[:, :, None]
        back = each.world(np.array([-0.4, 0, 0.4]) * each.width + 0.5j * each.depth)
        return (self.plan.open_sides.distance(back[..., None]) < 0.04).any(axis=(2, 3))

    def in_walkways(self, layout: Boxes) -> Array:
        """The movable pieces that cannot be walked to, or that cut off a door or another piece."""
        roster, walkways = self.roster, self._walkways
        footprints, standing = layout.footprints(), roster.in_the_way(layout)
        visited = np.flatnonzero(roster.visited & standing)
        targets, seats = footprints.copy(), roster.bonded[Bond.SEATED]
        at_table = roster.first_choice[seats] & (penetration(layout[seats, None], layout) > -0.2)
        for table in np.flatnonzero(at_table.any(axis=0)):  # a table is reached by way of its chairs
            targets[table] = shapely.multipolygons(footprints[[table, *seats[at_table[:, table]]]])
        if self._reachable is None:  # what the fixed pieces already cut off is not held against a layout
            doors, served = walkways.reached(walkways.around(footprints[standing & ~roster.movable]), targets)
            self._reachable = doors, served | roster.movable
        free = walkways.around(footprints[standing])
        doors, served = walkways.reached(free, targets[visited])
        lost_doors, lost = (walkways.doors[self._reachable[0] & ~doors], visited[self._reachable[1][visited] & ~served])
        blamed = np.zeros(len(roster), bool)
        if len(lost_doors) or len(lost):
            blamed[
                walkways.culprit(
                    free, footprints, standing & roster.movable, roster.importance, np.append(lost_doors, targets[lost])
                )
            ] = True
        return blamed


def _seated(_: Checker, chair: Boxes, table: Boxes) -> Array:
    square = ((chair.axis * table.axis.conj()) ** 4).real > np.cos(4 * np.radians(8))
    return square & (penetration(chair.ahead(0.25, 0.2), table) > 0.01)


def _at_head(_: Checker, stand: Boxes, bed: Boxes) -> Array:
    place = bed.local(stand.centre)
    beside = abs(place.real) - (bed.width + stand.width) / 2 < 0.2
    by_pillow = bed.depth / 2 - place.imag - stand.depth / 2 < 0.3
    return beside & by_pillow & (place.imag < bed.depth / 2) & ((stand.axis * bed.axis.conj()).real > 0.99)


def _before(_: Checker, table: Boxes, sofa: Boxes) -> Array:
    return penetration(sofa.ahead(0.85, 0.4), table) > 0


def _beside(_: Checker, table: Boxes, seat: Boxes) -> Array:
    return penetration(table, seat) > -0.27


def _above(_: Checker, lamp: Boxes, table: Boxes) -> Array:
    return table.distance(lamp.centre) == 0


def _under(_: Checker, rug: Boxes, piece: Boxes) -> Array:
    return (penetration(rug, piece) > -0.15) & (abs(piece.local(rug.centre).real) < 0.35)


def _watched(checker: Checker, screen: Boxes, sofa: Boxes) -> Array:
    """The two face each other, with no wall, tall piece or dining table in between."""
    sight = screen.centre - sofa.centre
    length = np.maximum(abs(sight), 1e-6)
    heading, cone = sight / length, np.cos(np.radians(32))
    facing = ((heading * sofa.front.conj()).real > cone) & (-(heading * screen.front.conj()).real > cone)
    layout, row, column = np.nonzero(facing & (length < 5.5))
    start, heading, length = (sofa.centre[layout, 0, column], heading[layout, row, column], length[layout, row, column])
    others, roster = sofa[layout, 0], checker.roster
    screening = roster.in_the_way(others) & (
        (others.height > 1.35) & (others.bottom < 0.1) | (roster.names == "dining_table")
    )
    line = Boxes.of(start + heading * length / 2, heading, length, 0.1)[:, None]
    clear = ~(screening & (penetration(line, others) > 0)).any(axis=1) & (
        cast(start, heading, checker.plan.walls) > length
    )
    seen = np.zeros(facing.shape, bool)
    seen[layout, row, column] = clear
    return seen


# Each takes pieces [B, K, 1] and whole layouts [B, 1, N], and says which pairs keep the bond.
_BONDS: dict[Bond, Callable[[Checker, Boxes, Boxes], Array]] = {
    Bond.SEATED: _seated,
    Bond.HEAD: _at_head,
    Bond.BEFORE: _before,
    Bond.BESIDE: _beside,
    Bond.WATCHED: _watched,
    Bond.ABOVE: _above,
    Bond.UNDER: _under,
}
