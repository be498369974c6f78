"""Sorting a scene's objects into pieces of furniture, openings and the rest, so that each is found once."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..layout.boxes import Array, Boxes
from ..layout.catalogue import CATALOGUE, Category, Size
from .measure import measure
from .names import misfit, named_categories, named_opening, names_the_building, recognise
from .shapes import Role, Shape, bounds_of

LARGEST_PIECE = 7.0  # metres across: a long kitchen, turned


@dataclass(eq=False)
class Item:
    """Objects that are one thing. With neither role nor kind, it is a single object that nothing is known of."""

    root: Shape
    members: list[Shape]  # those with geometry
    scale: float
    role: Role | None = None
    kind: Category | None = None
    wrappers: list[Shape] = field(default_factory=list)  # empties above it that hold nothing else, innermost first

    @property
    def keys(self) -> list[str]:
        """The objects by which the artist may select it."""
        return [shape.key for shape in (*self.members, self.root, *self.wrappers)]

    @cached_property
    def box(self) -> Boxes:
        return measure(self.root, self.members, self.scale)

    @cached_property
    def bounds(self) -> Array:
        return bounds_of(self.members) * self.scale


def find_items(shapes: list[Shape], scale: float) -> list[Item]:
    """`scale` is the metres in a scene unit."""
    children, keys = defaultdict(list), {shape.key for shape in shapes}
    for shape in shapes:
        children[shape.parent if shape.parent in keys else None].append(shape)
    # Parents before children, then read backwards: a long chain of parents must not overflow the stack.
    order = list(children[None])
    for shape in order:
        if shape.role is not Role.IGNORED:
            order += children[shape.key]
    below: dict[str, list[Item]] = {}
    for shape in reversed(order):
        parts = [item for child in children[shape.key] for item in below.pop(child.key, [])]
        below[shape.key] = [] if shape.role is Role.IGNORED else _combine(shape, parts, scale)
    return [item for items in below.values() for item in items]


def _combine(shape: Shape, parts: list[Item], scale: float) -> list[Item]:
    """The items of an object and its descendants, given those of the descendants."""
    own = [shape] if len(shape.vertices) else []
    loose = [Item(shape, own, scale), *parts] if own else parts
    if not loose:
        return []
    by_name = not (shape.role or shape.category or names_the_building(shape.names))
    named = named_categories(shape.names) if by_name else ()
    role = named_opening(shape.names) if by_name else shape.role
    if not (named or role or shape.category):
        if not own and len(parts) == 1 and parts[0].kind:
            parts[0].wrappers.append(shape)
        return loose

    apart = _stand_apart(own, parts, named)
    whole = Item(shape, own + [member for part in parts if part not in apart for member in part.members], scale, role)
    if shape.category and not shape.role:
        whole.kind = CATALOGUE.get(shape.category)
    elif not shape.role:
        span = np.ptp(whole.bounds, axis=0)
        if span.max() > LARGEST_PIECE or (
            sum(part.role is role for part in parts if part.role) > 1 and span[:2].max() > 3
        ):
            return loose  # a folder of things, such as 'Doors'
        size = _size(whole.box)
        is_opening = role and size[2] > (1.5 if role is Role.DOOR else 0.3) and max(size[:2]) > 0.3
        whole.kind = recognise(shape.names, size) if named and not (is_opening and min(size[:2]) < 0.33) else None
        whole.role = None if whole.kind else role
        if _only_holds(whole, parts) or not (whole.kind or is_opening):
            return loose  # such as a cupboard's door, or a bed's drawer
    return [whole, *apart]


def _size(box: Boxes) -> Size:
    return float(box.width), float(box.depth), float(box.height)


def _stand_apart(own: list[Shape], parts: list[Item], named: tuple[Category, ...]) -> list[Item]:
    """The children that are pieces in their own right, such as chairs parented to their table or a lamp on it."""
    others = [part for part in parts if part.kind and part.kind not in named]
    body = own + [member for part in parts if part not in others for member in part.members]
    if not others or not body:
        return []
    low, high = bounds_of(body) * others[0].scale
    return [
        part
        for part in others
        if part.root.category
        or (part.kind and part.kind.tucks_under)
        or ((middle := part.bounds.mean(axis=0)) < low).any()
        or (middle > high).any()
    ]


def _only_holds(whole: Item, parts: list[Item]) -> bool:
    """Whether an empty named 'Chair' only holds several chairs, or one and something that lies far from it."""
    alike = [part for part in parts if part.kind is whole.kind]
    if len(whole.root.vertices) or not (alike and whole.kind):
        return False
    if len(alike) == 1:
        return misfit(whole.kind, _size(whole.box)) > misfit(whole.kind, _size(alike[0].box)) + 0.5
    if not whole.kind.in_sets:
        return False
    first, second = alike[0].bounds, alike[1].bounds
    return bool((np.maximum(first[0], second[0]) - np.minimum(first[1], second[1]))[:2].max() > 0.05)
