"""Pieces keep out of each other, the walls, the doors, the daylight, and the floor that another's use needs."""

from typing import NamedTuple

import numpy as np

from ..geometry.boxes import Array, Boxes, agreement, escapes, level, penetration
from .base.faults import Fault
from .base.rule import Rule, Stage, Step
from .base.setting import Setting
from .base.settling import MAX_SHIFT, Settling
from .seating import DEEPEST_TUCK

GIVE = 0.02  # how far something may reach into a clearance
MARGIN = 0.004  # pushing leaves this much air
PUSHES = 12
WITHIN_A_PUSH = 0.25  # pairs further apart are not watched while pushing
THROUGH_A_WALL = 0.08  # a piece whose middle is further behind a wall is not pushed by it
LEAST_WEIGHT = 0.3  # m², added to a piece's footprint
WALL_GRIP = 0.97  # how much harder it is to push a piece off its wall than along it


class _Near(NamedTuple):
    """Pairs of bodies that are close."""

    layout: Array
    pair: Array  # its number among the contacts
    first: Boxes
    second: Boxes
    allowed: Array  # the overlap that is no fault

    def where(self, kept: Array) -> "_Near":
        return _Near(self.layout[kept], self.pair[kept], self.first[kept], self.second[kept], self.allowed[kept])


class _Contacts:
    """The pairs of bodies that must not overlap. The bodies are the pieces, their clearances, then the building."""

    def __init__(self, setting: Setting) -> None:
        plan, roster = setting.plan, setting.roster
        self._roster, count = roster, len(roster)
        self._cleared = np.flatnonzero(roster.clearance > 0)
        building = {
            Fault.OUTSIDE: Boxes.join([plan.walls, plan.juts]),
            Fault.DOOR: plan.door_zones,
            Fault.WINDOW: plan.window_zones,
        }
        self._building = Boxes.join(building.values())
        building_faults = np.repeat(list(building), [len(boxes) for boxes in building.values()])
        # The piece that each body moves with; the building has the number `count`.
        owner = np.concatenate([np.arange(count), self._cleared, np.full(len(self._building), count)])
        faults = self._faults_between(building_faults, len(plan.walls))
        moving = len(faults)  # the pieces and their clearances
        movable = np.append(roster.movable, False)[owner]
        faults *= (movable[:moving, None] | movable) & (owner[:moving, None] != owner)

        self._first, self._second = pairs = np.nonzero(faults)
        self.fault = faults[pairs]
        self.owners = owner[np.stack(pairs)]  # [2, pair]
        self.is_wall = (self._second >= moving) & (self._second < moving + len(plan.walls))
        tucks = np.zeros(faults.shape, bool)
        tucks[:count, :count] = roster.tucks | roster.tucks.T
        self._tucked = tucks[pairs]
        self._give = GIVE * (self._first >= count)

    def _faults_between(self, building_faults: Array, walls: int) -> Array:
        """[pieces and clearances, bodies]: the fault that an overlap would be."""
        roster, count = self._roster, len(self._roster)
        pieces, zones = slice(count), slice(count, count + len(self._cleared))
        building = slice(zones.stop, None)
        faults = np.zeros((zones.stop, zones.stop + len(building_faults)), int)

        solid = roster.solid[:, None]
        faults[pieces, pieces] = Fault.OVERLAP * np.triu(solid == roster.solid, 1)  # a rug minds only other rugs

        opaque = roster.each(lambda kind: not kind.see_through)[:, None]
        minded = (building_faults == Fault.OUTSIDE) | solid & ((building_faults == Fault.DOOR) | opaque)
        faults[pieces, building] = building_faults * minded

        built_in = roster.each(lambda kind: kind.fixture)[self._cleared, None]
        seat = roster.each(lambda kind: kind.is_lounge_seat)[self._cleared, None]
        welcome = seat & roster.each(lambda kind: kind.is_footrest) | roster.supports[self._cleared]
        faults[zones, pieces] = np.where(built_in, Fault.FIXTURE, Fault.CRAMPED) * (roster.solid & ~welcome)
        faults[zones, zones.stop : zones.stop + walls] = Fault.CRAMPED
        return faults

    def near(self, boxes: Boxes, within: float) -> _Near:
        """The pairs that come within a distance of too deep an overlap."""
        building = np.broadcast_to(self._building.data, (len(boxes), *self._building.data.shape))
        bodies = Boxes(np.concatenate([boxes.data, self._clearances(boxes).data, building], axis=1))
        radius = np.hypot(bodies.width, bodies.depth) / 2
        apart = abs(bodies.centre[:, self._first] - bodies.centre[:, self._second])
        layout, pair = np.nonzero(apart < radius[:, self._first] + radius[:, self._second] + within)

        a, b = bodies[layout, self._first[pair]], bodies[layout, self._second[pair]]
        seat = np.minimum(np.minimum(a.width, a.depth), np.minimum(b.width, b.depth))
        allowed = self._give[pair] + DEEPEST_TUCK * seat * self._tucked[pair]
        close = level(a, b) & (penetration(a, b) - allowed > -within)
        return _Near(layout, pair, a, b, allowed).where(close)

    def _clearances(self, boxes: Boxes) -> Boxes:
        users, elbow = boxes[:, self._cleared], self._roster.elbow_room[self._cleared]
        zones = users.ahead(self._roster.clearance[self._cleared])
        if elbow.any():  # such a zone is wider, and begins halfway along the piece
            zones.width[...] = np.where(elbow, users.width + 2 * elbow, zones.width)
            zones.depth[...] += (elbow > 0) * users.depth / 2
            zones.centre[...] -= (elbow > 0) * users.front * users.depth / 4
        return zones


