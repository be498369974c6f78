"""Tables with their chairs: dining tables centred or against a wall, desks by the light.

Weights and costs are points of liking per metre.
"""

import math
from typing import NamedTuple

import numpy as np

from ...geometry.boxes import Array, Boxes
from ...layout.room import Piece
from ...rules.base.bonds import even_share
from ...rules.seating import ELBOW, GOOD_TUCKS, STAND_OFF
from .draft import Draft, WallPoses
from .group import Group, size_of

# A dining table and its chairs.
FEW_CHAIRS, AT_A_WALL_CHANCE = 3, 0.6  # a table with no more often stands against a wall
MOST_AT_A_WALL = 5  # chairs, with a long side to the wall
ROOMY_BEHIND, SOME_BEHIND, TIGHT_BEHIND = 0.5, 0.3, 0.12  # free floor behind a chair
NEARLY_SQUARE = 1.25  # width over depth
PLACE_SETTING, TO_THE_ENDS_CHANCE = 0.62, 0.6  # with less of the table's edge each, six often use the ends

# Its place in the open.
LEAST_TO_WALLS = 0.75  # from its middle
OPEN_WEIGHT, WIDE_OPEN = 2.5, 1.9
APART_WEIGHT = 1.2
DOOR_WEIGHT, DOOR_REACH = 0.4, 2.5
WINDOW_COST, WINDOW_REACH = 0.1, 5
KITCHEN_COST, KITCHEN_REACH = 0.4, 6
ONE_END_WEIGHT, FAR_END, OFF_CENTRE_COST = 0.6, 3.5, 0.35
CHAIR_BAND, CORNER_WEIGHT, CORNER_REACH = 0.5, 0.8, 0.8
# And at a wall.
WALL_WINDOW_COST, OFF_MIDDLE_COST = 0.3, 0.3

# Desks.
FACE_TO_FACE_CHANCE, DESK_GAP = 0.4, 0.01
BEFORE_A_BARE_DESK, BEHIND_ITS_SEAT, SEAT_ZONE_WIDTH = 0.55, 0.25, 0.8
DAYLIGHT_COST, SHADE_WEIGHT = 0.7, 0.2  # a desk goes to the window, a piano or dressing table from it
ROW_COST, ELBOW_ROOM_WEIGHT, CORNER_LIKING = 0.4, 0.4, 0.4
FREE_DESK_AREA, FREE_DESK_CHANCE = 9, 0.45
BEFORE_A_FREE_DESK, BEHIND_A_FREE_DESK, FREE_DESK_DOOR_WEIGHT = 0.8, 0.5, 0.5


class _Sides(NamedTuple):
    """How many chairs go at each side of a table."""

    front: int
    back: int
    left: int
    right: int


def place_dining_tables(draft: Draft) -> None:
    for table in draft.wanted("dining_table"):
        chairs = draft.wanted("dining_chair")
        chairs = chairs[: math.ceil(len(chairs) / len(draft.wanted("dining_table")))]
        while not _place_dining_table(draft, table, chairs) and len(chairs) > FEW_CHAIRS:
            chairs = chairs[:-2]


def _place_dining_table(draft: Draft, table: Piece, chairs: list[Piece]) -> bool:
    tuck = draft.rng.uniform(*GOOD_TUCKS)
    if len(chairs) <= FEW_CHAIRS and draft.chance(AT_A_WALL_CHANCE) and _against_wall(draft, table, chairs, tuck):
        return True
    centre, axis = draft.floor_poses()
    in_the_open = draft.distance(centre, draft.plan.walls) > LEAST_TO_WALLS
    centre, axis = centre[in_the_open], axis[in_the_open]
    liking = _liking_in_the_open(draft, table, centre, axis)
    for behind in (ROOMY_BEHIND, SOME_BEHIND, TIGHT_BEHIND):
        group = _seated(table, chairs, tuck, behind, _seating(draft, table, chairs, ends=2))
        if group and draft.place(group, centre, axis, liking, whim=0.04):
            return True
    return _against_wall(draft, table, chairs, tuck)


