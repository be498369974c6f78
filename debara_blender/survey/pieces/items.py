"""Sorting a scene's objects into pieces of furniture, openings and the rest, so that each is found once."""

from functools import partial

import numpy as np

from ...catalogue.categories import CATALOGUE
from ..shapes import Role, Shape, bounds_of
from .assembly import with_kitchens_fitted, with_loose_parts_joined
from .grouping import Neighbours, are_stacked, fold_upwards, has_geometry
from .item import LARGEST_PIECE, Item
from .measure import size_of
from .names import AMBIGUOUS, Meaning, meaning_of
from .sizes import best_fit, misfit

__all__ = ["Item", "find_items"]

LOWEST_DOOR, LOWEST_WINDOW, NARROWEST_OPENING = 1.5, 0.3, 0.3
WIDEST_DOOR = 3.0
DRAWN_HEIGHT, SHORTEST_DRAWN_DOOR = 0.05, 0.55  # of a door that is a line or a symbol on the plan
APART = 0.05  # the gap between two pieces of a group
STRAY = 0.5  # the misfit that a group gains from something that is no part of its piece


def find_items(shapes: list[Shape], scale: float) -> list[Item]:
    """`scale` is the metres in a scene unit."""
    return with_kitchens_fitted(with_loose_parts_joined(fold_upwards(shapes, partial(_combine, scale=scale))))


def _combine(shape: Shape, parts: list[Item], scale: float) -> list[Item]:
    """The items of an object and its descendants, given those of the descendants."""
    meaning = meaning_of(shape.names)
    own = [shape] if has_geometry(shape) else []
    loose = [Item(shape, own, scale, meaning=meaning), *parts] if own else parts
    if not loose:
        return []
    if shape.role or shape.category or meaning.senses or meaning.opening:
        apart = _stand_apart(own, parts, Meaning() if shape.role or shape.category else meaning)
        members = own + [member for part in parts if part not in apart for member in part.members]
        whole = Item(shape, members, scale, meaning=meaning)
        if _identify(whole, parts):
            return [whole, *(part for part in parts if part in apart)]
    elif not own and len(parts) == 1 and parts[0].kind:
        parts[0].wrappers.append(shape)
    if meaning.part or (meaning.several and not own):  # the 'Cube' in 'DeskLeg' is a leg, and one in 'Chairs' a chair
        for part in parts:
            part.meaning = part.meaning or meaning
    return loose


def _identify(whole: Item, parts: list[Item]) -> bool:
    """Give it its role or kind, if it is one thing and of the size that its name needs."""
    root, meaning = whole.root, whole.meaning
    if root.role or root.category:
        whole.role, whole.kind = root.role, None if root.role else CATALOGUE.get(root.category or "")
        return True
    if np.ptp(whole.bounds, axis=0).max() > LARGEST_PIECE:
        return False
    if meaning.opening:
        whole.role = meaning.opening if _is_an_opening(whole, parts) else None
        return bool(whole.role)
    whole.kind = best_fit(meaning.senses, size_of(whole.box))[1]
    return bool(whole.kind) and not _only_holds(whole, parts)


def _is_an_opening(whole: Item, parts: list[Item]) -> bool:
    """Not a cupboard's door, nor a folder such as 'Doors'."""
    role, (width, depth, height) = whole.meaning.opening, size_of(whole.box)
    if sum(part.role is role for part in parts) > 1 and np.ptp(whole.bounds, axis=0)[:2].max() > WIDEST_DOOR:
        return False
    if role is Role.DOOR and height < DRAWN_HEIGHT:
        is_a_folder = not has_geometry(whole.root) and len(parts) > 1 and whole.meaning.several
        return not (whole.meaning.part or is_a_folder) and SHORTEST_DRAWN_DOOR < max(width, depth) < WIDEST_DOOR
    return height > (LOWEST_DOOR if role is Role.DOOR else LOWEST_WINDOW) and max(width, depth) > NARROWEST_OPENING


def _stand_apart(own: list[Shape], parts: list[Item], meaning: Meaning) -> set[Item]:
    """The children that are pieces in their own right, such as chairs parented to their table or a lamp on it."""
    named = {sense.category for sense in meaning.senses} if own else {CATALOGUE[name] for name in meaning.likely}
    others = {part for part in parts if part.kind and part.kind not in named}
    body = own + [member for part in parts if part not in others for member in part.members]
    if not others or not body:
        return set()
    low, high = bounds_of(body) * parts[0].scale
    return {
        part
        for part in others
        if part.root.category
        or (part.kind and part.kind.tucks_under)
        or ((middle := part.bounds.mean(axis=0)) < low).any()
        or (middle > high).any()
    }


def _only_holds(whole: Item, parts: list[Item]) -> bool:
    """Whether an empty named 'Table' only holds several tables, or one and something that lies far from it."""
    if has_geometry(whole.root) or not whole.kind or len(parts) == 1:
        return False
    if any(part.meaning.building for part in parts) and whole.meaning.senses[0].doubt >= AMBIGUOUS:
        return True  # a room called 'Kitchen'
    alike = [p for p in parts if p.kind and p.kind.name in whole.meaning.likely and not p.meaning.part]
    if len(alike) == 1 and (kind := alike[0].kind):
        return misfit(whole.kind, size_of(whole.box)) > misfit(kind, size_of(alike[0].box)) + STRAY
    if not (alike or whole.meaning.several):
        return False
    side_by_side = len(alike) == len(parts) and not any(are_stacked(alike[0].bounds, p.bounds) for p in alike[1:])
    return (side_by_side and not whole.kind.in_sections) or not _all_touch(parts)


def _all_touch(parts: list[Item]) -> bool:
    touching = Neighbours([part.bounds for part in parts]).spread(0, APART, lambda member, newcomer: True)
    return len(list(touching)) == len(parts)
