"""Settling: the last few centimetres between a sampled layout and a tidy one. It decides no piece's place."""

import numpy as np

from ..catalogue.traits import Bond, Mount, Stance
from ..geometry.boxes import SIZE, Array, Boxes, cast, escapes, penetration
from ..geometry.plan import Plan
from ..rules.base.roster import Roster, pick
from ..rules.clearance import Contacts

MAX_SHIFT = 0.3
MAX_TURN = np.radians(15)
WALL_GAP = 0.006
MARGIN = 0.004  # pushing leaves this much air
PUSHES = 12


def settle(plan: Plan, contacts: Contacts, sampled: Boxes) -> Boxes:
    """Layouts [B, N], squared, flush, evenly spaced and pushed apart. Fixed pieces stay as they are."""
    return _Settling(plan, contacts, sampled).run()


class _Settling:
    def __init__(self, plan: Plan, contacts: Contacts, sampled: Boxes) -> None:
        self.plan, self.contacts, self.roster = plan, contacts, contacts.roster
        self.sampled = sampled.copy()
        self.sampled.axis[...] = np.exp(1j * np.angle(sampled.axis))
        _choose_sizes(self.sampled, self.roster)
        self.boxes = self.sampled.copy()
        self.everyone = np.arange(len(self.roster))
        self.leader = np.tile(self.everyone, (len(sampled), 1))  # whom each piece moves with
        self.resting = np.zeros(self.leader.shape, bool)

    def run(self) -> Boxes:
        self._square()
        backed = self._flush()
        self._into_corners(backed)
        for bond, arrange in _ARRANGERS.items():
            if len(rows := self.roster.bonded[bond]):
                leader = self.roster.nearest(self.boxes, rows, self.roster.partners)
                arrange(self, rows, leader, pick(self.boxes, leader))
        self._set_down()
        self._set_heights()
        self._push_apart(backed & ~self.resting)
        self._centre_wall_pieces()
        shift = self.boxes.centre - self.sampled.centre
        self.boxes.centre[...] = self.sampled.centre + shift * MAX_SHIFT / np.maximum(abs(shift), MAX_SHIFT)
        if self.plan.ceilings:  # a piece may have been pushed under another part of it
            self._set_heights()
        return self.boxes

    def _move(self, rows: Array, centre: Array, axis: Array, wanted: Array | bool = True) -> Array:
        """Give these pieces the poses that are close enough to how they were sampled, and say which were."""
        boxes, sampled = self.boxes, self.sampled
        turn = (axis * sampled.axis[:, rows].conj()).real
        close = (abs(centre - sampled.centre[:, rows]) <= MAX_SHIFT) & (turn >= np.cos(MAX_TURN))
        shifts, turns = self.roster.shifts[rows], self.roster.turns[rows]
        moved = close & wanted & (turns | (turn > 0.9999))
        boxes.centre[:, rows] = np.where(moved & shifts, centre, boxes.centre[:, rows])
        boxes.axis[:, rows] = np.where(moved & turns, axis, boxes.axis[:, rows])
        return moved & shifts

    def _follow(self, rows: Array, leader: Array, following: Array) -> None:
        self.leader[:, rows] = np.where(following & self.roster.shifts[leader], leader, self.leader[:, rows])

    def _square(self) -> None:
        boxes, walls = self.boxes, self.plan.long_walls
        off = np.angle((boxes.axis[..., None] * walls.axis.conj()) ** 4) / 4
        # Of the walls that it nearly agrees with, a piece follows the long and near one.
        choice = (abs(off) + 0.04 * walls.distance(boxes.centre[..., None]) + 0.06 / walls.width).argmin(axis=2)
        off = np.take_along_axis(off, choice[..., None], axis=2)[..., 0]
        self._move(self.everyone, boxes.centre, boxes.axis * np.exp(-1j * off))

    def _flush(self) -> Array:
        """Back pieces on to the wall behind them, and say which have one."""
        each, walls, roster = self.sampled[:, :, None], self.plan.walls, self.roster
        place = walls.local(each.centre)
        gap = -place.imag - each.depth / 2
        behind = ((each.axis * walls.axis.conj()).real > np.cos(MAX_TURN)) & (abs(place.real) < walls.width / 2 + 0.15)
        overhang = np.maximum(0, abs(place.real) + (each.width - walls.width) / 2)
        misfit = np.where(behind, abs(gap) + 0.3 * overhang, np.inf)
        wall = walls[misfit.argmin(axis=2)]
        place = wall.local(self.sampled.centre)
        hung = roster.mounted[Mount.WALL]
        pull = np.select(
            [roster.stance[Stance.BACKED] | hung, roster.stance[Stance.SQUARE] & roster.solid], [1, 0.16], -1
        )
        centre = wall.world(place.real - 1j * (self.boxes.depth / 2 + WALL_GAP))
        return self._move(self.everyone, centre, wall.axis, misfit.min(axis=2) < pull)

    def _into_corners(self, backed: Array) -> None:
        """Close a gap to the side wall that is too narrow to be of use."""
        if len(rows := np.flatnonzero(self.roster.cornered)):
            boxes = self.boxes[:, rows]
            sides = np.array([-1, 1])[:, None, None] * boxes.axis
            gaps = cast(np.broadcast_to(boxes.centre, sides.shape), sides, self.plan.walls) - boxes.width / 2 - WALL_GAP
            slide = np.where(gaps[0] < gaps[1], gaps[0] * sides[0], gaps[1] * sides[1])
            self._move(rows, boxes.centre + slide, boxes.axis, backed[:, rows])

    def _seat(self, rows: Array, leader: Array, tables: Boxes) -> None:
        """Square each chair to the side that it faces, tuck it in, and space the chairs of a side evenly."""
        chairs = self.boxes[:, rows]
        side = 1j ** np.round(np.angle(chairs.axis * tables.axis.conj()) / (np.pi / 2))
        axis, at_end = tables.axis * side, abs(side.imag) > 0.5
        length, thickness = (np.where(at_end, tables.depth, tables.width), np.where(at_end, tables.width, tables.depth))
        tuck = np.where(self.roster.tucks[rows, leader], 0.36 * np.minimum(chairs.depth, chairs.width), -0.03)
        back = 1j * ((thickness + chairs.depth) / 2 - tuck)
        along = ((chairs.centre - tables.centre) * axis.conj()).real
        squared = self._move(rows, tables.centre + (along + back) * axis, axis)
        evenly = length * _even_shares(along, leader + side.round() / 4)
        spaced = self._move(rows, tables.centre + (evenly + back) * axis, axis)
        self._follow(rows, leader, squared | spaced)

    def _flank(self, rows: Array, leader: Array, beds: Boxes) -> None:
        stands = self.boxes[:, rows]
        side = np.sign(beds.local(stands.centre).real)
        place = side * ((beds.width + stands.width) / 2 + 0.03) + 0.5j * (beds.depth - stands.depth)
        self._follow(rows, leader, self._move(rows, beds.world(place), beds.axis))

    def _line_up(self, rows: Array, leader: Array, partners: Boxes) -> None:
        """Slide a coffee table, a TV stand or a rug sideways on to its partner's centre line."""
        pieces = self.boxes[:, rows]
        aside = partners.local(pieces.centre).real
        parallel = abs((pieces.axis * partners.axis.conj()).real) > 0.9995
        self._move(rows, pieces.centre - aside * partners.axis, pieces.axis, parallel & (abs(aside) < 0.22))

    def _draw_up(self, rows: Array, leader: Array, seats: Boxes) -> None:
        """Close a small gap between a side table and the arm of its seat."""
        tables = self.boxes[:, rows]
        place = seats.local(tables.centre)
        parallel = (tables.axis * seats.axis.conj()).real > 0.9995
        snug = np.sign(place.real) * ((seats.width + tables.width) / 2 + 0.04) + 1j * place.imag
        self._move(rows, seats.world(snug), tables.axis, parallel & (abs(place.imag) < seats.depth / 2))

    def _hang_over(self, rows: Array, leader: Array, tables: Boxes) -> None:
        along = tables.width * _even_shares(tables.local(self.boxes.centre[:, rows]).real, leader)
        self._follow(rows, leader, self._move(rows, tables.world(along), self.boxes.axis[:, rows]))

    def _set_down(self) -> None:
        """Put each small thing that was sampled in the air on the support nearest to it."""
        if not len(rows := np.flatnonzero(self.roster.supports.any(axis=1))):
            return
        leader = self.roster.nearest(self.boxes, rows, self.roster.supports)
        things, supports = self.boxes[:, rows], pick(self.boxes, leader)
        carried = supports.centre - pick(self.sampled, leader).centre
        place = supports.local(self.sampled.centre[:, rows] + carried)
        play = (np.maximum(0, supports.width - things.width) / 2, np.maximum(0, supports.depth - things.depth) / 2)
        x, y = (
            np.where((abs(offset) < 0.12) | (room < 0.15), 0, offset.clip(-room, room))
            for offset, room in zip((place.real, place.imag), play, strict=True)
        )
        aligned = (things.axis * supports.axis.conj()).real > np.cos(MAX_TURN)
        lifted = abs(things.bottom - supports.top) < MAX_SHIFT
        resting = self._move(rows, supports.world(x + 1j * y), np.where(aligned, supports.axis, things.axis), lifted)
        self.boxes.bottom[:, rows] = np.where(resting, supports.top, things.bottom)
        self.resting[:, rows] = resting
        self._follow(rows, leader, resting)

    def _set_heights(self) -> None:
        boxes, roster, ceiling = self.boxes, self.roster, self.plan.ceilings.over(self.boxes)
        hanging, on_wall = roster.mounted[Mount.CEILING], roster.mounted[Mount.WALL]
        # A lamp whose size is free keeps its sampled height above the floor, and gets the cord that this takes.
        corded = hanging & ~roster.sized & roster.movable & (roster.each(lambda kind: kind.bond) == Bond.ABOVE)
        boxes.height[...] = np.where(corded, (ceiling - boxes.bottom.clip(1.5, 2.3)).clip(0.2, None), boxes.height)
        tallest = np.maximum(ceiling, np.minimum(self.plan.height, roster.each(lambda kind: kind.smallest[2]) + 0.02))
        boxes.height[...] = np.where(roster.sized, boxes.height, np.minimum(boxes.height, tallest - 0.02))
        bottom = np.select(
            [hanging, on_wall], [ceiling - boxes.height, boxes.bottom.clip(0.3, ceiling - boxes.height - 0.01)], 0
        )
        boxes.bottom[...] = np.where(roster.shifts & ~self.resting, bottom, boxes.bottom)

    def _centre_wall_pieces(self) -> None:
        """A picture or mirror that hangs nearly over the middle of a piece hangs exactly there."""
        roster = self.roster
        if len(rows := np.flatnonzero(roster.mounted[Mount.WALL] & roster.stance[Stance.BACKED])):
            wide = roster.mounted[Mount.FLOOR] & ~roster.stance[Stance.FREE]
            hung, below = (
                self.boxes[:, rows],
                pick(self.boxes, roster.nearest(self.boxes, rows, np.tile(wide, (len(roster), 1)))),
            )
            aside = hung.local(below.centre).real
            over = (below.distance(hung.centre) < 0.1) & (abs(aside) < 0.15) & (below.top < hung.bottom)
            self._move(rows, hung.world(aside), hung.axis, over & (hung.width < below.width))

    def _push_apart(self, backed: Array) -> None:
        """Resolve overlaps the cheapest way: groups move as one, light ones first, and along their walls."""
        boxes, contacts, count = self.boxes, self.contacts, len(self.roster) + 1
        layout, pair, a, b, allowed = contacts.near(boxes, 0.25)
        facing = ~contacts.is_wall[pair] | (b.local(a.centre).imag < 0.08)  # a wall has no back to push from
        layout, pair, a, b, allowed = layout[facing], pair[facing], a[facing], b[facing], allowed[facing]

        def with_building(values: Array, value: complex) -> Array:
            return np.column_stack([values, np.full(len(boxes), value)]).ravel()

        root = with_building(np.take_along_axis(self.leader, self.leader, axis=1), count - 1)
        root += np.repeat(np.arange(len(boxes)) * count, count)
        ease = with_building(self.roster.shifts / (0.3 + boxes.width * boxes.depth), 0)
        normal = with_building(backed * boxes.front, 0)
        owners = layout * count + contacts.owner[np.stack([contacts.first[pair], contacts.second[pair]])]
        movers = np.where(root[owners[0]] == root[owners[1]], owners, root[owners])  # within a group, each for itself
        own = np.zeros(len(root), complex)
        follows = root != np.arange(len(root))
        start = a.centre.copy(), b.centre.copy()
        shift = own

        for _ in range(PUSHES):
            hit = np.flatnonzero(penetration(a, b) - allowed > -MARGIN / 2)
            if not len(hit):
                break
            depth, direction = escapes(a[hit], b[hit])
            depth += MARGIN - allowed[hit]
            pushed = movers[:, None, hit]
            willing = ease[pushed] * (1 - 0.97 * (direction * normal[pushed].conj()).real ** 2)  # [2, 4, hits]
            total = willing.sum(axis=0) + 1e-9
            best = (depth / np.sqrt(total)).argmin(axis=0), np.arange(len(hit))
            push = (depth.clip(0, MAX_SHIFT) * direction / total)[best] * willing[:, best[0], best[1]] * [[1], [-1]]
            own = own + _strongest(movers[:, hit].ravel(), push.ravel(), len(own))
            shift = own + follows * own[root]
            a.centre[...], b.centre[...] = start[0] + shift[owners[0]], start[1] + shift[owners[1]]
        boxes.centre[...] += shift.reshape(-1, count)[:, :-1]


