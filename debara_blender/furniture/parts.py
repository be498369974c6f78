"""A model under construction. Every part is a stack of rings, skinned from the bottom up."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..catalogue.traits import Size
from ..geometry.boxes import Array

Span = tuple[float, float]
_QUADRANTS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
_CIRCLE = np.exp(2j * np.pi * np.arange(16) / 16)
_CORNER_ARCS = (1j ** np.arange(4))[:, None] * np.exp(0.5j * np.pi * np.linspace(0, 1, 4))
_ARC = 1 - np.sin(np.linspace(0, np.pi / 2, 4))
_EDGE_INSETS, _EDGE_RISES = np.append(_ARC, _ARC[::-1]), np.append(_ARC[::-1], -_ARC)  # of a round edge, bottom and top


def about(middle: float, length: float) -> Span:
    return middle - length / 2, middle + length / 2


def divided(span: Span, count: int, gap: float) -> list[Span]:
    """Equal parts of a span, with a gap between them."""
    edges = np.linspace(span[0] - gap / 2, span[1] + gap / 2, max(1, count) + 1).tolist()
    return [(low + gap / 2, high - gap / 2) for low, high in pairwise(edges)]


class Part(NamedTuple):
    material: str
    vertices: Array
    corners: Array
    sides: Array
    smooth: bool  # but for its caps


def _flattened(faces: Sequence[Sequence[int]]) -> tuple[Array, Array]:
    return np.array([index for face in faces for index in face], np.int32), np.array([len(f) for f in faces], np.int32)


@cache
def _skin(levels: int, points: int) -> tuple[Array, Array]:
    grid = np.arange(levels * points).reshape(levels, points)
    ahead = np.roll(grid, -1, axis=1)
    sides = np.stack([grid[:-1], ahead[:-1], ahead[1:], grid[1:]], axis=-1).reshape(-1, 4).tolist()
    return _flattened([*sides, grid[0, ::-1].tolist(), grid[-1].tolist()])


class Model:
    """It stands on the origin with its front at -Y. `x`, `y` and `z` span its whole box."""

    def __init__(self, size: Size) -> None:
        self.width, self.depth, self.height = self.size = size
        self.x, self.y, self.z = about(0, self.width), about(0, self.depth), (0.0, self.height)
        self.left, self.right, self.front, self.back = *self.x, *self.y
        self.parts: list[Part] = []

    def vertices(self) -> Array:
        """Stretched by the little that it takes to fill the box exactly."""
        vertices = np.concatenate([part.vertices for part in self.parts])
        return ((vertices - vertices.min(axis=0)) / np.ptp(vertices, axis=0) - (0.5, 0.5, 0)) * self.size

    def faces(self) -> tuple[Array, Array]:
        """The vertex at each corner of all faces, and how many corners each face has."""
        firsts = accumulate((len(part.vertices) for part in self.parts), initial=0)
        corners = [part.corners + first for part, first in zip(self.parts, firsts, strict=False)]
        return np.concatenate(corners), np.concatenate([part.sides for part in self.parts])

    def per_face(self, values: Sequence[object]) -> Array:
        """One value for each part, as one for each face."""
        return np.repeat(np.array(values), [len(part.sides) for part in self.parts])

    def add(self, material: str, vertices: Array, faces: Sequence[Sequence[int]]) -> None:
        self.parts.append(Part(material, vertices, *_flattened(faces), smooth=False))

    def loft(self, material: str, rings: Array, heights: Sequence[float] | Array, smooth: bool = True) -> None:
        """`rings` is [levels, points] on the floor plane, counter-clockwise."""
        vertices = np.empty((*rings.shape, 3))
        vertices[..., 0], vertices[..., 1], vertices[..., 2].T[:] = rings.real, rings.imag, heights
        self.parts.append(Part(material, vertices.reshape(-1, 3), *_skin(*rings.shape), smooth))

    def box(self, material: str, x: Span, y: Span, z: Span) -> None:
        vertices = np.array([(x[i], y[j], height) for height in z for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))])
        self.parts.append(Part(material, vertices, *_skin(2, 4), smooth=False))

    def soft(self, material: str, x: Span, y: Span, z: Span, radius: float = 0.04) -> None:
        """A box with rounded edges."""
        radius = min(radius, *(0.47 * abs(high - low) for low, high in (x, y, z)))
        insets, rises = radius * _EDGE_INSETS, np.repeat(z, 4) + radius * _EDGE_RISES
        self.loft(material, _rounded(x, y, radius * 1.05, insets), rises)

    def bowl(self, material: str, x: Span, y: Span, z: Span, rim: float, hollow: float, radius: float) -> None:
        radius = min(radius, *(0.49 * (high - low) for low, high in (x, y)))
        insets = np.array([0.2, 0, 0, 0.15, 0.85, 1, 1.5]) * min(rim, radius / 1.6)
        rises = [z[0], z[0] + 0.01, z[1] - 0.008, z[1], z[1], z[1] - 0.008, z[1] - hollow]
        self.loft(material, _rounded(x, y, radius, insets), rises)

    def turned(self, material: str, at: complex, profile: Sequence[tuple[float, float]]) -> None:
        """A round part, from pairs of radius and height."""
        radii, heights = np.array(profile).T
        self.loft(material, at + radii[:, None] * _CIRCLE, heights)

    def legs(self, material: str, top: float, thickness: float = 0.045, inset: float = 0.04) -> None:
        reach = [max(0.01, side / 2 - inset - thickness / 2) for side in (self.width, self.depth)]
        for corner in _QUADRANTS:
            at = complex(corner.real * reach[0], corner.imag * reach[1])
            self.loft(material, at + np.array([[0.32], [0.5]]) * thickness * _QUADRANTS, (0, top), smooth=False)


def _rounded(x: Span, y: Span, radius: float, insets: Array) -> Array:
    """[insets, 16]: a rectangle with round corners, shrunk by each inset."""
    half = complex(x[1] - x[0], y[1] - y[0]) / 2 - radius * (1 + 1j)
    centres = complex(sum(x), sum(y)) / 2 + _QUADRANTS.real * half.real + 1j * _QUADRANTS.imag * half.imag
    return (centres[:, None] + (radius - insets)[:, None, None] * _CORNER_ARCS).reshape(len(insets), -1)
