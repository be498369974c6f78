"""All the triangles that may be architecture, and what can be cut from them."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..geometry.boxes import Array, as_lines, as_xy
from ..geometry.plan import mended
from .shapes import Shape


class Soup:
    """Triangles in metres. Which way their normals point plays no part."""

    def __init__(self, shapes: list[Shape], scale: float) -> None:
        self.shapes = shapes
        starts = np.cumsum([0, *(len(shape.vertices) for shape in shapes)])
        counts = [len(shape.triangles) for shape in shapes]
        self.owner = np.repeat(np.arange(len(shapes)), counts)
        vertices = np.concatenate([np.empty((0, 3)), *(shape.vertices for shape in shapes)]) * scale
        corners = (
            np.concatenate([np.empty((0, 3), int), *(s.triangles for s in shapes)]) + starts[self.owner, None]
        ).T.copy()
        # [3, T]: corners come first, which makes minima and maxima over them quick.
        self.xy, self.z = (vertices[:, 0] + 1j * vertices[:, 1])[corners], vertices[:, 2].copy()[corners]
        self.low, self.high = self.z.min(axis=0), self.z.max(axis=0)
        first, second = self.xy[1] - self.xy[0], self.xy[2] - self.xy[0]
        self.plan_area = (first.conj() * second).imag / 2  # signed
        self.side_area = abs(first * (self.z[2] - self.z[0]) - second * (self.z[1] - self.z[0])) / 2
        self.flat = np.flatnonzero(self.side_area < 0.03 * abs(self.plan_area))
        self.upright = np.flatnonzero(abs(self.plan_area) < 0.15 * self.side_area)

    def cut(self, triangles: Array, heights: Array | float) -> tuple[Array, Array]:
        """Where triangles cross a height that lies within each: the two ends of each cut."""
        order = self.z[:, triangles].argsort(axis=0)
        xy, z = self.xy[order, triangles], self.z[order, triangles]
        with np.errstate(divide="ignore", invalid="ignore"):
            long, lower, upper = (
                xy[a] + (xy[b] - xy[a]) * ((heights - z[a]) / (z[b] - z[a])) for a, b in ((0, 2), (0, 1), (1, 2))
            )
        return long, np.where(heights < z[1], lower, upper)

    def crossing(self, height: float) -> Array:
        return self.upright[(self.low[self.upright] <= height) & (self.high[self.upright] > height)]

    def faced(self, outline: shapely.LinearRing, height: float, among: Array | None = None) -> float:
        """The share of an outline that has an upright face on it at this height; `among` masks the triangles."""
        crossing = self.crossing(height)
        ends = np.stack(self.cut(crossing if among is None else crossing[among[crossing]], height), axis=1)
        spots = shapely.line_interpolate_point(outline, np.linspace(0, 1, 80), normalized=True)
        return len(set(shapely.STRtree(as_lines(ends)).query(spots, "dwithin", 0.03)[0])) / len(spots)

    def wall_span(self) -> tuple[float, float] | None:
        """The heights between which most upright faces stand. A chimney or a stray cube does not stretch it."""
        if not len(self.upright):
            return None
        low, high, area = self.low[self.upright], self.high[self.upright], self.side_area[self.upright]
        heights, lengths = np.concatenate([low, high]), area / (high - low)
        order = heights.argsort()
        heights, profile = heights[order], np.concatenate([lengths, -lengths])[order].cumsum()[:-1]
        steps = np.diff(heights)
        usual = (profile**2 @ steps) / (profile @ steps)
        tall = np.flatnonzero((profile > 0.2 * usual) & (steps > 0))
        return float(heights[tall[0]]), float(heights[tall[-1] + 1])

    def levels(self, share: float, tolerance: float) -> list[float]:
        """Heights, rising, at which lies at least this share of the flat area of the widest one."""
        if not len(self.flat):
            return []
        heights = self.high[self.flat]
        _, bins = np.unique(np.round(heights / (tolerance / 5)), return_inverse=True)
        areas = np.bincount(bins, abs(self.plan_area[self.flat]))
        heights = np.bincount(bins, heights * abs(self.plan_area[self.flat])) / areas
        widest = areas.max()
        if len(self.upright):  # a ground plane must not dwarf the floors of the house on it
            walls = self.xy[0, self.upright]
            widest = min(widest, max(np.ptp(walls.real) * np.ptp(walls.imag), np.ptp(walls.real) ** 2 / 9))
        levels: list[int] = []
        for index in np.flatnonzero(areas >= share * widest):
            if not levels or heights[index] - heights[levels[-1]] > tolerance:
                levels.append(index)
            elif areas[index] > 0.5 * min(areas[levels[-1]], widest):  # a covering on a slab, but not a rug
                levels[-1] = index
        return heights[levels].tolist()

    def lying_at(self, height: float) -> Array:
        return self.flat[abs(self.high[self.flat] - height) < 0.035]

    def shadow(self, triangles: Array) -> BaseGeometry:
        """What these triangles cover, seen from above. Inner edges cancel first, so that a dense mesh costs little."""
        corners = self.xy[:, triangles]
        corners = np.where(self.plan_area[triangles] < 0, corners[::-1], corners)
        if not corners.size:
            return shapely.Polygon()
        origin = complex(corners.real.min(), corners.imag.min())
        grid = np.round((corners - origin) * 2000)
        codes = grid.real.astype(np.int64) << 31 | grid.imag.astype(np.int64)
        starts, ends = codes.ravel(), np.roll(codes, 1, axis=0).ravel()
        # An edge's two ends are mixed into one number; a collision among 2**64 is not a concern.
        names = np.minimum(starts, ends).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.maximum(
            starts, ends
        ).astype(np.uint64)
        _, first, edge = np.unique(names, return_index=True, return_inverse=True)
        net = np.bincount(edge, np.sign(ends - starts))
        first, net = first[net != 0], net[net != 0]
        ends_of = np.stack([np.minimum(starts, ends)[first], np.maximum(starts, ends)[first]], axis=1)
        outline = ((ends_of >> 31) + 1j * (ends_of & (2**31 - 1))) / 2000 + origin
        lines = as_lines(outline)
        faces = shapely.get_parts(shapely.polygonize([shapely.union_all(lines)]))
        # A face is covered if the outline winds around it: count the edges that a ray to the right crosses.
        x, y = shapely.get_coordinates(shapely.point_on_surface(faces)).T + 1e-7
        rays = shapely.linestrings(
            as_xy(np.stack([x + 1j * y, np.full_like(x, outline.real.max(initial=0) + 1) + 1j * y], axis=1))
        )
        face, line = shapely.STRtree(lines).query(rays, "intersects")
        winding = np.bincount(face, (net * np.sign(np.diff(outline.imag)[:, 0]))[line], len(faces))
        grown = shapely.buffer(faces[winding != 0], 0.015, join_style="mitre")  # across the joints of boards and tiles
        return mended(shapely.union_all([*map(mended, grown)]).buffer(-0.015, join_style="mitre").simplify(0.002))
