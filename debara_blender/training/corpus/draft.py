"""A room while it is being furnished: what stands, what must stay free, and where a group can still go."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from ...catalogue.traits import Category, Mount
from ...geometry.boxes import Array, Boxes, cast, level, penetration
from ...geometry.plan import Plan
from ...geometry.walkways import Walkways
from ...layout.room import Piece
from ...rules.passage import WALKER
from ...rules.walls import WALL_GAP
from .group import Group

STEP = 0.11  # between the places tried along a wall
WHIM = 0.45  # the scale of the randomness added to every preference
TIE_BREAK = 0.02  # and between the places along one wall
DOOR_MARGIN, WINDOW_MARGIN = (0.08, 0.12), (0.06, 0.1)  # added to the width and the depth of their zones
SMALL_ROOM = 18  # m²
WALKER_SPARE, SMALL_ROOM_WALKER, ROOMY_WALKER = 0.01, 0.3, 0.38  # the half width of a passage is drawn up to these
UNDERFOOT = 0.3  # what starts lower is walked around
# In a room large enough to have a hall, pieces keep to its hearts and out of narrow parts. Costs are per metre.
HAS_A_HALL = 14  # m²
NEAR_A_HEART, FAR_FROM_A_HEART, REMOTE_COST = 0.6, 2, 1.5
NARROW, NARROW_COST = 2.3, 2.5


@dataclass
class WallPoses:
    """Places where a group fits with its back to a wall."""

    centre: Array
    axis: Array
    in_corner: Array  # at an end of its wall
    to_end: Array  # metres that it could slide the shorter way
    off_middle: Array  # metres from the middle of its free stretch
    view: Array  # metres from its back to the wall across

    def __len__(self) -> int:
        return len(self.centre)


class Draft:
    def __init__(self, plan: Plan, stock: list[Piece], rng: Generator) -> None:
        self.plan, self.stock, self.rng = plan, stock, rng
        self.listed = {piece.category for piece in stock}
        self.pieces: list[Piece] = []
        self.boxes = self.zones = Boxes.join([])
        self._doors = _widened(plan.door_zones, *DOOR_MARGIN)
        self._windows = _widened(plan.window_zones, *WINDOW_MARGIN)
        self._panes = self._windows.copy()
        self._panes.bottom[:] = plan.windows.bottom
        widest = SMALL_ROOM_WALKER if plan.floor.area < SMALL_ROOM else ROOMY_WALKER
        self._walkways = Walkways(plan, rng.uniform(WALKER + WALKER_SPARE, widest))
        self._free: BaseGeometry = self._walkways.empty
        self._targets = np.empty(0, object)

    def wanted(self, *categories: str) -> list[Piece]:
        return [piece for piece in self.stock if piece.category in categories]

    def standing(self, *categories: str) -> Boxes:
        return self.standing_that(lambda kind: kind.name in categories)

    def standing_that(self, trait: Callable[[Category], bool]) -> Boxes:
        return self.boxes[np.array([trait(piece.kind) for piece in self.pieces], bool)]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def distance(self, points: Array, boxes: Boxes, far: float = 3.0) -> Array:
        """From each point to the nearest of the boxes, at most `far`."""
        return boxes.distance(points[:, None]).min(axis=1, initial=far)

    def elbow_room(self, points: Array) -> Array:
        return self.distance(points, self.boxes, 2.0)

    def _barriers(self, piece: Piece) -> Boxes:
        barriers = [self.plan.walls, self.boxes, self._doors]
        if piece.kind.mount is Mount.WALL:
            barriers.append(self._panes)
        if not piece.kind.see_through:
            barriers.append(self._windows)
        return Boxes.join([*barriers, self.zones] if piece.kind.stands_on_floor else barriers)

    def is_clear(self, piece: Piece, box: Boxes) -> bool:
        return bool(box.top < self.plan.height and not _any_overlap(box[None, None], self._barriers(piece))[0])

    def fits(self, group: Group, centre: Array, axis: Array) -> Array:
        """For each pose of the group, whether it is inside and clear of everything."""
        members = Boxes.join(group.boxes).moved(centre[:, None], axis[:, None])
        fits = self.plan.contains(members.centre).all(axis=1)
        fits[fits] = ~_any_overlap(members[fits], self._barriers(group.pieces[0]))
        if group.zones and fits.any():
            zones = Boxes.join(group.zones).moved(centre[fits, None], axis[fits, None])
            inside = self.plan.contains(zones.centre).all(axis=1)
            fits[fits] = inside & ~_any_overlap(zones, Boxes.join([self.plan.walls, self.boxes]))
        return fits

    def wall_poses(self, group: Group, gap: float = WALL_GAP) -> WallPoses:
        corners = Boxes.join(group.boxes).corners()
        left, right, back = corners.real.min(), corners.real.max(), corners.imag.max()
        walls = self.plan.walls[self.plan.walls.width > right - left + 2 * WALL_GAP]
        play = walls.width - (right - left) - 2 * WALL_GAP
        # An odd number of places along each wall, so that its ends and its middle are among them.
        counts = 2 * np.ceil(play / STEP / 2).astype(int) + 1
        wall = np.repeat(np.arange(len(walls)), counts)
        share = (np.arange(len(wall)) - (counts.cumsum() - counts)[wall]) / (counts - 1)[wall]
        along = (share - 0.5) * play[wall] - (left + right) / 2
        centre, axis = walls[wall].world(along - 1j * (back + gap)), walls.axis[wall]

        # Neighbouring places that fit make a free stretch.
        kept = np.flatnonzero(self.fits(group, centre, axis))
        starts = (np.diff(kept, prepend=-2) > 1) | (np.diff(wall[kept], prepend=-1) > 0)
        stretch = starts.cumsum() - 1
        first, last = along[kept][starts][stretch], along[kept][np.roll(starts, -1)][stretch]
        centre, axis, along = centre[kept], axis[kept], along[kept]
        return WallPoses(
            centre,
            axis,
            in_corner=np.isin(share[kept], (0, 1)),
            to_end=np.minimum(along - first, last - along),
            off_middle=abs(along - (first + last) / 2),
            view=cast(centre, -1j * axis, self.plan.walls) + back,
        )

    def floor_poses(self, step: float = 0.17, turns: Sequence[complex] = (1, 1j)) -> tuple[Array, Array]:
        """A grid over the floor, squared to the nearest long wall."""
        left, low, right, high = self.plan.floor.bounds
        step *= max(1.0, np.sqrt(self.plan.floor.area / 25))
        across, up = np.arange(left + step / 2, right, step), np.arange(low + step / 2, high, step)
        grid = (across[:, None] + 1j * up).ravel()
        grid = grid[self.plan.contains(grid)]
        walls = self.plan.long_walls
        axis = walls.axis[(walls.distance(grid[:, None]) - 0.5 * walls.width).argmin(axis=1)]
        return np.repeat(grid, len(turns)), (axis[:, None] * np.array(turns)).ravel()

    def place(self, group: Group, centre: Array, axis: Any, liking: Any = 0.0, whim: float = WHIM) -> bool:
        """Put the group at the best liked of these poses that fits and cuts no walkway."""
        axis = np.broadcast_to(axis, centre.shape)
        order = np.argsort(-liking - whim * self.rng.gumbel(size=len(centre)))
        chunks = (chunk for chunk in np.split(order, [24, 200]) if len(chunk))
        fitting = (i for chunk in chunks for i in chunk[self.fits(group, centre[chunk], axis[chunk])])
        return self._commit_first(group, centre, axis, fitting)

    def _commit_first(self, group: Group, centre: Array, axis: Array, order: Iterable[int]) -> bool:
        # Poses that follow each other in the order are mostly neighbours, and fail alike.
        return any(self.commit(group, centre[i], axis[i]) for i in islice(order, 0, 13, 4))

    def place_at_wall(self, group: Group, liking: Callable[[WallPoses], Array], gap: float = WALL_GAP) -> bool:
        """Like `place`. The whim falls on whole walls, so that the place along one stays exact."""
        poses = self.wall_poses(group, gap)
        if not poses:
            return False
        _, wall = np.unique(poses.axis.round(3), return_inverse=True)
        scores = liking(poses) + WHIM * self.rng.gumbel(size=wall.max() + 1)[wall]
        scores += TIE_BREAK * self.rng.random(len(wall))
        if not group.pieces[0].kind.suits_halls and self.plan.floor.area > HAS_A_HALL:
            to_a_heart = self.distance(poses.centre, self.plan.open_spots)
            scores -= REMOTE_COST * np.clip(to_a_heart - NEAR_A_HEART, 0, FAR_FROM_A_HEART)
            scores -= NARROW_COST * np.clip(NARROW - poses.view, 0, 1)
        return self._commit_first(group, poses.centre, poses.axis, np.argsort(-scores))

    def commit(self, group: Group, centre: complex = 0, axis: complex = 1) -> bool:
        """Add the group, unless that would cut off a door or a piece that people use."""
        members = Boxes.join(group.boxes).moved(centre, axis)
        if (in_the_way := members.bottom < UNDERFOOT).any():
            footprints = members.footprints()
            free = self._walkways.around(footprints[in_the_way], self._free)
            visited = [f for piece, f in zip(group.pieces, footprints, strict=True) if piece.kind.visited]
            if group.pieces[0].kind.has_chairs:  # reached by way of its chairs
                visited = [shapely.union_all(footprints)]
            targets = np.append(self._targets, visited)
            if not all(reached.all() for reached in self._walkways.reached(free, targets)):
                return False
            self._free, self._targets = free, targets
        self.zones = Boxes.join([self.zones, Boxes.join(group.zones).moved(centre, axis)])
        self.record(group.pieces, members)
        return True

    def record(self, pieces: list[Piece], boxes: Boxes) -> None:
        """Add pieces with no checks, and strike them from the stock."""
        self.pieces += pieces
        self.boxes = Boxes.join([self.boxes, boxes])
        for piece in pieces:
            if piece in self.stock:
                self.stock.remove(piece)


def _widened(zones: Boxes, width: float, depth: float) -> Boxes:
    return Boxes.of(zones.centre, zones.axis, zones.width + width, zones.depth + depth, zones.bottom, zones.height)


def _any_overlap(boxes: Boxes, others: Boxes) -> Array:
    """For each pose in [poses, members], whether a member meets one of the others."""
    members = boxes[:, :, None]
    reach = (np.hypot(members.width, members.depth) / 2)[:1]
    pose, member, other = np.nonzero((others.distance(members.centre) < reach) & level(members[:1], others))
    hit = penetration(boxes[pose, member], others[other]) > 1e-4
    return np.bincount(pose[hit], minlength=len(boxes)) > 0