def _liking_in_the_open(draft: Draft, table: Piece, centre: Array, axis: Array) -> Array:
    plan = draft.plan
    others = draft.standing("sofa", "tv_stand", "coffee_table", "armchair", "double_bed", "dining_table")
    liking = OPEN_WEIGHT * draft.distance(centre, plan.walls, WIDE_OPEN)
    liking += APART_WEIGHT * draft.distance(centre, others)
    from_doors = DOOR_WEIGHT * draft.distance(centre, plan.doors, DOOR_REACH)
    liking += from_doors - WINDOW_COST * draft.distance(centre, plan.windows, WINDOW_REACH)
    liking -= KITCHEN_COST * draft.distance(centre, draft.standing_that(lambda kind: kind.is_kitchen), KITCHEN_REACH)
    if draft.wanted("sofa"):  # a lounge is still to come, so the table takes one end of the room
        liking += ONE_END_WEIGHT * np.minimum(abs(centre), FAR_END)
    elif not len(others):
        liking -= OFF_CENTRE_COST * abs(centre)

    # Room at the corners turns it along the room.
    width, depth, _ = size_of(table)
    corners = Boxes.of(centre, axis, width + 2 * CHAIR_BAND, depth + 2 * CHAIR_BAND).corners()
    corner_room = draft.distance(corners.ravel(), plan.walls, CORNER_REACH).reshape(-1, 4).mean(axis=1)
    return liking + CORNER_WEIGHT * corner_room


