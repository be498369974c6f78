"""Doors, windows and open sides: where the walls' elevations show them, and where objects say so."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import shapely

from ...geometry.boxes import Array, Boxes, as_xy
from ...geometry.ceilings import Ceilings
from ...layout.room import Opening
from ..floors.storeys import Space
from ..pieces.items import Item
from ..shapes import Role
from .elevations import FLUSH, ROW, Elevation, runs_of

NARROWEST = 0.37  # 0.4 m, less what the columns may lose
LEAF_WIDTHS, LEAF_HEIGHTS = (0.55, 1.9), (1.65, 2.6)
THICKEST_LEAF = 0.13  # with its frame and handle
LOWEST_WINDOW = 0.3  # metres from its sill to its head
HIGHEST_SILL = 2.1
MULLION = 0.2  # panes that are closer are one window


@dataclass(frozen=True)
class Gap:
    role: Role | None  # with none, there is no wall at all
    wall: int
    start: float  # along the wall, from its middle
    end: float
    sill: float = 0.0
    head: float = 0.0  # zero if there is no lintel
    is_sure: bool = True  # one can see through it


def gaps_in(elevations: list[Elevation], space: Space, ceilings: Ceilings) -> list[Gap]:
    walls = [
        _Wall(each, index, space, ceilings) for index, each in enumerate(elevations) if each.wall.width > NARROWEST
    ]
    return [gap for wall in walls for gap in wall.gaps()]


class _Wall:
    def __init__(self, elevation: Elevation, index: int, space: Space, ceilings: Ceilings) -> None:
        self.image, self.index, self.space = elevation, index, space
        heights, face = elevation.heights, elevation.face
        self.body = (heights > 0.25) & (heights < min(1.5, 0.65 * space.height))  # what a doorway lets through
        middles = elevation.wall.world(elevation.along(np.arange(face.shape[1]) + 0.5) + 0.02j)
        self.walled = shapely.contains_xy(space.walls, middles.real, middles.imag)
        self.glazed = np.isfinite(elevation.glass) & (elevation.opaque > elevation.glass - 0.01)
        self.in_view = heights[:, None] < self._headroom(ceilings)  # what is above a slope is not the room's
        self.clear = (face > np.fmax(elevation.far_face, 0.3) + 0.08) & self.in_view
        # Above a low wall or a slope there is nothing, and no window either.
        self.under_a_lintel = np.maximum.accumulate((~self.clear)[::-1], axis=0)[::-1]
        # Both faces have a hole, so it is no niche. A rough or leaning wall has no faces to go by.
        self.flatness = elevation.has_face.sum() / max(1, np.count_nonzero(abs(face - elevation.plane) < 0.02))
        self.cut_out = ~(elevation.has_face | elevation.has_far_face) & (self.flatness > 0.8) & self.in_view

    def _headroom(self, ceilings: Ceilings) -> Array:
        """At each column."""
        columns, wall = self.image.along(np.arange(self.image.face.shape[1])), self.image.wall
        if not ceilings:
            return np.full(len(columns), np.inf)
        along = np.linspace(columns[0] + 0.05, columns[-1] - 0.05, len(columns) // 10 + 2)
        return np.interp(columns, along, ceilings.over(Boxes.of(wall.world(along - 0.06j), wall.axis, 0.05, 0.05)))

    def gaps(self) -> Iterator[Gap]:
        if not self.body.any():
            return
        taken = ~self.walled
        for first, end in runs_of(~self.walled & self.clear[self.body].all(axis=0)):
            yield from self._gap(None, first, end)
        through = (self.clear & ~self.glazed)[self.body].all(axis=0)
        for first, end in runs_of((self.image.face > self.image.plane + 0.03)[self.body].all(axis=0) & self.walled):
            if through[first:end].mean() > 0.5:  # another wall may show behind one side of it
                taken[first:end] = True
                yield from self._gap(Role.DOOR, first, end, head=self._head(self.clear, first, end))
        for first, end, head in self._leaves(taken):
            taken[max(0, first - 3) : end + 3] = True
            yield from self._gap(Role.DOOR, first, end, head=head, is_sure=False)
        yield from self._windows(taken)

    def _gap(self, role: Role | None, first: int, end: int, **more: float) -> Iterator[Gap]:
        start, stop = self.image.along(np.array([first, end])).tolist()
        if stop - start >= NARROWEST:
            yield Gap(role, self.index, start, stop, **more)  # type: ignore[arg-type]

    def _head(self, cells: Array, first: int, end: int) -> float:
        """Where a doorway ends, or zero if it does not."""
        above = np.flatnonzero((cells[:, first:end].mean(axis=1) < 0.5) & (self.image.heights > 1))
        return float(above[0] * ROW) if len(above) else 0.0

    def _leaves(self, taken: Array) -> Iterator[tuple[int, int, float]]:
        """A closed door is a thin panel of a door's size, in the wall or on it."""
        front = self.image.front - self.image.plane
        panel = ((front < -FLUSH) | self.cut_out) & (front > -THICKEST_LEAF)
        panel |= ~self.image.has_face & (front > FLUSH) & (front < THICKEST_LEAF)
        panel &= self.in_view & (self.flatness > 0.3)  # a flush leaf takes its share of a short wall
        tall = (self.image.heights > 0.1) & (self.image.heights < LEAF_HEIGHTS[0] - 0.05)
        foot = tall & (self.image.heights < 0.3)  # a window has wall there
        columns = (panel[tall].mean(axis=0) > 0.7) & (panel[foot].mean(axis=0) > 0.7)
        for first, end in runs_of(_closed(columns, 8) & ~taken):
            width, head = (end - first) * self.image.column, self._head(panel, first, end)
            head *= bool(self.in_view[min(round(head / ROW) + 1, len(panel) - 1), first:end].all())
            is_french = self.glazed[tall, first:end].mean() > 0.5 and width > 1.25
            if LEAF_WIDTHS[0] < width < LEAF_WIDTHS[1] and LEAF_HEIGHTS[0] < head < LEAF_HEIGHTS[1] and not is_french:
                yield first, end, head

    def _windows(self, taken: Array) -> Iterator[Gap]:
        """A pane is glass, or a hole, or lies in a wall whose far face has the same gap: a niche's goes on."""
        image = self.image
        recessed = self.cut_out & image.has_face.any(axis=1)[:, None]  # not a moulding, which runs the whole length
        pane = self.glazed | (self.clear | recessed & (image.face > image.plane + FLUSH)) & self.under_a_lintel
        pane |= self.clear & (image.heights < 2.1)[:, None] & (self.space.height > 2.2) & self._between_walls()
        pane &= (image.heights > 0.1)[:, None] | self.glazed
        columns = (pane.sum(axis=0) * ROW >= LOWEST_WINDOW) & pane[image.heights < HIGHEST_SILL].any(axis=0)
        glass_columns = _closed(columns & self.glazed.any(axis=0), int(MULLION / image.column))
        for first, end in runs_of((columns | glass_columns) & ~taken):
            rows = np.flatnonzero(pane[:, first:end].mean(axis=1) > 0.4)
            if len(rows) * ROW >= LOWEST_WINDOW and not self._was_hidden(rows, first, end):
                is_sure = (self.glazed | self.clear)[rows, first:end].mean() > 0.5
                yield from self._gap(Role.WINDOW, first, end, sill=rows[0] * ROW, is_sure=is_sure)

    def _was_hidden(self, rows: Array, first: int, end: int) -> bool:
        """A low hole from the floor up is where furniture stood before a scanned wall."""
        is_low = rows[0] * ROW < 0.2 and rows[-1] * ROW < 1.3
        return bool(is_low and not self.glazed[rows, first:end].any())

    def _between_walls(self) -> Array:
        """A window with no lintel has tall wall on both sides."""
        tall = ~self.clear[min(len(self.clear) - 1, int(2 / ROW))]
        return np.maximum.accumulate(tall) & np.maximum.accumulate(tall[::-1])[::-1]


