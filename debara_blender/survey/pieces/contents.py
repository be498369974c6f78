"""What stands in a room: pieces of furniture, what rides on them, and obstacles."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import shapely
from shapely import Polygon

from ...catalogue.categories import OBSTACLE
from ...catalogue.traits import Category, Mount
from ...geometry.boxes import Boxes, penetration
from ...geometry.plan import walls_of
from ...geometry.resting import rests_on
from ...layout.room import Piece
from ..cuts import Solid
from ..floors.soup import Soup
from ..shapes import Role
from .items import Item
from .measure import box_along, face_front

FLAT = 0.04  # what is lower is walked over
HEAD_HEIGHT = 2.0
SKIRTING = 0.07  # what stays this close to a wall is part of it
KEEP_CLEAR_HEIGHT = 0.02  # an obstacle this low keeps furniture off, but not feet
MOST_OBSTACLES = 50
LEFT_OUTSIDE = 1.5  # how far beyond a wall that was moved a piece is still the room's


@dataclass(eq=False)
class Found:
    """A piece in the room, and the objects that it is. An obstacle has the category 'obstacle'."""

    piece: Piece
    box: Boxes
    item: Item
    riders: list["Found"] = field(default_factory=list)
    carrier: "Found | None" = None
    parts: list[Item] = field(default_factory=list)  # further loose objects of one obstacle

    def solid(self, level: float) -> Solid:
        soup = Soup(self.item.members, self.item.scale)
        return Solid([(soup, np.arange(len(soup.low)))], level)

    @property
    def keys(self) -> list[str]:
        """Of its objects, and of those that it carries."""
        own = [key for item in (self.item, *self.parts) for key in item.keys]
        return own + [key for rider in self.riders if not rider.item.kind for key in rider.keys]


def piece_in(box: Boxes, category: str, level: float) -> Piece:
    x, y, _, _, bottom, width, depth, height = box.data.round(4).tolist()
    above = round(bottom - level, 4) if bottom - level > 0.015 else 0.0
    return Piece(category, (width, depth, height), (x, y, above), round(float(np.degrees(np.angle(box.axis))), 3) % 360)


def obstacle_in(box: Boxes, level: float) -> Piece:
    return piece_in(box, OBSTACLE.name, level)


def standing_in(
    items: list[Item], floor: Polygon, level: float, height: float, belongs: Callable[[Item], bool]
) -> list[Item]:
    """The items whose middle is in the room or just in its walls, and the pieces a little beyond that belong to it."""
    bounds = np.array([item.bounds for item in items]).reshape(-1, 2, 3)
    x, y, z = bounds.mean(axis=1).T
    on_this_storey = (z > level - 0.02) & (z < level + height)
    outside = shapely.distance(Polygon(floor.exterior), shapely.points(x, y))
    return [
        item
        for item, level_with, away in zip(items, on_this_storey, outside, strict=True)
        if level_with and (away < 0.03 or (away < LEFT_OUTSIDE and item.kind and belongs(item)))
    ]


def find_contents(items: list[Item], floor: Polygon, level: float, built: frozenset[str]) -> list[Found]:
    """Each of the items that matters to a layout, with the small things assigned to the pieces that carry them.

    The `built` ones are no obstacles of their own, and nor are hidden ones; but they may ride on a piece.
    """
    walls, found, loose = walls_of(floor), [], []
    for item in items:
        if item.kind:
            box = face_front(item.root, item.members, item.scale, item.box, item.kind, walls)
            if item.kind.mount is Mount.FLOOR and not item.kind.rests_on and _is_only_a_top(box, item.kind, level):
                box = Boxes.of(box.centre, box.axis, box.width, box.depth, level, box.top - level)
            found.append(Found(piece_in(box, item.kind.name, level), box, item))
        elif item.role in (Role.OBSTACLE, Role.KEEP_CLEAR):
            box = item.box.copy()
            if item.role is Role.KEEP_CLEAR:
                box.bottom[...], box.height[...] = level, KEEP_CLEAR_HEIGHT
            found.append(Found(obstacle_in(box, level), box, item))
        elif not item.role:
            loose.append(Found(obstacle_in(item.box, level), item.box, item))
    _assign_riders(found, loose, level)
    in_the_way = [
        thing
        for thing in loose
        if not (thing.carrier or thing.item.root.hidden or thing.item.root.key in built)
        and thing.box.top > level + FLAT
    ]
    # Twice, because a cluster that has grown may touch what it did not at first.
    obstacles = _clustered(_clustered(in_the_way, floor, level), floor, level)
    return found + obstacles


def _is_only_a_top(box: Boxes, kind: Category, level: float) -> bool:
    """A desk with no legs, or a basin on the wall: it is at its right height, and takes the floor under it."""
    too_thin = box.height < 0.6 * kind.smallest[2]
    return bool(too_thin and 0.85 * kind.smallest[2] < box.top - level < 1.15 * kind.largest[2])


def _assign_riders(found: list[Found], loose: list[Found], level: float) -> None:
    """A thing rides on the largest piece that holds it up or around it. Rugs carry nothing, and chairs stand alone."""
    carriers = [f for f in found if f.item.kind and f.item.kind.mount is not Mount.FLAT]
    things = [
        *loose,
        *(f for f in found if f.item.kind and f.box.bottom > level + 0.1 and f.item.kind.mount is not Mount.CEILING),
    ]
    if not (carriers and things):
        return
    below, above = Boxes.join(f.box for f in carriers), Boxes.join(f.box for f in things)[:, None]
    overhang = below[:, None].distance(above.corners()).max(axis=2)
    raised = above.bottom > below.bottom + 0.05
    holds = (
        (below.distance(above.centre) == 0)
        & (overhang < np.where(raised, 0.3, 0.05))
        & (above.bottom < below.top + 0.04)
    )
    holds &= (above.top > below.bottom + FLAT) & (
        above.width * above.depth < np.where(raised, 1.5, 1) * below.width * below.depth
    )
    holds &= raised | (above.top < below.top + 0.5)
    hung = np.array(
        [f.item.kind is not None and f.item.kind.mount is Mount.WALL and not f.item.kind.rests_on for f in things]
    )
    on_top = rests_on(_from_the_floor(above, level), _from_the_floor(below, level))
    holds &= ~hung[:, None] | on_top
    rank = np.where(holds, below.width * below.depth + 10 * on_top, 0)
    for thing, row in zip(things, rank, strict=True):
        if row.any():
            thing.carrier = carriers[row.argmax()]
    for thing in sorted(loose, key=lambda thing: float(thing.box.bottom)):  # a cup on a book on a table
        if thing.carrier is None and thing.box.bottom > level + 0.1:
            under = rests_on(_from_the_floor(thing.box, level), _from_the_floor(above, level))
            thing.carrier = next((things[i].carrier for i in np.flatnonzero(under) if things[i].carrier), None)
    for thing in things:
        if thing.carrier:
            thing.carrier.riders.append(thing)


def _from_the_floor(boxes: Boxes, level: float) -> Boxes:
    return Boxes.of(boxes.centre, boxes.axis, boxes.width, boxes.depth, boxes.bottom - level, boxes.height)


def _clustered(things: list[Found], floor: Polygon, level: float) -> list[Found]:
    """Loose objects that touch, as one obstacle each, unless their box would be mostly air."""
    things = sorted(things, key=lambda thing: -float(thing.box.width * thing.box.depth))
    inner = floor.buffer(-SKIRTING, join_style="mitre")
    clusters: list[Found] = []
    for thing, matters in zip(
        things, shapely.intersects(inner, Boxes.join(t.box for t in things).footprints()), strict=True
    ):
        box, boxes = thing.box, Boxes.join(cluster.box for cluster in clusters)
        touching = (penetration(box, boxes) > -0.03) & (box.bottom < boxes.top + 0.03) & (boxes.bottom < box.top + 0.03)
        for cluster in (clusters[index] for index in np.flatnonzero(touching)):
            both = Boxes.join([cluster.box, box])
            joint = box_along(both.corners().ravel(), complex(cluster.box.axis), both.bottom.min(), both.top.max())
            if joint.width * joint.depth < 1.3 * (both.width * both.depth).sum() + 0.1:
                cluster.box, cluster.piece = joint, obstacle_in(joint, level)
                cluster.parts += [thing.item, *thing.parts]
                break
        else:
            large = max(box.width, box.depth) > 0.35 and box.height > 0.3  # a picture matters, a switch does not
            if (matters or large) and box.bottom < level + HEAD_HEIGHT + 0.3 and len(clusters) < MOST_OBSTACLES:
                clusters.append(thing)
    return clusters
