"""What real scenes have around and inside their rooms, for drawing at random."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.random import Generator
from shapely import LineString, Polygon

from debara_blender.layout.room import Room
from debara_blender.survey.shapes import Shape

from .faces import HEAD, Face, floor_of, prism, reveal, sheet, solid_walls

THICKNESS = 0.24


@dataclass
class Site:
    """A room being modelled as named meshes, with its floor at zero."""

    room: Room
    rng: Generator
    meshes: list[tuple[str, list[Face]]] = field(default_factory=list)

    @property
    def floor(self) -> Polygon:
        return floor_of(self.room)

    @property
    def height(self) -> float:
        return self.room.height or 2.6

    def around(self, metres: float) -> Polygon:
        return Polygon(self.floor.exterior).buffer(metres, join_style="mitre")

    def add(self, faces: list[Face], name: str = "Cube") -> None:
        self.meshes.append((f"{name}.{len(self.meshes):03}", faces))

    def shapes(self, place: Callable[[np.ndarray], np.ndarray] = lambda points: points) -> list[Shape]:
        shapes = []
        for name, faces in self.meshes:
            corners = np.array([(f[0], f[i], f[i + 1]) for f in faces for i in range(1, len(f) - 1)]).reshape(-1, 3)
            shapes.append(Shape(name, (name,), None, place(corners), np.arange(len(corners)).reshape(-1, 3)))
        return shapes


def bare_site(room: Room, rng: Generator) -> Site:
    site = Site(room, rng)
    site.add([face for block in solid_walls(room, THICKNESS) for face in block])
    site.add(prism(site.around(THICKNESS), -0.12, 0))
    return site


def terrain(site: Site) -> None:
    site.add(prism(site.around(9).envelope - site.around(0.1), -1.5, -site.rng.uniform(0.03, 0.6)))


def foundation(site: Site) -> None:
    site.add(prism(site.around(THICKNESS) - site.around(-0.05), -site.rng.uniform(0.8, 1.6), -0.12))


def thick_slab(site: Site) -> None:
    site.add(prism(site.around(0.3), -site.rng.uniform(0.45, 0.9), -0.1))


def floorboards(site: Site) -> None:
    left, low, right, high = site.floor.bounds
    site.meshes[1] = site.meshes[1][0], prism(site.around(THICKNESS), -0.17, -0.05)
    for y in np.arange(low, high, 0.3):
        boards = shapely.get_parts(site.around(0.1) & shapely.box(left - 1, y, right + 1, y + 0.28))
        site.add([face for board in boards if board.area for face in prism(board, -0.05, 0)] or sheet(site.floor, -0.1))


def ceiling(site: Site) -> None:
    site.add(prism(site.around(THICKNESS), site.height, site.height + 0.25))


def storey_below(site: Site) -> None:
    site.add(prism(site.around(THICKNESS) - site.around(0), -2.8, -0.12))
    site.add(prism(site.around(THICKNESS), -3, -2.8))


def beams(site: Site) -> None:
    left, low, right, high = site.floor.bounds
    for x in np.arange(left + 0.9, right - 0.5, 1.3):
        for beam in shapely.get_parts(site.floor & shapely.box(x, low, x + 0.14, high)):
            if beam.length > 5:  # a shorter one would be a lintel
                site.add(prism(beam, max(HEAD + 0.05, site.height - 0.25), site.height))


def skirting(site: Site) -> None:
    doorways = shapely.union_all([Polygon(), *(reveal(door, 0.1) for door in site.room.doors)])
    strips = shapely.get_parts(site.floor - site.floor.buffer(-0.02, join_style="mitre") - doorways)
    site.add([face for strip in strips for face in prism(strip, 0, 0.11)])


def closed_doors(site: Site) -> None:
    for door in site.room.doors:
        site.add(prism(_in_the_wall(site, LineString([door.start, door.end]), 0.04), 0.01, HEAD))


def panes(site: Site) -> None:
    for window in site.room.windows:
        name = str(site.rng.choice(["Cube", "Glass", "Window"]))
        site.add(prism(_in_the_wall(site, LineString([window.start, window.end]), 0.01), window.sill, HEAD), name)


def _in_the_wall(site: Site, line: LineString, thickness: float) -> Polygon:
    middles = (line.offset_curve(side * THICKNESS / 2) for side in (1, -1))
    return max(middles, key=site.floor.distance).buffer(thickness / 2, cap_style="flat")


def garden(site: Site) -> None:
    """A fence, and shrubs between it and the house."""
    plot = site.around(7).envelope
    site.add(sheet(plot.buffer(2) - site.around(0.1), -0.04))
    site.add(prism(plot.exterior.buffer(0.03, join_style="mitre"), -0.04, site.rng.uniform(1, 1.8)))
    for share in site.rng.random(25):
        trunk = site.around(site.rng.uniform(2, 5)).exterior.interpolate(share, normalized=True)
        site.add(prism(trunk.buffer(site.rng.uniform(0.2, 0.6), quad_segs=2), -0.04, site.rng.uniform(0.5, 3)))


def pitched_roof(site: Site) -> None:
    left, low, right, high = site.around(0.6).bounds
    eaves, middle = site.height + 0.05, (low + high) / 2
    ridge = eaves + (middle - low) * math.tan(site.rng.uniform(0.3, 0.7))
    site.add(
        [[(left, y, eaves), (right, y, eaves), (right, middle, ridge), (left, middle, ridge)] for y in (low, high)]
    )


OUTSIDE = terrain, foundation, thick_slab, storey_below, garden, pitched_roof
INSIDE = floorboards, ceiling, beams, skirting, closed_doors, panes
TRAITS = (*OUTSIDE, *INSIDE)
