"""Where a person can walk between the furniture."""

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from .boxes import Array
from .plan import Plan

ARM = 0.09  # how much farther than their shoulder someone reaches a piece


class Walkways:
    """The floor that the centre of a walker of some radius can cover."""

    def __init__(self, plan: Plan, radius: float) -> None:
        self.radius = radius
        parts = shapely.get_parts(plan.floor.buffer(-radius, quad_segs=3))
        self.empty: Polygon = max(parts, key=lambda part: part.area, default=Polygon())
        # A door counts as reached a step inside it; one in a recess too narrow to enter does not count.
        zones = plan.door_zones.copy()
        zones.width[:] = np.maximum(zones.width - 0.04, 0.01)
        zones.depth[:] = np.maximum(zones.depth - 0.04, 0.01)
        doors = zones.footprints()
        self.doors = doors[shapely.intersects(doors, self.empty)]

    def around(self, footprints: Array, free: BaseGeometry | None = None) -> BaseGeometry:
        """What is left of the walkable floor beside these footprints."""
        grown = shapely.union_all(shapely.buffer(footprints, self.radius, quad_segs=3))
        return shapely.difference(self.empty if free is None else free, grown)

    def reached(self, free: BaseGeometry, targets: Array) -> tuple[Array, Array]:
        """Which doors and which targets the best connected part of `free` serves."""
        parts = shapely.get_parts(free)[:, None]
        doors = shapely.intersects(parts, self.doors)
        served = shapely.dwithin(parts, targets, self.radius + ARM)
        if not len(parts):
            return np.zeros(len(self.doors), bool), np.zeros(len(targets), bool)
        best = (2 * doors.sum(axis=1) + served.sum(axis=1)).argmax()
        return doors[best], served[best]

    def culprit(self, free: BaseGeometry, footprints: Array, suspects: Array, importance: Array, lost: Array) -> Array:
        """The piece, if any, that most likely cuts the lost doors and targets off from the main walkway."""
        parts = shapely.get_parts(free)
        if not len(parts):
            return np.flatnonzero(suspects)[np.argsort(importance[suspects])[:1]]
        main = parts[shapely.area(parts).argmax()]
        pockets = parts[shapely.dwithin(parts[:, None], lost, self.radius + ARM).any(axis=1) & (parts != main)]
        cut_off = shapely.geometrycollections(pockets if len(pockets) else lost)
        detour = shapely.distance(footprints[suspects], main) + shapely.distance(footprints[suspects], cut_off)
        return np.flatnonzero(suspects)[np.argsort(detour + 0.02 * importance[suspects])[:1]]
