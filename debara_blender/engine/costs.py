"""What the search minimises: a list of cost terms, each of which gives its verdict on a batch of layouts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..arrangement.checks import Checker
from ..arrangement.habits import Style
from ..catalogue.traits import MAIN
from ..geometry.boxes import Array, Boxes
from ..layout.room import Hold
from ..rules.base.faults import HARD, Fault

UNUSABLE = 20  # the cost of a hard fault, where a broken convention costs 1
# The cost of a broken habit. In the artist's own list it must not cost a convention; a proposed piece may give way.
UNLIKE, UNLIKE_IF_PROPOSED = 1e-4, 0.9
HINT_REACH = 0.7  # metres that a piece may end from its hint
WHIM = 0.4  # how much a seed favours a side of the room for each main piece, per metre
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)  # turning by it, each seed favours a side that the last few did not
TURN_COST = 0.2  # the metres that a turn of 60° counts as


@dataclass(frozen=True)
class Task:
    """What the terms know of the layouts that they judge."""

    checker: Checker
    given: Boxes  # [N]: where the pieces were
    style: Style
    seed: int

    @cached_property
    def main(self) -> Array:
        """[N]: the movable pieces that give a layout its character."""
        roster = self.checker.roster
        greatest = roster.importance[roster.movable].max(initial=0)
        return roster.movable & (roster.importance >= min(MAIN, greatest))


@dataclass(frozen=True)
class Verdict:
    """A term fills in only what it has to say."""

    faults: Array | int = 0  # [B, N] of Fault flags: the search tries these pieces again
    unlike: Array | float = 0.0  # [B, N]: how far from a habit; the search spends some rounds on these first
    penalty: Array | float = 0.0  # [B, N]: cost beyond that of the faults, in broken conventions
    blemish: Array | float = 0.0  # [B]: tells layouts of equal cost apart


CostTerm = Callable[[Task, Boxes], Verdict]


@dataclass(frozen=True)
class Candidate:
    """One layout, judged."""

    boxes: Boxes  # [N]
    faults: Array  # [N]
    unlike: Array  # [N]
    cost: float  # zero when nothing is amiss
    blemish: float

    @property
    def unusable(self) -> Array:
        return self.faults & HARD > 0


def stacked(candidates: Sequence[Candidate]) -> Boxes:
    return Boxes(np.stack([candidate.boxes.data for candidate in candidates]))


def judged(task: Task, terms: Iterable[CostTerm], boxes: Boxes) -> list[Candidate]:
    faults = np.zeros(boxes.centre.shape, int)
    unlike, penalty, blemish = np.zeros(faults.shape), np.zeros(faults.shape), np.zeros(len(boxes))
    for term in terms:
        verdict = term(task, boxes)
        faults |= verdict.faults
        unlike += verdict.unlike
        penalty += verdict.penalty
        blemish += verdict.blemish
    piece_costs = np.where(faults & HARD, UNUSABLE, faults > 0) + penalty
    costs = piece_costs @ task.checker.roster.importance**2
    return list(map(Candidate, boxes, faults, unlike, costs.tolist(), blemish.tolist()))


def moves(task: Task, boxes: Boxes) -> Array:
    """[B]: how far the movable pieces are from where they were, on average."""
    shift, turn = abs(boxes.centre - task.given.centre), abs(boxes.axis - task.given.axis)
    return (shift + TURN_COST * turn)[:, task.checker.roster.movable].mean(axis=1)


def _faults(task: Task, boxes: Boxes) -> Verdict:
    return Verdict(faults=task.checker.faults(boxes) & ~task.style.forgiven(task.checker.roster))


def _hints(task: Task, boxes: Boxes) -> Verdict:
    strayed = abs(boxes.centre - task.given.centre) > HINT_REACH
    return Verdict(faults=Fault.ASTRAY * (task.checker.roster.held[Hold.ROUGHLY] & strayed))


def _habits(task: Task, boxes: Boxes, cost: float) -> Verdict:
    unlike = task.style.broken(task.checker.plan, task.checker.roster, boxes)
    return Verdict(unlike=unlike, penalty=cost * unlike)


def _taste(task: Task, boxes: Boxes) -> Verdict:
    return Verdict(blemish=task.checker.blemishes(boxes))


def _whim(task: Task, boxes: Boxes) -> Verdict:
    """So that the next seed gives another layout, even where taste has one favourite."""
    angles = GOLDEN_ANGLE * (task.seed % 1000) + np.arange(len(task.main))
    favoured = task.main * np.exp(1j * angles) / np.sqrt(max(1, task.main.sum()))
    return Verdict(blemish=-WHIM * (boxes.centre @ favoured.conj()).real)


def _staying(task: Task, boxes: Boxes) -> Verdict:
    return Verdict(blemish=moves(task, boxes))


AFRESH: tuple[CostTerm, ...] = (_faults, _hints, partial(_habits, cost=UNLIKE), _taste, _whim)
PROPOSED: tuple[CostTerm, ...] = (_faults, _hints, partial(_habits, cost=UNLIKE_IF_PROPOSED), _taste, _whim)
TIDYING: tuple[CostTerm, ...] = (_faults, _hints, _staying)
