"""What a scene is made of, as far as reading it goes."""

from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

import numpy as np

from ..geometry.boxes import Array


class Role(Enum):
    """What an object is, by the artist's word or another add-on's."""

    DOOR = "Door"
    WINDOW = "Window"
    OBSTACLE = "Obstacle"
    KEEP_CLEAR = "Keep Clear"
    IGNORED = "Ignored"


@dataclass(eq=False)
class Shape:
    """One object with all that it instances, in world space and scene units. An empty has no triangles."""

    key: str
    names: tuple[str, ...] = ()  # the most telling first
    parent: str | None = None
    vertices: Array = field(default_factory=lambda: np.empty((0, 3)))
    triangles: Array = field(default_factory=lambda: np.empty((0, 3), int))
    heading: complex = 1  # where its own X axis points, seen from above
    role: Role | None = None
    category: str | None = None
    turn: float | None = None  # radians from its heading to the piece's axis, when that is known
    glass: Array | None = None  # for each triangle, whether one can see through it
    hidden: bool = False  # it counts only as furniture, an opening, or something that rests on furniture
    digest: int = 0  # the same for the same triangles in the same place

    @cached_property
    def bounds(self) -> Array:
        """[2, 3]: the lowest and the highest corner."""
        columns = np.ascontiguousarray(self.vertices.T)
        return np.array([columns.min(axis=1, initial=np.inf), columns.max(axis=1, initial=-np.inf)])


def bounds_of(shapes: list[Shape]) -> Array:
    if len(shapes) == 1:
        return shapes[0].bounds
    corners = np.array([shape.bounds for shape in shapes]).reshape(-1, 2, 3)
    return np.array([corners[:, 0].min(axis=0, initial=np.inf), corners[:, 1].max(axis=0, initial=-np.inf)])
