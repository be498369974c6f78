"""Pieces that stand alone: storage and plumbing along the walls, then whatever fills the gaps.

Weights and costs are points of liking per metre.
"""

import numpy as np

from ...catalogue.traits import Bond, Stance
from ...geometry.boxes import Array, Boxes, agreement
from ...layout.room import Piece
from ...rules.lounge import ARM_GAP
from ...rules.walls import WALL_GAP
from .draft import Draft, WallPoses
from .group import Group, size_of

# Along a wall.
BESIDE_A_TOILET = 0.05  # beyond the elbow room that it needs
BEFORE_A_BATH, BATH_ENTRY = 0.55, 0.4  # free floor, and the share of its length that has it
SMALL_ROOM, SMALL_ROOM_CORNER_CHANCE, CORNER_CHANCE = 18, 0.45, 0.15
NEEDED_CORNER_LIKING, CORNER_LIKING, OFF_MIDDLE_COST = 3.0, 1.2, 0.9
ELBOW_ROOM_WEIGHT, FRIEND_COST, FRIEND_REACH = 0.6, 0.5, 6
WINDOW_WEIGHT, WINDOW_REACH = 1.6, 0.6
ROW_LIKING, IN_LINE, IN_A_ROW = 2.5, 0.99, 0.1
OUT_OF_VIEW_COST, VIEW_FROM_BED = 1.5, 4.0

# Beside or before a seat.
TABLE_SETBACKS, LAMP_SETBACKS, SETBACK_LIKINGS = (0.1, 0.02, 0.3), (0.0, 0.1, 0.2), (1.0, 0.3, 0)
SPREAD_WEIGHT, WALL_REACH = 0.3, 1.0
BEFORE_AN_ARMCHAIR, AT_A_TABLES_END = 0.36, 0.25

# In a nook.
NOOK_CORNER_LIKING, NOOK_END_COST, NOOK_SPREAD_WEIGHT = 1.6, 0.8, 0.8
NOOK_DOOR_WEIGHT, NOOK_DOOR_REACH, NOOK_ELBOW_ROOM_WEIGHT = 0.3, 2, 0.5
NOOK_FRIEND_COST, NOOK_DAYLIGHT_COST, NOOK_REACH = 0.6, 0.2, 4
LOOSE_GAP = 0.05  # behind a chair, lamp or plant
DIAGONAL_CHANCE, DIAGONAL_WALL, DIAGONAL_GAP = 0.6, 1.2, 0.04
A_REAL_CORNER, CORNER_TO_DOOR, DIAGONAL_DAYLIGHT_COST = 0.1, 1, 0.4


def place_against_walls(draft: Draft, least_importance: int = 0) -> None:
    waiting = [p for p in draft.stock if p.kind.stance is Stance.BACKED and p.kind.stands_on_floor]
    for piece in sorted(waiting, key=lambda p: -size_of(p)[0] * size_of(p)[1] * p.kind.importance):
        goes_with_a_sofa = piece.kind.bond is Bond.WATCHED and draft.listed.intersection(piece.kind.partners)
        if piece.kind.importance >= least_importance and not piece.kind.is_bed and not goes_with_a_sofa:
            _against_wall(draft, piece)


def _against_wall(draft: Draft, piece: Piece) -> None:
    group, (width, depth, _), kind = Group.of(piece), size_of(piece), piece.kind
    if kind.elbow_room:
        group.keep_free(-0.3j, width + 2 * kind.elbow_room + 2 * BESIDE_A_TOILET, depth + 0.2)
    if piece.category == "bathtub":
        group.zones.append(group.boxes[0].ahead(BEFORE_A_BATH, BATH_ENTRY))
    corner_chance = SMALL_ROOM_CORNER_CHANCE if draft.plan.living_area < SMALL_ROOM else CORNER_CHANCE
    cornered = kind.cornered or draft.chance(corner_chance)
    twins, friends = draft.standing(piece.category), draft.standing(*kind.likes_near)

    def liking(poses: WallPoses) -> Array:
        if cornered:
            score = (NEEDED_CORNER_LIKING if kind.cornered else CORNER_LIKING) * poses.in_corner - poses.to_end
        else:
            score = -OFF_MIDDLE_COST * poses.off_middle
        elbow_room = ELBOW_ROOM_WEIGHT * draft.elbow_room(poses.centre)
        score += elbow_room - FRIEND_COST * draft.distance(poses.centre, friends, FRIEND_REACH)
        score += WINDOW_WEIGHT * draft.distance(poses.centre, draft.plan.windows, depth / 2 + WINDOW_REACH)
        in_line = agreement(twins.axis, poses.axis[:, None]) > IN_LINE
        adjoining = twins.distance(poses.centre[:, None]) < width / 2 + IN_A_ROW
        score += ROW_LIKING * (in_line & adjoining).any(axis=1)
        if kind.bond is Bond.WATCHED:  # with no sofa, it is watched from the bed
            views = draft.standing_that(lambda other: other.is_bed).ahead(VIEW_FROM_BED, 0.05)
            score -= OUT_OF_VIEW_COST * draft.distance(poses.centre, views)
        return score

    draft.place_at_wall(group, liking)


