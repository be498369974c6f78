"""What is built in before any furniture arrives."""

import numpy as np

from ...catalogue.room_types import CORPUS_TYPES
from ...layout.room import Piece
from .draft import Draft
from .group import Group
from .stock import draw_size

KITCHEN_AREA, KITCHEN_CHANCE = 15, 0.22  # the m² that it takes, and how often it is there
FIREPLACE_AREA, FIREPLACE_CHANCE = 13, 0.13
RADIATOR_CHANCE, OBSTACLE_CHANCE, OBSTACLE_AT_A_WALL_CHANCE = 0.14, 0.14, 0.7


def build_in(draft: Draft, room_type: str) -> None:
    rng, area, recipe = draft.rng, draft.plan.living_area, CORPUS_TYPES[room_type]

    def fixture(name: str, roominess: float = 0.5) -> Piece:
        return Piece(name, draw_size(name, rng, roominess), locked=True)

    if recipe.kitchen and area > KITCHEN_AREA and draft.chance(KITCHEN_CHANCE):
        run = Piece("kitchen_unit", (round(rng.uniform(1.2, 3.6), 2), 0.62, rng.choice([0.9, 2.1])), locked=True)
        draft.place_at_wall(Group.of(run), lambda poses: 2.0 * poses.in_corner)
        for _ in range(rng.poisson(0.7)):
            unit, runs = fixture("kitchen_unit", 0), draft.standing("kitchen_unit")
            draft.place_at_wall(Group.of(unit), lambda poses, runs=runs: -3 * draft.distance(poses.centre, runs))  # type: ignore[misc]
    if recipe.fireplace and area > FIREPLACE_AREA and draft.chance(FIREPLACE_CHANCE):
        draft.place_at_wall(Group.of(fixture("fireplace")), lambda poses: poses.to_end - poses.off_middle)
    for _ in range(rng.integers(1, 3) if draft.chance(RADIATOR_CHANCE) else 0):
        heater = Group.of(fixture("radiator"), bottom=rng.choice([0, 0.12]))
        draft.place_at_wall(heater, lambda poses: -draft.distance(poses.centre, draft.plan.windows))
    for _ in range(1 + rng.poisson(area / 25) if draft.chance(OBSTACLE_CHANCE) else 0):
        obstacle = Group.of(fixture("obstacle", min(1.0, area / 40)))
        if draft.chance(OBSTACLE_AT_A_WALL_CHANCE):
            draft.place_at_wall(obstacle, lambda poses: rng.random(len(poses)), gap=rng.uniform(0.01, 0.2))
        else:
            centre, axis = draft.floor_poses(0.4)
            draft.place(obstacle, centre, axis * np.exp(1j * rng.normal(0, 0.4) * draft.chance(0.3)))