def _closed(flags: Array, widest: int) -> Array:
    """With the short gaps between runs filled."""
    flags = flags.copy()
    for first, end in runs_of(~flags):
        flags[first:end] = first > 0 and end < len(flags) and end - first <= widest
    return flags


def _claimed(item: Item, walls: Boxes, level: float) -> Gap | None:
    """The stretch of wall that a door or a window object stands in or against."""
    box, is_door = item.box, item.role is Role.DOOR
    sill, head = float(box.bottom) - level, float(box.top) - level
    is_drawn = is_door and box.height < 0.1 and abs(sill) < 0.15
    if not is_drawn and (sill > (0.5 if is_door else 2.2) or head < (1.0 if is_door else 0.4)):
        return None  # another storey's
    corners = walls[:, None].local(box.corners())
    start = np.maximum(corners.real.min(axis=1), -walls.width / 2)
    end = np.minimum(corners.real.max(axis=1), walls.width / 2)
    off = np.maximum(corners.imag.min(axis=1), -corners.imag.max(axis=1)).clip(0)
    width = np.ptp(corners.real, axis=1)
    fits = (off < 0.45) & (end - start > np.maximum(0.3, np.minimum(0.6 * width, 1.5)))
    fits &= (width > 0.6 * np.ptp(corners.imag, axis=1)) & (corners.imag.max(axis=1) > -0.3)
    if not fits.any():
        return None
    index = int(np.where(fits, off - 0.1 * (end - start), np.inf).argmin())
    return Gap(item.role, index, start[index], end[index], 0.0 if is_door else max(0.0, sill))


