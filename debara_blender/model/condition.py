"""What the denoiser is told: the plan as tokens, the categories, and which attributes are known."""

from dataclasses import dataclass, fields, replace

import numpy as np
import torch
from torch import Tensor

from ..geometry.boxes import ATTRIBUTES, Array, Boxes, cast
from ..geometry.plan import Plan, walls_of

PADDING, NO_CATEGORY, FIRST_CATEGORY = 0, 1, 2  # category numbers
WALL, DOOR, WINDOW, OPEN_SPOT = 1, 2, 3, 4  # kinds of plan token; 0 is padding
MAX_WALLS = 96  # a finer outline is simplified, for the denoiser only
MAX_OPEN_SIDES = 24

# A plan token is a box, then its kind, its distance to a door and to a window, and a fan of free distances:
# leftwards along it, straight ahead from five points, rightwards along it.
KIND, SURROUNDINGS, FAN = ATTRIBUTES, slice(ATTRIBUTES + 1, None), slice(ATTRIBUTES + 3, None)
TOKEN_WIDTH = ATTRIBUTES + 10


@dataclass(frozen=True)
class Condition:
    """B rooms of N pieces and M plan tokens. The plan's tensors may have B = 1 for all."""

    plan: Tensor  # [B, M, TOKEN_WIDTH]
    room: Tensor  # [B, 3]: the floor's spread along one axis, the ceiling's height, the area
    categories: Tensor  # [B, N]
    known: Tensor  # [B, N, 8]: attributes that are given, and stay free of noise

    @property
    def present(self) -> Tensor:
        return self.categories != PADDING

    def to(self, device: torch.device) -> "Condition":
        return Condition(*(getattr(self, field.name).to(device) for field in fields(self)))

    def without_categories(self, where: Tensor | bool = True) -> "Condition":
        return replace(self, categories=self.categories.masked_fill(self.present & where, NO_CATEGORY))


def encode_plan(plan: Plan) -> tuple[Array, Array]:
    """The `plan` and `room` of a Condition, for one room."""
    tolerance = 0.015
    while len(walls := walls_of(plan.floor.simplify(tolerance))) > MAX_WALLS and tolerance < 1:
        tolerance *= 2
    # It knows no open sides, but keeps tall and hung pieces off a window that reaches the floor.
    widest = np.argsort(-plan.open_sides.width, kind="stable")[:MAX_OPEN_SIDES]
    windows = Boxes.join([plan.windows, plan.open_sides[widest]])
    parts = {WALL: _between_doors(walls, plan.doors), DOOR: plan.doors, WINDOW: windows}
    parts[OPEN_SPOT] = plan.open_spots
    boxes = Boxes.join(parts.values())
    kinds = np.repeat(list(parts), [len(part) for part in parts.values()])
    boxes.bottom[kinds != WINDOW], boxes.height[:] = 0, 0

    each = boxes[:, None]
    starts = each.world(each.width * np.array([-0.4, -0.4, -0.2, 0, 0.2, 0.4, 0.4]) - 0.2j)
    fan = cast(starts, each.axis * np.array([-1, -1j, -1j, -1j, -1j, -1j, 1]), walls, far=8)
    fan[kinds == OPEN_SPOT] = 0
    near = [others.distance(each.centre).min(axis=1, initial=8) for others in (plan.doors, windows)]
    tokens = np.column_stack([boxes.data, kinds, *near, fan])

    spread = np.sqrt(np.average(abs(walls.centre) ** 2 + walls.width**2 / 12, weights=walls.width) / 2)
    return tokens.astype(np.float32), np.array([spread, plan.height, plan.floor.area], np.float32)


def _between_doors(walls: Boxes, doors: Boxes) -> Boxes:
    """The stretches of wall that furniture can stand against."""
    stretches = []
    along = walls[:, None].local(doors.centre)
    cuts = (abs(along.imag) < 0.1) & ((walls.axis[:, None] * doors.axis.conj()).real > 0.9)
    for index, half in enumerate((walls.width / 2).tolist()):
        middles, widths = along[index, cuts[index]].real, doors.width[cuts[index]]
        starts = [-half, *np.sort(middles + widths / 2).clip(-half, half)]
        ends = [*np.sort(middles - widths / 2).clip(-half, half), half]
        stretches += [(index, a, b) for a, b in zip(starts, ends, strict=True) if b - a > 0.08]
    wall, start, end = np.array(stretches).reshape(-1, 3).T
    owners = walls[wall.astype(int)]
    return Boxes.of(owners.world((start + end) / 2), owners.axis, end - start, 0.0)