_ARRANGERS = {
    Bond.SEATED: _Settling._seat,
    Bond.HEAD: _Settling._flank,
    Bond.BEFORE: _Settling._line_up,
    Bond.WATCHED: _Settling._line_up,
    Bond.UNDER: _Settling._line_up,
    Bond.BESIDE: _Settling._draw_up,
    Bond.ABOVE: _Settling._hang_over,
}


def _choose_sizes(boxes: Boxes, roster: Roster) -> None:
    """Keep free sizes within the catalogue's range, and equal within a set."""
    for name in set(roster.names[~roster.sized]):
        fellows = roster.names == name
        kind, free = roster.kinds[fellows.argmax()], np.flatnonzero(fellows & ~roster.sized)
        sizes = boxes.data[:, free][..., SIZE].clip(kind.smallest, kind.largest)
        if kind.in_sets:
            given = np.flatnonzero(fellows & roster.sized)[:1]
            sizes = boxes.data[:, given][..., SIZE] if len(given) else sizes.mean(axis=1, keepdims=True)
        boxes.data[:, free[:, None], SIZE] = sizes.round(2)


def _even_shares(along: Array, group: Array) -> Array:
    """[B, K] from -0.5 to 0.5: even places along a side for the pieces of each group, in their order."""
    together = group[:, :, None] == group[:, None]
    rank = (together & (along[:, :, None] > along[:, None])).sum(axis=2)
    return (rank + 0.5) / together.sum(axis=2) - 0.5


def _strongest(movers: Array, pushes: Array, count: int) -> Array:
    """Each mover's net push. Pushes the same way do not add up: four chairs at one wall need one step back."""
    parts = pushes[:, None].view(float)
    forward, backward = np.zeros((2, count, 2))
    np.maximum.at(forward, movers, parts)
    np.minimum.at(backward, movers, parts)
    return (forward + backward).view(complex)[:, 0]
