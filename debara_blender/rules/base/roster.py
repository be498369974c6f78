"""The catalogue's facts about one list of pieces, as arrays that a batch of layouts can share."""

from collections.abc import Callable, Sequence

import numpy as np

from ...catalogue.traits import Bond, Category, Mount, Stance
from ...geometry.boxes import Array, Boxes
from ...geometry.resting import STEPPED_OVER, resting_pairs
from ...layout.room import Hold, Piece

LOW = 1.0  # what starts below this height is in a walker's way
THIN = 0.06  # unless it is no deeper than this, or is stepped over
HELD = 10  # added importance: what the artist has a hold on outranks everything that they have not


class Roster:
    """N pieces. Those with a position are fixed unless `movable` says otherwise; all others are to be placed."""

    def __init__(self, pieces: Sequence[Piece], movable: Sequence[bool] | Array | None = None) -> None:
        self.pieces = tuple(pieces)
        self.kinds = [piece.kind for piece in pieces]
        self.names = np.array([piece.category for piece in pieces])
        self.movable = np.array([p.position is None for p in pieces] if movable is None else movable, bool)
        self.held = {hold: self.movable & np.array([p.hold is hold for p in pieces], bool) for hold in Hold}
        self.shifts, self.turns = self.movable & ~self.held[Hold.POSITION], self.movable & ~self.held[Hold.YAW]
        self.sized = np.array([piece.size is not None for piece in pieces], bool)
        held = self.movable & ~self.shifts | self.held[Hold.ROUGHLY]
        self.importance = self.each(lambda kind: kind.importance) + HELD * held
        self.clearance = self.each(lambda kind: kind.clearance)
        self.elbow_room = self.each(lambda kind: kind.elbow_room)
        self.cornered = self.each(lambda kind: kind.cornered)
        self.visited = self.each(lambda kind: kind.visited)
        self.beds = self.each(lambda kind: kind.is_bed)
        self.mounted = {mount: np.array([kind.mount is mount for kind in self.kinds], bool) for mount in Mount}
        self.stance = {stance: np.array([kind.stance is stance for kind in self.kinds], bool) for stance in Stance}
        self.solid = ~self.mounted[Mount.FLAT]

        # [N, N]: what the piece of each row may do with the piece of each column.
        first_choice = self._pairs(lambda kind: kind.partners)
        stand_ins = self._pairs(lambda kind: kind.stand_ins) & ~first_choice.any(axis=1, keepdims=True)
        self.first_choice, self.partners = first_choice, first_choice | stand_ins
        usual = self._pairs(lambda kind: kind.rests_on)
        # What an artist has put where its kind does not usually go, such as a plant on a sideboard, stays on it.
        unusual = resting_pairs(self.pieces) & ~usual
        self.carried = unusual.any(axis=1) & self.movable & ~held & self.turns
        self.supports = np.where(self.carried[:, None], unusual, usual | unusual)
        self.tucks = self._pairs(lambda kind: kind.tucks_under)
        partnered = self.partners.any(axis=1)
        self.bonded = {b: np.flatnonzero(partnered & np.array([k.bond is b for k in self.kinds], bool)) for b in Bond}

    def __len__(self) -> int:
        return len(self.pieces)

    def each(self, fact: Callable[[Category], object]) -> Array:
        return np.array([fact(kind) for kind in self.kinds])

    def subset(self, kept: Array) -> "Roster":
        return Roster([self.pieces[index] for index in np.flatnonzero(kept)], self.movable[kept])

    def in_the_way(self, boxes: Boxes) -> Array:
        return self.solid & (boxes.bottom < LOW) & (boxes.depth > THIN) & (boxes.top > STEPPED_OVER)

    def nearest(self, boxes: Boxes, rows: Array, allowed: Array) -> Array:
        """[B, rows]: for each of these pieces, the closest one that `allowed` [N, N] offers it."""
        distance = boxes[:, None].distance(boxes.centre[:, rows, None])
        return np.where(allowed[rows], distance, np.inf).argmin(axis=2)

    def _pairs(self, names: Callable[[Category], tuple[str, ...]]) -> Array:
        pairs = [[other.name in names(kind) for other in self.kinds] for kind in self.kinds]
        return np.array(pairs, bool).reshape(len(self), len(self))


def pick(boxes: Boxes, indices: Array) -> Boxes:
    """From layouts [B, N], the pieces `indices` [B, K]."""
    return boxes[np.arange(len(boxes))[:, None], indices]
