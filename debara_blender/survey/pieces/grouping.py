"""Which objects belong together, by their parents and by their bounds. Nothing here reads a vertex."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import shapely

from ...geometry.boxes import Array
from ..shapes import Role, Shape

T = TypeVar("T")
MOST_OFFERS = 24  # of one thing to its neighbours; in a heap, asking every pair would take minutes


def has_geometry(shape: Shape) -> bool:
    return bool(shape.bounds[0, 0] <= shape.bounds[1, 0])


def fold_upwards(shapes: list[Shape], combine: Callable[[Shape, list[T]], list[T]]) -> list[T]:
    """What `combine` makes of each shape and the results of its children. Ignored shapes take theirs with them."""
    children, keys = defaultdict(list), {shape.key for shape in shapes}
    for shape in shapes:
        children[shape.parent if shape.parent in keys else None].append(shape)
    # Parents before children, then read backwards: a long chain of parents must not overflow the stack.
    order = list(children[None])
    for shape in order:
        if shape.role is not Role.IGNORED:
            order += children[shape.key]
    below: dict[str, list[T]] = {}
    for shape in reversed(order):
        parts = [part for child in children[shape.key] for part in below.pop(child.key, [])]
        below[shape.key] = [] if shape.role is Role.IGNORED else combine(shape, parts)
    return [result for results in below.values() for result in results]


def around(bounds: Sequence[Array] | Array) -> Array:
    corners = np.reshape(bounds, (-1, 3))
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def share_within(bounds: Array, other: Array) -> float:
    """How much of the first footprint lies in the other. A sheet's is a line, and counts by its length."""
    slack = 1e-3 * np.ptp(bounds, axis=0).max() + 1e-12
    low, high = bounds[0, :2] - slack, bounds[1, :2] + slack
    shared = np.minimum(high, other[1, :2] + slack) - np.maximum(low, other[0, :2] - slack)
    return float((shared.clip(0) / (high - low)).prod())


def are_stacked(bounds: Array, other: Array) -> bool:
    """Whether one lies in or over the other, and not beside it."""
    return max(share_within(bounds, other), share_within(other, bounds)) > 0.6


class Neighbours:
    """Finds what touches what, among many bounds. Each is offered a few times only, which keeps the work linear."""

    def __init__(self, bounds: Sequence[Array]) -> None:
        self.bounds = np.reshape(bounds, (-1, 2, 3))
        self.free = np.ones(len(self.bounds), bool)
        self._offers = np.zeros(len(self.bounds), int)
        self._tree = shapely.STRtree(shapely.box(*self.bounds[..., :2].reshape(-1, 4).T))

    def near(self, bounds: Array, gap: float | Array) -> list[int]:
        """The free ones within a gap of these bounds."""
        low, high = bounds[0] - gap, bounds[1] + gap
        found = np.sort(self._tree.query(shapely.box(*low[:2], *high[:2])))
        level = (self.bounds[found, 0, 2] <= high[2]) & (self.bounds[found, 1, 2] >= low[2])
        return found[level & self.free[found]].tolist()

    def _offered(self, member: int, gap: float | Array) -> list[int]:
        near = np.array(self.near(self.bounds[member], gap), int)
        self._offers[near] += 1
        return near[self._offers[near] <= MOST_OFFERS].tolist()

    def spread(self, seed: int, gap: float | Array, joins: Callable[[int, int], bool]) -> Iterator[int]:
        """The seed, and all that touch it or one another and that `joins(member, newcomer)` lets in."""
        self.free[seed], members = False, [seed]
        for member in members:
            yield member
            newcomers = [index for index in self._offered(member, gap) if joins(member, index)]
            self.free[newcomers] = False
            members += newcomers
