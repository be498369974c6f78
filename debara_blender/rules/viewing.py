"""A sofa looks at the TV along a free line, and does not turn its back on a fireplace."""

import numpy as np

from ..catalogue.traits import Bond
from ..geometry.boxes import Array, Boxes, agreement, cast, penetration
from .base.bonds import bond_check, bond_step, line_up
from .base.rule import Rule
from .base.setting import Setting

# From the middle of the sofa to the middle of the screen: what is aimed at, what is good, and what is still allowed.
BEST_DISTANCE = 2.9
GOOD_DISTANCES = (1.75, 4.4)
FARTHEST = 5.5
GOOD_SLANT = 0.4  # metres aside for each metre ahead
WIDEST_ANGLE = np.radians(32)
GOOD_SIGHT_WIDTH, SIGHT_WIDTH = 0.6, 0.1
SCREENING_HEIGHT = 1.35  # a taller piece hides the screen,
ON_THE_FLOOR = 0.1  # if it starts below this
TURNED_AWAY_COST = 0.7


def _in_sight(setting: Setting, screen: Boxes, sofa: Boxes) -> Array:
    """The two face each other, with no wall, tall piece or dining table in between."""
    sight = screen.centre - sofa.centre
    length = np.maximum(abs(sight), 1e-6)
    heading = sight / length
    looked_at = agreement(heading, sofa.front) > np.cos(WIDEST_ANGLE)
    turned_to_sofa = agreement(-heading, screen.front) > np.cos(WIDEST_ANGLE)
    seen = looked_at & turned_to_sofa & (length < FARTHEST)

    layout, _, seat = pairs = np.nonzero(seen)
    seen[pairs] = _unobstructed(setting, sofa[layout, 0], sofa.centre[layout, 0, seat], heading[pairs], length[pairs])
    return seen


def _unobstructed(setting: Setting, layouts: Boxes, start: Array, heading: Array, length: Array) -> Array:
    """For one line in each layout."""
    roster = setting.roster
    tall = (layouts.height > SCREENING_HEIGHT) & (layouts.bottom < ON_THE_FLOOR)
    screening = roster.in_the_way(layouts) & (tall | roster.each(lambda kind: kind.dined_at))
    line = Boxes.of(start + heading * length / 2, heading, length, SIGHT_WIDTH)
    behind_a_piece = (screening & (penetration(line[:, None], layouts) > 0)).any(axis=1)
    behind_a_wall = cast(start, heading, setting.plan.walls) <= length
    return ~behind_a_piece & ~behind_a_wall


def _turned_from_the_fire(setting: Setting, boxes: Boxes) -> Array:
    """Zero with a sofa that faces the fire, one with the fire beside it, two with the fire behind."""
    sofas = boxes[:, setting.roster.each(lambda kind: kind.is_sofa), None]
    fires = boxes.centre[:, None, setting.roster.each(lambda kind: kind.focal)]
    turned_away = 1 + np.sin(np.angle(sofas.local(fires)))
    return TURNED_AWAY_COST * turned_away.min(axis=(1, 2), initial=2 * bool(turned_away.size))


RULE = Rule(
    checks=(bond_check(Bond.WATCHED, _in_sight),),
    steps=(bond_step(Bond.WATCHED, line_up),),
    tastes=(_turned_from_the_fire,),
)
