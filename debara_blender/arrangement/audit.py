"""What is wrong with a layout that anyone made."""

from typing import NamedTuple

import numpy as np

from ..geometry.plan import Plan
from ..layout.room import Room
from ..rules.base.faults import COMPLAINTS
from ..rules.base.roster import Roster
from .checks import Checker

BY_EYE = 0.015  # metres of overlap that nobody who places things by hand would see


class Finding(NamedTuple):
    piece: int
    complaint: str


def audit(room: Room) -> list[Finding]:
    """The faults that make a room hard to use, the worst first. Matters of taste are left to the artist."""
    roster = Roster(room.pieces, [not piece.kind.fixture for piece in room.pieces])
    if not roster.movable.any():
        return []
    plan = Plan(room)
    (faults,) = Checker(plan, roster, BY_EYE).faults(plan.boxes_of(room.pieces)[None], thorough=True)
    return [
        Finding(int(index), words) for fault, words in COMPLAINTS.items() for index in np.flatnonzero(faults & fault)
    ]
