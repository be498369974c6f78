"""Seating groups: before a TV or a fireplace, against a wall or floating, L-shaped or face to face."""

import numpy as np

from ...geometry.boxes import Array, Boxes, cast, penetration
from ...layout.room import Piece
from .draft import Draft, Group, WallPoses, size_of

SOFA_GAP = 0.03  # to the wall behind


def place_lounges(draft: Draft) -> None:
    while sofas := draft.wanted("sofa"):
        before = len(draft.pieces)
        stands = draft.wanted("side_table")[: int(draft.rng.choice([0, 1, 2], p=[0.1, 0.3, 0.6]))]
        if not any(_place_sofa(draft, sofas[0], stands[:count]) for count in range(len(stands), -1, -1)):
            draft.stock.remove(sofas[0])
            continue
        sofa = draft.boxes[before]
        table = next(
            (draft.boxes[i] for i, p in enumerate(draft.pieces) if i > before and p.category == "coffee_table"), None
        )
        if table is None:
            table = Boxes.of(sofa.world(-1j * (sofa.depth / 2 + 0.7)), sofa.axis, 0.8, 0.5)
        next_group = bool(draft.wanted("coffee_table")) and len(draft.wanted("sofa")) == 1
        with_tv = any(piece.category == "tv_stand" for piece in draft.pieces[before:])
        for seat in draft.wanted("sofa")[: 1 - next_group] + draft.wanted("armchair")[: 2 if next_group else 4]:
            _gather(draft, seat, sofa, table, with_tv)


def _place_sofa(draft: Draft, sofa: Piece, stands: list[Piece]) -> bool:
    group, (width, depth, _) = Group.of(sofa), size_of(sofa)
    if tables := draft.wanted("coffee_table"):
        group.add(tables[0], -1j * (depth / 2 + draft.rng.uniform(0.37, 0.45) + size_of(tables[0])[1] / 2))
    for side, stand in zip(draft.rng.permutation([-1, 1]), stands, strict=False):
        across, deep, _ = size_of(stand)
        group.add(stand, side * (width / 2 + 0.04 + across / 2) + 0.5j * max(0, depth - deep - 0.2))
    fireplaces, first = draft.standing("fireplace"), not len(draft.standing("sofa"))
    if not first and draft.plan.living_area < 45 and draft.chance(0.7):
        return False  # a sofa that joins no group, in a room too small for two
    screens = draft.wanted("tv_stand")
    if (
        len(fireplaces)
        and first
        and (not screens or draft.chance(0.3))
        and _before_fireplace(draft, group, fireplaces[0])
    ):
        return True
    if screens:
        if _before_tv(draft, group, screens[0]):
            return True
        if stands:  # the TV matters more than a side table
            return False

    def liking(poses: WallPoses) -> Array:
        apart = draft.distance(poses.centre, draft.standing("dining_table", "double_bed", "sofa"))
        return 0.5 * apart + 0.3 * np.minimum(poses.view, 4) - 0.7 * poses.off_middle + _calm(draft, poses.centre)

    return draft.place_at_wall(group, liking, SOFA_GAP)


def _calm(draft: Draft, points: Array) -> Array:
    """Away from the doors, towards the daylight."""
    return 0.5 * draft.distance(points, draft.plan.doors) - 0.12 * draft.distance(points, draft.plan.windows, 6)


