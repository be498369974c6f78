"""Pieces that get no place, and the reason that the user is given."""

import numpy as np
import shapely

from ..geometry.boxes import Array
from ..geometry.plan import Plan
from ..rules.base.faults import Fault
from ..rules.base.roster import Roster

FULL = 0.66  # of the floor: no room that is covered further can be walked through
REPEAT_COST = 0.3  # the importance that a piece loses for each earlier one of its kind

_EXCUSES = {
    Fault.DOOR: "found no place clear of the doors",
    Fault.WINDOW: "found no place clear of the windows",
    Fault.WALKWAY: "found no place that leaves a way through",
    Fault.FLOATING: "found nothing to stand on or hang from",
}


def excuse(faults: int) -> str:
    return next((words for fault, words in _EXCUSES.items() if faults & fault), "does not fit")


def worth_trying(plan: Plan, roster: Roster) -> tuple[Roster, dict[int, str]]:
    """The list without the pieces that are too large or past what the floor can hold, and the excuses for those."""
    width, depth, height = np.array([piece.size or piece.kind.smallest for piece in roster.pieces]).reshape(-1, 3).T
    covers = width * depth * [kind.stands_on_floor for kind in roster.kinds]
    diameter, left = 2 * shapely.minimum_bounding_radius(plan.floor), FULL * plan.floor.area
    # Every kind gets its turn before the many of one kind.
    repeats = np.tril(roster.names[:, None] == roster.names, -1).sum(axis=1)
    excuses = {}
    claim = np.where(roster.movable, roster.importance - REPEAT_COST * repeats, np.inf)
    for index in np.argsort(-claim, kind="stable").tolist():
        if not roster.movable[index]:
            left -= covers[index] / 2  # an obstacle's box overstates it
        elif height[index] > plan.height:
            excuses[index] = f"is taller than the ceiling of {plan.height:g} m"
        elif np.hypot(width[index], depth[index]) > diameter:
            excuses[index] = "is larger than the room"
        elif covers[index] > max(left, 0):
            excuses[index] = "does not fit: the floor is full"
        else:
            left -= covers[index]
    return roster.subset(~np.isin(np.arange(len(roster)), list(excuses))), excuses


def orphaned(roster: Roster, dropped: Array) -> Array:
    """The movable pieces all of whose partners and supports are dropped."""
    needs = roster.first_choice | roster.supports
    return roster.movable & ~dropped & needs.any(axis=1) & ~(needs & ~dropped).any(axis=1)
