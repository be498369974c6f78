"""A room and what stands in it: metres, Z up, world coordinates."""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from ..catalogue.categories import CATALOGUE
from ..catalogue.traits import Category, Size
from ..errors import DebaraError

Point = tuple[float, float]
Ring = tuple[Point, ...]
Ceiling = tuple[tuple[float, float, float], ...]  # the corners of a flat or sloping plane, with their heights

DEFAULT_SILL = 0.9
VARIATIONS = 8  # the most layouts that one click offers


@dataclass(frozen=True)
class Opening:
    """A door or a window, by its two ends on or near the outline."""

    start: Point
    end: Point
    sill: float = 0.0


class Hold(StrEnum):
    """What is kept of the pose of a piece that may otherwise move."""

    POSITION = auto()
    YAW = auto()
    ROUGHLY = auto()  # the pose is a hint


@dataclass(frozen=True)
class Piece:
    category: str
    size: Size | None = None
    position: tuple[float, float, float] | None = None  # the centre of the bottom face
    yaw: float = 0.0  # degrees, counter-clockwise; the front is local -Y
    locked: bool = False
    hold: Hold | None = None

    @property
    def kind(self) -> Category:
        return CATALOGUE[self.category]

    @property
    def pinned(self) -> bool:
        """Whether no command may move it."""
        return self.position is not None and (self.locked or self.kind.fixture)

    def unplaced(self) -> "Piece":
        return replace(self, position=None, yaw=0.0, hold=None)


@dataclass(frozen=True)
class Room:
    floor: Ring
    holes: tuple[Ring, ...] = ()
    height: float | None = None
    doors: tuple[Opening, ...] = ()
    windows: tuple[Opening, ...] = ()
    pieces: tuple[Piece, ...] = ()
    room_type: str | None = None
    open_sides: tuple[Opening, ...] = ()  # stretches of the outline with no wall to hang anything on
    ceilings: tuple[Ceiling, ...] = ()  # where the free height is not `height`
    juts: tuple[Piece, ...] = ()  # parts of the building that reach in, such as skirting; the denoiser is not told

    def furnished(self) -> "Room":
        """As something to learn from: only the pieces that are there."""
        pieces = tuple(piece for piece in self.pieces if piece.position and piece.size)
        if all(piece.kind.fixture for piece in pieces):
            raise DebaraError("it holds no furniture with a size and a position")
        spans = [*((min(axis), max(axis)) for axis in zip(*self.floor, strict=True)), (0, self.height or 30)]
        for piece in pieces:
            if not all(low - 1 < at < high + 1 for at, (low, high) in zip(piece.position or (), spans, strict=True)):
                raise DebaraError(f"its {piece.kind.label.lower()} is far outside it")
        return replace(self, pieces=pieces)


@dataclass(frozen=True)
class Answer:
    """The room's pieces in their order, then any that were proposed. One that did not fit has no position."""

    pieces: tuple[Piece, ...]
    problems: tuple[str, ...] = ()
    alternatives: tuple[tuple[Piece, ...], ...] = ()  # other layouts of the same pieces, the better first
    list_scores: tuple[float, ...] = ()  # of the lists that were chosen among; the lowest won
    notes: tuple[str, ...] = ()  # what the user should know, though nothing is wrong with the layout
    seconds: float = field(default=0.0, compare=False)
