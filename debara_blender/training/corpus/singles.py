"""Pieces that stand alone: storage and plumbing along the walls, then whatever fills the gaps."""

import numpy as np

from ...catalogue.categories import BEDS, SEATS
from ...catalogue.lists import stands_on_floor
from ...catalogue.traits import Bond, Stance
from ...geometry.boxes import Array, Boxes
from ...layout.room import Piece
from .draft import WALL_GAP, Draft, Group, WallPoses, size_of

# What each piece likes to be near.
_NEAR = {
    "sideboard": ("dining_table",),
    "cabinet": ("dining_table",),
    "filing_cabinet": ("desk",),
    "bookshelf": ("desk", "armchair", "sofa"),
    "floor_lamp": SEATS,
    "bin": ("desk", "toilet", "basin"),
}


def place_against_walls(draft: Draft, least_importance: int = 0) -> None:
    waiting = [p for p in draft.stock if p.kind.stance is Stance.BACKED and stands_on_floor(p.category)]
    for piece in sorted(waiting, key=lambda p: -size_of(p)[0] * size_of(p)[1] * p.kind.importance):
        unseen = piece.kind.bond is Bond.WATCHED and "sofa" in draft.listed
        if piece.kind.importance >= least_importance and piece.category not in BEDS and not unseen:
            _against_wall(draft, piece)


def _against_wall(draft: Draft, piece: Piece) -> None:
    group, (width, depth, _) = Group.of(piece), size_of(piece)
    if piece.kind.elbow_room:
        group.keep_free(-0.3j, width + 2 * piece.kind.elbow_room + 0.1, depth + 0.2)
    if piece.category == "bathtub":
        group.zones.append(group.boxes[0].ahead(0.55, 0.4))
    cornered = piece.kind.cornered or draft.chance(0.45 if draft.plan.living_area < 18 else 0.15)
    twins, friends = draft.standing(piece.category), draft.standing(*_NEAR.get(piece.category, ()))

    def liking(poses: WallPoses) -> Array:
        score = (
            (3.0 if piece.kind.cornered else 1.2) * poses.in_corner - 1.0 * poses.to_end
            if cornered
            else -0.9 * poses.off_middle
        )
        score += 0.6 * draft.elbow_room(poses.centre) - 0.5 * draft.distance(poses.centre, friends, 6)
        score += 1.6 * draft.distance(poses.centre, draft.plan.windows, depth / 2 + 0.6)
        in_line = (twins.axis * poses.axis.conj()[:, None]).real > 0.99
        score += 2.5 * (in_line & (twins.distance(poses.centre[:, None]) < width / 2 + 0.1)).any(axis=1)
        if piece.category == "tv_stand":  # with no sofa, it is watched from the bed
            beds = draft.standing(*BEDS)
            score -= 1.5 * draft.distance(poses.centre, beds.ahead(4.0, 0.05))
        return score

    draft.place_at_wall(group, liking)


def fill_gaps(draft: Draft) -> None:
    """Seats, small tables, lamps and plants that no group has taken."""
    waiting = [p for p in draft.stock if p.kind.stance is not Stance.BACKED and stands_on_floor(p.category)]
    for piece in sorted(waiting, key=lambda p: -p.kind.importance):
        partnered = len(draft.standing(*piece.kind.partners, *piece.kind.stand_ins))
        if piece.category == "side_table" and partnered:
            _beside(draft, piece, draft.standing(*SEATS) if len(draft.standing(*SEATS)) else draft.standing(*BEDS))
        elif partnered or draft.listed & {*piece.kind.partners} or piece.category in ("sofa", "desk", "dining_table"):
            continue  # there was no room for it in its pattern, or for its partner
        elif piece.category in ("ottoman", "coffee_table") and _before_seat(draft, piece):
            continue
        elif not (piece.category == "floor_lamp" and _beside(draft, piece, draft.standing(*SEATS))):
            _in_a_nook(draft, piece)


def _beside(draft: Draft, piece: Piece, seats: Boxes) -> bool:
    width, depth, _ = size_of(piece)
    seats = seats[:, None, None]
    setback = np.array([0.1, 0.02, 0.3]) if piece.category == "side_table" else np.array([0.0, 0.1, 0.2])
    across = np.array([[-1], [1]]) * ((seats.width + width) / 2 + 0.05)
    centre = seats.world(across + 1j * ((seats.depth - depth) / 2 - setback))
    liking = np.broadcast_to([1.0, 0.3, 0], centre.shape).ravel() + 0.3 * draft.distance(
        centre.ravel(), draft.standing(piece.category)
    )
    liking -= 1.0 * draft.distance(centre.ravel(), draft.plan.walls, 1.0)
    return draft.place(Group.of(piece), centre.ravel(), np.broadcast_to(seats.axis, centre.shape).ravel(), liking, 0.2)


def _before_seat(draft: Draft, piece: Piece) -> bool:
    width, depth, _ = size_of(piece)
    seats, tables = draft.standing("armchair"), draft.standing("coffee_table")
    centre = [seats.world(-1j * ((seats.depth + depth) / 2 + 0.36))]
    centre += [tables.world(side * ((tables.width + width) / 2 + 0.25)) for side in (-1, 1)]
    return draft.place(Group.of(piece), np.concatenate(centre), np.concatenate([seats.axis, tables.axis, tables.axis]))


def _in_a_nook(draft: Draft, piece: Piece) -> None:
    """In a corner if one is free, else next to other furniture. An armchair may turn to face the room."""
    friends, twins = draft.standing(*_NEAR.get(piece.category, ())), draft.standing(piece.category)
    seat = piece.category in ("armchair", "dining_chair", "office_chair", "bench")

    def liking(poses: WallPoses) -> Array:
        score = 1.6 * poses.in_corner - 0.8 * np.minimum(poses.to_end, 1) + 0.8 * draft.distance(poses.centre, twins)
        score += 0.3 * draft.distance(poses.centre, draft.plan.doors, 2) + 0.5 * draft.elbow_room(poses.centre)
        score -= 0.6 * draft.distance(poses.centre, friends, 4)
        return score - 0.2 * draft.distance(poses.centre, draft.plan.windows, 4) * (seat or piece.category == "plant")

    if piece.category == "armchair" and draft.chance(0.6):
        walls = draft.plan.walls[draft.plan.walls.width > 1.2]
        inset = sum(size_of(piece)[:2]) / 2 / np.sqrt(2) + 0.04
        centre = np.concatenate([walls.world(side * (walls.width / 2 - inset) - 1j * inset) for side in (-1, 1)])
        axis = np.concatenate([walls.axis * np.exp(-0.25j * np.pi * side) for side in (-1, 1)])
        nook = draft.distance(centre + 1j * axis * inset * np.sqrt(2), draft.plan.walls) < 0.1
        nook &= draft.distance(centre + 1j * axis * inset * np.sqrt(2), draft.plan.doors) > 1
        if draft.place(
            Group.of(piece), centre[nook], axis[nook], -0.4 * draft.distance(centre[nook], draft.plan.windows)
        ):
            return
    draft.place_at_wall(Group.of(piece), liking, gap=0.05 if piece.kind.see_through or seat else WALL_GAP)
