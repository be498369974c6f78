"""Which things must not overlap. Settling pushes these pairs apart, and checking blames those that still touch."""

import numpy as np

from ..geometry.boxes import Array, Boxes, level, penetration
from ..geometry.plan import Plan
from .base.faults import Fault
from .base.roster import Roster

TUCK = 0.55  # the share of a chair that may be under a table
GIVE = 0.02  # how far something may reach into a clearance


class Contacts:
    """Pairs of bodies. The bodies are the pieces, then their clearances, then walls, door and window zones."""

    def __init__(self, plan: Plan, roster: Roster) -> None:
        self.roster, count = roster, len(roster)
        self._cleared = np.flatnonzero(roster.clearance > 0)
        statics = {
            Fault.OUTSIDE: Boxes.join([plan.walls, plan.juts]),
            Fault.DOOR: plan.door_zones,
            Fault.WINDOW: plan.window_zones,
        }
        self._statics = Boxes.join(statics.values())
        static_faults = np.repeat(list(statics), [len(boxes) for boxes in statics.values()])
        # The piece that each body moves with; the building has the number `count`.
        self.owner = np.concatenate([np.arange(count), self._cleared, np.full(len(self._statics), count)])
        zones, building = slice(count, count + len(self._cleared)), slice(count + len(self._cleared), None)

        solid, opaque = roster.solid[:, None], roster.each(lambda kind: not kind.see_through)[:, None]
        built_in = roster.each(lambda kind: kind.fixture)[self._cleared, None]
        footrest = (roster.names == "ottoman") & roster.each(lambda kind: kind.clearance < 0.3)[self._cleared, None]
        rules = np.zeros((zones.stop, len(self.owner)), int)
        rules[:count, :count] = Fault.OVERLAP * np.triu(solid & solid.T | ~solid & ~solid.T, 1)
        minded = (static_faults == Fault.OUTSIDE) | solid & ((static_faults == Fault.DOOR) | opaque)
        rules[:count, building] = static_faults * minded
        rules[zones, :count] = np.where(built_in, Fault.FIXTURE, Fault.CRAMPED) * (roster.solid & ~footrest)
        rules[zones, building] = Fault.CRAMPED * (np.arange(len(static_faults)) < len(plan.walls))
        movable = np.append(roster.movable, False)[self.owner]
        rules *= (movable[: zones.stop, None] | movable) & (self.owner[: zones.stop, None] != self.owner)

        self.first, self.second = np.nonzero(rules)
        self.fault = rules[self.first, self.second]
        tucks = np.zeros(rules.shape, bool)
        tucks[:count, :count] = roster.tucks | roster.tucks.T
        self._tucked = tucks[self.first, self.second]
        self.is_wall = (self.second >= zones.stop) & (self.second < zones.stop + len(plan.walls))
        self._give = GIVE * (self.first >= count)

    def near(self, boxes: Boxes, within: float) -> tuple[Array, Array, Boxes, Boxes, Array]:
        """The pairs of layouts [B, N] that come within a distance of too deep an overlap.

        For each: its layout, its number among the pairs, its two bodies, and the overlap that it is allowed.
        """
        users, elbow = boxes[:, self._cleared], self.roster.elbow_room[self._cleared]
        zones = users.ahead(self.roster.clearance[self._cleared])
        if elbow.any():  # such a zone is wider, and begins halfway along the piece
            zones.width[...] = np.where(elbow, users.width + 2 * elbow, zones.width)
            zones.depth[...] += (elbow > 0) * users.depth / 2
            zones.centre[...] -= (elbow > 0) * users.front * users.depth / 4
        statics = np.broadcast_to(self._statics.data, (len(boxes), *self._statics.data.shape))
        bodies = Boxes(np.concatenate([boxes.data, zones.data, statics], axis=1))
        radius = np.hypot(bodies.width, bodies.depth) / 2
        apart = abs(bodies.centre[:, self.first] - bodies.centre[:, self.second])
        layout, pair = np.nonzero(apart < radius[:, self.first] + radius[:, self.second] + within)
        a, b = bodies[layout, self.first[pair]], bodies[layout, self.second[pair]]
        seat = np.minimum(np.minimum(a.width, a.depth), np.minimum(b.width, b.depth))
        allowed = self._give[pair] + TUCK * seat * self._tucked[pair]
        close = level(a, b) & (penetration(a, b) - allowed > -within)
        return layout[close], pair[close], a[close], b[close], allowed[close]
