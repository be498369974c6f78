"""What rests on what. This is the one definition."""

from collections.abc import Sequence

import numpy as np

from ..catalogue.traits import Mount
from ..layout.room import Piece
from .boxes import Array, Boxes
from .plan import box_of

RESTING = 0.03  # between a thing's bottom and its support's top, either way
STEPPED_OVER = 0.05  # what is no higher, such as a rug, is part of the floor


def rests_on(thing: Boxes, support: Boxes) -> Array:
    """Whether the middle of a thing's bottom is on the top of a support. Heights count from the floor."""
    at_its_top = (abs(thing.bottom - support.top) < RESTING) & (thing.bottom > support.bottom)
    return at_its_top & (support.top > STEPPED_OVER) & (support.distance(thing.centre) == 0)


def resting_pairs(pieces: Sequence[Piece]) -> Array:
    """[N, N]: whether the piece of each row rests on that of each column. A ceiling lamp rests on nothing."""
    raised = [bool(p.size and p.position and p.position[2] > 0) and p.kind.mount is not Mount.CEILING for p in pieces]
    if not any(raised):
        return np.zeros((len(pieces), len(pieces)), bool)
    placed = [bool(piece.size and piece.position) for piece in pieces]
    boxes = Boxes.join(map(box_of, pieces))
    # A picture or a TV that happens to start where a backrest ends is still on its wall.
    behind = np.outer([p.kind.mount is Mount.WALL for p in pieces], [p.kind.has_backrest for p in pieces])
    return rests_on(boxes[:, None], boxes) & np.outer(raised, placed) & ~behind


def riding_on(pieces: Sequence[Piece], supports: Array | Sequence[bool]) -> Array:
    """[N]: the pieces that rest on these supports [N], or on what does, and so on."""
    pairs, riding = resting_pairs(pieces), np.zeros(len(pieces), bool)
    layer = np.array(supports, bool)
    while (layer := pairs[:, layer].any(axis=1) & ~riding).any():
        riding |= layer
    return riding
