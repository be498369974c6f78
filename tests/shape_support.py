"""Shapes made of boxes, without Blender."""

from itertools import count

import numpy as np

from debara_blender.survey.shapes import Shape

_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_TRIANGLES = np.concatenate([_QUADS[:, :3], _QUADS[:, [0, 2, 3]]])
_numbers = count()


def boxes(name, *spans, parent=None, scale=1.0, **more):
    """Each span is (x0, x1, y0, y1, z0, z1). With none, an empty."""
    vertices = np.reshape([(x, y, z) for s in spans for x in s[:2] for y in s[2:4] for z in s[4:]], (-1, 3)) * scale
    triangles = np.array([_TRIANGLES + 8 * number for number in range(len(spans))], int).reshape(-1, 3)
    key = f"{name}.{next(_numbers)}"
    return Shape(key, (name,), parent and parent.key, vertices=vertices, triangles=triangles, **more)


def legs(x0, x1, y0, y1, height):
    return [(x, x + 0.05, y, y + 0.05, 0, height) for x in (x0, x1 - 0.05) for y in (y0, y1 - 0.05)]


def chair(x=0.0):
    """Its front is -Y."""
    return *legs(x, x + 0.45, 0, 0.48, 0.4), (x, x + 0.45, 0, 0.48, 0.4, 0.45), (x, x + 0.45, 0.43, 0.48, 0.45, 0.88)
