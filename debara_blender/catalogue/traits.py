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

    # What it is.
    bed_sides: int = 0  # of a bed: from how many long sides its sleepers get in
    is_sofa: bool = False  # leads a seating group
    is_lounge_seat: bool = False
    is_footrest: bool = False  # may stand in the clearance of a lounge seat
    is_kitchen: bool = False
    is_unknown: bool = False  # a box that was not recognised
    dined_at: bool = False  # has chairs all round
    worked_at: bool = False  # has a chair at its front, and wants daylight
    focal: bool = False  # a sofa should face it
    plumbed: bool = False  # belongs in a wet room
    sanitary: bool = False  # and in no other, so that it shows a room to be one

    # How it is built.
    other_forms: tuple[tuple[Size, Size], ...] = ()  # the smallest and largest of those that are recognised, not made
    has_backrest: bool = False  # or a headboard or cistern: its tall side is its back
    has_top: bool = False  # a slab that may be modelled apart from what holds it
    swivels: bool = False  # its base says nothing of where it faces
    in_sections: bool = False  # several like parts side by side are still one

    # Where the corpus likes to put it.
    likes_near: tuple[str, ...] = ()
    likes_daylight: bool = False
    suits_halls: bool = False
    hangs_over: tuple[str, ...] = ()
    hung_at: float = 1.55  # the height of its middle on a bare wall

    @property
    def is_bed(self) -> bool:
        return self.bed_sides > 0

    @property
    def has_chairs(self) -> bool:
        return self.dined_at or self.worked_at

    @property
    def stands_on_floor(self) -> bool:
        return self.mount is Mount.FLOOR and not self.rests_on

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


# Importances.
ESSENTIAL = 9  # from here up, a piece is what its room is about
BULKY = 8  # from here up, it needs its wall before the desks do
MAIN = 7  # from here up, others are placed by it
LESSER = 5  # up to here, a proposed list can do without it
MINOR = 2  # up to here, it is an ornament
