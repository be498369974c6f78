"""From samples to an answer: settle, check and rank a batch, then denoise again what is at fault.

The counts here are fixed, never timed, so that a seed gives the same answer on a slow machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrangement.checks import Checker
from ..arrangement.groups import drawn_inside
from ..arrangement.settle import settle
from ..arrangement.taste import blemishes
from ..catalogue.traits import MAIN
from ..geometry.boxes import Array, Boxes
from ..geometry.plan import Plan
from ..layout.room import VARIATIONS, Hold
from ..model.sampler import SIGMA_MAX
from ..rules.base.faults import HARD, Fault
from ..rules.base.roster import Roster
from .prior import Prior, Start
from .shortfall import orphaned

STEPS = 8
REPAIR_STEPS = 6
BATCH_PIECES = 80  # samples times pieces in a round; a smaller batch would cost nearly as much
MOST_SAMPLES, FEWEST_SAMPLES = 12, 3
ROUNDS = 14
SELF_SCORE_WEIGHT = 0.5
WHIM = 0.4  # how much a seed favours a side of the room for each main piece, per metre
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)  # turning by it, each seed favours a side that the last few did not
NUDGE = 0.6  # noise up to this leaves a piece about where it is
HINT_REACH = 0.7  # metres that a piece may end from its hint
FINALISTS = 4  # how many equally sound layouts Self Score Evaluation chooses among
UNUSABLE = 20  # the cost of a hard fault, where a broken convention costs 1
# The cost of a broken habit. In the artist's own list it must not cost a convention; a proposed piece may give way.
UNLIKE, UNLIKE_IF_PROPOSED = 1e-4, 0.9
HABIT_ROUNDS = 6  # at most, before the repair proper: a habit may not suit the room


@dataclass(frozen=True)
class Candidate:
    boxes: Boxes  # [N]
    faults: Array  # [N]
    unlike: Array  # [N]: how far each piece is from the model's habits
    cost: float  # zero when nothing is amiss
    blemish: float  # tells layouts of equal cost apart

    @property
    def unusable(self) -> Array:
        return self.faults & HARD > 0


def batch_size(roster: Roster) -> int:
    return int(np.clip(BATCH_PIECES // len(roster), FEWEST_SAMPLES, MOST_SAMPLES))


class Search:
    """The best layouts found so far for one list in one plan."""

    def __init__(
        self,
        prior: Prior,
        plan: Plan,
        roster: Roster,
        rng: np.random.Generator,
        pull: bool = False,
        proposed: bool = False,
    ) -> None:
        """With `pull`, the best of the sound layouts is the one closest to where the pieces are.

        A `proposed` list is not the artist's own, so its lesser pieces matter less than the model's habits.
        """
        self.proposed = proposed
        self.prior, self.plan, self.roster, self.rng, self.pull = prior, plan, roster, rng, pull
        self.checker = Checker(plan, roster)
        self._forgiven = prior.style.forgiven(roster)
        self.given = plan.boxes_of(roster.pieces)
        if pull and all(piece.position and piece.size for piece in roster.pieces):
            self.given = drawn_inside(plan, roster, self.given)
        self.pool: list[Candidate] = []
        self._main = roster.movable & (roster.importance >= min(MAIN, roster.importance[roster.movable].max(initial=0)))
        sides = GOLDEN_ANGLE * (prior.seed % 1000) + np.arange(len(roster))
        self._whims = self._main * np.exp(1j * sides) / np.sqrt(max(1, self._main.sum()))

    @property
    def best(self) -> Candidate:
        return self.pool[0]

    def start(self, sigma: float = SIGMA_MAX, count: int | None = None) -> Start:
        count = count or batch_size(self.roster)
        boxes = Boxes(np.tile(self.given.data, (count, 1, 1)))
        return Start(self.roster, boxes, np.tile(self.roster.movable, (count, 1)), np.full(count, sigma))

    def sample(self, start: Start, steps: int = STEPS) -> None:
        """A hinted piece is held while the room takes shape around it, and only then given a little play."""
        hinted = self.roster.held[Hold.ROUGHLY]
        (boxes,) = self.prior.sample([replace(start, loose=start.loose & ~hinted)], steps)
        if hinted.any():
            (boxes,) = self.prior.sample([Start(self.roster, boxes, start.loose, np.full(len(boxes), NUDGE / 2))], 4)
        self.admit(self.settled(boxes))

    def settled(self, boxes: Boxes) -> Boxes:
        return settle(self.plan, self.checker.contacts, boxes)

    def admit(self, boxes: Boxes) -> None:
        faults = self.checker.faults(boxes) & ~self._forgiven
        faults |= Fault.ASTRAY * (self.roster.held[Hold.ROUGHLY] & (abs(boxes.centre - self.given.centre) > HINT_REACH))
        unlike = self.prior.style.broken(self.plan, self.roster, boxes) * (not self.pull)
        weights = np.where(faults & HARD, UNUSABLE, faults > 0) + unlike * (
            UNLIKE_IF_PROPOSED if self.proposed else UNLIKE
        )
        costs = weights @ self.roster.importance**2
        blemish = (
            self.moves(boxes)
            if self.pull
            else blemishes(self.checker, boxes) - WHIM * (boxes.centre @ self._whims.conj()).real
        )
        fresh = map(Candidate, boxes, faults, unlike, costs.tolist(), blemish.tolist())
        self.pool = sorted([*fresh, *self.pool], key=lambda candidate: (candidate.cost, candidate.blemish))

    def moves(self, boxes: Boxes) -> Array:
        """[B]: how far the movable pieces are from where they were, on average; a turn counts a little."""
        travel = abs(boxes.centre - self.given.centre) + 0.2 * abs(boxes.axis - self.given.axis)
        return travel[:, self.roster.movable].mean(axis=1)

    def repair(self, rounds: int, sigma: float = SIGMA_MAX) -> None:
        """Inpaint the faults of the best layouts until one has none. `sigma` bounds the noise."""
        self._pursue_habits(rounds, sigma)
        if usual := self.prior.usual:
            self._mend(rounds // 2, sigma)
            if not (rounds and self.best.faults.any()):
                return
            self.prior = usual  # a model with habits has unlearned the other ways, which this room may need
            if sigma >= SIGMA_MAX:
                self.sample(self.start())
        self._mend(rounds, sigma)

    def _pursue_habits(self, rounds: int, sigma: float) -> None:
        for spent in range(min(rounds, HABIT_ROUNDS) if any(each.unlike.any() for each in self.pool) else 0):
            if not self.best.cost:
                return
            truest = sorted(self.pool, key=lambda candidate: candidate.unlike @ self.roster.importance)
            start = self.start(sigma) if truest[0].unlike.any() and sigma >= SIGMA_MAX and spent % 2 == 0 else None
            self.sample(start or self._second_tries(truest, sigma, spent // 3))

    def _mend(self, rounds: int, sigma: float) -> None:
        stalled = 0
        for spent in range(rounds):
            if not self.best.faults.any() or (spent >= 3 and self.best.unusable.sum() > rounds - spent):
                return  # done, or beyond repair
            cost = self.best.cost
            self.sample(self._second_tries(self.pool, sigma, stalled), REPAIR_STEPS + min(stalled, 2))
            stalled = stalled + 1 if self.best.cost == cost else 0

    def _second_tries(self, pool: Sequence[Candidate], sigma: float, stalled: int) -> Start:
        """The longer nothing has helped, the more of the room is taken up again."""
        roster, rng, count = self.roster, self.rng, batch_size(self.roster)
        ranks = np.minimum(rng.geometric(0.6 / (1 + stalled / 2), count) - 1, len(pool) - 1)
        parents = [pool[rank] for rank in ranks]
        boxes = stacked(parents)
        loose = np.stack([parent.faults > 0 if parent.faults.any() else parent.unlike > 0 for parent in parents])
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

        sigmas = np.minimum(rng.choice([1.0, 2.5, SIGMA_MAX], count, p=[0.2, 0.3, 0.5]), sigma * (1 + stalled / 2))
        nudged = rng.random(count) < 0.2  # everything gives way a little
        loose[nudged], sigmas[nudged] = True, np.minimum(sigmas[nudged], NUDGE)
        return Start(roster, boxes, loose & roster.movable, sigmas)

    def ranked(self) -> list[Candidate]:
        """The soundest layouts that really differ, in the order of taste and Self Score Evaluation together."""
        distinct: list[Candidate] = []
        for candidate in self.pool:
            sound = candidate.cost == self.best.cost and not candidate.unusable.any()
            if not distinct or (
                sound and len(distinct) < VARIATIONS and all(self._differ(candidate, c) for c in distinct)
            ):
                distinct.append(candidate)
        finalists = distinct[:FINALISTS]
        if len(finalists) == 1 or self.pull:
            return distinct
        scores = np.log(self.prior.self_scores([self.roster], [stacked(finalists)]))
        order = (SELF_SCORE_WEIGHT * scores + [candidate.blemish for candidate in finalists]).argsort()
        return [finalists[index] for index in order] + distinct[FINALISTS:]

    def near_misses(self, ranked: list[Candidate]) -> list[tuple[Candidate, Array]]:
        """Further layouts that are sound without a few minor pieces, each with the pieces that it keeps.

        A long list is seldom flawless twice, and a proposed one need not be whole.
        """
        found: list[tuple[Candidate, Array]] = []
        for other in self.pool[:VARIATIONS]:
            dropped = other.faults > 0
            dropped |= orphaned(self.roster, dropped)
            minor = 0 < dropped.sum() <= len(self.roster) // 7 and self.roster.importance[dropped].max() <= 5
            known = [*ranked, *(each for each, _ in found)]
            wanted = minor and len(known) < FINALISTS and all(self._differ(other, each) for each in known)
            in_style = other.unlike.sum() <= self.best.unlike.sum()
            if wanted and in_style and not self.without(dropped, [other]).best.faults.any():
                found.append((other, ~dropped))
        return found

    def _differ(self, one: Candidate, other: Candidate) -> bool:
        """Whether a main piece has nothing of its kind near its place in the other layout."""
        roster, main = self.roster, self._main
        near = abs(one.boxes.centre[main, None] - other.boxes.centre) < 0.5
        return not (near & (roster.names[main, None] == roster.names)).any(axis=1).all()

    def without(self, dropped: Array, layouts: Sequence[Candidate]) -> "Search":
        """A search that goes on from these layouts with fewer pieces."""
        search = Search(self.prior, self.plan, self.roster.subset(~dropped), self.rng, self.pull, self.proposed)
        search.admit(stacked(layouts)[:, ~dropped])
        return search


def stacked(candidates: Sequence[Candidate]) -> Boxes:
    return Boxes(np.stack([candidate.boxes.data for candidate in candidates]))
