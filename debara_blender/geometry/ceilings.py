"""The free height over a floor: slopes, beams, soffits and galleries are all planes overhead."""

from collections.abc import Sequence

import numpy as np
import shapely

from .boxes import Array, Boxes

COVERED = 0.9  # a box with more of it under the planes is not held to the room's own height


class Ceilings:
    def __init__(self, rings: Sequence[Array], height: float) -> None:
        """Each ring is [K, 3]: the corners of one plane, with their heights. Elsewhere `height` is free."""
        self._height = height
        self._outlines = shapely.STRtree([shapely.Polygon(ring[:, :2]) for ring in rings])
        self._planes = np.array([plane_through(ring) for ring in rings]).reshape(-1, 3)

    def __bool__(self) -> bool:
        return bool(len(self._planes))

    def over(self, boxes: Boxes) -> Array:
        """The least headroom anywhere over each box."""
        if not self:
            return np.full(boxes.centre.shape, self._height)
        inner = Boxes.of(boxes.centre, boxes.axis, abs(boxes.width - 0.002), abs(boxes.depth - 0.002))
        footprints = inner.footprints().ravel()
        box, plane = self._outlines.query(footprints, "intersects")
        shared = shapely.intersection(footprints[box], self._outlines.geometries[plane])
        covered = np.bincount(box, shapely.area(shared), len(footprints)) > COVERED * shapely.area(footprints)
        for index in np.flatnonzero(covered & (np.bincount(box, minlength=len(footprints)) > 1)):  # planes may overlap
            covered[index] = shapely.union_all(shared[box == index]).area > COVERED * footprints[index].area
        headroom = np.where(covered, np.inf, self._height)
        corners, pair = shapely.get_coordinates(shared, return_index=True)
        slopes, offsets = self._planes[plane[pair], :2], self._planes[plane[pair], 2]
        np.minimum.at(headroom, box[pair], (corners * slopes).sum(axis=1) + offsets)
        return headroom.reshape(boxes.centre.shape)


def plane_through(points: Array) -> Array:
    """a, b and c of the plane z = a x + b y + c that is closest to points [K, 3]."""
    middle = points.mean(axis=0)
    slopes = np.linalg.lstsq(points[:, :2] - middle[:2], points[:, 2] - middle[2], rcond=None)[0]
    return np.append(slopes, middle[2] - slopes @ middle[:2])
