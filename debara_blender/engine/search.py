"""From samples to an answer: settle, check and rank a batch, then denoise again what is at fault.

The counts here are fixed, never timed, so that a seed gives the same answer on a slow machine.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrangement.checks import Checker
from ..arrangement.groups import drawn_inside
from ..arrangement.settle import settle
from ..catalogue.traits import LESSER
from ..geometry.boxes import Array, Boxes
from ..geometry.plan import Plan
from ..layout.room import VARIATIONS, Hold
from ..model.sampler import SIGMA_MAX
from ..rules.base.roster import Roster
from .costs import AFRESH, Candidate, CostTerm, Task, judged, stacked
from .prior import Prior, Start
from .retries import NUDGE, second_tries
from .shortfall import orphaned

STEPS = 8
REPAIR_STEPS = 6  # a stalled repair takes more, up to STEPS
HINT_STEPS = 4
BATCH_PIECES = 80  # samples times pieces in a round; a smaller batch would cost nearly as much
MOST_SAMPLES, FEWEST_SAMPLES = 12, 3
ROUNDS = 14
FEWEST_ROUNDS = 3  # before a layout is given up as beyond repair
HABIT_ROUNDS = 6  # at most, before the repair proper: a habit may not suit the room
HABIT_PATIENCE = 3  # of those rounds count as one that has stalled
FINALISTS = 4  # how many equally sound layouts Self Score Evaluation chooses among
SELF_SCORE_WEIGHT = 0.5
SAME_PLACE = 0.5  # metres between a main piece and its like in another layout
SPARED = 7  # a near miss may lack one piece in so many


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
        terms: Sequence[CostTerm] = AFRESH,
        pull: bool = False,
    ) -> None:
        """With `pull`, it starts from where the pieces are, and the terms alone rank what it finds."""
        self.prior, self.plan, self.roster, self.rng = prior, plan, roster, rng
        self.terms, self.pull = terms, pull
        self.given = plan.boxes_of(roster.pieces)
        if pull and all(piece.position and piece.size for piece in roster.pieces):
            self.given = drawn_inside(plan, roster, self.given)
        self.task = Task(Checker(plan, roster), self.given, prior.style, prior.seed)
        self.pool: list[Candidate] = []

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
            play = Start(self.roster, boxes, start.loose, np.full(len(boxes), NUDGE / 2))
            (boxes,) = self.prior.sample([play], HINT_STEPS)
        self.admit(self.settled(boxes))

    def settled(self, boxes: Boxes) -> Boxes:
        return settle(self.task.checker, boxes)

    def admit(self, boxes: Boxes) -> None:
        fresh = judged(self.task, self.terms, boxes)
        self.pool = sorted([*fresh, *self.pool], key=lambda candidate: (candidate.cost, candidate.blemish))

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
        if not any(candidate.unlike.any() for candidate in self.pool):
            return
        for spent in range(min(rounds, HABIT_ROUNDS)):
            if not self.best.cost:
                return
            truest = sorted(self.pool, key=lambda candidate: candidate.unlike @ self.roster.importance)
            none_keeps_them = truest[0].unlike.any()
            if none_keeps_them and sigma >= SIGMA_MAX and spent % 2 == 0:
                self.sample(self.start(sigma))
            else:
                self.sample(self._second_tries(truest, sigma, spent // HABIT_PATIENCE))

    def _mend(self, rounds: int, sigma: float) -> None:
        stalled = 0
        for spent in range(rounds):
            beyond_repair = spent >= FEWEST_ROUNDS and self.best.unusable.sum() > rounds - spent
            if beyond_repair or not self.best.faults.any():
                return
            cost = self.best.cost
            self.sample(self._second_tries(self.pool, sigma, stalled), min(REPAIR_STEPS + stalled, STEPS))
            stalled = stalled + 1 if self.best.cost == cost else 0

    def _second_tries(self, pool: Sequence[Candidate], sigma: float, stalled: int) -> Start:
        return second_tries(self.roster, pool, batch_size(self.roster), sigma, stalled, self.rng)

    def ranked(self) -> list[Candidate]:
        """The soundest layouts that really differ, in the order of taste and Self Score Evaluation together."""
        distinct = [self.best]
        for candidate in self.pool[1:]:
            sound = candidate.cost == self.best.cost and not candidate.unusable.any()
            if sound and len(distinct) < VARIATIONS and self._is_new(candidate, distinct):
                distinct.append(candidate)
        finalists = distinct[:FINALISTS]
        if len(finalists) == 1 or self.pull:
            return distinct
        scores = np.log(self.prior.self_scores([self.roster], [stacked(finalists)]))
        order = (SELF_SCORE_WEIGHT * scores + [candidate.blemish for candidate in finalists]).argsort()
        return [finalists[index] for index in order] + distinct[FINALISTS:]

    def near_misses(self, ranked: list[Candidate]) -> list[tuple[Candidate, Array]]:
        """Further layouts that are sound without a few lesser pieces, each with the pieces that it keeps.

        A long list is seldom flawless twice, and a proposed one need not be whole.
        """
        found: list[tuple[Candidate, Array]] = []
        for other in self.pool[:VARIATIONS]:
            dropped = other.faults > 0
            dropped |= orphaned(self.roster, dropped)
            few = 0 < dropped.sum() <= len(self.roster) // SPARED
            spared = few and self.roster.importance[dropped].max() <= LESSER
            known = [*ranked, *(each for each, _ in found)]
            wanted = spared and len(known) < FINALISTS and self._is_new(other, known)
            in_style = other.unlike.sum() <= self.best.unlike.sum()
            if wanted and in_style and not self.without(dropped, [other]).best.faults.any():
                found.append((other, ~dropped))
        return found

    def _is_new(self, candidate: Candidate, known: Sequence[Candidate]) -> bool:
        """Whether in each known layout some main piece has nothing of its kind near its place."""
        names, main = self.roster.names, self.task.main
        places, alike = candidate.boxes.centre[main, None], names[main, None] == names
        matches = (alike & (abs(places - other.boxes.centre) < SAME_PLACE) for other in known)
        return not any(matched.any(axis=1).all() for matched in matches)

    def without(self, dropped: Array, layouts: Sequence[Candidate]) -> "Search":
        """A search that goes on from these layouts with fewer pieces."""
        search = Search(self.prior, self.plan, self.roster.subset(~dropped), self.rng, self.terms, self.pull)
        search.admit(stacked(layouts)[:, ~dropped])
        return search
