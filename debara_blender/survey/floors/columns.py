"""What vertical lines through a scene meet, and so where a person could stand."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...geometry.boxes import Array, as_complex, as_xy
from .soup import Soup, spread

STEP = 0.2  # metres between the lines
TILE = 14  # steps; lines are only drawn in and beside the tiles that hold something
MOST_TILES = 2000
LONGEST_EDGE = 120.0  # a longer one is a ground plane's, and does not ask for tiles
HEADROOM = 1.9
SPOT_AREA = STEP**2
_TURN = np.exp(0.4567j)  # of the grid, so that no wall or joint between boards runs along it
_ROW = 2**31  # a line is known by `x * _ROW + y`, in steps


@dataclass(frozen=True)
class Hits:
    """Places where a line meets a triangle."""

    line: Array
    place: Array
    z: Array
    triangle: Array
    free: Array  # the height up to the next hit, which is infinite under the open sky
    overhead: Array  # the triangle there, or -1

    def __getitem__(self, chosen: Array) -> "Hits":
        return Hits(*(values[chosen] for values in vars(self).values()))

    def __len__(self) -> int:
        return len(self.z)

    def within(self, area: BaseGeometry) -> "Hits":
        left, low, right, high = area.bounds
        x, y = self.place.real, self.place.imag
        boxed = np.flatnonzero((x > left) & (x < right) & (y > low) & (y < high))
        return self[boxed[shapely.contains_xy(area, x[boxed], y[boxed])]]

    def between(self, low: float, high: float) -> "Hits":
        return self[(self.z > low) & (self.z < high)]

    @property
    def area(self) -> float:
        return len(np.unique(self.line)) * SPOT_AREA

    def inland(self) -> "Hits":
        """Those whose four neighbours are among them: the top of a wall or a shelf has none."""
        return self[np.all([np.isin(self.line + step, self.line) for step in (1, -1, _ROW, -_ROW)], axis=0)]


def hits_in(soup: Soup) -> Hits:
    """Line by line, from the bottom up."""
    triangles = np.flatnonzero(abs(soup.plan_area) > 0.1 * soup.side_area + 1e-7)
    corners = soup.xy[:, triangles] / (_TURN * STEP) + 0.37 + 0.41j
    owner, x, y = _grid_points(corners, _tiles(soup))
    # Two of the barycentric coordinates are linear in x and y.
    first, second = corners[1] - corners[0], corners[2] - corners[0]
    twice_the_area, offset = (first.conj() * second).imag, x + 1j * y - corners[0, owner]
    u, v = ((offset.conj() * (edge / twice_the_area)[owner]).imag for edge in (second, -first))
    inside = (u >= 0) & (v >= 0) & (u + v <= 1)
    x, y, u, v, triangle = x[inside], y[inside], u[inside], v[inside], triangles[owner[inside]]
    line, z = x * _ROW + y, (1 - u - v) * soup.z[0, triangle] + u * soup.z[1, triangle] + v * soup.z[2, triangle]
    # Of two faces in one place, the one that is no ceiling counts as the upper.
    order = np.lexsort((z + 1e-5 * ~soup.is_ceiling[triangle], line))
    line, z, triangle = line[order], z[order], triangle[order]
    place = (x[order] + 1j * y[order] - 0.37 - 0.41j) * _TURN * STEP
    covered = np.append(line[1:] == line[:-1], False)[: len(line)]
    free, overhead = np.where(covered, np.roll(z, -1) - z, np.inf), np.where(covered, np.roll(triangle, -1), -1)
    return Hits(line, place, z, triangle, free, overhead)


def standing_spots(soup: Soup, hits: Hits) -> Hits:
    """On a face that is about level, with room for a person above it."""
    return hits[(hits.free >= HEADROOM) & soup.is_gentle[hits.triangle] & ~soup.is_ceiling[hits.triangle]]


def _tiles(soup: Soup) -> Array:
    """As complex numbers. If there are too many, those with the most wall."""
    if soup.region is not None and np.ptp(soup.region, axis=0)[:2].prod() < 1000:
        corners = as_complex(shapely.get_coordinates(shapely.box(*soup.region[:, :2].ravel()))) / (_TURN * STEP * TILE)
        x, y = (np.arange(np.floor(each.min()), each.max()) for each in (corners.real, corners.imag))
        tiles = (x[:, None] + 1j * y).ravel()
        squares = shapely.box(tiles.real, tiles.imag, tiles.real + 1, tiles.imag + 1)
        return tiles[shapely.intersects(shapely.Polygon(as_xy(corners)), squares)]
    starts = soup.xy.ravel() / (_TURN * STEP * TILE)
    runs = np.roll(soup.xy, 1, axis=0).ravel() / (_TURN * STEP * TILE) - starts
    counts = np.where(abs(runs) * STEP * TILE < LONGEST_EDGE, abs(runs).astype(int) + 1, 0)
    edge, step = spread(counts)
    points = starts[edge] + runs[edge] * step / counts[edge]
    codes = np.floor(points.real).astype(np.int64) * _ROW + np.floor(points.imag).astype(np.int64) + _ROW // 2
    codes, tile = np.unique(codes, return_inverse=True)
    wall = np.bincount(tile, (np.tile(soup.side_area * (soup.high - soup.low), 3) / counts.clip(1))[edge])
    codes = codes[np.argsort(-wall, kind="stable")]
    around = (codes[:, None] + (np.arange(-1, 2)[:, None] * _ROW + np.arange(-1, 2)).ravel()).ravel()
    codes = around[np.sort(np.unique(around, return_index=True)[1])][:MOST_TILES]
    return codes // _ROW + 1j * (codes % _ROW - _ROW // 2)


def _grid_points(corners: Array, tiles: Array) -> tuple[Array, Array, Array]:
    """The whole x and y within the bounds of each triangle [3, T], and whose they are."""
    low = np.ceil([corners.real.min(axis=0), corners.imag.min(axis=0)])
    high = np.floor([corners.real.max(axis=0), corners.imag.max(axis=0)])
    small = np.flatnonzero((high >= low).all(axis=0) & (high - low < TILE).all(axis=0))
    large = np.flatnonzero((high >= low).all(axis=0) & (high - low >= TILE).any(axis=0))
    # A large triangle is taken tile by tile.
    starts = np.stack([tiles.real, tiles.imag]) * TILE
    outlines = shapely.polygons(np.stack([corners.real.T[large], corners.imag.T[large]], axis=-1))
    part, tile = shapely.STRtree(shapely.box(*starts, *(starts + TILE - 1))).query(outlines, "intersects")
    owner = np.concatenate([small, large[part]])
    low = np.hstack([low[:, small], np.maximum(low[:, large[part]], starts[:, tile])]).astype(np.int64)
    high = np.hstack([high[:, small], np.minimum(high[:, large[part]], starts[:, tile] + TILE - 1)]).astype(np.int64)
    columns, rows = (high - low + 1).clip(0)
    box, index = spread(columns * rows)
    return owner[box], low[0, box] + index // rows[box], low[1, box] + index % rows[box]
