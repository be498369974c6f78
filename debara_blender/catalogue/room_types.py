"""The types of room. All that is known of one is its entry here."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

HALL_WIDTH = 2.0  # a narrower space is for passing through
CORRIDOR = 3.0  # times as long as it is wide
LOBBY_AREA = 10.0  # m²; a smaller space with many doors is there for their sake


class Want(NamedTuple):
    """Pieces that come together, the living area in m² that they start at, and how often they are wanted."""

    names: str
    area: float = 0.0
    chance: float = 1.0
    width: float = 0.0  # of the room at its widest; in a narrower one they would be in the way


class Clue(NamedTuple):
    """Pieces that point to a type of room when all are there; `a|b` is either. The weightiest clue wins."""

    weight: int
    names: str
    unless: str = ""

    def holds(self, present: set[str]) -> bool:
        all_there = all(present.intersection(choice.split("|")) for choice in self.names.split())
        return all_there and present.isdisjoint(self.unless.split())


class Swap(NamedTuple):
    """Now and then, the first of these pieces in a list gives way to one of the options."""

    names: str
    chance: float
    options: tuple[str, ...]


class Corpus(NamedTuple):
    """How training rooms of a type are made."""

    share: float  # of all rooms. Small, crowded ones have the most to learn from, and cost the least to train on
    areas: tuple[float, float, float]  # the smallest, the most common and the largest in m², before wings and niches
    wet: bool = False  # narrow, with one door and a small window, and only it holds what is plumbed
    kitchen: bool = False  # may have one built in
    fireplace: bool = False
    swap: Swap | None = None
    further_groups: str = ""  # the type whose lists fill a very large room, if not this one


@dataclass(frozen=True)
class RoomType:
    id: int  # .blend files store it, so it is never changed or used again
    name: str
    label: str
    wants: tuple[Want, ...]
    clues: tuple[Clue, ...] = ()
    corpus: Corpus | None = None


def _lounge(start: float) -> tuple[Want, ...]:
    return (
        Want("sofa coffee_table"),
        Want("tv_stand tv", start / 2 + 7, 0.85),
        Want("side_table table_lamp", start + 8, 0.75),
        Want("armchair", start + 11, 0.85),
        Want("bookshelf", start + 11, 0.7),
        Want("floor_lamp", start + 9, 0.6),
        Want("side_table", start + 12, 0.4),
        Want("armchair", start + 16, 0.6),
        Want("sofa", 1.6 * start + 27, 0.4),
        Want("ottoman", start + 19, 0.25),
        Want("bookshelf", start + 27, 0.5),
        Want("console_table table_lamp", start + 28, 0.5),
        Want("piano stool", start + 32, 0.2),
        Want("armchair side_table", start + 38, 0.6),
        Want("cabinet", start + 40, 0.6),
        Want("rug", 0, 0.85),
    )


def _dining(start: float) -> tuple[Want, ...]:
    return (
        Want("dining_table dining_chair dining_chair"),
        Want("dining_chair dining_chair", start + 6),
        Want("dining_chair dining_chair", start + 11, 0.8),
        Want("dining_chair dining_chair", 1.6 * start + 15, 0.4),
        Want("pendant_lamp", 0, 0.9),
        Want("sideboard", start + 11, 0.8),
    )


_FINISH = (
    Want("plant", 9, 0.75),
    Want("plant", 20, 0.6),
    Want("plant", 40, 0.7),
    Want("picture", 0, 0.8),
    Want("picture", 15, 0.5),
    Want("picture", 32, 0.7),
    Want("ceiling_lamp", 0, 0.5),
)
_ROOM_TYPES = (
    RoomType(
        0,
        "bedroom",
        "Bedroom",
        wants=(
            Want("double_bed"),
            Want("nightstand table_lamp", 6),
            Want("nightstand table_lamp", 8.5, 0.95),
            Want("wardrobe", 8.5, 0.85),
            Want("dresser", 11.5, 0.65),
            Want("desk office_chair", 12.5, 0.6),
            Want("armchair", 16, 0.45),
            Want("bench", 17, 0.35),
            Want("floor_lamp", 16, 0.3),
            Want("bookshelf", 18, 0.3),
            Want("dressing_table stool mirror", 19, 0.35),
            Want("wardrobe", 22, 0.5),
            Want("armchair side_table", 26, 0.7),
            Want("rug", 9, 0.6),
            *_FINISH,
        ),
        clues=(Clue(80, "double_bed"),),
        corpus=Corpus(
            0.2, (7.5, 11, 26), swap=Swap("double_bed single_bed", 0.1, ("single_bed", "single_bed single_bed"))
        ),
    ),
    RoomType(
        1,
        "kids_room",
        "Kids Room",
        wants=(
            Want("single_bed"),
            Want("nightstand table_lamp", 5, 0.85),
            Want("wardrobe", 6.5, 0.85),
            Want("desk office_chair", 8, 0.85),
            Want("toy_box", 7, 0.8),
            Want("bookshelf", 10, 0.7),
            Want("single_bed", 14, 0.45),
            Want("dresser", 13, 0.5),
            Want("ottoman", 12, 0.4),
            Want("desk office_chair", 19, 0.35),
            Want("armchair", 20, 0.5),
            Want("wall_shelf", 0, 0.5),
            Want("rug", 0, 0.85),
            *_FINISH,
        ),
        clues=(Clue(70, "single_bed|bunk_bed|crib"),),
        corpus=Corpus(0.08, (6.5, 11, 24), swap=Swap("single_bed", 0.3, ("bunk_bed", "crib"))),
    ),
    RoomType(
        2,
        "living_room",
        "Living Room",
        wants=(*_lounge(0), Want("sideboard", 20, 0.55), *_FINISH),
        clues=(Clue(50, "sofa"),),
        corpus=Corpus(0.2, (9, 10, 36), fireplace=True),
    ),
    RoomType(
        3,
        "dining_room",
        "Dining Room",
        wants=(
            *_dining(0),
            Want("cabinet", 14, 0.55),
            Want("bookshelf", 18, 0.3),
            Want("console_table table_lamp", 20, 0.4),
            Want("floor_lamp", 16, 0.3),
            Want("dining_chair dining_chair", 26, 0.4),
            Want("armchair side_table", 28, 0.5),
            Want("rug", 13, 0.45),
            *_FINISH,
        ),
        clues=(Clue(30, "dining_table"),),
        corpus=Corpus(0.04, (8, 14, 32), kitchen=True, fireplace=True),
    ),
    RoomType(
        4,
        "living_dining",
        "Living & Dining",
        wants=(*_lounge(12), *_dining(14), *_FINISH),
        clues=(Clue(60, "sofa dining_table"),),
        corpus=Corpus(0.13, (20, 29, 62), kitchen=True, fireplace=True),
    ),
    RoomType(
        5,
        "office",
        "Office",
        wants=(
            Want("desk office_chair monitor"),
            Want("bookshelf", 5, 0.9),
            Want("filing_cabinet", 7, 0.7),
            Want("table_lamp", 0, 0.6),
            Want("bin", 0, 0.5),
            Want("armchair", 10, 0.6),
            Want("desk office_chair monitor", 13, 0.55),
            Want("bookshelf", 12, 0.6),
            Want("floor_lamp", 11, 0.5),
            Want("cabinet", 15, 0.5),
            Want("coat_rack", 14, 0.3),
            Want("sofa coffee_table", 23, 0.55),
            Want("desk office_chair monitor", 29, 0.6),
            Want("desk office_chair monitor", 40, 0.7),
            Want("dining_table dining_chair dining_chair dining_chair dining_chair", 46, 0.7),
            Want("rug", 10, 0.4),
            *_FINISH,
        ),
        clues=(Clue(20, "desk"),),
        corpus=Corpus(0.11, (5.5, 11, 46)),
    ),
    RoomType(
        6,
        "studio",
        "Studio",
        wants=(
            Want("double_bed nightstand table_lamp"),
            Want("wardrobe", 10, 0.9),
            Want("sofa coffee_table", 17),
            Want("dining_table dining_chair dining_chair", 21, 0.85),
            Want("tv_stand tv", 22, 0.7),
            Want("desk office_chair", 13, 0.4),
            Want("nightstand table_lamp", 26, 0.6),
            Want("bookshelf", 25, 0.6),
            Want("floor_lamp", 18, 0.5),
            Want("armchair", 32, 0.7),
            Want("dresser", 33, 0.6),
            Want("side_table", 30, 0.5),
            Want("rug", 17, 0.7),
            *_FINISH,
        ),
        clues=(Clue(90, "sofa double_bed|single_bed|bunk_bed|crib"),),
        corpus=Corpus(0.07, (15, 25, 48), kitchen=True, further_groups="living_room"),
    ),
    RoomType(
        7,
        "bathroom",
        "Bathroom",
        wants=(
            Want("toilet basin"),
            Want("mirror", 0, 0.9),
            Want("shower", 2.6, 0.8),
            Want("bathtub", 6.2, 0.8),
            Want("towel_rail", 0, 0.7),
            Want("washing_machine", 7.5, 0.4),
            Want("cabinet", 7, 0.5),
            Want("basin mirror", 9, 0.4),
            Want("bin", 3, 0.4),
            Want("plant", 8, 0.5),
            Want("rug", 4, 0.4),
            Want("ceiling_lamp", 0, 0.5),
        ),
        # Kitchens and bedrooms have sinks too, so one counts only where nothing else does.
        clues=(Clue(40, "toilet|bathtub|shower"), Clue(10, "basin", unless="kitchen_unit")),
        corpus=Corpus(0.17, (2.6, 4.5, 12), wet=True, swap=Swap("shower", 0.3, ("bathtub",))),
    ),
    RoomType(
        8,
        "hall",
        "Hall",
        wants=(
            Want("ceiling_lamp"),
            Want("mirror", 0, 0.85),
            Want("picture", 3, 0.7),
            Want("coat_rack", 2.5, 0.85, width=1.5),
            Want("console_table", 3.5, 0.85, width=1.4),
            Want("bench", 7, 0.5, width=1.8),
            Want("plant", 6, 0.6, width=1.8),
            Want("picture", 8, 0.6),
        ),
    ),
    RoomType(
        9,
        "balcony",
        "Balcony",
        wants=(
            Want("plant"),
            Want("dining_table dining_chair dining_chair", 4.5, width=1.8),
            Want("bench", 2.5, 0.6, width=1.2),
            Want("plant", 4, 0.8),
            Want("dining_chair dining_chair", 12, 0.7, width=2.6),
            Want("plant", 10, 0.7),
        ),
    ),
)

ROOM_TYPES = {room_type.name: room_type for room_type in _ROOM_TYPES}
CORPUS_TYPES = {room_type.name: room_type.corpus for room_type in _ROOM_TYPES if room_type.corpus}
_BY_AREA = ((8, "bathroom"), (19, "bedroom"), (32, "living_room"))  # below so many m²


def guess_room_type(categories: Iterable[str]) -> str | None:
    """The room type that these pieces point to, if any."""
    present = set(categories)
    pointed = [(clue.weight, each.name) for each in ROOM_TYPES.values() for clue in each.clues if clue.holds(present)]
    return max(pointed)[1] if pointed else None


def likely_room_type(categories: Iterable[str], area: float, width: float, doors: int, outdoors: bool) -> str:
    """By its pieces, or else by its shape. `width` is that of the widest circle that fits, and `doors` a count."""
    if pointed := guess_room_type(categories):
        return pointed
    if outdoors:
        return "balcony"
    long = area >= CORRIDOR * width**2
    corridor = width < HALL_WIDTH and (long or doors >= 2)
    lobby = area < LOBBY_AREA and doors >= 3
    if corridor or lobby:
        return "hall"
    return next((name for below, name in _BY_AREA if area < below), "living_dining")