def _collisions(setting: Setting, boxes: Boxes) -> Array:
    """Of two pieces that collide, the one that matters less is at fault."""
    contacts, roster = setting.once(_Contacts), setting.roster
    near = contacts.near(boxes, -setting.touch)
    a, b = contacts.owners[:, near.pair]
    standing = np.append(np.where(roster.movable, roster.importance, np.inf), np.inf)
    lesser = np.where(standing[a] < standing[b], a, b)
    faults = np.zeros(boxes.centre.shape, int)
    np.bitwise_or.at(faults, (near.layout, lesser), contacts.fault[near.pair])
    return faults


def _push_apart(settling: Settling) -> None:
    """Resolve overlaps the cheapest way: groups move as one, light ones first, and along their walls.

    All layouts are pushed at once, as one flat list in which each has its pieces and then its building.
    """
    boxes, contacts = settling.boxes, settling.setting.once(_Contacts)
    count = len(settling.roster) + 1
    near = contacts.near(boxes, WITHIN_A_PUSH)
    behind = near.second.local(near.first.centre).imag >= THROUGH_A_WALL
    layout, pair, a, b, allowed = near.where(~(contacts.is_wall[near.pair] & behind))

    def flat(of_pieces: Array, of_building: complex) -> Array:
        return np.column_stack([of_pieces, np.full(len(boxes), of_building)]).ravel()

    heads = np.take_along_axis(settling.leader, settling.leader, axis=1)
    head = flat(heads, count - 1) + np.repeat(np.arange(len(boxes)) * count, count)
    follows = head != np.arange(len(head))
    ease = flat(settling.roster.shifts / (LEAST_WEIGHT + boxes.width * boxes.depth), 0)
    off_its_wall = flat((settling.backed & ~settling.resting) * boxes.front, 0)
    owners = layout * count + contacts.owners[:, pair]
    same_group = head[owners[0]] == head[owners[1]]
    movers = np.where(same_group, owners, head[owners])  # within a group, each for itself

    start_a, start_b = a.centre.copy(), b.centre.copy()
    shift = own = np.zeros(len(head), complex)
    for _ in range(PUSHES):
        hit = np.flatnonzero(penetration(a, b) - allowed > -MARGIN / 2)
        if not len(hit):
            break
        depth, direction = escapes(a[hit], b[hit])
        depth += MARGIN - allowed[hit]
        pushed = movers[:, None, hit]
        willing = ease[pushed] * (1 - WALL_GRIP * agreement(direction, off_its_wall[pushed]) ** 2)
        pushes = _cheapest_pushes(depth, direction, willing)
        own = own + _net_pushes(movers[:, hit].ravel(), pushes.ravel(), len(own))
        shift = own + follows * own[head]
        a.centre[...] = start_a + shift[owners[0]]
        b.centre[...] = start_b + shift[owners[1]]
    boxes.centre[...] += shift.reshape(-1, count)[:, :-1]


def _cheapest_pushes(depth: Array, direction: Array, willing: Array) -> Array:
    """[2, hit]: the best of four ways out [4, hit], shared by how `willing` [2, 4, hit] each side is to take it."""
    total = willing.sum(axis=0) + 1e-9
    way, hit = (depth / np.sqrt(total)).argmin(axis=0), np.arange(depth.shape[1])
    push = depth.clip(0, MAX_SHIFT) * direction / total
    return push[way, hit] * willing[:, way, hit] * [[1], [-1]]


def _net_pushes(movers: Array, pushes: Array, count: int) -> Array:
    """Pushes the same way do not add up: four chairs at one wall need one step back."""
    parts = pushes[:, None].view(float)
    forward, backward = np.zeros((2, count, 2))
    np.maximum.at(forward, movers, parts)
    np.minimum.at(backward, movers, parts)
    return (forward + backward).view(complex)[:, 0]


RULE = Rule(checks=(_collisions,), steps=(Step(Stage.APART, _push_apart),))
