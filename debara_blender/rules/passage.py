"""People can walk from every door to every other, and up to each piece that they use."""

import numpy as np
import shapely

from ..catalogue.traits import Bond
from ..geometry.boxes import Array, Boxes, penetration
from ..geometry.walkways import Walkways
from .base.faults import Fault
from .base.rule import Rule
from .base.setting import Setting
from .seating import AT_THE_TABLE

WALKER = 0.26  # half the narrowest passage


class _Passages:
    def __init__(self, setting: Setting) -> None:
        self._roster, self._walkways = setting.roster, Walkways(setting.plan, WALKER)
        self._reachable: tuple[Array, Array] | None = None

    def blocking(self, layout: Boxes) -> Array:
        """The row of the movable piece, if any, that cannot be walked to or cuts off a door or another piece."""
        roster, walkways = self._roster, self._walkways
        footprints, standing = layout.footprints(), roster.in_the_way(layout)
        targets = self._targets(layout, footprints)
        if self._reachable is None:  # what the fixed pieces already cut off is not held against a layout
            doors, served = walkways.reached(walkways.around(footprints[standing & ~roster.movable]), targets)
            self._reachable = doors, served | roster.movable
        due_doors, due_pieces = self._reachable

        visited = np.flatnonzero(roster.visited & standing)
        free = walkways.around(footprints[standing])
        doors, served = walkways.reached(free, targets[visited])
        lost_doors = walkways.doors[due_doors & ~doors]
        lost_pieces = targets[visited[due_pieces[visited] & ~served]]
        if not len(lost := np.append(lost_doors, lost_pieces)):
            return np.zeros(0, int)
        return walkways.culprit(free, footprints, standing & roster.movable, roster.importance, lost)

    def _targets(self, layout: Boxes, footprints: Array) -> Array:
        """What to walk up to for each piece: a table is reached by way of its chairs."""
        targets, seats = footprints.copy(), self._roster.bonded[Bond.SEATED]
        at_table = self._roster.first_choice[seats] & (penetration(layout[seats, None], layout) > -AT_THE_TABLE)
        for table in np.flatnonzero(at_table.any(axis=0)):
            targets[table] = shapely.multipolygons(footprints[[table, *seats[at_table[:, table]]]])
        return targets


def _in_walkways(setting: Setting, boxes: Boxes) -> Array:
    faults = np.zeros(boxes.centre.shape, int)
    for index, layout in enumerate(boxes):
        faults[index, setting.once(_Passages).blocking(layout)] = Fault.WALKWAY
    return faults


RULE = Rule(slow_checks=(_in_walkways,))
