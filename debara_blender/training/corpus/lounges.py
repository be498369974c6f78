"""Seating groups: before a TV or a fireplace, against a wall or floating, L-shaped or face to face.

A liking is in points, of which one is a clear preference. Weights and costs are points per metre.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.boxes import Array, Boxes, agreement, cast, penetration
from ...layout.room import Piece
from ...rules.lounge import ARM_GAP, LEG_ROOM
from ...rules.viewing import BEST_DISTANCE, GOOD_DISTANCES, GOOD_SIGHT_WIDTH, GOOD_SLANT
from .draft import Draft, WallPoses
from .group import Group, size_of

SOFA_GAP = 0.03  # to the wall behind
SIDE_TABLE_CHANCES = (0.1, 0.3, 0.6)  # of none, one and two
SIDE_TABLE_SETBACK = 0.1  # from the sofa's back
TWO_GROUP_AREA, ONE_GROUP_CHANCE = 45, 0.7  # a smaller room mostly has no second group
FIRE_OVER_TV_CHANCE = 0.3
NO_TABLE = (0.7, 0.8, 0.5)  # where seats gather with no table: how far before the sofa, how wide, how deep

# A sofa's place.
DOOR_WEIGHT, WINDOW_COST, WINDOW_REACH = 0.5, 0.12, 6
OWN_CORNER_WEIGHT, VIEW_WEIGHT, LONG_VIEW, OFF_MIDDLE_COST = 0.5, 0.3, 4, 0.7

# A sofa and its TV.
FLOATING_DISTANCES = (2.5, 3.3)
BEHIND_A_FLOATING_SOFA = 1.4  # from its middle to the wall
BACKED_LIKING, BACKED_OFF_MIDDLE_COST = 0.9, 0.25
APART_WEIGHT = 0.4
GROUP_MIDDLE, ONE_END_WEIGHT, FAR_END = 1.2, 0.45, 3.5
FIRE_IN_VIEW_LIKING, WELL_IN_VIEW, FIRE_DISTANCE_COST = 4.5, 0.7, 0.8
GLARE_WEIGHT, GLARE_REACH = 2.0, 0.9
OPPOSED = -0.93  # a cosine
ROOM_FOR_TABLES = 0.35  # added to the least distance
OFF_AXIS_COST, DISTANCE_COST, WALL_WHIM = 2.2, 0.7, 0.5
PAIRS_TRIED = slice(0, 120, 12)  # pairs that follow each other in the order are mostly neighbours, and fail alike
SIGHT_ENDS = 0.8  # of the line of sight, taken up by the sofa and the TV themselves
BEFORE_THE_STAND, GROUP_TO_STAND = 0.45, 0.3

# A sofa and a fireplace.
FARTHEST_FROM_FIRE = 3.8
FIRESIDE = 1.25 - 2.1j  # a sofa at right angles, from the hearth

# Further seats.
BESIDE_TABLE, ACROSS_TABLE = 0.4, 0.42  # their leg room
STEPS_OUT, BEST_STEP_OUT = (0, 0.15, 0.3, 0.5), 0.15
PAST_THE_ARM, DRAWN_BACK = 0.08, 0.28  # a seat that closes an L with the sofa
MIRROR_LIKING, MIRRORED = 2.0, 0.02


class _Slot(NamedTuple):
    """A pose in the frame of a sofa or a hearth."""

    centre: complex
    axis: complex
    liking: float


def place_lounges(draft: Draft) -> None:
    while sofas := draft.wanted("sofa"):
        first = len(draft.pieces)
        stands = draft.wanted("side_table")[: int(draft.rng.choice(3, p=SIDE_TABLE_CHANCES))]
        if any(_place_sofa(draft, sofas[0], stands[:count]) for count in range(len(stands), -1, -1)):
            _complete_group(draft, first)
        else:
            draft.stock.remove(sofas[0])


def _complete_group(draft: Draft, first: int) -> None:
    """Bring further seats to the group whose sofa has this index."""
    members = {piece.category: box for piece, box in zip(draft.pieces[first:], draft.boxes[first:], strict=True)}
    sofa = members["sofa"]
    ahead, width, depth = NO_TABLE
    no_table = Boxes.of(sofa.world(-1j * (sofa.depth / 2 + ahead)), sofa.axis, width, depth)
    sofas, armchairs = draft.wanted("sofa"), draft.wanted("armchair")
    another_group_follows = draft.wanted("coffee_table") and len(sofas) == 1
    for seat in armchairs[:2] if another_group_follows else sofas[:1] + armchairs[:4]:
        _gather(draft, seat, sofa, members.get("coffee_table", no_table), with_tv="tv_stand" in members)


def _with_tables(draft: Draft, sofa: Piece, stands: list[Piece]) -> Group:
    group, (width, depth, _) = Group.of(sofa), size_of(sofa)
    for table in draft.wanted("coffee_table")[:1]:
        leg_room = draft.rng.uniform(*LEG_ROOM)
        group.add(table, -1j * (depth / 2 + leg_room + size_of(table)[1] / 2))
    for side, stand in zip(draft.rng.permutation([-1, 1]), stands, strict=False):
        stand_width, stand_depth, _ = size_of(stand)
        across = side * (width / 2 + ARM_GAP + stand_width / 2)
        back = max(0, depth - stand_depth - 2 * SIDE_TABLE_SETBACK) / 2
        group.add(stand, across + 1j * back)
    return group


def _place_sofa(draft: Draft, sofa: Piece, stands: list[Piece]) -> bool:
    group = _with_tables(draft, sofa, stands)
    first = not len(draft.standing("sofa"))
    if not first and draft.plan.living_area < TWO_GROUP_AREA and draft.chance(ONE_GROUP_CHANCE):
        return False
    fireplaces, screens = draft.standing_that(lambda kind: kind.focal), draft.wanted("tv_stand")
    by_the_fire = first and len(fireplaces) and (not screens or draft.chance(FIRE_OVER_TV_CHANCE))
    if by_the_fire and _before_fireplace(draft, group, fireplaces[0]):
        return True
    if screens and _before_tv(draft, group, screens[0]):
        return True
    if screens and stands:  # the TV matters more than a side table
        return False

    def liking(poses: WallPoses) -> Array:
        own_corner = OWN_CORNER_WEIGHT * _from_other_groups(draft, poses.centre)
        view = VIEW_WEIGHT * np.minimum(poses.view, LONG_VIEW)
        return own_corner + view - OFF_MIDDLE_COST * poses.off_middle + _calm(draft, poses.centre)

    return draft.place_at_wall(group, liking, SOFA_GAP)


def _from_other_groups(draft: Draft, points: Array) -> Array:
    return draft.distance(points, draft.standing("dining_table", "double_bed", "sofa"))


def _calm(draft: Draft, points: Array) -> Array:
    """Away from the doors, towards the daylight."""
    to_door = draft.distance(points, draft.plan.doors)
    to_window = draft.distance(points, draft.plan.windows, WINDOW_REACH)
    return DOOR_WEIGHT * to_door - WINDOW_COST * to_window


def _sofa_poses(draft: Draft, group: Group, screens: WallPoses) -> tuple[Array, Array, Array]:
    """Centres, axes and likings: against a wall, or floating before one of the TV's places."""
    backed = draft.wall_poses(group, SOFA_GAP)
    away = draft.rng.uniform(*FLOATING_DISTANCES)
    deep_enough = screens.view > away + BEHIND_A_FLOATING_SOFA
    centre = (screens.centre - 1j * screens.axis * away)[deep_enough]
    axis = -screens.axis[deep_enough]
    free = draft.fits(group, centre, axis)
    centre, axis = np.append(backed.centre, centre[free]), np.append(backed.axis, axis[free])

    at_a_wall = BACKED_LIKING - BACKED_OFF_MIDDLE_COST * backed.off_middle
    liking = np.append(at_a_wall, np.zeros(free.sum())) + _calm(draft, centre)
    liking += APART_WEIGHT * _from_other_groups(draft, centre)
    if draft.wanted("dining_table", "double_bed", "tv_stand")[1:]:  # leave the other end of the room to them
        off_centre = abs(centre - 1j * GROUP_MIDDLE * axis)
        liking += ONE_END_WEIGHT * np.minimum(off_centre, FAR_END)
    for hearth in draft.standing_that(lambda kind: kind.focal):
        towards = (hearth.centre - centre) * axis.conj()
        in_view = np.minimum(-towards.imag / abs(towards), WELL_IN_VIEW)
        liking += FIRE_IN_VIEW_LIKING * in_view - FIRE_DISTANCE_COST * abs(towards)
    return centre, axis, liking