def _before_tv(draft: Draft, group: Group, stand: Piece) -> bool:
    """Choose the sofa's place and the TV's together."""
    screen = Group.of(stand)
    screens = draft.wall_poses(screen)
    if not screens:
        return False
    backed = draft.wall_poses(group, SOFA_GAP)
    away = draft.rng.uniform(2.5, 3.3)
    floating = screens.view > away + 1.4
    centre, axis = (screens.centre - 1j * screens.axis * away)[floating], -screens.axis[floating]
    free = draft.fits(group, centre, axis)
    centre, axis = np.append(backed.centre, centre[free]), np.append(backed.axis, axis[free])
    own = np.append(0.9 - 0.25 * backed.off_middle, np.zeros(free.sum())) + _calm(draft, centre)
    own += 0.4 * draft.distance(centre, draft.standing("dining_table", "double_bed", "sofa"))
    if draft.wanted("dining_table", "double_bed", "tv_stand")[1:]:  # leave the other end of the room to them
        own += 0.45 * np.minimum(abs(centre - 1.2j * axis), 3.5)
    for hearth in draft.standing("fireplace"):  # in view from the sofa, and never behind it
        towards = (hearth.centre - centre) * axis.conj()
        own += 4.5 * np.minimum(-towards.imag / abs(towards), 0.7) - 0.8 * abs(towards)
    glare = 2.0 * draft.distance(screens.centre, draft.plan.windows, 0.9)

    seen = (screens.centre - centre[:, None]) * axis.conj()[:, None]
    opposed = (screens.axis * axis.conj()[:, None]).real < -0.93
    near = 1.75 + 0.35 * (len(group.pieces) > 1)
    sofa, tv = np.nonzero(opposed & (-seen.imag > near) & (-seen.imag < 4.4) & (abs(seen.real) < -0.4 * seen.imag))
    seen = seen[sofa, tv]
    _, wall = np.unique(axis.round(3), return_inverse=True)
    scores = own[sofa] + glare[tv] - 2.2 * abs(seen.real) - 0.7 * abs(-seen.imag - 2.9)
    scores += 0.5 * draft.rng.gumbel(size=len(axis))[wall[sofa]]
    for pair in np.argsort(-scores)[:120:12]:
        s, t = sofa[pair], tv[pair]
        sight = Boxes.of(
            (centre[s] + screens.centre[t]) / 2, 1j * axis[s] * seen[pair] / abs(seen[pair]), 0.6, abs(seen[pair]) - 0.8
        )
        if (penetration(sight, Boxes.join([draft.plan.walls, draft.boxes])) > 0).any():
            continue
        whole = Group(list(group.pieces), list(group.boxes), list(group.zones))
        box = whole.add(stand, seen[pair], screens.axis[t] * axis[s].conjugate())
        if penetration(box, Boxes.join(group.boxes)).max() < -0.3 and draft.commit(whole, centre[s], axis[s]):
            draft.zones = Boxes.join([draft.zones, sight, draft.boxes[-1].ahead(0.45, 0.9)])
            return True
    return False


def _before_fireplace(draft: Draft, group: Group, hearth: Boxes) -> bool:
    """Face the fire, or sit at right angles to it."""
    across = float(cast(hearth.centre[None], hearth.front, draft.plan.walls)[0])
    away = np.array([min(3.8, across - size_of(group.pieces[0])[1] / 2 - SOFA_GAP), 2.9, 2.6])
    centre = np.append(-1j * away, [-1.25 - 2.1j, 1.25 - 2.1j])
    axis = np.array([-1, -1, -1, 1j, -1j])
    liking = np.array([1.0, 0.8, 0.5, 0, 0]) + np.array([0, 0, 0, 1, 1]) * (len(draft.wanted("sofa")) > 1)
    return draft.place(group, hearth.world(centre), hearth.axis * axis, liking)


def _gather(draft: Draft, seat: Piece, sofa: Boxes, table: Boxes, with_tv: bool) -> bool:
    """Seat another piece around the table: beside it, across it, or turned in from a far corner."""
    width, depth, _ = size_of(seat)
    middle = complex(sofa.local(table.centre))
    ahead = -float(sofa.depth) / 2 - 0.37 - width / 2
    beside = float(table.width) / 2 + 0.4 + depth / 2
    across = middle.imag - float(table.depth) / 2 - 0.42 - depth / 2
    slots: list[tuple[complex, complex, float]] = [(1j * across, -1, 0.6 if seat.category == "sofa" else -0.5)]
    for side in (-1, 1):
        turn = -1j * side
        for out in (0, 0.15, 0.3, 0.5):
            slots.append((side * (beside + out) + 1j * min(ahead, middle.imag), turn, 1 - abs(out - 0.15)))
            close = max(beside, (float(sofa.width) + depth) / 2 - 0.08) + out
            slots.append((side * close + 1j * (ahead + 0.28), turn, 0.7 - out))
        if seat.category == "armchair":
            slots.append((side * (width / 2 + 0.2) + 1j * across, -1, 0.4))
            slots.append((side * (beside + 0.1) + 1j * (ahead - width - 0.15), turn, -0.6))
            slots.append((side * beside + 1j * (across + 0.2), np.exp(-0.75j * np.pi * side), 0.5))
    centre, axis, liking = map(np.array, zip(*slots, strict=True))
    if with_tv:  # nobody sits with their back to it
        centre, axis, liking = (values[axis != -1] for values in (centre, axis, liking))
    twins = sofa.local(draft.standing(seat.category).centre)
    liking += 2.0 * (abs(centre[:, None] + twins.conj()) < 0.02).any(axis=1)  # a pair mirrors
    return draft.place(Group.of(seat), sofa.world(centre), sofa.axis * axis, liking, whim=0.25)
