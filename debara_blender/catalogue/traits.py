"""What can be said of a category. Code asks for these traits, and compares no names."""

from dataclasses import dataclass
from enum import Enum, auto

Size = tuple[float, float, float]  # width, depth, height


class Mount(Enum):
    """What holds a piece that rests on no other."""

    FLOOR = auto()
    FLAT = auto()  # lies on the floor, under everything
    WALL = auto()
    CEILING = auto()


class Stance(Enum):
    """How a piece relates to the walls."""

    BACKED = auto()  # its back is against one
    SQUARE = auto()  # it runs parallel to one, at any distance
    FREE = auto()


class Bond(Enum):
    """How a piece relates to its partner."""

    SEATED = auto()  # faces it, and may be tucked in
    HEAD = auto()  # flanks its head end
    BEFORE = auto()  # stands in front of it
    BESIDE = auto()  # is within reach of it
    WATCHED = auto()  # is seen from it
    ABOVE = auto()  # hangs over it
    UNDER = auto()  # lies under it


@dataclass(frozen=True)
class Category:
    name: str
    smallest: Size
    largest: Size
    synonyms: str = ""  # separated by commas
    foreign: str = ""  # its common names in German, French and Spanish
    family: str = ""  # a word that may mean any of several categories, which size tells apart
    importance: int = 3  # when not everything fits, the lowest goes first
    mount: Mount = Mount.FLOOR
    stance: Stance = Stance.FREE
    clearance: float = 0.0  # metres of free floor that its use needs in front
    elbow_room: float = 0.0  # and at either side
    cornered: bool = False  # belongs in a corner
    visited: bool = False  # people must be able to walk up to it
    bond: Bond | None = None
    partners: tuple[str, ...] = ()
    stand_ins: tuple[str, ...] = ()  # partners in a room that has none of the real ones
    rests_on: tuple[str, ...] = ()
    tucks_under: tuple[str, ...] = ()
    in_sets: bool = False  # several in a room are the same model
    see_through: bool = False  # may stand before a window
    fixture: bool = False  # part of the building: furnished around, never moved

    @property
    def names(self) -> list[str]:
        return [name for name in f"{self.name},{self.synonyms},{self.foreign}".split(",") if name]

    @property
    def typical_size(self) -> Size:
        width, depth, height = ((low + high) / 2 for low, high in zip(self.smallest, self.largest, strict=True))
        return width, depth, height

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title().replace("Tv", "TV")


MAIN, MINOR = 7, 2  # importances: from which others are placed by a piece, and up to which it is an ornament
