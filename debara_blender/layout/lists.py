"""Furniture lists that suit a room's type and size. They say what, never where."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .catalogue import BEDS, CATALOGUE, Mount


class Want(NamedTuple):
    """Pieces that come together, the living area in m² that they start at, and how often they are wanted."""

    names: str
    area: float = 0.0
    chance: float = 1.0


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
_RECIPES = {
    "bedroom": (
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
    "kids_room": (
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
    "living_room": (*_lounge(0), Want("sideboard", 20, 0.55), *_FINISH),
    "dining_room": (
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
    "living_dining": (*_lounge(12), *_dining(14), *_FINISH),
    "office": (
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
    "studio": (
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
    "bathroom": (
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
}


def propose_list(room_type: str, area: float, rng: np.random.Generator, fullness: float = 1.0) -> list[str]:
    """Categories for a room of this living area; a fullness above 1 makes every optional piece likelier."""
    wants = _RECIPES[room_type]
    draws = rng.random(len(wants))
    names = [
        name
        for want, draw in zip(wants, draws, strict=True)
        if area >= want.area and draw >= (1 - want.chance) ** fullness
        for name in want.names.split()
    ]
    if area < 7.5:
        names = ["single_bed" if name == "double_bed" else name for name in names]
    return names


def missing_from(present: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """What a wanted list holds beyond the pieces present. Any bed stands for any other."""

    def role(name: str) -> str:
        return "bed" if name in BEDS else name

    there = Counter(map(role, present))
    missing = []
    for name in wanted:
        there[role(name)] -= 1
        if there[role(name)] < 0:
            missing.append(name)
    return missing


def stands_on_floor(name: str) -> bool:
    return CATALOGUE[name].mount is Mount.FLOOR and not CATALOGUE[name].rests_on


def guess_room_type(names: Iterable[str]) -> str | None:
    """The room type that these pieces point to, if any."""
    have = set(names)
    if have & {*BEDS, "crib"}:
        return "studio" if "sofa" in have else "bedroom" if "double_bed" in have else "kids_room"
    if "sofa" in have:
        return "living_dining" if "dining_table" in have else "living_room"
    if have & {"toilet", "bathtub", "shower"}:
        return "bathroom"
    if "dining_table" in have:
        return "dining_room"
    if "desk" in have:
        return "office"
    # Kitchens and bedrooms have sinks too, so one counts only where nothing else does.
    return "bathroom" if "basin" in have and "kitchen_unit" not in have else None
