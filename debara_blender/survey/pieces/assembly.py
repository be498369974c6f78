"""What neighbours make of an item: loose parts become one piece, and a sink among kitchen units one of them."""

from dataclasses import replace

import numpy as np

from ...catalogue.categories import CATALOGUE, KITCHEN_UNIT
from ...catalogue.traits import Category, Mount
from ...geometry.boxes import Array
from .grouping import Neighbours, are_stacked, share_within
from .item import LARGEST_PIECE, Item
from .measure import size_of
from .sizes import TOLERANCE, best_fit, misfit

TOUCHING = 0.03
CLOSE_FIT = 1.3  # the misfit of what needs no further parts
GROWTH = 0.3  # the misfit that a piece may gain from its parts, as a bed does from its pillows
THICKEST_TOP = 0.2
INSIDE = 0.7  # of a part's footprint

IN_A_RUN = np.array([0.08, 0.08, 0.8])  # between units; less than a wall is thick, but up to the wall cabinets
SINK_REACH = np.array([0.7, 0.7, 0.3])  # a unit that has no name may stand between
BATHROOM_REACH = np.array([1.5, 1.5, 0.5])


def with_loose_parts_joined(items: list[Item]) -> list[Item]:
    """Each named piece or part takes in the parts that touch it, if together they have the size of that piece."""
    seeds = [index for index, item in enumerate(items) if _may_grow(item)]
    if not seeds:
        return items
    neighbours, result = Neighbours([item.bounds for item in items]), dict(enumerate(items))
    for seed in sorted(seeds, key=lambda index: _precedence(items[index])):
        if not neighbours.free[seed]:
            continue

        def joins(member: int, newcomer: int, seed: int = seed) -> bool:
            return _belongs(items[newcomer], items[member], items[seed])

        group = list(neighbours.spread(seed, TOUCHING, joins))
        if whole := _joined([items[index] for index in group]):
            result[seed] = whole
            for index in group[1:]:
                del result[index]
    return list(result.values())


def _may_grow(item: Item) -> bool:
    """A marked piece that is whole stays as it is, so what is put on a generated one remains the artist's."""
    if item.role or not item.meaning.senses:
        return False
    if item.root.category:
        return item.meaning.part or _misfit(item) > TOLERANCE
    return np.ptp(item.bounds, axis=0).max() < LARGEST_PIECE


def _precedence(item: Item) -> tuple[bool, bool, float]:
    width, depth, height = np.ptp(item.bounds, axis=0)
    return not item.root.category, not item.kind, -(width * depth + width * height + depth * height)


def _misfit(item: Item) -> float:
    return misfit(item.kind, size_of(item.box)) if item.kind else np.inf


def _belongs(item: Item, touched: Item, seed: Item) -> bool:
    """Whether an item that touches a member of the seed's piece is one too."""
    meaning = item.meaning
    if item.role or item.root.category or meaning.other:
        return False
    if meaning.senses:
        return _is_a_named_part(item, touched, seed)
    if meaning.part:  # a bare 'Cushion' or 'Leg'
        return seed.meaning.senses[0].category.mount is not Mount.FLAT and _is_inside(item.bounds, seed.bounds)
    holds_it_up = (
        item.bounds[0, 2] < seed.bounds[0, 2] - THICKEST_TOP and item.bounds[1, 2] < seed.bounds[1, 2] + TOUCHING
    )
    return holds_it_up and _is_inside(item.bounds, seed.bounds) and not meaning and bool(_as_a_top(seed))


def _is_a_named_part(item: Item, touched: Item, seed: Item) -> bool:
    if not item.kind:  # 'Wardrobe_Shelf' counts too
        return (
            any(sense.category.name in seed.meaning.likely for sense in item.meaning.senses)
            and (item.meaning.part or not seed.kind or are_stacked(item.bounds, touched.bounds))
            and not (seed.kind and seed.kind.fixture and _as_a_top(item))
        )
    if item.kind.fixture or not item.meaning.likely & seed.meaning.likely:
        return False
    are_two = not (item.meaning.part or seed.meaning.part) and max(_misfit(item), _misfit(seed)) < CLOSE_FIT
    return are_stacked(item.bounds, touched.bounds) and not are_two


def _is_inside(bounds: Array, other: Array) -> bool:
    return share_within(bounds, other + np.array([[-TOUCHING], [TOUCHING]])) > INSIDE


def _as_a_top(item: Item) -> Category | None:
    """A slab that is named as a desk is one, whatever holds it up."""
    width, depth, height = size_of(item.box)
    for sense in item.meaning.senses * (height < THICKEST_TOP):
        kind = sense.category
        if kind.has_top and misfit(kind, (width, depth, kind.smallest[2])) + sense.doubt < TOLERANCE - GROWTH:
            return kind
    return None


def _joined(group: list[Item]) -> Item | None:
    seed = group[0]
    if len(group) == 1 and seed.kind:
        return seed
    whole = replace(seed, members=[member for item in group for member in item.members])
    if not seed.root.category:
        whole.kind = best_fit(seed.meaning.senses, size_of(whole.box))[1] or _as_a_top(whole)
    return whole if whole.kind and _misfit(whole) <= max(_misfit(seed), CLOSE_FIT) + GROWTH else None


def _may_be_built_in(item: Item) -> bool:
    """Such as a sink's bowl or a small wall cabinet, which is no furniture by itself."""
    return misfit(KITCHEN_UNIT, (*size_of(item.box)[:2], KITCHEN_UNIT.smallest[2])) < TOLERANCE


def with_kitchens_fitted(items: list[Item]) -> list[Item]:
    """A 'cabinet' in a run of kitchen units is one of them. So is a 'sink' near them, unless it is near a toilet."""
    units = [item for item in items if item.kind is KITCHEN_UNIT]
    fitted = [item for item in items if item.meaning.fitted and not (item.role or item.root.category)]
    fitted = [item for item in fitted if units and (item.kind or _may_be_built_in(item))]
    if not fitted:
        return items
    sanitary = Neighbours([item.bounds for item in items if item.kind and item.kind.sanitary])
    neighbours = Neighbours([item.bounds for item in fitted])
    for unit in units:
        for index in neighbours.near(unit.bounds, np.maximum(SINK_REACH, IN_A_RUN)):
            item = fitted[index]
            is_a_sink = _may_be_a_sink(item) and not sanitary.near(item.bounds, BATHROOM_REACH)
            gaps = np.maximum(item.bounds[0] - unit.bounds[1], unit.bounds[0] - item.bounds[1])
            if (gaps <= (SINK_REACH if is_a_sink else IN_A_RUN)).all():
                item.kind, neighbours.free[index] = KITCHEN_UNIT, False
                units.append(item)
    return items


def _may_be_a_sink(item: Item) -> bool:
    kinds = (CATALOGUE[name] for name in item.meaning.likely)
    return any(kind.plumbed and kind.has_backrest and not kind.sanitary for kind in kinds)
