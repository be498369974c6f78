"""What does not stand on the floor: things on furniture, on walls, under the ceiling, and rugs.

Weights and costs are points of liking per metre.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...catalogue.traits import Mount
from ...geometry.boxes import Array, Boxes, penetration
from ...layout.room import Piece
from ...rules.base.bonds import even_share
from ...rules.overhead import LOWEST_PENDANT
from ...rules.support import OVER_A_PIECE
from .draft import Draft, WallPoses
from .group import Group, size_of

# On furniture.
VIEW_LENGTH, NEARLY_IN_VIEW = 4.5, 0.3  # of a TV, from a sofa or a bed
LONG_TOP, TOWARDS_THE_END = 0.75, 0.85  # on a longer top, a lamp stands aside by this share of its play
DEEP_TOP, TOWARDS_THE_BACK = 0.5, 0.5
OVERHANG = 0.1

# On walls.
HOOK = 0.003  # from the wall
LOWEST_OVER_A_PIECE, ABOVE_ITS_TOP, EYE_HEIGHT, WIDER_THAN_IT = 1.05, 0.22, 1.5, 0.15
LOWEST_ON_A_BARE_WALL = 1.02
TALL, BARE_REACH, FROM_THE_END_WEIGHT, AWAY_COST = 1.2, 1.5, 0.3, 2.5

# Under the ceiling.
CEILING_HOOK = 0.001
UNLIT_WEIGHT, LAMP_REACH = 3, 1.5
HIGHEST_OVER_A_TABLE, OVER_HEADS = 1.65, 2.05  # a pendant's bottom
OWN_DROP_CHANCE = 0.3  # an artist's own lamp has the drop that it has

# Rugs.
RUG_BEFORE_SOFA, RUG_PAST_SOFA, LOUNGE_RUG_DEPTH = 0.6, (0.2, 0.7), (1.5, 1.9)
RUG_TO_FOOT, RUG_PAST_BED, RUG_SHORTER_THAN_BED = 0.55, (0.7, 1.2), 0.1
RUG_PAST_TABLE_ENDS, RUG_PAST_TABLE_SIDES = 1.1, 1.2
MAT_BEFORE_BATH, MAT_SIZE = 0.32, (0.8, 0.55)
OPEN_RUG_SHARES, OPEN_RUG_SIDES = np.array([2.0, 1.5]), (0.6, 2.4)  # of the free radius; in metres
RUG_GAP, SMALLER_RUG = 0.03, 0.85


def decorate(draft: Draft) -> None:
    for piece in sorted(draft.stock, key=lambda p: -p.kind.importance):
        if piece.kind.rests_on and _set_down(draft, piece):
            continue
        if piece.category == "tv" and "tv_stand" in draft.listed:
            continue  # its stand is under a window, or found no place
        if piece.kind.mount is Mount.WALL and not _hang_over_a_piece(draft, piece):
            _hang_on_a_bare_wall(draft, piece)
        elif piece.kind.mount is Mount.CEILING and not piece.kind.bond:
            _light_the_room(draft, piece)
    _hang_pendants(draft)
    for rug in draft.wanted("rug"):  # last, because nothing needs to keep clear of them
        _lay(draft, rug)


def _views(draft: Draft, share: float) -> Boxes:
    """What is seen from this share of the width of each sofa and bed."""
    return draft.standing_that(lambda kind: kind.is_sofa or kind.is_bed).ahead(VIEW_LENGTH, share)


def _set_down(draft: Draft, piece: Piece) -> bool:
    width, depth, height = size_of(piece)
    views = _views(draft, 0.6)
    for category in piece.kind.rests_on:
        needs_a_view = piece.category == "tv" and category != "tv_stand" and len(views)
        for support in draft.standing(category):
            if needs_a_view and views.distance(support.centre).min() > NEARLY_IN_VIEW:
                continue
            play_along, play_across = max(0, support.width - width) / 2, max(0, support.depth - depth) / 2
            aside = TOWARDS_THE_END * play_along * (piece.category == "table_lamp" and support.width > LONG_TOP)
            back = TOWARDS_THE_BACK * play_across * (support.depth > DEEP_TOP)
            centre = support.world(aside * draft.rng.choice([-1, 1]) + 1j * back)
            box = Boxes.of(centre, support.axis, width, depth, support.top, height)
            if width < support.width + OVERHANG and draft.is_clear(piece, box):
                draft.record([piece], box)
                return True
    return False


def _hang_over_a_piece(draft: Draft, piece: Piece) -> bool:
    """Centred above one that stands against the wall, mostly the widest."""
    width, depth, height = size_of(piece)
    walls, below = draft.plan.walls, draft.standing(*piece.kind.hangs_over)
    for base in below[np.argsort(-below.width * draft.rng.uniform(0.6, 1, len(below)))]:
        back = base.world(0.5j * base.depth)
        wall = walls[walls.distance(back).argmin()]
        along = wall.local(back).real
        bottom = max(LOWEST_OVER_A_PIECE, float(base.top) + ABOVE_ITS_TOP, EYE_HEIGHT - height / 2)
        box = Boxes.of(wall.world(along - 1j * (depth / 2 + HOOK)), wall.axis, width, depth, bottom, height)
        on_wall = wall.distance(back) < OVER_A_PIECE and abs(along) + width / 2 < wall.width / 2
        if on_wall and width < base.width + WIDER_THAN_IT and draft.is_clear(piece, box):
            draft.record([piece], box)
            return True
    return False


def _hang_on_a_bare_wall(draft: Draft, piece: Piece) -> None:
    near = _views(draft, 0.05) if piece.category == "tv" else draft.standing("bathtub", "shower", "basin")
    tall = draft.boxes[draft.boxes.top > TALL]

    def liking(poses: WallPoses) -> Array:
        bare = draft.distance(poses.centre, tall, BARE_REACH) + FROM_THE_END_WEIGHT * np.minimum(poses.to_end, 1)
        return bare - poses.off_middle - AWAY_COST * draft.distance(poses.centre, near)

    bottom = max(LOWEST_ON_A_BARE_WALL, piece.kind.hung_at - size_of(piece)[2] / 2)
    draft.place_at_wall(Group.of(piece, bottom), liking, HOOK)


def _light_the_room(draft: Draft, lamp: Piece) -> None:
    pendants_to_come = bool(draft.wanted("pendant_lamp"))
    lit = draft.standing_that(lambda kind: kind.mount is Mount.CEILING or (pendants_to_come and kind.dined_at))
    spots = draft.plan.open_spots
    liking = spots.width + UNLIT_WEIGHT * draft.distance(spots.centre, lit, LAMP_REACH)
    bottom = draft.plan.height - size_of(lamp)[2] - CEILING_HOOK
    draft.place(Group.of(lamp, bottom), spots.centre, 1, liking, whim=0.01)


def _hang_pendants(draft: Draft) -> None:
    """In a row over the dining table; with none, high in the middle of the room."""
    lamps, tables = draft.wanted("pendant_lamp"), draft.standing_that(lambda kind: kind.dined_at)
    lowest = draft.rng.uniform(LOWEST_PENDANT, HIGHEST_OVER_A_TABLE) if len(tables) else OVER_HEADS
    longest_drop = draft.plan.height - lowest
    keeps_own_drop = draft.chance(OWN_DROP_CHANCE)
    for place, lamp in enumerate(lamps):
        width, depth, own_drop = size_of(lamp)
        drop = round(min(own_drop, longest_drop) if keeps_own_drop else longest_drop, 3)
        lamp = replace(lamp, size=(width, depth, drop))
        if not len(tables):
            _light_the_room(draft, lamp)
            continue
        table = tables[0]
        centre = table.world(table.width * even_share(place, len(lamps)))
        box = Boxes.of(centre, table.axis, width, depth, draft.plan.height - drop - CEILING_HOOK, drop)
        if draft.is_clear(lamp, box):
            draft.record([lamp], box)


def _rug_places(draft: Draft) -> Iterator[Boxes]:
    """Under the front legs of a seating group, the lower part of a bed, a table and its chairs, or in the open."""
    rng = draft.rng
    for sofa in draft.standing("sofa"):
        centre = sofa.world(-1j * (sofa.depth / 2 + RUG_BEFORE_SOFA))
        yield Boxes.of(centre, sofa.axis, sofa.width + rng.uniform(*RUG_PAST_SOFA), rng.uniform(*LOUNGE_RUG_DEPTH))
    for bed in draft.standing("double_bed"):
        width = bed.width + rng.uniform(*RUG_PAST_BED)
        yield Boxes.of(bed.world(-1j * RUG_TO_FOOT), bed.axis, width, bed.depth - RUG_SHORTER_THAN_BED)
    for table in draft.standing("dining_table"):
        yield Boxes.of(table.centre, table.axis, table.width + RUG_PAST_TABLE_ENDS, table.depth + RUG_PAST_TABLE_SIDES)
    for bath in draft.standing("bathtub", "basin"):
        yield Boxes.of(bath.world(-1j * (bath.depth / 2 + MAT_BEFORE_BATH)), bath.axis, *MAT_SIZE)
    grid, _ = draft.floor_poses(0.25, turns=(1,))
    free = draft.distance(grid, Boxes.join([draft.plan.walls, draft.boxes[draft.boxes.bottom < 0.1]]))
    yield Boxes.of(grid[free.argmax()], 1, *np.clip(free.max() * OPEN_RUG_SHARES, *OPEN_RUG_SIDES))


def _lay(draft: Draft, rug: Piece) -> None:
    kept_off = draft.standing_that(lambda kind: kind.mount is Mount.FLAT or kind.focal or kind.is_kitchen)
    barriers, thickness = Boxes.join([draft.plan.walls, kept_off]), size_of(rug)[2]
    for place in Boxes.join(_rug_places(draft)):
        for share in (1, SMALLER_RUG):
            width, depth = round(float(place.width * share), 2), round(float(place.depth * share), 2)
            box = Boxes.of(place.centre, place.axis, width, depth, 0, thickness)
            if draft.plan.contains(box.centre) and penetration(box, barriers).max() < -RUG_GAP:
                draft.record([replace(rug, size=(width, depth, thickness))], box)
                return
