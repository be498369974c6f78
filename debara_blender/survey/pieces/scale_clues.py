"""What the sizes of named furniture and doors say about a scene's unit."""

import math

from ..shapes import Role, Shape
from .sizes import TOLERANCE
from .things import WELL_SHAPED, Thing, find_things

DOOR_HEIGHT = 2.08
NARROWEST_DOOR, WIDEST_SINGLE_DOOR, WIDEST_DOOR = 0.25, 0.55, 1.0  # of its height
SINGLE_DOOR_DEVIATION, WIDE_DOOR_DEVIATION = 0.07, 0.5  # a double door looks like a cupboard's
WORST_SHAPED = (WELL_SHAPED + TOLERANCE) / 2  # beyond this misfit a thing is hardly what its name says


def furniture_clues(shapes: list[Shape]) -> list[tuple[float, float]]:
    """For each named piece and door: the log of the metres in a unit that it suggests, and that log's deviation."""
    return [clue for thing in find_things(shapes) if (clue := _clue(thing))]


def _clue(thing: Thing) -> tuple[float, float] | None:
    if thing.meaning.opening is Role.DOOR:
        width, height = max(thing.size[:2]), thing.size[2]
        is_whole = len(thing.members) > 1 or not thing.meaning.part  # a handle can have a door's proportions
        if is_whole and NARROWEST_DOOR * height < width < WIDEST_DOOR * height and min(thing.size[:2]) < height / 2:
            is_single = width < WIDEST_SINGLE_DOOR * height
            return math.log(DOOR_HEIGHT / height), SINGLE_DOOR_DEVIATION if is_single else WIDE_DOOR_DEVIATION
    elif thing.meaning.senses and not thing.meaning.part and thing.estimate.misfit < WORST_SHAPED:
        log_scale, deviation, misfit, _ = thing.estimate
        return log_scale, deviation * misfit
    return None
