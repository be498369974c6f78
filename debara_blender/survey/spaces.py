"""Finding the spaces of a scene that are rooms, on every storey and at whatever scale it was modelled."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from ..layout.roomfile import MAX_SPAN
from .items import Item
from .shapes import Shape
from .soup import Soup
from .walls import NARROWEST_ROOM, SKIN, clear_of, enclosed_cells, solid_walls, wall_lines

HEADROOM = 1.9  # lower walls and ceilings make no room
TALLEST = 12.0
SMALLEST_ROOM = 1.2  # m²
THICKEST_CORE = 1.6
STEP = 0.4  # of two floors this close in height, the upper is walked on
UNITS = (0.01, 0.001, 0.0254, 2.0, 0.3048, 0.1)  # metres in a unit: centimetres, millimetres, inches, half scale...


@dataclass(frozen=True, eq=False)
class Space:
    """In metres."""

    floor: Polygon
    level: float
    height: float  # of the storey's walls
    walls: BaseGeometry  # all those of the storey
    ground: BaseGeometry  # all the flooring of the storey
    walled: float  # the share of its outline that has a wall
    doubtful: bool = False  # more likely a garden or a roof: a room only when the artist points at it
    is_zone: bool = False  # the part of a space that one floor mesh covers

    @cached_property
    def heart(self) -> tuple[float, float]:
        x, y = shapely.get_coordinates(shapely.maximum_inscribed_circle(self.floor, 0.1))[0]
        return x, y


def architecture(items: list[Item], scene_scale: float) -> list[Shape]:
    """What may be wall, floor or ceiling. A plain box too small to be a room, such as the default cube, is not."""

    def is_block(shape: Shape) -> bool:
        width, depth, height = (shape.bounds[1] - shape.bounds[0]) * scene_scale
        return (
            len(shape.triangles) == 12
            and min(width, depth, height) > 0.9
            and (height < 2.15 or width * depth < 4.5)
            and _is_stout(shape)
        )

    unknown = (item.root for item in items if not (item.role or item.kind or item.root.hidden))
    return [shape for shape in unknown if len(shape.triangles) and not (len(shape.triangles) == 12 and is_block(shape))]


def _is_stout(shape: Shape) -> bool:
    """A box's diagonal bounds look the same for a cube and a thin wall that is turned."""
    sides = np.linalg.svd(shape.vertices - shape.vertices.mean(axis=0), compute_uv=False)
    return bool(sides[2] > 0.3 * sides[0])


def likely_scale(soup: Soup) -> float:
    """The factor that would give the storeys a usual height; 1 if they have one."""
    if not (span := soup.wall_span()):
        return 1.0
    levels = [z for z in soup.levels(0.45, (span[1] - span[0]) / 100) if span[0] < z < span[1]]
    height = float(np.diff([span[0], *levels, span[1]]).max())
    if HEADROOM <= height <= TALLEST:
        return 1.0
    return next((unit for unit in UNITS if 2.2 <= height * unit <= 4.2), float(f"{2.5 / height:.2g}"))


def is_convincing(space: Space, soup: Soup) -> bool:
    """Whether a space found at a guessed scale is so clearly a room that the guess must be right."""
    fills_its_floor = space.floor.area > 0.6 * space.ground.area
    has_a_doorway = space.walled > 0.9 and soup.faced(space.floor.exterior, space.level + 0.3) < 0.98
    return space.walled > 0.45 and space.floor.area < 120 and (fills_its_floor or has_a_doorway)


def scale_from_floor(soup: Soup) -> float:
    """With no walls to go by, only a floor that is absurdly large or small is rescaled."""
    corners = soup.xy[:, soup.flat]
    span = max(np.ptp(corners.real), np.ptp(corners.imag)) if corners.size else 1
    return 1.0 if 1 <= span <= MAX_SPAN else next((u for u in (*UNITS, 100.0) if 1.5 <= span * u <= 25), 1.0)


