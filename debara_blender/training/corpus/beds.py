"""Beds: centred between nightstands, in a corner, or twin."""

import numpy as np

from ...catalogue.categories import BEDS
from ...geometry.boxes import Array
from ...layout.room import Piece
from .draft import Draft, Group, WallPoses, size_of

GAP = 0.03  # between a bed and its nightstand


def place_beds(draft: Draft) -> None:
    singles = draft.wanted("single_bed")
    if len(singles) > 1 and draft.chance(0.6):
        _place(draft, _twins(singles[:2], draft.wanted("nightstand")), centred=True)
    for bed in draft.wanted(*BEDS):
        stands = draft.wanted("nightstand")[: 2 if len(draft.wanted(*BEDS)) == 1 else 1]
        centred = len(stands) == 2 or draft.chance(0.85 if bed.category == "double_bed" else 0.1)
        side = int(draft.rng.choice([-1, 1]))
        both, cornered = [(-side, side)], [(side,), (-side,)]
        patterns = [(sides, walk) for sides in (both + cornered if centred else cornered) for walk in (0.65, 0.48)]
        for sides, walk in patterns:
            if _place(draft, _bed(draft, bed, stands, sides, walk), centred=len(sides) == 2):
                break


def _bed(draft: Draft, bed: Piece, stands: list[Piece], sides: tuple[int, ...], walk: float) -> Group:
    """A bed that is got into from these sides."""
    group, (width, depth, _) = Group.of(bed), size_of(bed)
    for side, stand in zip(sides, stands, strict=False):
        _flank(group, stand, side * width / 2, side, depth / 2)
    for side in sides:
        group.keep_free(side * (width + walk) / 2 - 0.3j, walk, depth - 0.7)
    foot = -depth / 2
    if (benches := draft.wanted("bench")) and len(sides) == 2 and walk > 0.6:
        group.add(benches[0], 1j * (foot - 0.05 - size_of(benches[0])[1] / 2))
        foot -= 0.05 + size_of(benches[0])[1]
    if len(sides) == 2:
        group.keep_free(1j * (foot - (walk + 0.08) / 2), width, walk + 0.08)
    return group


def _twins(beds: list[Piece], stands: list[Piece]) -> Group:
    group = Group()
    between = max(0.6, sum(size_of(stand)[0] + GAP for stand in stands[:2]) + GAP)
    for side, bed in zip((-1, 1), beds, strict=True):
        width, depth, _ = size_of(bed)
        group.add(bed, side * (between + width) / 2 - 0.5j * depth)
    for side, stand in zip((-1, 1), stands, strict=False):
        _flank(group, stand, side * between / 2, -side, 0)
    group.keep_free(-1.5j, between - 0.02, 1.6)
    return group


def _flank(group: Group, stand: Piece, edge: float, side: int, head: float) -> None:
    width, depth, _ = size_of(stand)
    group.add(stand, edge + side * (GAP + width / 2) + 1j * (head - depth / 2))


def _place(draft: Draft, group: Group, centred: bool) -> bool:
    # In a crowded room the bed gives up the middle of its wall to leave the rest in one piece.
    crowded = draft.plan.living_area < 20 and draft.chance(0.55)

    def liking(poses: WallPoses) -> Array:
        head = poses.centre + 1j * poses.axis * size_of(group.pieces[0])[1] / 2
        quiet = 0.35 * draft.distance(head, draft.plan.doors) + 2.2 * draft.distance(head, draft.plan.windows, 0.7)
        if not centred:
            return quiet + 3.0 * poses.in_corner - 0.5 * poses.to_end
        return quiet - (poses.to_end if crowded else poses.off_middle) + 0.15 * np.minimum(poses.view, 4)

    return draft.place_at_wall(group, liking)
