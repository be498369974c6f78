"""Which lines in the horizontal sections of a storey are walls."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import shapely
from shapely import MultiLineString

from ...geometry.boxes import Array, as_lines, as_xy
from .overhead import ROOF, Plane
from .soup import Soup, spread

KNEE, LINTEL = 0.3, 2.2  # metres above the floor
TALL = 2.36  # what reaches this high is no furniture
UNDER_THE_CEILING = 0.08
RAFTER = 0.28  # what stays this close under a roof is part of it
# Shares of a rough wall's height at which it must show. A scanner does not see the wall behind furniture.
ALL_THE_WAY_UP, ABOVE_THE_FURNITURE = (0.5, 0.95, 0.8, 0.65, 0.33, 0.15), (0.82, 0.76)
ROUGH_CELL = 0.12  # how far a scanned or leaning wall may stray between two sections

_KNEE, _HEAD, _LINTEL, _TOP = 1, 2, 4, 8  # the sections that a stretch of wall can appear in
_WALL = _KNEE | _TOP


def wall_lines(soup: Soup, level: float, height: float, planes: Sequence[Plane], is_a_scan: bool) -> Array:
    """[K, 2]: straight stretches of wall, carried on through their doors and windows by the lintels and sills.

    A wall shows both at knee height and under the ceiling. Furniture lacks the one; beams and lamps lack the other.
    """
    top = height - UNDER_THE_CEILING
    sections = [(KNEE, _KNEE), (min(1.8, top), _HEAD), (min(LINTEL, top), _LINTEL), (top, _TOP)]
    sections += [(z, _TOP) for z in (TALL, 2.76) if z < top]
    roofs = [
        plane for plane in planes if plane.seen >= ROOF and soup.low[plane.triangles].min() < level + min(top, TALL)
    ]
    segments, flags = [], []
    for z, flag in sections:
        ends, triangles = soup.section(level + z, soup.upright)
        # One face that goes all the way up is a wall, however it leans.
        reaches = soup.high[triangles] > level + min(top, TALL)
        reaches &= _plumb_rise(soup, triangles) > 1
        reaches |= soup.is_wall[triangles] & (soup.high[triangles] > level + 1.5)
        segments.append(ends)
        flags.append(flag | _WALL * (reaches & (soup.low[triangles] < level + KNEE)))
    for roof in roofs:
        segments += [_ending_at(soup, roof, level), soup.section(level + KNEE, roof.triangles)[0]]
        flags += [np.full(len(segments[-2]), _TOP), np.full(len(segments[-1]), _WALL)]
    lines, seen = _merged(np.concatenate(segments), np.concatenate(flags))
    lengths = abs(lines[:, 1] - lines[:, 0])
    walls = lines[seen & _WALL == _WALL]
    # Over a door as wide as its corridor, a lintel continues no wall. It spans two, which a stair's tread does not.
    lintels = lines[(seen == _LINTEL | _TOP) & (lengths > 0.55) & (lengths < 2.2)]
    long_walls = as_one(walls[abs(walls[:, 1] - walls[:, 0]) > 0.3])
    lintels = lintels[shapely.dwithin(long_walls, shapely.points(as_xy(lintels)), 0.1).all(axis=1)]
    plinths = _plinths(lines[(seen & _WALL == _KNEE) & (lengths > 1.5)], lines[seen & _TOP > 0], long_walls)
    heights = level + min(top, TALL) * np.array(ABOVE_THE_FURNITURE if is_a_scan else ALL_THE_WAY_UP)
    rough = _rough_walls(soup, heights, MultiLineString() if is_a_scan else long_walls)
    return np.concatenate([walls, lintels, plinths, rough])


def as_one(lines: Array) -> MultiLineString:
    """Lines [K, 2], ready for many queries."""
    together = cast(MultiLineString, shapely.multilinestrings(as_lines(lines)) or MultiLineString())
    shapely.prepare(together)
    return together


def _plinths(low: Array, high: Array, known: shapely.Geometry) -> Array:
    """Long, low faces that have a cornice above them: a wall of mouldings has no one face from foot to top."""
    points = shapely.points(as_xy(low[:, :1] + (low[:, 1:] - low[:, :1]) * np.linspace(0.1, 0.9, 5)))
    above = as_one(high)
    return low[
        shapely.dwithin(above, points, ROUGH_CELL).all(axis=1) & ~shapely.dwithin(known, points, 0.2).all(axis=1)
    ]


def _plumb_rise(soup: Soup, triangles: Array) -> Array:
    """The height of each one's tallest edge that is about plumb. The side of a rafter is upright, but has none."""
    rise, run = (abs(values[:, triangles] - np.roll(values[:, triangles], 1, axis=0)) for values in (soup.z, soup.xy))
    return (rise * (run < 0.3 * rise)).max(axis=0, initial=0)


def _ending_at(soup: Soup, roof: Plane, level: float) -> Array:
    """The upper edges of the upright faces that reach a low ceiling or a slope."""
    shadow = soup.shadow(roof.triangles).buffer(0.05)
    if shadow.is_empty:
        return np.empty((0, 2), complex)
    near = soup.near(shadow.bounds, level + KNEE, level + TALL)
    near = near[soup.is_upright[near]]
    xy, z = soup.xy[:, near], soup.z[:, near]
    roof_z = roof.z_at(xy)
    touches = (z > roof_z - UNDER_THE_CEILING) & shapely.contains_xy(shadow, xy.real, xy.imag)
    near = near[touches.any(axis=0) & (z < roof_z - RAFTER).any(axis=0)]
    return np.stack(soup.cut(near, (soup.low[near] + soup.high[near]) / 2), axis=1)


