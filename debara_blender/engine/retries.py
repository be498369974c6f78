"""Second tries: which layouts to go on from, which of their pieces to take up again, and with how much noise.

The longer nothing has helped, the more of the room is taken up. `stalled` counts those rounds.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ..arrangement.groups import WITHIN_REACH
from ..catalogue.traits import ESSENTIAL
from ..geometry.boxes import Array, Boxes
from ..model.sampler import SIGMA_MAX
from ..rules.base.roster import Roster
from .costs import Candidate, stacked
from .prior import Start

BEST_PARENT = 0.6  # the chance that a try goes on from the best layout; failing that, from the next, and so on
IMPATIENCE = 0.5  # each stalled round widens the choice of parents, and the noise allowed, by this share

# Each try has a boldness, drawn evenly from zero to a limit that grows as the search stalls.
FIRST_BOLDNESS, BOLDER_EACH_ROUND = 0.45, 0.25
NEIGHBOURING = 0.9  # metres from a piece at fault
NEIGHBOUR_CHANCE = 1.2  # times the boldness
BOLD_FOR_BYSTANDERS = 0.2  # beyond this, the excess is the chance of any piece that is not essential
BOLD_FOR_LEADERS = 0.3  # beyond this, a chair at fault takes its table along
BOLD_FOR_ALL = 0.75

SIGMAS, SIGMA_CHANCES = (1.0, 2.5, SIGMA_MAX), (0.2, 0.3, 0.5)
NUDGE = 0.6  # noise up to this leaves a piece about where it is
NUDGE_CHANCE = 0.2  # of a try in which everything gives way a little


def second_tries(
    roster: Roster, pool: Sequence[Candidate], count: int, sigma: float, stalled: int, rng: Generator
) -> Start:
    """From a pool with the best first. `sigma` bounds the noise."""
    widening = 1 + IMPATIENCE * stalled
    ranks = rng.geometric(BEST_PARENT / widening, count) - 1
    parents = [pool[min(rank, len(pool) - 1)] for rank in ranks]
    boxes = stacked(parents)
    amiss = np.stack([parent.faults > 0 if parent.faults.any() else parent.unlike > 0 for parent in parents])
    boldness = rng.random((count, 1)) * min(1.0, FIRST_BOLDNESS + BOLDER_EACH_ROUND * stalled)
    loose = _taken_up(roster, boxes, amiss, boldness, rng)

    sigmas = np.minimum(rng.choice(SIGMAS, count, p=SIGMA_CHANCES), sigma * widening)
    nudged = rng.random(count) < NUDGE_CHANCE
    loose[nudged] = True
    sigmas[nudged] = np.minimum(sigmas[nudged], NUDGE)
    return Start(roster, boxes, loose & roster.movable, sigmas)


def _taken_up(roster: Roster, boxes: Boxes, amiss: Array, boldness: Array, rng: Generator) -> Array:
    """[B, N]: the pieces that are amiss, and as many more as each try is bold."""
    apart = boxes[:, None].distance(boxes.centre[..., None])  # [B, piece, other]
    only_partner = roster.partners & (roster.partners.sum(axis=1) == 1)[:, None]
    goes_with = only_partner | (roster.partners | roster.supports) & (apart < WITHIN_REACH)

    neighbours = (amiss[..., None] & (apart < NEIGHBOURING)).any(axis=1)
    neighbours &= rng.random(amiss.shape) < NEIGHBOUR_CHANCE * boldness
    leaders = (amiss[..., None] & goes_with).any(axis=1) & (boldness > BOLD_FOR_LEADERS)
    bystanders = (roster.importance < ESSENTIAL) & (rng.random(amiss.shape) < boldness - BOLD_FOR_BYSTANDERS)
    loose = amiss | neighbours | leaders | bystanders | (boldness > BOLD_FOR_ALL)
    for _ in range(2):  # a lamp goes with its nightstand, which goes with its bed
        loose |= (goes_with & (loose & roster.movable)[:, None]).any(axis=2)
    return loose
