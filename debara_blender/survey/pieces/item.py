"""One thing in a scene, with the objects that it is made of."""

from dataclasses import dataclass, field
from functools import cached_property

from ...catalogue.traits import Category
from ...geometry.boxes import Array, Boxes
from ..shapes import Role, Shape, bounds_of
from .measure import measure
from .names import Meaning

LARGEST_PIECE = 7.0  # metres across: a long kitchen, turned


@dataclass(eq=False)
class Item:
    """Objects that are one thing. With neither role nor kind, it is a single object that nothing is known of."""

    root: Shape
    members: list[Shape]  # those with geometry
    scale: float
    role: Role | None = None
    kind: Category | None = None
    wrappers: list[Shape] = field(default_factory=list)  # empties above it that hold nothing else, innermost first
    meaning: Meaning = field(default_factory=Meaning)  # of its name, or else of the group that it is in

    @property
    def keys(self) -> list[str]:
        """The objects by which the artist may select it."""
        return [shape.key for shape in (*self.members, self.root, *self.wrappers)]

    @cached_property
    def box(self) -> Boxes:
        return measure(self.root, self.members, self.scale)

    @cached_property
    def bounds(self) -> Array:
        return bounds_of(self.members) * self.scale
