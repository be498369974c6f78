"""Empty rooms with the irregularities of real buildings."""

import numpy as np
import shapely
from numpy.random import Generator
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from ...catalogue.room_types import CORPUS_TYPES
from ...geometry.boxes import Array, Boxes, as_complex, as_xy
from ...geometry.plan import simplified, walls_of
from ...layout.room import Opening, Ring, Room

_GRID = 0.01  # outlines snap to it, so that joined rectangles leave no slivers


def make_plan(room_type: str, rng: Generator, turned: bool = True) -> Room:
    recipe = CORPUS_TYPES[room_type]
    low, common, high = recipe.areas
    area = rng.triangular(low, common, high) * (rng.uniform(1.5, 3.2) if rng.random() < 0.04 and high > 40 else 1)
    narrowest = 1.45 if recipe.wet else 2.45 if area < 20 else 3.0
    winged = area > 22 and rng.random() < 0.4
    main = area * (rng.uniform(0.5, 0.75) if winged else 1)
    depth = max(narrowest, np.sqrt(main / np.exp(abs(rng.normal(0, 0.75 if area > 20 else 0.45)))))
    floor = shapely.set_precision(shapely.box(0, 0, main / depth, depth), _GRID)
    if winged:
        floor = _add_wing(floor, area - main, rng)
    body = floor
    if not recipe.wet and rng.random() < (0.5 if area > 20 else 0.15):
        floor = _add_hall(floor, rng, long=area > 20)
    hall = floor.difference(body.buffer(0.05))
    for _ in range(rng.poisson(0.3 + area / 20)):
        floor = _add_detail(floor, rng)
    if rng.random() < 0.2:
        floor = _cut_corner(floor, rng)
    if area > 22 and rng.random() < 0.12:
        floor = _add_pillar(floor, rng)
    floor = simplified(floor, 0.002)
    doors, windows = _openings(floor, hall, recipe.wet, rng)
    return _bent(floor, doors, windows, room_type, rng, turned)


def _pick_wall(floor: Polygon, shortest: float, rng: Generator) -> Boxes:
    walls = walls_of(floor)
    weights = walls.width * (walls.width >= min(shortest, walls.width.max()))
    return walls[rng.choice(len(walls), p=weights / weights.sum())]


def _shift(wall: Boxes, width: float, rng: Generator, at_end: float) -> float:
    """A place along a wall for something this wide: at one of its ends, in the middle, or anywhere."""
    play = max(0, float(wall.width) - width) / 2
    if rng.random() < at_end:
        return play * rng.choice([-1, 1])
    return 0.0 if rng.random() < 0.3 else rng.uniform(-play, play)


def _block(wall: Boxes, shift: float, width: float, depth: float, taper: float = 0.0) -> Polygon:
    """A shape that stands on a wall: outside it for a positive depth, inside for a negative one."""
    half = width / 2
    corners = np.array([-half, half, half - taper + 1j * depth, taper - half + 1j * depth])
    return Polygon(as_xy(wall.world(shift + corners)))


def _joined(floor: Polygon, block: Polygon, add: bool = True) -> Polygon:
    """The floor with a block added or removed, unless that would split it or enclose a yard."""
    if not block.is_valid:
        return floor
    result = (shapely.union if add else shapely.difference)(floor, block, grid_size=_GRID)
    if isinstance(result, Polygon) and not result.interiors and result.area > 0.75 * floor.area:
        return simplified(result, 0.002)
    return floor


def _add_wing(floor: Polygon, area: float, rng: Generator) -> Polygon:
    wall = _pick_wall(floor, 2.5, rng)
    width = rng.uniform(2.6, max(2.7, min(5.0, np.sqrt(area) * 1.5)))
    shift = _shift(wall, width, rng, 0.7)
    if rng.random() < 0.35:  # two zones that meet at a neck
        shift = rng.choice([-1, 1]) * ((float(wall.width) + width) / 2 - rng.uniform(1.3, 2.4))
    return _joined(floor, _block(wall, shift, width, max(1.5, area / width)))


def _add_hall(floor: Polygon, rng: Generator, long: bool) -> Polygon:
    wall = _pick_wall(floor, 2, rng)
    width, length = rng.uniform(1.05, 2.0), rng.uniform(1.2, 6.0) if long else rng.uniform(0.7, 2.4)
    shift = _shift(wall, width, rng, 0.6)
    floor = _joined(floor, _block(wall, shift, width, length))
    if length > 2.2 and rng.random() < 0.55:  # it turns, or ends in a T
        across, leg = rng.uniform(1.1, 1.8), rng.uniform(3, 7)
        centre = shift + (leg - width) / 2 * rng.choice([-1, 1, rng.uniform(-1, 1)]) + 1j * (length - across / 2)
        floor = _joined(floor, Boxes.of([wall.world(centre)], wall.axis, leg, across).footprints()[0])
    return floor


