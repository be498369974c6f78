"""A scene, read: its rooms, and for any one of them the plan and what stands in it."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely import Polygon

from ..errors import DebaraError
from ..layout.boxes import Boxes
from ..layout.room import Piece, Ring, Room
from ..layout.roomfile import MAX_CORNERS
from .contents import (
    LARGEST_OBSTACLE,
    MOST_OBSTACLES,
    Found,
    cover,
    find_contents,
    piece_in,
    standing_in,
    traced_obstacles,
)
from .items import Item, find_items
from .names import named_categories
from .openings import Elevations, Gap, openings
from .shapes import Role, Shape
from .soup import Soup
from .spaces import HEADROOM, Space, architecture, find_spaces, is_convincing, likely_scale, scale_from_floor

NO_ROOM = "No room found. Select a floor mesh or its walls (or faces in Edit Mode, or a closed curve) and try again"
ROOM_HEIGHT_LIMIT = 30.0


@dataclass(frozen=True, eq=False)
class Shell:
    """What the building alone says of a room."""

    elevations: Elevations
    gaps: list[Gap]
    height: float | None
    sources: frozenset[str]  # the objects that are its floor, walls and ceiling
    built: frozenset[str]  # those, and any too large to be a piece
    obstacles: tuple[Piece, ...]


@dataclass(frozen=True, eq=False)
class Reading:
    room: Room  # with the obstacles that are part of the building
    level: float
    scale: float
    sources: frozenset[str]
    found: list[Found]


class Building:
    """The architecture at one scale. It is kept between clicks for as long as its meshes stay the same."""

    def __init__(self, shapes: list[Shape], scale: float, also_at: tuple[float, ...], cut_away: bool) -> None:
        self.soup, self.scale, self._also_at, self._cut_away = Soup(shapes, scale), scale, also_at, cut_away
        self._shells: dict[tuple[bytes, float], Shell] = {}

    @cached_property
    def spaces(self) -> list[Space]:
        return find_spaces(self.soup, self._also_at, self._cut_away)

    @cached_property
    def likely_factor(self) -> float:
        return likely_scale(self.soup)

    def shell(self, space: Space) -> Shell:
        key = space.floor.wkb, space.level
        if key not in self._shells:
            self._shells[key] = self._read_shell(space)
        return self._shells[key]

    def _read_shell(self, space: Space) -> Shell:
        soup, floor, level = self.soup, space.floor, space.level
        elevations = Elevations(soup, floor, level, space.height or 2.6)
        ceiling, overhead = self._ceiling(space)
        underfoot = soup.lying_at(level)
        size = len(soup.shapes)
        facing = np.bincount(soup.owner[elevations.triangles], soup.side_area[elevations.triangles], size)
        flooring = np.bincount(soup.owner[underfoot], abs(soup.plan_area[underfoot]), size)
        bounds = np.array([shape.bounds for shape in soup.shapes]).reshape(-1, 2, 3) * self.scale
        outlines = shapely.box(*bounds[:, :, :2].reshape(-1, 4).T)
        # A wall lies outside the floor; a wardrobe that backs on to it lies within.
        inner, walling = floor.buffer(-0.05), facing > 0
        for index in np.flatnonzero(walling & (bounds[:, 1, 2] < level + space.height - 0.1)):
            walling[index] = not shapely.contains_xy(inner, soup.shapes[index].vertices[:, :2] * self.scale).any()
        flooring = (
            (flooring > 0.05)
            & shapely.intersects(floor, outlines)
            & ((bounds[:, 1, 2] < level + 0.035) | (flooring > 0.5 * floor.area))
        )
        source = walling & (space.walled > 0) | flooring | np.isin(np.arange(size), soup.owner[overhead])
        built = source | (np.ptp(bounds, axis=1)[:, :2].max(axis=1, initial=0) > LARGEST_OBSTACLE)

        boxes = traced_obstacles(soup, np.flatnonzero(built[soup.owner]), floor, level)
        if space.ground.intersection(floor).area > 0.5 * floor.area:  # a stairwell
            voids = shapely.get_parts(floor.difference(space.ground).buffer(-0.15).buffer(0.15, join_style="mitre"))
            covers = [box for void in voids if not void.is_empty for box in cover(void, 1)]
            boxes += [Boxes.of(box.centre, box.axis, box.width, box.depth, level) for box in covers]
        boxes.sort(key=lambda box: -float(box.width * box.depth))
        pieces = tuple(piece_in(box, "obstacle", level) for box in boxes[:MOST_OBSTACLES])
        walls_reach = space.height if elevations.wall_height > min(space.height, 4) - 0.1 else elevations.wall_height
        height = ceiling or (walls_reach if space.walled > 0.3 and walls_reach >= HEADROOM else None)
        keys = np.array([shape.key for shape in soup.shapes], object)
        gaps = elevations.gaps(space.walls) if space.height else []
        return Shell(elevations, gaps, height, frozenset(keys[source]), frozenset(keys[built]), pieces)

    def _ceiling(self, space: Space) -> tuple[float | None, np.ndarray]:
        """The height of what is overhead in most of the room, and the triangles that are."""
        soup, (left, low, right, high) = self.soup, space.floor.bounds
        shares = np.linspace(0.11, 0.87, 4)
        points = (left + shares * (right - left))[:, None] + 1j * (low + shares * (high - low) + 0.003)
        points = np.append(
            points[shapely.contains_xy(space.floor, points.real, points.imag)],
            complex(*space.floor.point_on_surface().coords[0]),
        )
        above = np.flatnonzero((soup.high > space.level + HEADROOM) & (abs(soup.plan_area) > 1e-7))
        above = above[soup.low[above] < space.level + ROOM_HEIGHT_LIMIT]
        xs, ys = soup.xy.real[:, above], soup.xy.imag[:, above]
        lefts, rights, lows, highs = xs.min(axis=0), xs.max(axis=0), ys.min(axis=0), ys.max(axis=0)
        heights, struck = [], []
        for point in points:
            near = above[(lefts <= point.real) & (rights >= point.real) & (lows <= point.imag) & (highs >= point.imag)]
            spokes = soup.xy[:, near] - point
            weights = (np.roll(spokes, -1, axis=0).conj() * np.roll(spokes, -2, axis=0)).imag / (
                2 * soup.plan_area[near]
            )
            z = (weights * soup.z[:, near]).sum(axis=0) - space.level
            z[(weights < -1e-9).any(axis=0) | (z < HEADROOM)] = np.inf
            if np.isfinite(z).any():
                heights.append(z.min())
                struck.append(near[z.argmin()])
        if 2 * len(heights) <= len(points):
            return None, np.empty(0, int)
        height = float(np.median(heights))
        return min(height, ROOM_HEIGHT_LIMIT), np.array(struck)[np.array(heights) > height - 0.05]


_recent: dict[object, Building] = {}
KEPT_BUILDINGS = 3


def forget_buildings() -> None:
    _recent.clear()


def _building(shapes: list[Shape], scale: float, also_at: tuple[float, ...] = (), cut_away: bool = False) -> Building:
    key = (
        scale,
        also_at,
        cut_away,
        tuple((s.key, zlib.crc32(s.vertices.data), zlib.crc32(s.triangles.data)) for s in shapes),
    )
    _recent[key] = _recent.pop(key) if key in _recent else Building(shapes, scale, also_at, cut_away)
    while len(_recent) > KEPT_BUILDINGS:
        del _recent[next(iter(_recent))]
    return _recent[key]


class Survey:
    """`scale` is the metres in a unit that the scene claims. Unless it is `trusted`, a likelier one may be used."""

    def __init__(
        self, shapes: list[Shape], scale: float, trusted: bool = False, floors: frozenset[str] = frozenset()
    ) -> None:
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

    def _use(self, scale: float) -> None:
        self.scale, self.items = scale, find_items(self._shapes, scale)
        shapes = architecture(self.items, self._claimed)
        tops = tuple(
            round(float(shape.bounds[1, 2]) * scale, 4)
            for shape in shapes
            if shape.key in self._floors and _is_flat(shape)
        )
        self.building = _building(shapes, scale, tuple(sorted(set(tops)))[:8], self._trusted)

    def _factor_from_walls(self) -> float:
        """At a wrong scale no furniture is recognised, so here its names alone must keep it out."""
        shapes = self.building.soup.shapes
        unnamed = [shape for shape in shapes if not named_categories(shape.names[:1])]
        return (self.building if len(unnamed) in (0, len(shapes)) else _building(unnamed, self.scale)).likely_factor

    def rooms(self) -> list[Space]:
        return [space for space in self.building.spaces if not space.doubtful]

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
                shapely.get_parts(space.floor.intersection(soup.shadow(lying))),
                key=lambda p: p.area,
                default=Polygon(),
            )
            if part.area > 0.9 * space.floor.area:
                return space
            if (
                isinstance(part, Polygon)
                and part.area > max(5, 0.3 * space.floor.area)
                and not _has_a_floor_below(soup, space, part, chosen)
            ):
                return replace(space, floor=part)
        shares = [soup.faced(space.floor.exterior, space.level + 0.3, chosen) for space in spaces]
        return next(
            (s for s, share in zip(spaces, shares, strict=True) if share > max(0.2, 0.9 * max(shares))),
            spaces[0],
        )

    def space_within(self, outline: Polygon, level: float) -> Space:
        """A room whose outline the artist gave, in scene units. Walls that stand on it are cut away."""
        floor, level = shapely.transform(outline, lambda xy: xy * self.scale), level * self.scale
        for space in self.building.spaces:
            if abs(space.level - level) < 0.1 and (shared := space.floor.intersection(floor)).area > 0.7 * floor.area:
                return replace(space, floor=max(shapely.get_parts(shared), key=lambda part: part.area).simplify(0.003))
        return Space(floor, level, 0.0, Polygon(), floor, 0.0)

    def read(self, space: Space) -> Reading:
        shell, floor = self.building.shell(space), space.floor
        if shapely.get_num_coordinates(floor) > MAX_CORNERS:
            raise DebaraError(f"The room's outline has over {MAX_CORNERS} corners. Select a simpler floor")
        named = [item for item in self.items if item.role in (Role.DOOR, Role.WINDOW)]
        near = shapely.dwithin(floor, shapely.box(*np.array([i.bounds[:, :2] for i in named]).reshape(-1, 4).T), 0.5)
        named = [item for item, close in zip(named, near, strict=True) if close]
        holes = openings(shell.elevations, shell.gaps, named)
        loose: list[Item] = [item for item in self.items if item.role or item.kind or item.root.key not in shell.built]
        found = find_contents(standing_in(loose, floor, space.level, shell.height or 3.0), floor, space.level)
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
        return Reading(room, space.level, self.scale, sources, found)


def _ring(ring: shapely.LinearRing) -> Ring:
    return tuple(dict.fromkeys(map(tuple, shapely.get_coordinates(ring).round(4).tolist())))


def _is_flat(shape: Shape) -> bool:
    width, depth, height = shape.bounds[1] - shape.bounds[0]
    return bool(height < 0.2 * min(width, depth))


def _has_a_floor_below(soup: Soup, space: Space, part: Polygon, chosen: np.ndarray) -> bool:
    """A selected mat lies on the floor; a selected floor does not."""
    lying = soup.lying_at(space.level)
    return bool(soup.shadow(lying[~chosen[lying]]).intersection(part).area > 0.9 * part.area and part.area < 8)
