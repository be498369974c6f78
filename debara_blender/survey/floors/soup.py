"""All the triangles that may be architecture, and what can be cut from them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...geometry.boxes import Array, as_lines, as_xy
from ...geometry.plan import mended
from ..pieces.names import words_of
from ..shapes import Shape

# What an object's name may say of it.
WALLS = {"wall", "walls", "wand", "mur", "pared", "muro"}
CEILINGS = {"ceiling", "ceilings", "unterdecke", "plafond", "techo"}
FITTINGS = {"furniture", "furnishing", "sanitary", "flow", "appliance", "stair", "stairs", "railing", "curtains"}
GLASS = {"glass", "glazing", "glazed", "glas", "verre", "vitre", "vidrio", "cristal", "pane", "translucent"}
JOINT = 0.055  # half the widest gap between the boards or tiles of one floor


def reaching_into(region: Array, vertices: Array, triangles: Array) -> Array:
    """Which triangles [T, 3] may. A vertex has a bit for each side that it is beyond; three must not share one."""
    beyond = np.packbits(np.hstack([vertices < region[0], vertices > region[1]]), axis=1)[:, 0][triangles]
    return beyond[:, 0] & beyond[:, 1] & beyond[:, 2] == 0


def spread(counts: Array) -> tuple[Array, Array]:
    """For items that each come this many times: whose each copy is, and its number among them."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (counts.cumsum() - counts)[owner]


class Soup:
    """Triangles in metres. Which way their normals point plays no part."""

    def __init__(self, shapes: list[Shape], scale: float, region: Array | None = None) -> None:
        """Only those that reach into a `region` [2, 3] in scene units, if one is given."""
        self.shapes = shapes
        starts = np.cumsum([0, *(len(shape.vertices) for shape in shapes)])
        counts = [len(shape.triangles) for shape in shapes]
        self.owner = np.repeat(np.arange(len(shapes)), counts)
        vertices = np.concatenate([np.empty((0, 3)), *(shape.vertices for shape in shapes)]) * scale
        corners = (
            np.concatenate([np.empty((0, 3), int), *(s.triangles for s in shapes)]) + starts[self.owner, None]
        ).T.copy()
        kept: Array | slice = slice(None)
        self.region = None if region is None else region * scale
        if self.region is not None:
            kept = reaching_into(self.region, vertices, corners.T)
        corners, self.owner = corners[:, kept], self.owner[kept]
        # [3, T]: corners come first, which makes minima and maxima over them quick.
        self.xy, self.z = (vertices[:, 0] + 1j * vertices[:, 1])[corners], vertices[:, 2].copy()[corners]
        self.low, self.high = self.z.min(axis=0), self.z.max(axis=0)
        first, second = self.xy[1] - self.xy[0], self.xy[2] - self.xy[0]
        self.plan_area = (first.conj() * second).imag / 2  # signed
        self.side_area = abs(first * (self.z[2] - self.z[0]) - second * (self.z[1] - self.z[0])) / 2
        plan_area = abs(self.plan_area)
        self.is_flat, self.is_gentle = self.side_area < 0.03 * plan_area, self.side_area < 0.45 * plan_area
        self.is_upright, self.is_steep = plan_area < 0.15 * self.side_area, plan_area < self.side_area
        panes = [np.zeros(count, bool) if s.glass is None else s.glass for s, count in zip(shapes, counts, strict=True)]
        words = [set(words_of(shape.names[0])) if shape.names else set() for shape in shapes]
        self.is_wall, self.is_ceiling, named_glass = (
            np.array([bool(each & signs) for each in words], bool)[self.owner] for signs in (WALLS, CEILINGS, GLASS)
        )
        self.is_fitting = np.array([bool(each & FITTINGS) and not each & WALLS for each in words], bool)[self.owner]
        # Those that may be walls.
        self.upright, self.steep = (
            np.flatnonzero(flags & ~self.is_fitting) for flags in (self.is_upright, self.is_steep)
        )
        clear = np.concatenate([np.empty(0, bool), *panes])[kept]
        # Some importers give every material no alpha, floors and all.
        is_credible = abs(self.plan_area[clear]).sum() < 0.5 * abs(self.plan_area).sum()
        self.is_glass = clear & is_credible | named_glass

    @cached_property
    def _extent(self) -> tuple[Array, ...]:
        return self.xy.real.min(axis=0), self.xy.imag.min(axis=0), self.xy.real.max(axis=0), self.xy.imag.max(axis=0)

    @cached_property
    def bounds(self) -> tuple[float, ...]:
        left, low, right, high = self._extent
        return left.min(), low.min(), right.max(), high.max()

    def near(self, bounds: Sequence[float], bottom: float, top: float, among: Array | None = None) -> Array:
        """The triangles that reach into a box."""
        among = np.flatnonzero((self.high > bottom) & (self.low < top)) if among is None else among
        left, low, right, high = (values[among] for values in self._extent)
        return among[(right >= bounds[0]) & (high >= bounds[1]) & (left <= bounds[2]) & (low <= bounds[3])]

    def cut(self, triangles: Array, heights: Array | float) -> tuple[Array, Array]:
        """Where triangles cross a height that lies within each: the two ends of each cut."""
        order = self.z[:, triangles].argsort(axis=0)
        xy, z = self.xy[order, triangles], self.z[order, triangles]
        with np.errstate(divide="ignore", invalid="ignore"):
            long, lower, upper = (
                xy[a] + (xy[b] - xy[a]) * ((heights - z[a]) / (z[b] - z[a])) for a, b in ((0, 2), (0, 1), (1, 2))
            )
        return long, np.where(heights < z[1], lower, upper)

    def section(self, height: float, among: Array) -> tuple[Array, Array]:
        """[K, 2] ends of the cuts at a height, and the triangles that are cut."""
        height += 1e-4  # clear of the vertices at round heights
        triangles = among[(self.low[among] <= height) & (self.high[among] > height)]
        return np.stack(self.cut(triangles, height), axis=1), triangles

    def faced(self, outline: shapely.LinearRing, height: float, among: Array | None = None) -> float:
        """The share of an outline that has an upright face on it at this height; `among` masks the triangles."""
        near = self.near(outline.buffer(0.05).bounds, height, height + 1e-3)
        ends, _ = self.section(height, near[self.is_upright[near] & (True if among is None else among[near])])
        spots = shapely.line_interpolate_point(outline, np.linspace(0, 1, 80), normalized=True)
        return len(set(shapely.STRtree(as_lines(ends)).query(spots, "dwithin", 0.03)[0])) / len(spots)

    def lying_at(self, height: float, tolerance: float = 0.035) -> Array:
        return np.flatnonzero(self.is_gentle & (self.high < height + tolerance) & (self.low > height - tolerance))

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
        covered = shapely.union_all(faces[winding != 0]).simplify(0.001)
        joined = mended(covered.buffer(JOINT, join_style="mitre")).buffer(-JOINT, join_style="mitre")
        # GEOS sometimes shrinks an outline with nearly straight corners to nothing.
        return mended(joined.simplify(0.002)) if joined.area > 0.99 * covered.area else mended(covered)
