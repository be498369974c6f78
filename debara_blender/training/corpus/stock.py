"""The sized furniture that a training room is to hold."""

import numpy as np
from numpy.random import Generator

from ...catalogue.categories import CATALOGUE
from ...catalogue.lists import propose_list, stands_on_floor
from ...catalogue.room_types import CORPUS_TYPES, Swap
from ...catalogue.traits import Mount
from ...layout.room import Piece

_OFTEN_ADDED = ("side_table", "armchair", "sofa", "desk", "dresser", "dining_chair", "plant", "bookshelf", "stool")
GROUP_AREA = 55  # m² for each further group
PENDANT_ROW_CHANCE = 0.15
CRAMMED_CHANCE, CRAMMED_AREA = 0.3, 40
FLOOR_ONLY_CHANCE, KEPT_OFF_THE_FLOOR = 0.6, 0.12  # lists typed by hand often stop at what stands on the floor
ODD_CHANCE, KEPT_IF_ODD, COMMON_CHANCE, ODD_SIZE_CHANCE = 0.25, 0.75, 0.6, 0.4
ROOMY_AREA, ROOMY_WET_AREA = 32, 9  # from which pieces are at their largest


def draw_size(name: str, rng: Generator, roominess: float = 0.5) -> tuple[float, float, float]:
    """A size within the category's range: larger in a roomier room, and round things round."""
    category = CATALOGUE[name]
    low, high = np.array(category.smallest), np.array(category.largest)
    share = rng.random(3) ** (2 ** (1.2 - 2 * roominess) if stands_on_floor(name) else 1)
    if low[0] == low[1] and high[0] == high[1]:
        share[1] = share[0]
    width, depth, height = (low + share * (high - low)).round(3).tolist()
    return width, depth, height


def draw_stock(room_type: str, area: float, rng: Generator) -> list[Piece]:
    """Mostly the list that suits the room, from sparse to crowded; one in four is as odd as artists' lists get."""
    recipe = CORPUS_TYPES[room_type]
    names = propose_list(
        room_type, area * rng.uniform(0.85, 1.5 if area < 20 else 1.15), rng, fullness=rng.uniform(0.6, 2.0)
    )
    for _ in range(min(2, int(area / GROUP_AREA))):  # a large room holds several groups
        names += propose_list(recipe.further_groups or room_type, rng.uniform(15, 30), rng)
    if recipe.swap:
        names = _swapped(names, recipe.swap, rng)
    if "dining_table" in names and rng.random() < PENDANT_ROW_CHANCE:
        names += ["pendant_lamp"] * int(rng.integers(1, 3))
    if rng.random() < CRAMMED_CHANCE and area < CRAMMED_AREA:
        names += ["side_table"] * ("sofa" in names) + ["dining_chair"] * 2 * ("dining_table" in names)
    if rng.random() < FLOOR_ONLY_CHANCE:
        names = [name for name in names if stands_on_floor(name) or rng.random() < KEPT_OFF_THE_FLOOR]
    odd = rng.random() < ODD_CHANCE
    if odd:
        others = [name for name, kind in CATALOGUE.items() if not kind.fixture and kind.plumbed == recipe.wet]
        names = [name for name in names if rng.random() < KEPT_IF_ODD]
        for _ in range(rng.poisson(1 + area / 14)):
            common = not recipe.wet and rng.random() < COMMON_CHANCE
            names.append(str(rng.choice(_OFTEN_ADDED if common else others)))
    return _sized(names, min(1.0, area / (ROOMY_WET_AREA if recipe.wet else ROOMY_AREA)), odd, rng)


def _swapped(names: list[str], swap: Swap, rng: Generator) -> list[str]:
    places = [place for place, name in enumerate(names) if name in swap.names.split()]
    newcomers = set(swap.options) - set(swap.names.split())
    if not places or newcomers.intersection(names) or rng.random() >= swap.chance:
        return names
    return [*names[: places[0]], *str(rng.choice(swap.options)).split(), *names[places[0] + 1 :]]


def _sized(names: list[str], roominess: float, odd: bool, rng: Generator) -> list[Piece]:
    sizes: dict[str, tuple[float, float, float]] = {}
    pieces = []
    for name in names:
        unlike_its_fellow = 0.6 if not CATALOGUE[name].in_sets else 0.4 if odd else 0.02
        if name not in sizes or rng.random() < unlike_its_fellow:
            size = np.array(draw_size(name, rng, roominess))
            if CATALOGUE[name].dined_at:
                size[:2] = _table_top(names.count("dining_chair") / names.count(name), rng)
            if odd and rng.random() < ODD_SIZE_CHANCE and CATALOGUE[name].mount is Mount.FLOOR:
                size *= np.exp(rng.normal(0.08, 0.2, 3))
                size[0] *= rng.uniform(1, 2.6) if name == "side_table" else 1
                size[2] = min(size[2], 2.25)
            width, depth, height = size.round(3).tolist()
            sizes[name] = width, depth, height
        pieces.append(Piece(name, sizes[name]))
    return pieces


def _table_top(chairs: float, rng: Generator) -> tuple[float, float]:
    if chairs <= 4 and rng.random() < 0.25:  # square, or round
        side = rng.uniform(0.75, 0.9) if chairs <= 2 else rng.uniform(0.95, 1.2)
        return side, side
    per_side = max(1.5, np.ceil(chairs / 2) - (chairs > 4 and rng.random() < 0.5))
    return min(2.9, per_side * rng.uniform(0.56, 0.74) + rng.uniform(0.03, 0.2)), rng.uniform(0.78, 1.03)
