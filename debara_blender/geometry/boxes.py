"""Arrays of upright boxes: the one geometry of furniture, walls, openings and clearances.

Points and directions on the floor are complex numbers, so turning is multiplying.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Numbers = Array | complex

# The attributes of a box, in the order that the denoiser sees them too.
POSITION, ROTATION, SIZE = [0, 1, 4], [2, 3], [5, 6, 7]
ATTRIBUTES = 8


class Boxes:
    """A view on `data[..., 8]`: x, y, cos and sin of yaw, bottom, width, depth, height.

    The attributes are views too, so writing into them moves the boxes.
    """

    __slots__ = ("axis", "bottom", "centre", "data", "depth", "height", "width")

    def __init__(self, data: Array) -> None:
        self.data = data
        points = data.view(np.complex128)
        self.centre, self.axis = points[..., 0], points[..., 1]  # the axis is local +X
        self.bottom, self.width, self.depth, self.height = (data[..., 4], data[..., 5], data[..., 6], data[..., 7])

    @classmethod
    def of(
        cls,
        centre: ArrayLike,
        axis: ArrayLike,
        width: ArrayLike,
        depth: ArrayLike,
        bottom: ArrayLike = 0.0,
        height: ArrayLike = 1.0,
    ) -> "Boxes":
        boxes = cls(np.empty((*np.broadcast(centre, axis, width, depth, bottom, height).shape, ATTRIBUTES)))
        boxes.centre[...], boxes.axis[...], boxes.bottom[...] = centre, axis, bottom
        boxes.width[...], boxes.depth[...], boxes.height[...] = width, depth, height
        return boxes

    @classmethod
    def join(cls, parts: Iterable["Boxes"]) -> "Boxes":
        return cls(np.concatenate([np.empty((0, ATTRIBUTES)), *(p.data.reshape(-1, ATTRIBUTES) for p in parts)]))

    def __getitem__(self, index: Any) -> "Boxes":
        return Boxes(self.data[index])

    def __iter__(self) -> Iterator["Boxes"]:
        return map(Boxes, self.data)

    def __len__(self) -> int:
        return len(self.data)

    def copy(self) -> "Boxes":
        return Boxes(self.data.copy())

    @property
    def front(self) -> Array:
        return -1j * self.axis

    @property
    def top(self) -> Array:
        return self.bottom + self.height

    def local(self, points: Numbers) -> Array:
        """Points in each box's own frame, where the front is -Y."""
        return (points - self.centre) * self.axis.conj()

    def world(self, points: Numbers) -> Array:
        return self.centre + points * self.axis

    def moved(self, origin: Numbers, turn: Numbers) -> "Boxes":
        """The boxes turned about zero, then carried to `origin`."""
        return Boxes.of(origin + self.centre * turn, self.axis * turn, self.width, self.depth, self.bottom, self.height)

    def along_back(self, shares: Array) -> Array:
        """[..., K]: points of each back edge, from -0.5 at its left end to 0.5 at its right."""
        each = Boxes(self.data[..., None, :])
        return each.world(shares * each.width + 0.5j * each.depth)

    def ahead(self, reach: ArrayLike, share: ArrayLike = 0.8) -> "Boxes":
        """The floor in front of each box, up to hip height."""
        return Boxes.of(self.centre + self.front * (self.depth + reach) / 2, self.axis, self.width * share, reach)

    def distance(self, points: Numbers) -> Array:
        """From each footprint to the points; zero inside."""
        local = self.local(points)
        along, across = abs(local.real) - self.width / 2, abs(local.imag) - self.depth / 2
        return np.sqrt(np.maximum(along, 0) ** 2 + np.maximum(across, 0) ** 2)

    def corners(self) -> Array:
        """[..., 4], counter-clockwise, the two at the front first."""
        signs = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
        local = signs.real * self.width[..., None] + 1j * signs.imag * self.depth[..., None]
        return self.centre[..., None] + local * self.axis[..., None]

    def footprints(self) -> Array:
        return np.asarray(shapely.polygons(as_xy(self.corners())))


def as_xy(points: Array) -> Array:
    return np.stack([points.real, points.imag], axis=-1)


def as_lines(ends: Array) -> Array:
    """shapely's lines, from [K, 2] ends."""
    return np.asarray(shapely.linestrings(as_xy(ends)))


def as_complex(points: ArrayLike) -> Array:
    return np.asarray(points, dtype=float).reshape(-1, 2) @ np.array([1, 1j])


def squareness(axis: Array, other: Array) -> Array:
    """1 for directions that are parallel or at right angles, and -1 at 45°: the cosine of four times the angle."""
    return ((axis * other.conj()) ** 4).real


def agreement(axis: Array, other: Array) -> Array:
    """The cosine of the angle between two directions."""
    return (axis * other.conj()).real


def _penetrations(a: Boxes, b: Boxes) -> tuple[list[Array], list[Array]]:
    """Along a's two axes and b's two: how deep the footprints overlap, and where a lies from b."""
    turn, offset = b.axis * a.axis.conj(), a.centre - b.centre
    cos, sin = abs(turn.real), abs(turn.imag)
    in_a, in_b = offset * a.axis.conj(), offset * b.axis.conj()
    offsets = [in_a.real, in_a.imag, in_b.real, in_b.imag]
    spans = (
        a.width + b.width * cos + b.depth * sin,
        a.depth + b.width * sin + b.depth * cos,
        b.width + a.width * cos + a.depth * sin,
        b.depth + a.width * sin + a.depth * cos,
    )
    return [span / 2 - abs(along) for span, along in zip(spans, offsets, strict=True)], offsets


def penetration(a: Boxes, b: Boxes) -> Array:
    """How deep the footprints overlap (separating axes); when negative, they are at least that far apart."""
    depths, _ = _penetrations(a, b)
    return np.minimum(np.minimum(depths[0], depths[1]), np.minimum(depths[2], depths[3]))


def escapes(a: Boxes, b: Boxes) -> tuple[Array, Array]:
    """The four ways for a to leave b: [4, ...] distances and [4, ...] directions."""
    depths, offsets = _penetrations(a, b)
    axes = np.stack(np.broadcast_arrays(a.axis, 1j * a.axis, b.axis, 1j * b.axis))
    return np.stack(depths), np.where(np.stack(offsets) < 0, -axes, axes)


def level(a: Boxes, b: Boxes) -> Array:
    """Whether the boxes share some height."""
    return (a.bottom < b.top - 0.005) & (b.bottom < a.top - 0.005)


def cast(origins: Array, directions: ArrayLike, walls: Boxes, far: float = 12.0) -> Array:
    """How far rays of any shape travel before they meet one of the walls."""
    start = walls.local(origins[..., None])
    heading = np.asarray(directions)[..., None] * walls.axis.conj()
    with np.errstate(divide="ignore", invalid="ignore"):
        travel = -start.imag / heading.imag
        hits = (travel > 1e-6) & (abs(start.real + travel * heading.real) <= walls.width / 2 + 1e-6)
    return np.where(hits, travel, far).min(axis=-1, initial=far)
