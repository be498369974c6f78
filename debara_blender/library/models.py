"""Which objects of a file make a model. A part is never taken for its model."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..catalogue.categories import KITCHEN_UNIT
from ..geometry.boxes import Array
from ..survey.pieces.grouping import Neighbours, are_stacked, around, share_within
from ..survey.pieces.names import AMBIGUOUS, meaning_of
from ..survey.pieces.things import WELL_SHAPED, Thing, find_things
from ..survey.shapes import Shape
from .frames import catalogued

LEVEL = 0.05  # of a piece's height: how far from its bottom a thing still stands on the same ground
MOST_GROWTH = 2.5  # of a piece's bounds, from what has no name. More, and the piece is the part
MOST_COMPARED = 40  # pieces, to tell whether a file's models all stand on one spot
_ANY_HEIGHT = np.array([0, 0, np.inf])


class Model(NamedTuple):
    name: str  # in its file; none for the whole file
    names: tuple[str, ...]  # that say what it is
    keys: list[str]  # of its objects


def models_in(shapes: list[Shape], stem: str, folder: str) -> list[Model]:
    """The named pieces of furniture in a file, or else the whole file, which its own name then describes."""
    file, everything = meaning_of((stem,)), [shape.key for shape in shapes]
    pieces = [] if file and not file.senses else _standing_alone(find_things(shapes))
    is_a_kitchen = file.likely == {KITCHEN_UNIT.name} and file.senses[0].doubt == AMBIGUOUS
    is_a_pack = not file.senses or file.several or is_a_kitchen
    if len(pieces) > 1 and is_a_pack:
        return [Model(piece.root.key, piece.root.names, _keys(piece)) for piece in pieces]
    if len(pieces) != 1 or catalogued((stem,)):
        return [Model("", (stem, folder), everything)]
    root, keys = pieces[0].root, everything if file.senses else _keys(pieces[0])
    if catalogued(root.names) and not root.parent:
        return [Model(root.key, (*root.names, stem), keys)]
    return [Model("", (stem, folder, root.key), keys)]


def _keys(piece: Thing) -> list[str]:
    return [member.key for member in piece.members]


def _standing_alone(things: list[Thing]) -> list[Thing]:
    """The named pieces, each with the loose parts in it. One that is under or on something larger is left out."""
    things = sorted((thing for thing in things if not thing.meaning.building), key=lambda thing: -_bulk(thing.bounds))
    pieces = [thing for thing in things if thing.meaning.senses]
    if _share_a_spot(pieces[:MOST_COMPARED]):
        return pieces
    neighbours, alone = Neighbours([thing.bounds for thing in things]), []
    for index, piece in enumerate(things):
        if not (piece.meaning.senses and neighbours.free[index]):
            continue
        near = [other for other in neighbours.near(piece.bounds, _ANY_HEIGHT) if other != index]
        parts = [other for other in near if _go_together(piece, things[other])]
        whole = around([things[other].bounds for other in (index, *parts)])
        if _bulk(whole) <= MOST_GROWTH * _bulk(piece.bounds):
            neighbours.free[[index, *parts]] = False
            members = [member for other in (index, *parts) for member in things[other].members]
            alone.append(Thing(piece.root, members, piece.meaning))
    return alone


def _bulk(bounds: Array) -> float:
    """The area of its sides, which a flat thing has too."""
    width, depth, height = np.ptp(bounds, axis=0)
    return float(width * depth + width * height + depth * height)


def _go_together(piece: Thing, other: Thing) -> bool:
    (bottom, top), (low, high) = piece.bounds[:, 2], other.bounds[:, 2]
    slack = LEVEL * (top - bottom)
    if other.meaning.senses:  # the 'Shelf' in a bookcase, but not the lamp on it
        return bottom + slack < low and high < top + slack and share_within(other.bounds, piece.bounds) > 0.9
    is_the_ground = high < bottom + slack and high - low < LEVEL * np.ptp(other.bounds, axis=0).max()
    is_an_ornament = other.meaning.other and _bulk(other.bounds) < _bulk(piece.bounds)
    return are_stacked(piece.bounds, other.bounds) and not (is_the_ground or is_an_ornament)


def _share_a_spot(pieces: list[Thing]) -> bool:
    """Packs often leave every model on the origin, where lying in one another says nothing."""
    whole = [piece for piece in pieces if not piece.meaning.part and piece.estimate.misfit < WELL_SHAPED]
    return any(
        are_stacked(a.bounds, b.bounds) and abs(a.bounds[0, 2] - b.bounds[0, 2]) < LEVEL * min(a.size[2], b.size[2])
        for a, b in combinations(whole, 2)
    )
