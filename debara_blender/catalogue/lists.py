"""Furniture lists that suit a room's type and size. They say what, never where."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from .categories import CATALOGUE
from .room_types import ROOM_TYPES

DOUBLE_BED_AREA = 7.5  # m²; a smaller room gets a single


def propose_list(
    room_type: str, area: float, rng: np.random.Generator, fullness: float = 1.0, width: float = np.inf
) -> list[str]:
    """Categories for a room of this living area; a fullness above 1 makes every optional piece likelier."""
    wants = ROOM_TYPES[room_type].wants
    draws = rng.random(len(wants))
    names = [
        name
        for want, draw in zip(wants, draws, strict=True)
        if area >= want.area and width >= want.width and draw >= (1 - want.chance) ** fullness
        for name in want.names.split()
    ]
    if area < DOUBLE_BED_AREA:
        names = ["single_bed" if name == "double_bed" else name for name in names]
    return names


def missing_from(present: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """What a wanted list holds beyond the pieces present. Any bed stands for any other."""

    def role(name: str) -> str:
        return "bed" if CATALOGUE[name].is_bed else name

    there = Counter(map(role, present))
    missing = []
    for name in wanted:
        there[role(name)] -= 1
        if there[role(name)] < 0:
            missing.append(name)
    return missing


def stands_on_floor(name: str) -> bool:
    return CATALOGUE[name].stands_on_floor
