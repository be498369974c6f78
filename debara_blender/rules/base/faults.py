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
COMPLAINTS = {
    Fault.OUTSIDE: "is in a wall or the ceiling",
    Fault.OVERLAP: "overlaps something",
    Fault.DOOR: "blocks a door",
    Fault.WINDOW: "covers a window",
    Fault.FLOATING: "floats, or is sunk in the floor",
    Fault.FIXTURE: "is too close to a fixture",
    Fault.WALKWAY: "leaves no way through",
    Fault.CRAMPED: "is cramped",
}
