"""A pattern of pieces, before it has a place in the room."""

from dataclasses import dataclass, field

import numpy as np

from ...geometry.boxes import Boxes, penetration
from ...layout.room import Piece

SPARE_CLEARANCE = 0.06  # beyond what a piece needs
LEAST_GAP = 0.02


def size_of(piece: Piece) -> tuple[float, float, float]:
    assert piece.size
    return piece.size


@dataclass
class Group:
    """Pieces arranged in a frame of their own, and the floor that their use needs. The first leads."""

    pieces: list[Piece] = field(default_factory=list)
    boxes: list[Boxes] = field(default_factory=list)
    zones: list[Boxes] = field(default_factory=list)

    def add(self, piece: Piece, centre: complex = 0, axis: complex = 1, bottom: float = 0) -> Boxes:
        width, depth, height = size_of(piece)
        box = Boxes.of(centre, axis, width, depth, bottom, height)
        self.pieces.append(piece)
        self.boxes.append(box)
        if clearance := piece.kind.clearance:
            self.zones.append(box.ahead(clearance + SPARE_CLEARANCE, 0.9))
        return box

    def keep_free(self, centre: complex, width: float, depth: float, axis: complex = 1) -> None:
        self.zones.append(Boxes.of(centre, axis, width, depth))

    def apart(self, members: slice) -> bool:
        boxes = Boxes.join(self.boxes[members])
        return not np.triu(penetration(boxes[:, None], boxes) > -LEAST_GAP, 1).any()

    def copy(self) -> "Group":
        return Group(list(self.pieces), list(self.boxes), list(self.zones))

    @classmethod
    def of(cls, piece: Piece, bottom: float = 0) -> "Group":
        group = cls()
        group.add(piece, bottom=bottom)
        return group