def _add_detail(floor: Polygon, rng: Generator) -> Polygon:
    wall = _pick_wall(floor, 1.8, rng)
    span, scale = float(wall.width), min(1.0, np.sqrt(floor.area / 14))
    taper = 0.0
    match rng.choice(
        ["reveal", "niche", "bay", "shaft", "notch", "step", "stub"], p=np.array([5, 3, 1, 4, 3, 3, 1]) / 20
    ):
        case "reveal":
            width, depth, at_end = span * rng.uniform(0.35, 0.85), rng.uniform(0.08, 0.45), 0.1
        case "niche":
            width, depth, at_end = min(span, rng.uniform(0.8, 2.6)), rng.uniform(0.4, 1.3) * scale, 0.6
        case "bay":
            width, depth, at_end = span * rng.uniform(0.5, 0.9), rng.uniform(0.4, 0.9) * scale, 0.0
            taper = min(depth, width / 3.5)
        case "shaft":
            width, depth, at_end = rng.uniform(0.2, 1.3) * scale, -rng.uniform(0.12, 0.55), 0.6
        case "notch":
            width, depth, at_end = span * rng.uniform(0.2, 0.5), -rng.uniform(0.5, 1.5) * scale, 1.0
        case "step":
            width, depth, at_end = span * rng.uniform(0.15, 0.7), -rng.uniform(0.02, 0.2), 0.8
        case _:
            width, depth, at_end = rng.uniform(0.1, 0.25), -rng.uniform(0.4, 1.2) * scale, 0.0
    return _joined(floor, _block(wall, _shift(wall, width, rng, at_end), width, depth, taper), depth > 0)


def _cut_corner(floor: Polygon, rng: Generator) -> Polygon:
    """Replace a corner by a slanted or a curved wall, up to the whole length of one side."""
    ring = as_complex(shapely.get_coordinates(floor)[:-1])
    back, ahead = np.roll(ring, 1) - ring, np.roll(ring, -1) - ring
    at = int((np.minimum(abs(back), abs(ahead)) * rng.random(len(ring))).argmax())
    shares = rng.uniform(0.15, 0.5, 2)
    if rng.random() < 0.35:
        shares = rng.permutation([0.999, rng.uniform(0.05, 0.35)])
    turn = np.linspace(0, np.pi / 2, rng.integers(5, 10) if rng.random() < 0.3 else 2)
    cut = ring[at] + back[at] * shares[0] * (1 - np.sin(turn)) + ahead[at] * shares[1] * (1 - np.cos(turn))
    result = Polygon(as_xy(np.concatenate([ring[:at], cut, ring[at + 1 :]])))
    return simplified(result, 0.008) if result.is_valid else floor


def _add_pillar(floor: Polygon, rng: Generator) -> Polygon:
    x, y = rng.uniform(floor.bounds[:2], floor.bounds[2:])
    pillar = shapely.box(x, y, x + rng.uniform(0.2, 0.6), y + rng.uniform(0.2, 0.6))
    return Polygon(floor.exterior, [pillar.exterior]) if floor.contains(pillar.buffer(0.8)) else floor


def _openings(floor: Polygon, hall: BaseGeometry, wet: bool, rng: Generator) -> tuple[list[Array], list[Array]]:
    """The two ends of each door and window. Doors gather in the hall, windows keep away from it."""
    walls = walls_of(Polygon(floor.exterior))
    in_hall = shapely.dwithin(hall, shapely.points(as_xy(walls.centre)), 0.1)
    taken: list[Array] = []

    def cut(weights: Array, widths: tuple[float, float], at_end: float) -> list[Array]:
        weights = weights * (walls.width > widths[0] + 0.04) + 1e-9 * walls.width
        for _ in range(6):
            wall = walls[rng.choice(len(walls), p=weights / weights.sum())]
            width = min(rng.uniform(*widths), float(wall.width) - 0.02)
            shift = _shift(wall, width + rng.uniform(0.02, 0.4), rng, at_end)
            ends = wall.world(shift + np.array([-width, width]) / 2)
            if all(abs(ends.mean() - o.mean()) >= (width + abs(o[0] - o[1])) / 2 - 0.01 for o in taken):
                taken.append(ends)
                return [ends]
        return []

    if rng.random() < 0.05:  # a floor modelled without its walls
        return [], []
    doors = []
    for _ in range(0 if hall.is_empty else min(8, 1 + rng.poisson(hall.area / 2.6))):
        doors += cut(walls.width * in_hall, (0.7, 1.0), 0.4)
    for _ in range(hall.is_empty + rng.poisson(0.05 if wet else floor.area / 70)):
        doors += cut(walls.width * ~in_hall, (0.7, 1.0) if wet or rng.random() < 0.88 else (1.2, 1.9), 0.65)
    entrance = doors[0].mean() if doors else 0
    outer = ~in_hall * abs(walls.centre - entrance) ** 3
    windows = []
    for _ in range(int(rng.random() < 0.55) if wet else (rng.random() < 0.95) + rng.poisson(floor.area / 35)):
        windows += cut(outer, (0.5, 1.0) if wet else (0.8, 2.2) if rng.random() < 0.65 else (1.2, 4.0), 0.15)
    if not wet and rng.random() < 0.25:  # to a balcony
        doors += cut(outer, (0.75, 1.1), 0.5)
    return doors, windows


def _bent(
    floor: Polygon, doors: list[Array], windows: list[Array], room_type: str, rng: Generator, turned: bool
) -> Room:
    """The finished room, turned at random and now and then out of square."""
    shear = rng.normal(0, rng.choice([0, 0.015, 0.12], p=[0.85, 0.1, 0.05]))
    turn = np.exp(2j * np.pi * rng.random() * turned)

    def bend(points: Array) -> Ring:
        return tuple(map(tuple, as_xy((points + shear * points.imag) * turn).round(4).tolist()))

    outer, *holes = (bend(as_complex(shapely.get_coordinates(r)[:-1])) for r in shapely.get_rings(floor))
    sill = float(rng.choice([0.9, 0.0, round(rng.uniform(0.4, 1.5), 2)], p=[0.65, 0.12, 0.23]))
    return Room(
        outer,
        tuple(holes),
        round(rng.triangular(2.3, 2.55, 3.4), 2),
        tuple(Opening(start, end) for start, end in map(bend, doors)),
        tuple(Opening(start, end, sill) for start, end in map(bend, windows)),
        room_type=room_type,
    )
