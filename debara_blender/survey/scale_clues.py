"""What the sizes of named furniture and doors say about a scene's unit."""

import math

from .shapes import Role, Shape
from .sizes import TOLERANCE
from .things import WELL_SHAPED, Thing, find_things

DOOR_HEIGHT, DOOR_DEVIATION = 2.08, 0.07
DOOR_WIDTHS = (0.25, 1.0)  # of its height: a narrow leaf, and a double door
WORST_SHAPED = (WELL_SHAPED + TOLERANCE) / 2  # beyond this misfit a thing is hardly what its name says


def furniture_clues(shapes: list[Shape]) -> list[tuple[float, float]]:
    """For each named piece and door: the log of the metres in a unit that it suggests, and that log's deviation."""
    return [clue for thing in find_things(shapes) if (clue := _clue(thing))]


def _clue(thing: Thing) -> tuple[float, float] | None:
    if thing.meaning.opening is Role.DOOR:
        width, height = max(thing.size[:2]), thing.size[2]
        is_whole = len(thing.members) > 1 or not thing.meaning.part  # a handle can have a door's proportions
        if is_whole and DOOR_WIDTHS[0] < width / height < DOOR_WIDTHS[1] and min(thing.size[:2]) < height / 2:
            return math.log(DOOR_HEIGHT / height), DOOR_DEVIATION
    elif thing.meaning.senses and not thing.meaning.part and thing.estimate.misfit < WORST_SHAPED:
        log_scale, deviation, misfit = thing.estimate
        return log_scale, deviation * misfit
    return None
