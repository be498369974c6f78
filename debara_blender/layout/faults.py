"""What can be wrong with a piece."""

from enum import IntFlag, auto


class Fault(IntFlag):
    # With one of these a room cannot be used, so the piece is left out.
    OUTSIDE = auto()
    OVERLAP = auto()
    DOOR = auto()
    WINDOW = auto()
    FLOATING = auto()
    FIXTURE = auto()  # in a fixture's clearance
    WALKWAY = auto()
    # These are conventions: they rank layouts, and forbid none.
    CRAMPED = auto()
    OFF_WALL = auto()
    ASKEW = auto()
    ASTRAY = auto()  # from its partner or its support


HARD = Fault.CRAMPED.value - 1