def fill_gaps(draft: Draft) -> None:
    """Seats, small tables, lamps and plants that no group has taken."""
    waiting = [p for p in draft.stock if p.kind.stance is not Stance.BACKED and p.kind.stands_on_floor]
    for piece in sorted(waiting, key=lambda p: -p.kind.importance):
        kind, seats = piece.kind, draft.standing_that(lambda other: other.is_lounge_seat)
        partnered = len(draft.standing(*kind.partners, *kind.stand_ins))
        if kind.bond is Bond.BESIDE and partnered:
            beds = draft.standing_that(lambda other: other.is_bed)
            _beside(draft, piece, seats if len(seats) else beds, TABLE_SETBACKS)
        elif partnered or draft.listed.intersection(kind.partners) or kind.is_sofa or kind.has_chairs:
            continue  # there was no room for it in its pattern, or for its partner
        elif (kind.is_footrest or kind.bond is Bond.BEFORE) and _before_seat(draft, piece):
            continue
        elif not (piece.category == "floor_lamp" and _beside(draft, piece, seats, LAMP_SETBACKS)):
            _in_a_nook(draft, piece)


def _beside(draft: Draft, piece: Piece, seats: Boxes, setbacks: tuple[float, ...]) -> bool:
    width, depth, _ = size_of(piece)
    seats = seats[:, None, None]
    across = np.array([[-1], [1]]) * ((seats.width + width) / 2 + ARM_GAP)
    back = (seats.depth - depth) / 2 - np.array(setbacks)
    poses = np.broadcast_arrays(seats.world(across + 1j * back), seats.axis, np.array(SETBACK_LIKINGS))
    centre, axis, liking = (values.flatten() for values in poses)
    liking += SPREAD_WEIGHT * draft.distance(centre, draft.standing(piece.category))
    liking -= draft.distance(centre, draft.plan.walls, WALL_REACH)
    return draft.place(Group.of(piece), centre, axis, liking, whim=0.2)


def _before_seat(draft: Draft, piece: Piece) -> bool:
    width, depth, _ = size_of(piece)
    seats, tables = draft.standing("armchair"), draft.standing("coffee_table")
    centre = [seats.world(-1j * ((seats.depth + depth) / 2 + BEFORE_AN_ARMCHAIR))]
    centre += [tables.world(side * ((tables.width + width) / 2 + AT_A_TABLES_END)) for side in (-1, 1)]
    return draft.place(Group.of(piece), np.concatenate(centre), np.concatenate([seats.axis, tables.axis, tables.axis]))


def _in_a_nook(draft: Draft, piece: Piece) -> None:
    """In a corner if one is free, else next to other furniture."""
    kind, plan = piece.kind, draft.plan
    friends, twins = draft.standing(*kind.likes_near), draft.standing(piece.category)

    def liking(poses: WallPoses) -> Array:
        score = NOOK_CORNER_LIKING * poses.in_corner - NOOK_END_COST * np.minimum(poses.to_end, 1)
        score += NOOK_SPREAD_WEIGHT * draft.distance(poses.centre, twins)
        from_doors = NOOK_DOOR_WEIGHT * draft.distance(poses.centre, plan.doors, NOOK_DOOR_REACH)
        score += from_doors + NOOK_ELBOW_ROOM_WEIGHT * draft.elbow_room(poses.centre)
        score -= NOOK_FRIEND_COST * draft.distance(poses.centre, friends, NOOK_REACH)
        return score - NOOK_DAYLIGHT_COST * draft.distance(poses.centre, plan.windows, NOOK_REACH) * kind.likes_daylight

    if not (kind.is_lounge_seat and draft.chance(DIAGONAL_CHANCE) and _across_a_corner(draft, piece)):
        draft.place_at_wall(Group.of(piece), liking, LOOSE_GAP if kind.see_through or kind.has_backrest else WALL_GAP)


def _across_a_corner(draft: Draft, seat: Piece) -> bool:
    """Turned to face the room."""
    plan, (width, depth, _) = draft.plan, size_of(seat)
    walls = plan.walls[plan.walls.width > DIAGONAL_WALL]
    inset = (width + depth) / 2 / np.sqrt(2) + DIAGONAL_GAP
    centre = np.concatenate([walls.world(side * (walls.width / 2 - inset) - 1j * inset) for side in (-1, 1)])
    axis = np.concatenate([walls.axis * np.exp(-0.25j * np.pi * side) for side in (-1, 1)])
    corner = centre + 1j * axis * inset * np.sqrt(2)
    nook = (draft.distance(corner, plan.walls) < A_REAL_CORNER) & (draft.distance(corner, plan.doors) > CORNER_TO_DOOR)
    liking = -DIAGONAL_DAYLIGHT_COST * draft.distance(centre[nook], plan.windows)
    return draft.place(Group.of(seat), centre[nook], axis[nook], liking)
