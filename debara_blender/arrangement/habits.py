"""What sets an artist's rooms apart from the usual ones, so that ranking sides with a fine-tuned model.

A habit is a bound on one measure of one category, such as how squarely a desk has a door behind it. Like a
convention, it chooses among the denoiser's layouts and moves nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..catalogue.traits import MAIN, MINOR
from ..geometry.boxes import Array, Boxes, cast
from ..geometry.plan import Plan
from ..layout.room import Room
from ..rules.base.faults import HARD, Fault
from ..rules.base.roster import Roster
from .checks import Checker

FEWEST = 6  # pieces of a category, to have a habit
EXCEPTIONS = 0.1  # the share of the artist's pieces that may break a habit
SLACK = 0.1  # on every bound: cosines, or metres
FAR = 1.2  # metres; longer distances tell of the size of a room, not of a habit
MOST_HABITS = 2  # of a category
EVIDENCE = 10  # nats; some hundred bounds are tried, and chance should pass none
RARER = 0.3  # by this much must the usual rooms keep a habit less often
MOSTLY = 0.6  # an artist who breaks a convention this often means to


@dataclass(frozen=True)
class Habit:
    """`sign * measure >= bound`"""

    category: str
    measure: str
    sign: int
    bound: float


@dataclass(frozen=True)
class Style:
    habits: tuple[Habit, ...] = ()
    waived: tuple[tuple[str, str], ...] = ()  # categories, each with the name of a convention that it need not keep

    def broken(self, plan: Plan, roster: Roster, boxes: Boxes) -> Array:
        """[B, N]: from 0 to 1, how far each movable piece is from its habits. The most telling one counts double."""
        breaking, weights = np.zeros(boxes.centre.shape), dict[str, float]()
        if habits := [habit for habit in self.habits if habit.category in roster.names]:
            values = measures(plan, roster, boxes)
            for habit in (habit for habit in habits if habit.measure in values):
                weight = weights[habit.category] = weights.get(habit.category, 4 / 3) / 2
                shortfall = habit.bound - habit.sign * values[habit.measure]
                # A near miss is better than none, where the room allows no more.
                degree = np.where(shortfall > 0, np.minimum(1, 0.3 + shortfall), 0)
                breaking += weight * (roster.names == habit.category) * degree
        return breaking * roster.movable

    def forgiven(self, roster: Roster) -> Array:
        """[N] of Fault flags."""
        flags = np.zeros(len(roster), int)
        for category, name in self.waived:
            flags[roster.names == category] |= Fault[name] & ~HARD
        return flags

    def broken_in(self, room: Room) -> Array:
        """[N] flags."""
        return self.broken(*_laid_out(room))[0] > 0


def measures(plan: Plan, roster: Roster, boxes: Boxes) -> dict[str, Array]:
    """How each piece of layouts [B, N] stands to the walls, openings and main pieces. NaN where it has no answer.

    Models store these names, so they must not change.
    """
    each = boxes[:, :, None]
    halves = np.stack([boxes.depth, boxes.depth, boxes.width, boxes.width], axis=-1) / 2
    gaps = cast(each.centre, each.axis * np.array([1j, -1j, 1, -1]), plan.walls) - halves
    values = {
        "wall behind": gaps[..., 0],
        "wall ahead": gaps[..., 1],
        "wall beside": gaps[..., 2:].min(axis=-1),
        "off middle": abs(gaps[..., 2] - gaps[..., 3]),
        "off centre": abs(boxes.centre),
    }
    targets = {"door": plan.doors, "window": plan.windows}
    for name in set(roster.names[roster.each(lambda kind: kind.importance >= MAIN)].tolist()):
        targets[name] = boxes[:, None, roster.names == name]
    for name, target in targets.items():
        if target.centre.size:
            bearing, turn = np.angle(each.local(target.centre)), np.angle(target.axis * each.axis.conj())
            itself = np.where(roster.names == name, np.nan, 0)
            values[f"{name} away"] = each.distance(target.centre).min(axis=-1) + itself
            for relation, cosines in (
                ("ahead", -np.sin(bearing)),
                ("behind", np.sin(bearing)),
                ("beside", abs(np.cos(bearing))),
                ("alongside", np.cos(turn)),
                ("opposite", -np.cos(turn)),
                ("across", abs(np.sin(turn))),
            ):
                values[f"{name} {relation}"] = cosines.max(axis=-1) + itself
    return {name: value.clip(max=FAR) for name, value in values.items()}


def find_style(own: Sequence[Room], usual: Sequence[Room]) -> Style:
    mine, others = _tabulated(own), _tabulated(usual)
    habits = [habit for name in sorted(mine) for habit in _habits_of(name, mine[name], others[name])]
    return Style(tuple(habits), _waived(own))


def _laid_out(room: Room) -> tuple[Plan, Roster, Boxes]:
    plan = Plan(room)
    return plan, Roster(room.pieces, [not p.kind.fixture for p in room.pieces]), plan.boxes_of(room.pieces)[None]


def _tabulated(rooms: Iterable[Room]) -> dict[str, list[dict[str, float]]]:
    """By category, the measures of one piece in each room: the chairs of a set are not separate evidence."""
    table = defaultdict(list)
    for number, room in enumerate(rooms):
        plan, roster, boxes = _laid_out(room)
        values = measures(plan, roster, boxes)
        for name in set(roster.names[roster.movable & (roster.importance > MINOR)].tolist()):
            fellows = np.flatnonzero(roster.names == name)
            table[name].append({key: value[0, fellows[number % len(fellows)]] for key, value in values.items()})
    return table


def _habits_of(category: str, mine: list[dict[str, float]], others: list[dict[str, float]]) -> list[Habit]:
    """The most telling bound; then the next, among the usual pieces that keep the first; and so on."""
    names = sorted({name for row in mine for name in row})
    keys = [(name, sign) for name in names for sign in (1, -1)]
    own, usual = (
        np.array([[sign * row.get(name, np.nan) for name, sign in keys] for row in rows]).reshape(-1, len(keys))
        for rows in (mine, others)
    )
    counts = np.isfinite(own).sum(axis=0)
    bounds = np.sort(own, axis=0)[(EXCEPTIONS * counts).astype(int), np.arange(len(keys))] - SLACK
    kept = ((own >= bounds).sum(axis=0) / np.maximum(counts, 1)).clip(0.001, 0.999)
    habits: list[Habit] = []
    while len(habits) < MOST_HABITS:
        chance = ((usual >= bounds).sum(axis=0) + 1) / (np.isfinite(usual).sum(axis=0) + 2)
        evidence = (
            _surprise(kept, counts, chance, np.isfinite(usual).sum(axis=0))
            * (counts >= FEWEST)
            * (kept > chance + RARER)
        )
        if evidence[best := int(evidence.argmax())] < EVIDENCE:
            break
        habits.append(Habit(category, *keys[best], round(float(bounds[best]), 3)))
        usual, counts[best] = usual[~(usual[:, best] < bounds[best])], 0
    return habits


def _surprise(share: Array, count: Array, other_share: Array, other_count: Array) -> Array:
    """The log likelihood ratio of two rates against one."""
    pooled = (share * count + other_share * other_count + 0.5) / (count + other_count + 1)

    def divergence(rate: Array) -> Array:
        return rate * np.log(rate / pooled) + (1 - rate) * np.log((1 - rate) / (1 - pooled))

    return count * divergence(share) + other_count * divergence(other_share)


def _waived(rooms: Iterable[Room]) -> tuple[tuple[str, str], ...]:
    seen = defaultdict(list)
    for plan, roster, boxes in map(_laid_out, rooms):
        for name, faults in zip(roster.names.tolist(), Checker(plan, roster).faults(boxes)[0], strict=True):
            seen[name].append(faults)
    return tuple(
        (name, str(fault.name))
        for name, faults in sorted(seen.items())
        for fault in (Fault.OFF_WALL, Fault.ASKEW, Fault.ASTRAY)
        if len(faults) >= FEWEST and np.mean(np.array(faults) & fault > 0) >= MOSTLY
    )
