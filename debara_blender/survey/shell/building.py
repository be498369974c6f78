"""The architecture of a scene at one scale, and what it alone says of a room."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ...geometry.boxes import Array, Boxes
from ...geometry.ceilings import Ceilings
from ...layout.room import Ceiling, Piece
from ..floors.columns import HEADROOM, Hits, hits_in, standing_spots
from ..floors.overhead import Plane, ceilings_of, planes_over
from ..floors.soup import Soup
from ..floors.spaces import find_spaces
from ..floors.storeys import Space
from ..pieces.contents import MOST_OBSTACLES, obstacle_in
from ..pieces.items import Item
from ..shapes import Role, Shape
from .elevations import Elevation, elevations_of
from .openings import Gap, gaps_in
from .tracing import traced_juts, traced_obstacles

LARGEST_OBSTACLE = 3.0  # metres across; a larger object is traced instead of boxed
KEPT_TRIANGLES = 1_500_000
LEAST_WEIGHT = 6000  # the lines and elevations of a bare room take as much memory as so many triangles


class Building:
    """It is kept between clicks for as long as its meshes stay the same."""

    def __init__(self, shapes: list[Shape], scale: float, openings: Boxes, region: Array | None) -> None:
        self.soup, self.scale, self._openings = Soup(shapes, scale, region), scale, openings
        self.rooms_read: list[Space] = []
        self.weight = LEAST_WEIGHT + sum(len(shape.triangles) for shape in shapes)
        self._shells: dict[tuple[bytes, float], Shell] = {}

    @cached_property
    def hits(self) -> Hits:
        return hits_in(self.soup)

    @cached_property
    def spots(self) -> Hits:
        return standing_spots(self.soup, self.hits)

    @cached_property
    def spaces(self) -> list[Space]:
        return find_spaces(self.soup, self.hits, self.spots, self._openings)

    def shell(self, space: Space) -> "Shell":
        key = space.floor.wkb, space.level
        if key not in self._shells:
            self._shells[key] = Shell(self, space)
        return self._shells[key]


@dataclass(frozen=True)
class Fabric:
    """What of the building is in a room."""

    obstacles: tuple[Piece, ...]
    juts: tuple[Piece, ...]
    triangles: Array


class Shell:
    """What the building alone says of a room. Each part is worked out when it is first asked for."""

    def __init__(self, building: Building, space: Space) -> None:
        self._building, self._soup, self._space = building, building.soup, space
        self.height = space.height if space.height >= HEADROOM and (space.covered or space.walled > 0.3) else None
        self._fabrics: dict[frozenset[str], Fabric] = {}

    @cached_property
    def _elevations(self) -> list[Elevation]:
        return elevations_of(self._soup, self._space.floor, self._space.level, self._space.height or 2.6)

    @cached_property
    def gaps(self) -> list[Gap]:
        """A floor with no walls at all stands for a room that has them."""
        ceilings = Ceilings(list(map(np.array, self.ceilings)), self._space.height)
        return gaps_in(self._elevations, self._space, ceilings) if self._space.walled > 0.1 else []

    @cached_property
    def _spots(self) -> Hits:
        level = self._space.level
        return self._building.spots.between(level - 0.15, level + 1).within(self._space.floor)

    @cached_property
    def _planes(self) -> list[Plane]:
        return planes_over(self._soup, self._spots, self._space.level, self._space.floor.bounds)

    @cached_property
    def ceilings(self) -> tuple[Ceiling, ...]:
        return ceilings_of(self._soup, self._planes, self._space.floor, self._space.level, self.height or 2.6)

    @cached_property
    def _bounds(self) -> Array:
        return np.array([shape.bounds for shape in self._soup.shapes]).reshape(-1, 2, 3) * self._building.scale

    @cached_property
    def floors(self) -> frozenset[str]:
        soup, floor, level, bounds = self._soup, self._space.floor, self._space.level, self._bounds
        underfoot = soup.lying_at(level)
        area = np.bincount(soup.owner[underfoot], abs(soup.plan_area[underfoot]), len(bounds))
        beneath = shapely.intersects(floor.buffer(-0.05), shapely.box(*bounds[:, :, :2].reshape(-1, 4).T))
        return self._keys((area > 0.05) & beneath & ((bounds[:, 1, 2] < level + 0.035) | (area > 0.5 * floor.area)))

    @cached_property
    def sources(self) -> frozenset[str]:
        """The objects that are its floor, walls and ceiling."""
        soup, space, scale = self._soup, self._space, self._building.scale
        walling = np.isin(np.arange(len(soup.shapes)), np.concatenate([each.owners for each in self._elevations]))
        # A wall lies outside the floor; a wardrobe that backs on to it lies within.
        inner = space.floor.buffer(-0.05)
        for index in np.flatnonzero(walling & (self._bounds[:, 1, 2] < space.level + space.height - 0.1)):
            walling[index] = not shapely.contains_xy(inner, soup.shapes[index].vertices[:, :2] * scale).any()
        overhead = self._spots.overhead[np.isfinite(self._spots.free)]
        covering = np.bincount(soup.owner[overhead], minlength=len(soup.shapes)) > 0.15 * len(self._spots)
        return self.floors | self._keys(walling & (space.walled > 0) | covering)

    @cached_property
    def built(self) -> frozenset[str]:
        """The sources, and whatever is too large to be a piece."""
        return self.sources | self._keys(np.ptp(self._bounds, axis=1)[:, :2].max(axis=1, initial=0) > LARGEST_OBSTACLE)

    def fabric(self, contents: frozenset[str]) -> Fabric:
        """Leaving out these objects, which are things in the room."""
        contents &= self._keys(np.ones(len(self._soup.shapes), bool))
        if contents not in self._fabrics:
            self._fabrics[contents] = self._read_fabric(contents)
        return self._fabrics[contents]

    def _read_fabric(self, contents: frozenset[str]) -> Fabric:
        soup, floor, level = self._soup, self._space.floor, self._space.level
        is_fabric = np.array([shape.key not in contents for shape in soup.shapes], bool)
        is_built = np.array([shape.key in self.built for shape in soup.shapes], bool) & is_fabric
        near = soup.near(floor.buffer(0.05).bounds, level, np.inf)
        slopes = [plane.triangles for plane in self._planes if plane.seen > 1]
        traced = np.setdiff1d(near[is_built[soup.owner[near]]], np.concatenate([near[:0], *slopes]))
        boxes = traced_obstacles(soup, traced, floor, level, [plane for plane in self._planes if plane.seen > 1])
        boxes.sort(key=lambda box: -float(box.width * box.depth))
        obstacles = tuple(obstacle_in(box, level) for box in boxes[:MOST_OBSTACLES])
        juts = tuple(obstacle_in(box, 0) for box in traced_juts(self._elevations, is_fabric))
        return Fabric(obstacles, juts, near[is_fabric[soup.owner[near]]])

    def _keys(self, chosen: Array) -> frozenset[str]:
        return frozenset(self._soup.shapes[index].key for index in np.flatnonzero(chosen))


_recent: dict[object, Building] = {}


def forget_buildings() -> None:
    _recent.clear()


def building_of(items: list[Item], scale: float, claimed: float, region: Array | None = None) -> Building:
    """`claimed` is the scale that the scene has."""
    unknown = (item.root for item in items if not (item.role or item.kind or item.root.hidden))
    shapes = [shape for shape in unknown if len(shape.triangles) and not _is_a_block(shape, claimed)]
    openings = Boxes.join(item.box for item in items if item.role in (Role.DOOR, Role.WINDOW))
    key = (
        scale,
        repr(region),
        openings.data.tobytes(),
        tuple((shape.key, shape.digest or id(shape)) for shape in shapes),
    )
    _recent[key] = _recent.pop(key) if key in _recent else Building(shapes, scale, openings, region)
    while len(_recent) > 1 and sum(each.weight for each in _recent.values()) > KEPT_TRIANGLES:
        del _recent[next(iter(_recent))]
    return _recent[key]


def _is_a_block(shape: Shape, scale: float) -> bool:
    """A plain box too small to be a room, such as the default cube."""
    if len(shape.triangles) != 12:
        return False
    width, depth, height = (shape.bounds[1] - shape.bounds[0]) * scale
    if min(width, depth, height) <= 0.9 or (height >= 2.15 and width * depth >= 4.5) or width * depth > 12:
        return False
    # A box's bounds look the same for a cube and a thin wall that is turned.
    sides = np.linalg.svd(shape.vertices - shape.vertices.mean(axis=0), compute_uv=False)
    return bool(sides[2] > 0.3 * sides[0])