def openings(walls: Boxes, gaps: list[Gap], items: list[Item], level: float) -> dict[Role | None, tuple[Opening, ...]]:
    """Each opening once. The artist's mark comes first. A gap gives the place, and an object in it says what it is."""
    claims = {item: gap for item in items if (gap := _claimed(item, walls, level))}
    marked = [gap for item, gap in claims.items() if item.root.role]
    named = {item: gap for item, gap in claims.items() if not item.root.role}
    doorways = [gap for gap in gaps if gap.role is Role.DOOR]
    holes = [_as_named(walls, gap, list(named.values())) for gap in gaps if gap.role]
    objects = [gap for item, gap in named.items() if not _swings_from(item, gap, walls, doorways)]
    objects.sort(key=lambda gap: gap.start - gap.end)
    kept: list[Gap] = []
    for gap in [*marked, *(hole for hole in holes if hole.is_sure), *objects, *holes]:
        if not any(_same_place(walls, gap, other) and _rivals(gap, other) for other in kept):
            kept.append(gap)
    kept += [gap for gap in gaps if not gap.role]

    def opening(gap: Gap) -> Opening:
        start, end = as_xy(walls[gap.wall].world(np.array([gap.start, gap.end]))).round(4).tolist()
        return Opening(tuple(start), tuple(end), round(float(gap.sill), 3))

    found = {role: [opening(gap) for gap in kept if gap.role is role] for role in (Role.DOOR, Role.WINDOW, None)}
    return {role: tuple(_joined(each) if role is Role.DOOR else each) for role, each in found.items()}


def _joined(doors: list[Opening]) -> list[Opening]:
    """A doorway across a slight bend in the outline shows on both of its edges."""
    for one, other in permutations(doors, 2):
        width = math.dist(one.start, one.end) + math.dist(other.start, other.end)
        is_bent = 0.95 * width < math.dist(one.start, other.end) < 0.9999 * width
        if is_bent and math.dist(one.end, other.start) < 0.03:
            return _joined([*(door for door in doors if door not in (one, other)), Opening(one.start, other.end)])
    return doors


def _rivals(gap: Gap, other: Gap) -> bool:
    """A door may be part of a glass front."""
    return not (
        gap.role is Role.DOOR and other.role is Role.WINDOW and other.end - other.start > gap.end - gap.start + 0.6
    )


def _as_named(walls: Boxes, gap: Gap, claims: list[Gap]) -> Gap:
    there = [claim for claim in claims if _same_place(walls, gap, claim)]
    filling = [claim for claim in there if claim.end - claim.start > 0.6 * (gap.end - gap.start)]
    if not filling or any(claim.role is gap.role for claim in there):
        return gap
    return replace(gap, role=filling[0].role, sill=filling[0].sill)


def _swings_from(item: Item, claim: Gap, walls: Boxes, doorways: list[Gap]) -> bool:
    """An open leaf that lies along a wall, with its hinge in a doorway."""
    if item.role is not Role.DOOR or any(_same_place(walls, claim, gap) for gap in doorways):
        return False
    jambs = [walls[gap.wall].world(np.array([gap.start, gap.end])) for gap in doorways]
    in_the_room = walls[claim.wall].local(item.box.centre).imag < -0.005
    return bool(in_the_room and any((item.box.distance(ends) < 0.15).any() for ends in jambs))


def _same_place(walls: Boxes, gap: Gap, other: Gap) -> bool:
    ends = walls[other.wall].local(walls[gap.wall].world(np.array([gap.start, gap.end])))
    shared = min(ends.real.max(), other.end) - max(ends.real.min(), other.start)
    return bool(abs(ends.imag).max() < 0.3 and shared > 0.4 * min(gap.end - gap.start, other.end - other.start))