def _before_tv(draft: Draft, group: Group, stand: Piece) -> bool:
    """Choose the sofa's place and the TV's together."""
    if not (screens := draft.wall_poses(Group.of(stand))):
        return False
    centre, axis, sofa_liking = _sofa_poses(draft, group, screens)
    away_from_glare = GLARE_WEIGHT * draft.distance(screens.centre, draft.plan.windows, GLARE_REACH)

    seen = (screens.centre - centre[:, None]) * axis.conj()[:, None]  # [sofa, TV], in the sofa's frame
    off_axis, distance = abs(seen.real), -seen.imag
    nearest, farthest = GOOD_DISTANCES
    nearest += ROOM_FOR_TABLES * (len(group.pieces) > 1)
    opposed = agreement(screens.axis, axis[:, None]) < OPPOSED
    well_seen = opposed & (distance > nearest) & (distance < farthest) & (off_axis < GOOD_SLANT * distance)
    sofas, tvs = pairs = np.nonzero(well_seen)

    scores = sofa_liking[sofas] + away_from_glare[tvs]
    scores -= OFF_AXIS_COST * off_axis[pairs]
    scores -= DISTANCE_COST * abs(distance[pairs] - BEST_DISTANCE)
    _, wall = np.unique(axis.round(3), return_inverse=True)
    scores += WALL_WHIM * draft.rng.gumbel(size=len(axis))[wall[sofas]]
    tried = np.argsort(-scores)[PAIRS_TRIED]
    return any(
        _commit_with_tv(draft, group, centre[sofa], axis[sofa], stand, seen[sofa, tv], screens.axis[tv])
        for sofa, tv in zip(sofas[tried], tvs[tried], strict=True)
    )


