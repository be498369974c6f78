"""Whole training rooms, each from a seed and an index."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...catalogue.room_types import CORPUS_TYPES
from ...catalogue.traits import BULKY, ESSENTIAL
from ...geometry.plan import Plan
from ...layout.room import Piece, Room
from .beds import place_beds
from .decor import decorate
from .draft import Draft
from .fixtures import build_in
from .lounges import place_lounges
from .plans import make_plan
from .singles import fill_gaps, place_against_walls
from .stock import draw_stock
from .tables import place_desks, place_dining_tables

LOUNGE_FIRST_CHANCE = 0.7


def make_room(seed: int, index: int, room_type: str | None = None) -> Room:
    rng = np.random.default_rng([seed, index])
    shares = np.array([recipe.share for recipe in CORPUS_TYPES.values()])
    room_type = room_type or str(rng.choice(list(CORPUS_TYPES), p=shares / shares.sum()))
    while True:
        room = make_plan(room_type, rng)
        plan = Plan(room)
        stock = draw_stock(room_type, plan.living_area, rng)
        draft = _furnish(plan, room_type, stock, rng) or _furnish(plan, room_type, stock, rng)
        if draft:
            return replace(room, pieces=tuple(plan.placed(draft.pieces, draft.boxes)))


def _furnish(plan: Plan, room_type: str, stock: list[Piece], rng: np.random.Generator) -> Draft | None:
    """The furnished room, or None if it has no place for one of the pieces that it is about."""
    draft = Draft(plan, list(stock), rng)
    build_in(draft, room_type)
    place_beds(draft)
    groups: list[Callable[[Draft], None]] = [place_lounges, place_dining_tables]
    for place in groups[:: 1 if draft.chance(LOUNGE_FIRST_CHANCE) else -1]:
        place(draft)
    place_against_walls(draft, least_importance=BULKY)
    essential = {piece.category for piece in stock if piece.kind.importance >= ESSENTIAL}
    if essential - {piece.category for piece in draft.pieces}:
        return None
    place_desks(draft)
    place_against_walls(draft)
    fill_gaps(draft)
    decorate(draft)
    return draft if any(piece.kind.visited and not piece.kind.fixture for piece in draft.pieces) else None
