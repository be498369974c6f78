"""The last word on a layout: whether its boxes cut the scene's real triangles."""

from collections.abc import Sequence

import numpy as np

from ..geometry.boxes import Array, Boxes
from .floors.soup import Soup

GRAZE = 0.004  # metres; a box that reaches no deeper only touches
UNDERFOOT = 0.04  # what is lower, such as a carpet or a threshold, is stood on
MARGIN = 0.25  # how much of what a piece cuts becomes an obstacle, beyond the piece


class Solid:
    """The triangles in a room that belong to none of its pieces."""

    def __init__(self, parts: Sequence[tuple[Soup, Array]], level: float) -> None:
        self._level = level
        self._xy = np.concatenate([soup.xy[:, triangles] for soup, triangles in parts], axis=1)
        self._z = np.concatenate([soup.z[:, triangles] for soup, triangles in parts], axis=1)
        corners = np.stack([self._xy.real, self._xy.imag, self._z])
        self._low, self._high = corners.min(axis=1), corners.max(axis=1)

    def cut_by(self, box: Boxes, graze: float = GRAZE) -> Boxes | None:
        """A box around what this one cuts, if it cuts anything. Its bottom counts from the room's floor."""
        bottom = max(float(box.bottom) + graze, UNDERFOOT) + self._level
        top = max(float(box.top) + self._level - graze, bottom + graze)
        corners = box.corners()
        low, high = (
            np.array([[end(corners.real)], [end(corners.imag)], [z]]) for end, z in ((min, bottom), (max, top))
        )
        near = np.flatnonzero(((self._high > low) & (self._low < high)).all(axis=0))
        if not len(near):
            return None
        local, middle = box.local(self._xy[:, near]), (bottom + top) / 2
        triangles = np.stack([local.real, local.imag, self._z[:, near] - middle], axis=-1)
        half = np.maximum([box.width / 2 - graze, box.depth / 2 - graze, (top - bottom) / 2], 1e-3)
        if not (struck := triangles[:, meets_box(triangles, half)]).size:
            return None
        points, reach = struck.reshape(-1, 3), half + MARGIN
        (left, front, under), (right, back, over) = points.min(axis=0).clip(-reach), points.max(axis=0).clip(max=reach)
        width, depth, height = np.maximum([right - left, back - front, over - under], 2 * GRAZE)
        centre = box.world(complex(left + right, front + back) / 2)
        return Boxes.of(centre, box.axis, width, depth, middle + (under + over - height) / 2 - self._level, height)


def meets_box(triangles: Array, half: Array) -> Array:
    """Which triangles [3, T, 3] meet a box around the origin: no axis separates them (Akenine-Möller 2001)."""
    edges, sides = np.roll(triangles, 1, axis=0) - triangles, np.eye(3)[:, None]
    normal = np.cross(edges[0], edges[1])[None]
    axes = np.concatenate([np.broadcast_to(sides, edges.shape), normal, *(np.cross(edges, side) for side in sides)])
    shadows, radius = np.einsum("ctk,atk->cat", triangles, axes), abs(axes) @ half
    return ~((shadows.min(axis=0) > radius) | (shadows.max(axis=0) < -radius)).any(axis=0)
