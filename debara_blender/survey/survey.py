"""A scene, read: its rooms, and for any one of them the plan and what stands in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import shapely
from shapely import Polygon

from ..errors import DebaraError
from ..geometry.boxes import Array
from ..geometry.plan import walls_of
from ..geometry.zones import ring_of
from ..layout.room import Room
from ..layout.roomfile import MAX_CORNERS
from .cuts import Solid
from .diagnosis import why_no_room
from .floors.soup import Soup
from .floors.storeys import Space
from .pieces.contents import Found, find_contents, standing_in
from .pieces.items import Item, find_items
from .scales import likely_scale
from .shapes import Role, Shape
from .shell.building import building_of
from .shell.openings import openings


@dataclass(frozen=True, eq=False)
class Reading:
    room: Room  # with the obstacles that are part of the building
    space: Space
    scale: float
    sources: frozenset[str]  # the objects that are its architecture,
    floors: frozenset[str]  # and those of them that are its floor
    found: list[Found]
    solid: Solid

    @property
    def level(self) -> float:
        return self.space.level


class Survey:
    """`scale` is the metres in a unit, and `claimed` those that the scene says there are."""

    def __init__(
        self, shapes: list[Shape], scale: float, claimed: float | None = None, region: Array | None = None
    ) -> None:
        self.scale, self.items = scale, find_items(shapes, scale)
        self.building = building_of(self.items, scale, claimed or scale, region)

    @classmethod
    def at_likely_scale(cls, shapes: list[Shape], claimed: float) -> "Survey":
        at = cache(lambda scale: cls(shapes, scale, claimed))
        likeliest = at(likely_scale(shapes, claimed, lambda scale: at(scale).building))
        return likeliest if likeliest.building.spaces else at(claimed)

    @property
    def has_walled_rooms(self) -> bool:
        return any(space.walled > 0.3 for space in self.building.spaces)

    def rooms(self) -> list[Space]:
        if not (rooms := [space for space in self.building.spaces if not space.doubtful]):
            raise DebaraError(why_no_room(self.building))
        return sorted(rooms, key=lambda space: (round(space.level, 1), -round(space.floor.area, 2)))

    def space_at(self, point: tuple[float, float, float], selected: frozenset[str] = frozenset()) -> Space:
        """The room at a point in scene units, or else the nearest; but first one that the selected objects make."""
        x, y, z = (coordinate * self.scale for coordinate in point)
        spot = shapely.Point(x, y)

        def remoteness(space: Space) -> tuple[bool, float]:
            aside = space.floor.distance(spot)
            off_level = max(space.level - 0.3 - z, z - space.level - max(space.height, 2.4) + 0.35, 0)
            return space.doubtful and (aside > 0 or space.walled < 0.6), aside + 2 * off_level + 0.01 * abs(
                z - space.level
            )

        spaces = sorted(self.building.spaces, key=remoteness)
        if not spaces:
            raise DebaraError(why_no_room(self.building))
        soup = self.building.soup
        chosen = np.array([shape.key in selected for shape in soup.shapes], bool)
        if not chosen.any() or chosen.all():
            return spaces[0]
        flooring = (chosen & np.array([_is_flat(shape) for shape in soup.shapes]))[soup.owner]
        for space in spaces if flooring.any() else ():  # part of an open plan, if it is smaller than the room
            lying = soup.lying_at(space.level)
            parts = shapely.get_parts(space.floor.intersection(soup.shadow(lying[flooring[lying]])))
            part = max(parts, key=lambda part: part.area, default=Polygon())
            if part.area > 0.9 * space.floor.area:
                return space
            if part.area > max(5, 0.3 * space.floor.area) and not _has_a_floor_below(soup, space, part, flooring):
                return replace(space, floor=part, is_zone=True)
        shares = [soup.faced(space.floor.exterior, space.level + 0.3, chosen[soup.owner]) for space in spaces]
        return next(
            (s for s, share in zip(spaces, shares, strict=True) if share > max(0.2, 0.9 * max(shares))), spaces[0]
        )

    def space_as_before(self, floor: Polygon, level: float) -> Space | None:
        """If the architecture is exactly as when this room was last read, it need not be found again."""
        known = (space for space in self.building.rooms_read if abs(space.level - level) < 1e-3)
        return next((space for space in known if space.floor.hausdorff_distance(floor) < 1e-3), None)

    def space_within(self, outline: Polygon, level: float) -> Space:
        """A room whose outline the artist gave, in scene units. Walls that stand on it are cut away."""
        floor, level = shapely.transform(outline, lambda xy: xy * self.scale), level * self.scale
        for space in self.building.spaces:
            if abs(space.level - level) < 0.1 and (shared := space.floor.intersection(floor)).area > 0.7 * floor.area:
                return replace(space, floor=max(shapely.get_parts(shared), key=lambda part: part.area).simplify(0.003))
        return Space(floor, level, 0.0, Polygon(), 0.0)

    def read(self, space: Space, belongs: Callable[[Item], bool] = lambda _: False) -> Reading:
        """`belongs` says whether a piece just outside the room is still the room's."""
        shell, floor, level = self.building.shell(space), space.floor, space.level
        if shapely.get_num_coordinates(floor) > MAX_CORNERS:
            raise DebaraError(f"The room's outline has over {MAX_CORNERS} corners. Select a simpler floor")
        bounds = np.array([item.bounds for item in self.items]).reshape(-1, 2, 3)
        is_near = shapely.dwithin(floor, shapely.box(*bounds[:, :, :2].reshape(-1, 4).T), 0.5)
        is_near &= (bounds[:, 1, 2] > level - 0.1) & (bounds[:, 0, 2] < level + (shell.height or 3))
        near = [item for item, close in zip(self.items, is_near, strict=True) if close]
        named = [item for item in near if item.role in (Role.DOOR, Role.WINDOW)]
        holes = openings(walls_of(floor), shell.gaps, named, level)

        things = [item for item in self.items if item.role or item.kind or item.root.key not in shell.sources]
        found = find_contents(
            standing_in(things, floor, level, shell.height or 3.0, belongs), floor, level, shell.built
        )
        taken = frozenset(key for piece in found for key in piece.keys)
        fabric = shell.fabric(taken)
        # What is no architecture and not in the room may reach into it: a door's leaf, a neighbour's wardrobe.
        known = taken | {shape.key for shape in self.building.soup.shapes}
        others = [s for item in near for s in item.members if not (s.key in known or s.hidden) and len(s.triangles)]
        rest = Soup(others, self.scale)
        solid = Solid([(self.building.soup, fabric.triangles), (rest, np.arange(len(rest.low)))], level)
        room = Room(
            ring_of(floor.exterior),
            tuple(map(ring_of, floor.interiors)),
            shell.height and round(shell.height, 3),
            holes[Role.DOOR],
            holes[Role.WINDOW],
            fabric.obstacles,
            open_sides=holes[None],
            ceilings=shell.ceilings,
            juts=fabric.juts,
        )
        if space not in self.building.rooms_read:
            self.building.rooms_read.append(space)
        sources = shell.sources | {key for item in named for key in item.keys}
        return Reading(room, space, self.scale, sources, shell.floors, found, solid)


def _is_flat(shape: Shape) -> bool:
    width, depth, height = shape.bounds[1] - shape.bounds[0]
    return bool(height < 0.2 * min(width, depth))


def _has_a_floor_below(soup: Soup, space: Space, part: Polygon, chosen: Array) -> bool:
    """A selected mat lies on the floor; a selected floor does not."""
    lying = soup.lying_at(space.level)
    return bool(soup.shadow(lying[~chosen[lying]]).intersection(part).area > 0.9 * part.area and part.area < 8)
