"""From samples to an answer: settle, check and rank a batch, then denoise again what is at fault.

The counts here are fixed, never timed, so that a seed gives the same answer on a slow machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..layout.boxes import Array, Boxes
from ..layout.checks import Checker
from ..layout.faults import HARD
from ..layout.plan import Plan
from ..layout.roster import Roster
from ..layout.settle import settle
from ..layout.taste import blemishes
from ..model.sampler import SIGMA_MAX
from .prior import Prior, Start

STEPS = 8
REPAIR_STEPS = 6
BATCH_PIECES = 90  # samples times pieces in a round; a smaller batch would cost nearly as much
MOST_SAMPLES, FEWEST_SAMPLES = 12, 3
ROUNDS = 10
FINALISTS = 4  # how many equally sound layouts Self Score Evaluation chooses among
UNUSABLE = 20  # the cost of a hard fault, where a broken convention costs 1


@dataclass(frozen=True)
class Candidate:
    boxes: Boxes  # [N]
    faults: Array  # [N]
    cost: float  # zero without faults
    blemish: float  # tells layouts of equal cost apart

    @property
    def unusable(self) -> Array:
        return self.faults & HARD > 0


def batch_size(roster: Roster) -> int:
    return int(np.clip(BATCH_PIECES // len(roster), FEWEST_SAMPLES, MOST_SAMPLES))


class Search:
    """The best layouts found so far for one list in one plan."""

    def __init__(
        self, prior: Prior, plan: Plan, roster: Roster, rng: np.random.Generator, pull: float = 0.0
    ) -> None:
        """With a `pull`, each metre that the pieces move from where they are counts as that much blemish."""
        self.prior, self.plan, self.roster, self.rng, self.pull = prior, plan, roster, rng, pull
        self.checker = Checker(plan, roster)
        self.given = plan.boxes_of(roster.pieces)
        self.pool: list[Candidate] = []

    @property
    def best(self) -> Candidate:
        return self.pool[0]

    def start(self, sigma: float = SIGMA_MAX, count: int | None = None) -> Start:
        count = count or batch_size(self.roster)
        boxes = Boxes(np.tile(self.given.data, (count, 1, 1)))
        return Start(self.roster, boxes, np.tile(self.roster.movable, (count, 1)), np.full(count, sigma))

    def sample(self, start: Start, steps: int = STEPS) -> None:
        self.admit(self.settled(self.prior.sample([start], steps)[0]))

    def settled(self, boxes: Boxes) -> Boxes:
        return settle(self.plan, self.checker.contacts, boxes)

    def admit(self, boxes: Boxes) -> None:
        faults = self.checker.faults(boxes)
        weights = np.where(faults & HARD, UNUSABLE, faults > 0) * self.roster.importance**2
        blemish = self.pull * self.moves(boxes) if self.pull else blemishes(self.checker, boxes)
        fresh = map(Candidate, boxes, faults, weights.sum(axis=1).tolist(), blemish.tolist())
        self.pool = sorted([*fresh, *self.pool], key=lambda candidate: (candidate.cost, candidate.blemish))

    def moves(self, boxes: Boxes) -> Array:
        """[B]: how far the movable pieces are from where they were, on average; a turn counts a little."""
        travel = abs(boxes.centre - self.given.centre) + 0.2 * abs(boxes.axis - self.given.axis)
        return travel[:, self.roster.movable].mean(axis=1)

    def repair(self, rounds: int, sigma: float = SIGMA_MAX) -> None:
        """Inpaint the faults of the best layouts until one has none. `sigma` bounds the noise."""
        stalled = 0
        for _ in range(rounds):
            if not (cost := self.best.cost):
                return
            self.sample(self._second_tries(sigma, stalled), REPAIR_STEPS + min(stalled, 2))
            stalled = stalled + 1 if self.best.cost == cost else 0

    def _second_tries(self, sigma: float, stalled: int) -> Start:
        """The longer nothing has helped, the more of the room is taken up again."""
        roster, rng, count = self.roster, self.rng, batch_size(self.roster)
        ranks = np.minimum(rng.geometric(0.6 / (1 + stalled / 2), count) - 1, len(self.pool) - 1)
        parents = [self.pool[rank] for rank in ranks]
        boxes = Boxes(np.stack([parent.boxes.data for parent in parents]))
        loose = np.stack([parent.faults > 0 for parent in parents])
        boldness = rng.random((count, 1)) * min(1.0, 0.45 + 0.25 * stalled)

        apart = boxes[:, None].distance(boxes.centre[..., None])  # [B, piece, other]
        attached = (roster.partners | roster.supports) & (apart < 1.2) | roster.partners & (
            roster.partners.sum(axis=1) == 1
        )[:, None]
        neighbours = (loose[..., None] & (apart < 0.9)).any(axis=1)
        leaders = (loose[..., None] & attached).any(axis=1)
        loose |= neighbours & (rng.random(loose.shape) < 1.2 * boldness) | leaders & (boldness > 0.3)
        loose |= (rng.random(loose.shape) < boldness - 0.2) & (roster.importance < 9) | (boldness > 0.75)
        for _ in range(2):  # a lamp goes with its nightstand, which goes with its bed
            loose |= (attached & (loose & roster.movable)[:, None]).any(axis=2)

        sigmas = np.minimum(
            rng.choice([1.0, 2.5, SIGMA_MAX], count, p=[0.2, 0.3, 0.5]), sigma * (1 + stalled / 2)
        )
        nudged = rng.random(count) < 0.2  # everything gives way a little
        loose[nudged], sigmas[nudged] = True, np.minimum(sigmas[nudged], 0.6)
        return Start(roster, boxes, loose & roster.movable, sigmas)

    def choose(self) -> Candidate:
        """Among the soundest layouts, the one that taste and Self Score Evaluation like best together."""
        finalists = [candidate for candidate in self.pool[:FINALISTS] if candidate.cost == self.best.cost]
        if len(finalists) == 1 or self.pull:
            return self.best
        scores = np.log(self.prior.self_scores([self.roster], [stacked(finalists)]))
        return finalists[int((scores + [candidate.blemish for candidate in finalists]).argmin())]

    def without(self, dropped: Array, layout: Candidate) -> "Search":
        """A search that goes on from this layout with fewer pieces."""
        search = Search(self.prior, self.plan, self.roster.subset(~dropped), self.rng, self.pull)
        search.admit(layout.boxes[None, ~dropped])
        return search


def stacked(candidates: Sequence[Candidate]) -> Boxes:
    return Boxes(np.stack([candidate.boxes.data for candidate in candidates]))