def _seating(draft: Draft, table: Piece, chairs: list[Piece], ends: int) -> _Sides:
    """With at most so many at the ends."""
    width, depth, _ = size_of(table)
    count = len(chairs)
    widest = max((size_of(chair)[0] for chair in chairs), default=1)
    too_many = count > 2 * (width // (widest + ELBOW))
    tight = count >= 6 and width / (count // 2) < PLACE_SETTING
    crowded = too_many or (tight and draft.chance(TO_THE_ENDS_CHANCE))
    one_a_side = count == 4 and width < NEARLY_SQUARE * depth
    at_ends = min(ends, 1 if count % 2 else 2 if crowded or one_a_side else 0)
    at_sides = count - at_ends
    return _Sides(math.ceil(at_sides / 2), at_sides // 2, int(at_ends > 0), int(at_ends > 1))


def _seated(
    table: Piece, chairs: list[Piece], tuck: float, behind: float, counts: _Sides, turn: complex = 1
) -> Group | None:
    """The table with chairs evenly spaced along its sides, if they have room."""
    group, (width, depth, _), waiting = Group(), size_of(table), list(chairs)
    group.add(table, axis=turn)
    sides = ((-1j, width, depth), (1j, width, depth), (-1, depth, width), (1, depth, width))
    for count, (outward, length, thickness) in zip(counts, sides, strict=True):
        for place in range(count):
            chair = waiting.pop()
            out = thickness / 2 + size_of(chair)[1] / 2 - tuck * min(size_of(chair)[:2])
            along = length * float(even_share(place, count))
            box = group.add(chair, (out + 1j * along) * outward * turn, -1j * outward * turn)
            behind_it = complex(box.world(0.5j * (box.depth + behind)))
            group.keep_free(behind_it, float(box.width), behind, complex(box.axis))
    return group if group.apart(slice(1, None)) else None


def _against_wall(draft: Draft, table: Piece, chairs: list[Piece], tuck: float) -> bool:
    """With an end to the wall, or a long side if the chairs allow it."""
    patterns = [_seated(table, chairs, tuck, SOME_BEHIND, _seating(draft, table, chairs, ends=1), turn=1j)]
    if len(chairs) <= MOST_AT_A_WALL:
        at_each_end = int(len(chairs) >= 2)
        sides = _Sides(len(chairs) - 2 * at_each_end, 0, at_each_end, at_each_end)
        patterns.insert(int(draft.chance(0.5)), _seated(table, chairs, tuck, SOME_BEHIND, sides))

    def liking(poses: WallPoses) -> Array:
        to_window = draft.distance(poses.centre, draft.plan.windows)
        return draft.elbow_room(poses.centre) - WALL_WINDOW_COST * to_window - OFF_MIDDLE_COST * poses.off_middle

    return any(group and draft.place_at_wall(group, liking) for group in patterns)


def place_desks(draft: Draft) -> None:
    """Desks, dressing tables and pianos, each with its seat."""
    desks, chairs = draft.wanted("desk"), draft.wanted("office_chair")
    if min(len(desks), len(chairs)) > 1 and draft.chance(FACE_TO_FACE_CHANCE):
        pair = Group()
        for side, desk, chair in zip((1, -1), desks, chairs, strict=False):
            _workplace(draft, pair, desk, chair, side * (size_of(desk)[1] + DESK_GAP) / 2, 1j * side)
        draft.place_at_wall(pair, lambda poses: -draft.distance(poses.centre, draft.plan.windows))
    for desk in draft.wanted("desk", "dressing_table", "piano"):
        seats = draft.wanted("stool")
        if desk.kind.worked_at:
            seats = draft.wanted("office_chair") or draft.wanted("dining_chair") or seats
        _place_desk(draft, desk, seats[0] if seats else None)


def _workplace(
    draft: Draft, group: Group, desk: Piece, seat: Piece | None, centre: complex = 0, axis: complex = 1
) -> Group:
    box = group.add(desk, centre, axis)
    reach = BEFORE_A_BARE_DESK
    if seat:
        width, depth, _ = size_of(seat)
        tucks = desk.category in seat.kind.tucks_under
        tuck = draft.rng.uniform(*GOOD_TUCKS) * min(width, depth) if tucks else -STAND_OFF
        out = (box.depth + depth) / 2 - tuck
        group.add(seat, complex(box.world(-1j * out)), -axis)
        reach = depth - tuck + BEHIND_ITS_SEAT
    group.zones.append(box.ahead(reach, min(0.9, SEAT_ZONE_WIDTH / float(box.width))))
    return group


def _place_desk(draft: Draft, desk: Piece, seat: Piece | None) -> None:
    for_work, fellows = desk.kind.worked_at, draft.standing(desk.category)

    def liking(poses: WallPoses) -> Array:
        light = draft.distance(poses.centre, draft.plan.windows) * (-DAYLIGHT_COST if for_work else SHADE_WEIGHT)
        in_a_row = -ROW_COST * draft.distance(poses.centre, fellows) * for_work
        return light + in_a_row + ELBOW_ROOM_WEIGHT * draft.elbow_room(poses.centre) + CORNER_LIKING * poses.in_corner

    if for_work and seat and _stand_free(draft, desk, seat):
        return
    sideways = _workplace(draft, Group(), desk, seat, axis=draft.rng.choice([1j, -1j]))
    if not draft.place_at_wall(_workplace(draft, Group(), desk, seat), liking) and for_work:
        draft.place_at_wall(sideways, liking)


def _stand_free(draft: Draft, desk: Piece, seat: Piece) -> bool:
    """A room that is there for its desk often has it stand free, so that the sitter looks into the room."""
    rivals = len(draft.wanted("desk")[1:]) + len(draft.standing("double_bed", "single_bed", "sofa", "desk"))
    if rivals or draft.plan.living_area <= FREE_DESK_AREA or not draft.chance(FREE_DESK_CHANCE):
        return False
    width, depth, _ = size_of(desk)
    group = _workplace(draft, Group(), desk, seat, axis=-1)
    group.keep_free(-0.5j * (depth + BEFORE_A_FREE_DESK), width, BEFORE_A_FREE_DESK)

    def liking(poses: WallPoses) -> Array:
        return FREE_DESK_DOOR_WEIGHT * draft.distance(poses.centre, draft.plan.doors) - poses.off_middle

    return draft.place_at_wall(group, liking, BEHIND_A_FREE_DESK)