def _commit_with_tv(
    draft: Draft, group: Group, centre: complex, axis: complex, stand: Piece, seen: complex, stand_axis: complex
) -> bool:
    """`seen` is the stand's place in the sofa's frame. The line between the two is kept free."""
    line = seen * axis
    sight = Boxes.of(centre + line / 2, 1j * line / abs(line), GOOD_SIGHT_WIDTH, abs(line) - SIGHT_ENDS)
    if (penetration(sight, Boxes.join([draft.plan.walls, draft.boxes])) > 0).any():
        return False
    whole = group.copy()
    box = whole.add(stand, seen, stand_axis * axis.conjugate())
    if penetration(box, Boxes.join(group.boxes)).max() >= -GROUP_TO_STAND or not draft.commit(whole, centre, axis):
        return False
    draft.zones = Boxes.join([draft.zones, sight, draft.boxes[-1].ahead(BEFORE_THE_STAND, 0.9)])
    return True


def _before_fireplace(draft: Draft, group: Group, hearth: Boxes) -> bool:
    """Face the fire, or sit at right angles to it, which suits a pair of sofas."""
    to_far_wall = float(cast(hearth.centre[None], hearth.front, draft.plan.walls)[0])
    backed = to_far_wall - size_of(group.pieces[0])[1] / 2 - SOFA_GAP
    a_pair = len(draft.wanted("sofa")) > 1
    slots = [
        _Slot(-1j * min(FARTHEST_FROM_FIRE, backed), -1, liking=1.0),
        _Slot(-2.9j, -1, liking=0.8),
        _Slot(-2.6j, -1, liking=0.5),
        _Slot(-FIRESIDE.conjugate(), 1j, liking=a_pair),
        _Slot(FIRESIDE, -1j, liking=a_pair),
    ]
    centre, axis, liking = map(np.array, zip(*slots, strict=True))
    return draft.place(group, hearth.world(centre), hearth.axis * axis, liking)


def _slots_round(table: Boxes, sofa: Boxes, seat: Piece) -> list[_Slot]:
    """Beside the table, across it, or turned in from a far corner."""
    width, depth, _ = size_of(seat)
    table_middle = float(sofa.local(table.centre).imag)
    clear_of_sofa = -float(sofa.depth) / 2 - LEG_ROOM[0] - width / 2
    beside = float(table.width) / 2 + BESIDE_TABLE + depth / 2
    past_the_arm = max(beside, (float(sofa.width) + depth) / 2 - PAST_THE_ARM)
    across = table_middle - float(table.depth) / 2 - ACROSS_TABLE - depth / 2

    slots = [_Slot(1j * across, -1, liking=0.6 if seat.kind.is_sofa else -0.5)]
    for side in (-1, 1):
        inwards = -1j * side
        for out in STEPS_OUT:
            at_table = side * (beside + out) + 1j * min(clear_of_sofa, table_middle)
            closing_an_l = side * (past_the_arm + out) + 1j * (clear_of_sofa + DRAWN_BACK)
            slots.append(_Slot(at_table, inwards, liking=1 - abs(out - BEST_STEP_OUT)))
            slots.append(_Slot(closing_an_l, inwards, liking=0.7 - out))
        if not seat.kind.is_sofa:
            one_of_two_across = side * (width / 2 + 0.2) + 1j * across
            second_in_a_row = side * (beside + 0.1) + 1j * (clear_of_sofa - width - 0.15)
            far_corner = side * beside + 1j * (across + 0.2)
            slots.append(_Slot(one_of_two_across, -1, liking=0.4))
            slots.append(_Slot(second_in_a_row, inwards, liking=-0.6))
            slots.append(_Slot(far_corner, np.exp(-0.75j * np.pi * side), liking=0.5))
    return slots


def _gather(draft: Draft, seat: Piece, sofa: Boxes, table: Boxes, with_tv: bool) -> bool:
    slots = _slots_round(table, sofa, seat)
    if with_tv:  # nobody sits with their back to it
        slots = [slot for slot in slots if slot.axis != -1]
    centre, axis, liking = map(np.array, zip(*slots, strict=True))
    mirror_images = -sofa.local(draft.standing(seat.category).centre).conj()
    liking += MIRROR_LIKING * (abs(centre[:, None] - mirror_images) < MIRRORED).any(axis=1)
    return draft.place(Group.of(seat), sofa.world(centre), sofa.axis * axis, liking, whim=0.25)
