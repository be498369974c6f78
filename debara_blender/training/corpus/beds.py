"""Beds: centred between nightstands, in a corner, or twin."""

from itertools import product

import numpy as np

from ...catalogue.categories import BEDS
from ...geometry.boxes import Array
from ...layout.room import Piece
from ...rules.bedside import ROOMY_ACCESS, STAND_GAP, TIGHT_ACCESS
from .draft import Draft, WallPoses
from .group import Group, size_of

TWIN_CHANCE, BETWEEN_TWINS = 0.6, 0.6
DOUBLE_CENTRED_CHANCE, SINGLE_CENTRED_CHANCE = 0.85, 0.1
BESIDE_THE_PILLOW, ACCESS_TO_FOOT = 0.7, 0.3  # how much shorter than the bed the floor beside it is, and how far down
BENCH_GAP, WIDER_AT_THE_FOOT = 0.05, 0.08
CROWDED_AREA, CROWDED_CHANCE = 20, 0.55
# Points of liking, per metre but for the corner.
DOOR_WEIGHT, WINDOW_WEIGHT, WINDOW_REACH = 0.35, 2.2, 0.7
CORNER_LIKING, FROM_THE_END_COST, VIEW_WEIGHT, LONG_VIEW = 3.0, 0.5, 0.15, 4


def place_beds(draft: Draft) -> None:
    singles = draft.wanted("single_bed")
    if len(singles) > 1 and draft.chance(TWIN_CHANCE):
        _place(draft, _twins(singles[:2], draft.wanted("nightstand")), centred=True)
    for bed in draft.wanted(*BEDS):
        stands = draft.wanted("nightstand")[: 2 if len(draft.wanted(*BEDS)) == 1 else 1]
        centred = len(stands) == 2 or draft.chance(
            DOUBLE_CENTRED_CHANCE if bed.kind.bed_sides > 1 else SINGLE_CENTRED_CHANCE
        )
        side = int(draft.rng.choice([-1, 1]))
        both, cornered = [(-side, side)], [(side,), (-side,)]
        for sides, walk in product(both + cornered if centred else cornered, (ROOMY_ACCESS, TIGHT_ACCESS)):
            if _place(draft, _bed(draft, bed, stands, sides, walk), centred=len(sides) == 2):
                break


def _bed(draft: Draft, bed: Piece, stands: list[Piece], sides: tuple[int, ...], walk: float) -> Group:
    """A bed that is got into from these sides."""
    group, (width, depth, _) = Group.of(bed), size_of(bed)
    for side, stand in zip(sides, stands, strict=False):
        _flank(group, stand, side * width / 2, side, depth / 2)
    for side in sides:
        group.keep_free(side * (width + walk) / 2 - 1j * ACCESS_TO_FOOT, walk, depth - BESIDE_THE_PILLOW)
    foot = -depth / 2
    if (benches := draft.wanted("bench")) and len(sides) == 2 and walk == ROOMY_ACCESS:
        group.add(benches[0], 1j * (foot - BENCH_GAP - size_of(benches[0])[1] / 2))
        foot -= BENCH_GAP + size_of(benches[0])[1]
    if len(sides) == 2:
        group.keep_free(1j * (foot - (walk + WIDER_AT_THE_FOOT) / 2), width, walk + WIDER_AT_THE_FOOT)
    return group


def _twins(beds: list[Piece], stands: list[Piece]) -> Group:
    group = Group()
    between = max(BETWEEN_TWINS, sum(size_of(stand)[0] + STAND_GAP for stand in stands[:2]) + STAND_GAP)
    for side, bed in zip((-1, 1), beds, strict=True):
        width, depth, _ = size_of(bed)
        group.add(bed, side * (between + width) / 2 - 0.5j * depth)
    for side, stand in zip((-1, 1), stands, strict=False):
        _flank(group, stand, side * between / 2, -side, 0)
    group.keep_free(-1.5j, between - 0.02, 1.6)
    return group


def _flank(group: Group, stand: Piece, edge: float, side: int, head: float) -> None:
    width, depth, _ = size_of(stand)
    group.add(stand, edge + side * (STAND_GAP + width / 2) + 1j * (head - depth / 2))


def _place(draft: Draft, group: Group, centred: bool) -> bool:
    # In a crowded room the bed gives up the middle of its wall to leave the rest in one piece.
    crowded = draft.plan.living_area < CROWDED_AREA and draft.chance(CROWDED_CHANCE)

    def liking(poses: WallPoses) -> Array:
        head = poses.centre + 1j * poses.axis * size_of(group.pieces[0])[1] / 2
        quiet = DOOR_WEIGHT * draft.distance(head, draft.plan.doors)
        quiet += WINDOW_WEIGHT * draft.distance(head, draft.plan.windows, WINDOW_REACH)
        if not centred:
            return quiet + CORNER_LIKING * poses.in_corner - FROM_THE_END_COST * poses.to_end
        return quiet - (poses.to_end if crowded else poses.off_middle) + VIEW_WEIGHT * np.minimum(poses.view, LONG_VIEW)

    return draft.place_at_wall(group, liking)