def _rough_walls(soup: Soup, heights: Array, known: shapely.Geometry) -> Array:
    """Where no straight wall is, what shows in about one place at all these heights: a scan, or a leaning mesh."""
    sections = [soup.section(height, soup.steep)[0] for height in heights]
    ends = sections[0]
    for other in sections[1:]:
        counts = (abs(other[:, 1] - other[:, 0]).clip(max=50) / ROUGH_CELL).astype(int) + 1
        segment, step = spread(counts)
        cells = np.unique(
            _cells(other[segment, 0] + (other[:, 1] - other[:, 0])[segment] * (step + 0.5) / counts[segment])
        )
        around = (cells[:, None] + (np.arange(-1, 2)[:, None] * 2**31 + np.arange(-1, 2)).ravel()).ravel()
        ends = ends[np.isin(_cells(ends.mean(axis=1)), around)]
    ends = ends[abs(ends[:, 1] - ends[:, 0]) > 1e-4]
    ends = ends[~shapely.dwithin(known, shapely.points(as_xy(ends.mean(axis=1))), 0.3)]
    chains = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(as_lines(ends.round(4)))))
    chains = chains[np.ptp(shapely.bounds(chains).reshape(-1, 2, 2), axis=1).max(axis=1, initial=0) > 0.8]
    points, chain = shapely.get_coordinates(shapely.simplify(chains, 0.03), return_index=True)
    places = points @ np.array([1, 1j])
    return np.stack([places[:-1], places[1:]], axis=1)[chain[:-1] == chain[1:]]


def _cells(places: Array) -> Array:
    return np.floor(places.real / ROUGH_CELL).astype(np.int64) * 2**31 + np.floor(places.imag / ROUGH_CELL).astype(int)


def parapet_lines(soup: Soup, level: float, bounds: tuple[float, ...]) -> Array:
    """[K, 2]: what would keep someone from falling off a balcony: its low walls, balusters and handrails."""
    near = soup.near(bounds, level + 0.7, level + 1.2)
    near = near[soup.is_upright[near]]
    return np.stack(
        soup.cut(near, (soup.low[near].clip(level + 0.7) + soup.high[near].clip(max=level + 1.2)) / 2), axis=1
    )


def usual_top(soup: Soup, triangles: Array, level: float) -> float:
    """The height up to which a fair share of these upright faces stand. A chimney or a stray cube does not count."""
    triangles = triangles[soup.high[triangles] > level + KNEE]
    if not len(triangles):
        return 0.0
    low, high = soup.low[triangles], soup.high[triangles]
    lengths = soup.side_area[triangles] / (high - low)
    heights = np.concatenate([low.clip(level + KNEE), high])
    order = heights.argsort()
    heights, profile = heights[order], np.concatenate([lengths, -lengths])[order].cumsum()[:-1]
    steps = np.diff(heights)
    usual = (profile**2 @ steps) / (profile @ steps + 1e-12)
    tall = np.flatnonzero((profile > 0.3 * usual) & (steps > 1e-6))
    return float(heights[tall[-1] + 1] - level) if len(tall) else 0.0


def _merged(segments: Array, flags: Array) -> tuple[Array, Array]:
    """Segments that overlap or touch along one line as one each, with all their flags."""
    long_enough = abs(segments[:, 1] - segments[:, 0]) > 0.002
    segments, flags = segments[long_enough], flags[long_enough]
    if not len(segments):
        return segments, flags
    doubled = (segments[:, 1] - segments[:, 0]) ** 2  # the same for both ways along a line
    _, bearing = np.unique(np.round(np.angle(doubled) / np.pi * 450) % 900, return_inverse=True)
    mean = np.bincount(bearing, doubled.real) + 1j * np.bincount(bearing, doubled.imag)
    local = (segments - segments[0, 0]) * np.exp(-0.5j * np.angle(mean))[bearing, None]
    backwards = local[:, 0].real > local[:, 1].real
    local[backwards], segments[backwards] = local[backwards, ::-1], segments[backwards, ::-1]

    offset = local.imag.mean(axis=1)
    order = np.lexsort((offset, bearing))
    line = np.empty(len(order), int)
    line[order] = ((np.diff(bearing[order], prepend=-1) > 0) | (np.diff(offset[order], prepend=0) > 0.003)).cumsum()
    # All the lines are laid end to end on one axis, where merging is a running maximum.
    along = local.real + line[:, None] * (np.ptp(local.real) + 1)
    order = along[:, 0].argsort()
    along, segments, flags = along[order], segments[order], flags[order]
    reach = np.maximum.accumulate(along[:, 1])
    firsts = np.flatnonzero(np.append(True, along[1:, 0] > reach[:-1] + 0.02))
    farthest = np.maximum.accumulate(np.where(along[:, 1] == reach, np.arange(len(reach)), 0))
    lasts = farthest[np.append(firsts[1:], len(reach)) - 1]
    return np.stack([segments[firsts, 0], segments[lasts, 1]], axis=1), np.bitwise_or.reduceat(flags, firsts)
