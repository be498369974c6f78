"""The things that a scene's names point to, before its unit is known."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...catalogue.categories import CATALOGUE
from ...catalogue.traits import Size
from ...geometry.boxes import Array
from ..shapes import Role, Shape, bounds_of
from .grouping import Neighbours, are_stacked, around, fold_upwards, has_geometry
from .measure import measure, size_of
from .names import Meaning, Sense, meaning_of
from .sizes import Estimate, estimate_scale

TOUCHING = 0.02  # of a thing's longest side
WELL_SHAPED = 1.3  # the misfit, at its best scale, of what looks like a whole piece
FULL_HEIGHT = 0.8  # of a group's height, which each of several whole pieces has


@dataclass(frozen=True, eq=False)
class Thing:
    root: Shape
    members: list[Shape]
    meaning: Meaning

    @cached_property
    def bounds(self) -> Array:
        return bounds_of(self.members)

    @cached_property
    def size(self) -> Size:
        """In scene units."""
        unit = float(np.ptp(self.bounds, axis=0).max()) or 1.0  # `measure` has limits in metres
        width, depth, height = (side * unit for side in size_of(measure(self.root, self.members, 1 / unit)))
        return width, depth, height

    @cached_property
    def estimate(self) -> Estimate:
        return estimate_scale(self.meaning.senses, self.size)


def find_things(shapes: list[Shape]) -> list[Thing]:
    """All the geometry, each object once. What no name claims is a thing of one object that means nothing."""
    things = fold_upwards(shapes, _combine)
    pieces = [thing for thing in things if thing.meaning.senses]
    return [thing for thing in things if not thing.meaning.senses] + _with_loose_parts_joined(pieces)


def _marked_or_named(shape: Shape) -> Meaning:
    if shape.role:
        return Meaning(opening=shape.role) if shape.role in (Role.DOOR, Role.WINDOW) else Meaning(other=True)
    if shape.category in CATALOGUE:
        return Meaning((Sense(CATALOGUE[shape.category], 0.0),))
    return meaning_of(shape.names)


def _combine(shape: Shape, parts: list[Thing]) -> list[Thing]:
    meaning = _marked_or_named(shape)
    own = [Thing(shape, [shape], meaning)] if has_geometry(shape) else []
    if not (parts and (meaning.senses or meaning.opening)) or any(part.meaning.building for part in parts):
        return own + parts
    wholes = [part for part in parts if (part.meaning.senses or part.meaning.opening) and not part.meaning.part]
    alike = [p for p in wholes if p.meaning.likely & meaning.likely or (p.meaning.opening and meaning.opening)]
    in_a_row = any(not are_stacked(alike[0].bounds, part.bounds) for part in alike[1:])
    if not own and (meaning.several or in_a_row or (len(wholes) == len(parts) and not alike)):
        return parts  # a folder
    apart = {part for part in wholes if part.meaning.senses} - {*alike}
    members = [member for part in own + parts if part not in apart for member in part.members]
    return [Thing(shape, members, meaning), *(part for part in parts if part in apart)]


def _with_loose_parts_joined(pieces: list[Thing]) -> list[Thing]:
    """'DeskTop' and four 'DeskLeg' are a desk. Two chairs that touch stay two."""
    pieces = sorted(pieces, key=lambda piece: -np.ptp(piece.bounds, axis=0).sum())
    neighbours, joined = Neighbours([piece.bounds for piece in pieces]), []

    def alike(member: int, newcomer: int) -> bool:
        return bool(pieces[member].meaning.likely & pieces[newcomer].meaning.likely)

    for index, seed in enumerate(pieces):
        if not neighbours.free[index]:
            continue
        gap = TOUCHING * np.ptp(seed.bounds, axis=0).max()
        group = [pieces[member] for member in neighbours.spread(index, gap, alike)]
        height = np.ptp(around([piece.bounds for piece in group])[:, 2])
        tall = (p for p in group if not p.meaning.part and np.ptp(p.bounds[:, 2]) >= FULL_HEIGHT * height)
        if len(group) == 1 or sum(piece.estimate.misfit < WELL_SHAPED for piece in tall) > 1:
            joined += group
        else:
            members = [member for piece in group for member in piece.members]
            joined.append(Thing(seed.root, members, replace(seed.meaning, part=False)))
    return joined
