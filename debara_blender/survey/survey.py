"""A scene, read: its rooms, and for any one of them the plan and what stands in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely import Polygon

from ..errors import DebaraError
from ..geometry.boxes import Array
from ..layout.room import Ring, Room
from ..layout.roomfile import MAX_CORNERS
from .building import building_of
from .contents import Found, find_contents, standing_in
from .cuts import Solid
from .items import Item, find_items
from .names import named_categories
from .openings import openings
from .shapes import Role, Shape
from .soup import Soup
from .spaces import Space, architecture, is_convincing, scale_from_floor

NO_ROOM = "No room found. Select a floor mesh or its walls (or faces in Edit Mode, or a closed curve) and try again"


@dataclass(frozen=True, eq=False)
class Reading:
    room: Room  # with the obstacles that are part of the building
    space: Space
    scale: float
    sources: frozenset[str]
    floors: frozenset[str]
    found: list[Found]
    solid: Solid

    @property
    def level(self) -> float:
        return self.space.level


class Survey:
    """`scale` is the metres in a unit that the scene claims. Unless it is `trusted`, a likelier one may be used."""

    def __init__(
        self,
        shapes: list[Shape],
        scale: float,
        floors: frozenset[str] = frozenset(),
        known: frozenset[str] = frozenset(),
        trusted: bool = True,
    ) -> None:
        for shape in shapes:
            shape.hidden &= shape.key not in known
        self._shapes, self._claimed, self._floors, self._trusted = shapes, scale, floors, trusted
        self._use(scale)
        if trusted:
            return
        factor = self._factor_from_walls()
        if factor < 1 or (factor > 1 and not any(space.walled > 0.45 for space in self.building.spaces)):
            self._use(scale * factor)
            if not any(is_convincing(space, self.building.soup) for space in self.building.spaces):
                self._use(scale)  # what stood upright was furniture, or the edge of a slab
        if self.scale == scale and not self.building.spaces:
            self._use(scale * scale_from_floor(self.building.soup))

    @classmethod
    def at_likely_scale(cls, shapes: list[Shape], scale: float, floors: frozenset[str]) -> "Survey":
        return cls(shapes, scale, floors, trusted=False)

    @property
    def has_walled_rooms(self) -> bool:
        return any(space.walled > 0.45 for space in self.building.spaces)

    def _use(self, scale: float) -> None:
        self.scale, self.items = scale, find_items(self._shapes, scale)
        shapes = architecture(self.items, self._claimed)
        tops = tuple(
            round(float(shape.bounds[1, 2]) * scale, 4)
            for shape in shapes
            if shape.key in self._floors and _is_flat(shape)
        )
        self.building = building_of(shapes, scale, tuple(sorted(set(tops)))[:8], self._trusted)

    def _factor_from_walls(self) -> float:
        """At a wrong scale no furniture is recognised, so here its names alone must keep it out."""
        shapes = self.building.soup.shapes
        unnamed = [shape for shape in shapes if not named_categories(shape.names[:1])]
        return (self.building if len(unnamed) in (0, len(shapes)) else building_of(unnamed, self.scale)).likely_factor

    def rooms(self) -> list[Space]:
        if not (rooms := [space for space in self.building.spaces if not space.doubtful]):
            raise DebaraError(NO_ROOM)
        return sorted(rooms, key=lambda space: (space.level, -space.floor.area))

    def space_at(self, point: tuple[float, float, float], selected: frozenset[str] = frozenset()) -> Space:
        """The room at a point in scene units, or else the nearest; but first one that the selected objects make."""
        x, y, z = (coordinate * self.scale for coordinate in point)
        spot = shapely.Point(x, y)

        def remoteness(space: Space) -> tuple[bool, float]:
            aside = space.floor.distance(spot)
            off_level = max(space.level - 0.3 - z, z - space.level - max(space.height, 2.4) + 0.35, 0)
            return space.doubtful and (aside > 0 or space.walled < 0.6), aside + 2 * off_level

        spaces = sorted(self.building.spaces, key=remoteness)
        if not spaces:
            raise DebaraError(NO_ROOM)
        soup = self.building.soup
        chosen = np.isin(soup.owner, [index for index, shape in enumerate(soup.shapes) if shape.key in selected])
        if not chosen.any() or chosen.all():
            return spaces[0]
        for space in spaces:  # a selected floor; part of an open plan, if it is smaller than the room
            lying = soup.lying_at(space.level)
            lying = lying[chosen[lying] & np.array([_is_flat(shape) for shape in soup.shapes])[soup.owner[lying]]]
            part = max(
                shapely.get_parts(space.floor.intersection(soup.shadow(lying))), key=lambda p: p.area, default=Polygon()
            )
            if part.area > 0.9 * space.floor.area:
                return space
            if (
                isinstance(part, Polygon)
                and part.area > max(5, 0.3 * space.floor.area)
                and not _has_a_floor_below(soup, space, part, chosen)
            ):
                return replace(space, floor=part, is_zone=True)
        shares = [soup.faced(space.floor.exterior, space.level + 0.3, chosen) for space in spaces]
        return next(
            (s for s, share in zip(spaces, shares, strict=True) if share > max(0.2, 0.9 * max(shares))), spaces[0]
        )

    def space_within(self, outline: Polygon, level: float) -> Space:
        """A room whose outline the artist gave, in scene units. Walls that stand on it are cut away."""
        floor, level = shapely.transform(outline, lambda xy: xy * self.scale), level * self.scale
        for space in self.building.spaces:
            if abs(space.level - level) < 0.1 and (shared := space.floor.intersection(floor)).area > 0.7 * floor.area:
                return replace(space, floor=max(shapely.get_parts(shared), key=lambda part: part.area).simplify(0.003))
        return Space(floor, level, 0.0, Polygon(), floor, 0.0)

    def read(self, space: Space, belongs: Callable[[Item], bool]) -> Reading:
        shell, floor = self.building.shell(space), space.floor
        if shapely.get_num_coordinates(floor) > MAX_CORNERS:
            raise DebaraError(f"The room's outline has over {MAX_CORNERS} corners. Select a simpler floor")
        named = [item for item in self.items if item.role in (Role.DOOR, Role.WINDOW)]
        near = shapely.dwithin(floor, shapely.box(*np.array([i.bounds[:, :2] for i in named]).reshape(-1, 4).T), 0.5)
        named = [item for item, close in zip(named, near, strict=True) if close]
        holes = openings(shell.elevations, shell.gaps, named)
        loose: list[Item] = [item for item in self.items if item.role or item.kind or item.root.key not in shell.built]
        found = find_contents(standing_in(loose, floor, space.level, shell.height or 3.0, belongs), floor, space.level)
        height = shell.height and round(shell.height, 3)
        room = Room(
            _ring(floor.exterior),
            tuple(map(_ring, floor.interiors)),
            height,
            holes[Role.DOOR],
            holes[Role.WINDOW],
            shell.obstacles,
        )
        sources = shell.sources | {key for item in named for key in item.keys}
        soup, taken = (
            self.building.soup,
            {key for f in found for g in (f, *f.riders) for i in (g.item, *g.parts) for key in i.keys},
        )
        free = np.array([shape.key not in taken for shape in soup.shapes], bool)
        solid = Solid([(soup, np.flatnonzero(free[soup.owner]))], space.level)
        return Reading(room, space, self.scale, sources, frozenset(), found, solid)


def _ring(ring: shapely.LinearRing) -> Ring:
    return tuple(dict.fromkeys(map(tuple, shapely.get_coordinates(ring).round(4).tolist())))


def _is_flat(shape: Shape) -> bool:
    width, depth, height = shape.bounds[1] - shape.bounds[0]
    return bool(height < 0.2 * min(width, depth))


def _has_a_floor_below(soup: Soup, space: Space, part: Polygon, chosen: Array) -> bool:
    """A selected mat lies on the floor; a selected floor does not."""
    lying = soup.lying_at(space.level)
    return bool(soup.shadow(lying[~chosen[lying]]).intersection(part).area > 0.9 * part.area and part.area < 8)