def find_spaces(soup: Soup, also_at: tuple[float, ...] = (), cut_away: bool = False) -> list[Space]:
    """Every space, from the lowest storey up. `also_at` are heights to look at however little lies there.

    With `cut_away`, low walls count as walls where there are no tall ones.
    """
    span, major, levels = soup.wall_span(), soup.levels(0.45, 0.03), soup.levels(0.12, 0.03)
    ground_at = cache(lambda level: soup.shadow(soup.lying_at(level)))
    # The tops of walls and sills add up to much, but nobody could stand on them.
    ceilings, levels = (
        [z for z in heights[:48] if not ground_at(z).buffer(-NARROWEST_ROOM / 2, quad_segs=1).is_empty]
        for heights in (major, levels if len(levels) <= 24 else major)
    )
    levels += [z for z in also_at if all(abs(z - level) > 0.03 for level in levels)]
    bare = span is not None and all(abs(level - span[0]) > 0.03 for level in levels)  # walls with no floor
    spaces: list[Space] = []
    for level in sorted([*levels, *span[:1]] if span and bare else levels):
        above = [z for z in [*ceilings, *(span or ())] if z >= level + HEADROOM]
        height = min(above) - level if above else 0.0
        if cut_away and span and 0.5 < span[1] - level <= span[1] - span[0] + 0.03 < HEADROOM:
            height = span[1] - level
        for space in _storey(soup, ground_at(level), level, height, needs_floor=not (span and level < span[0] + STEP)):
            spaces = _admit(space, spaces)
    walled = [space for space in spaces if space.walled > 0.45 and not space.doubtful]
    beside = {space.level for space in walled}
    return [
        replace(space, doubtful=True)
        if walled and space not in walled and (space.level not in beside or space.floor.dwithin(space.walls, 0.3))
        else space
        for space in spaces
    ]


def _storey(soup: Soup, ground: BaseGeometry, level: float, height: float, needs_floor: bool) -> list[Space]:
    walls = solid_walls(wall_lines(soup, level, height)) if height else Polygon()
    shapely.prepare(walls)

    def space(floor: Polygon, doubtful: bool = False) -> Space:
        walled = floor.exterior.intersection(walls).length / floor.exterior.length
        return Space(floor, level, height, walls, ground, walled, doubtful)

    def is_core(cell: Polygon) -> bool:
        """Narrow and with no door, it may be the inside of a thick wall."""
        return cell.buffer(-THICKEST_CORE / 2).is_empty and soup.faced(cell.exterior, level + 0.3) > 0.97

    def is_room(cell: Polygon) -> bool:
        floored = ground.intersection(cell).area > 0.5 * cell.area
        return floored or (not needs_floor and soup.faced(cell.exterior, level + 0.06) > 0.3)

    cells = enclosed_cells(walls)
    spaces = [space(cell, len(cells) > 1 and is_core(cell)) for cell in cells if is_room(cell)]
    rest = ground.difference(shapely.union_all(cells)) if cells else ground
    hull = walls.convex_hull
    if not cells and not needs_floor and hull.area > SMALLEST_ROOM and not 0 < ground.area < 3 * hull.area:
        # A set with a wall left out for the camera, on no floor or on a ground plane.
        spaces += [s for s in map(space, clear_of(hull.buffer(-2 * SKIN, join_style="mitre"), walls)) if s.walled > 0.6]
    for floor in clear_of(rest.buffer(-SKIN, join_style="mitre"), walls):
        spaces.append(
            space(
                floor,
                doubtful=any(
                    not other.doubtful and other.floor.dwithin(floor, 1) for other in spaces if other.walled > 0.6
                ),
            )
        )
    return [
        s
        for s in spaces
        if s.floor.area >= SMALLEST_ROOM and np.ptp(np.reshape(s.floor.bounds, (2, 2)), axis=0).max() <= MAX_SPAN
    ]


def _admit(new: Space, spaces: list[Space]) -> list[Space]:
    """Add a space, given those below it: a slab's top replaces its underside, but a bed or a ceiling is no floor."""
    inside = new.floor.point_on_surface()
    for old in reversed(spaces):
        if old.floor.contains(inside):
            rise = new.level - old.level
            floored = new.ground.intersection(new.floor).area > 0.5 * min(new.floor.area, old.floor.area)
            if new.walled > old.walled + 0.4:
                break  # a house on its ground
            if rise <= STEP and floored and (new.floor.area > 0.5 * old.floor.area or old.floor.area > 150):
                return [*(space for space in spaces if space is not old), new]
            if rise < HEADROOM or new.walled < 0.45:
                return spaces
    return [*spaces, new]
