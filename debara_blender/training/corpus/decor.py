"""What does not stand on the floor: things on furniture, on walls, under the ceiling, and rugs."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...catalogue.categories import BEDS
from ...catalogue.traits import Mount
from ...geometry.boxes import Array, Boxes, penetration
from ...layout.room import Piece
from .draft import Draft, Group, WallPoses, size_of

_BELOW_A_PICTURE = (
    "sofa",
    "double_bed",
    "sideboard",
    "dresser",
    "console_table",
    "fireplace",
    "desk",
    "piano",
    "single_bed",
)
_BELOW_A_MIRROR = ("basin", "dressing_table", "dresser", "console_table")


def decorate(draft: Draft) -> None:
    for piece in sorted(draft.stock, key=lambda p: -p.kind.importance):
        if piece.kind.rests_on and _set_down(draft, piece):
            continue
        if piece.category == "tv" and "tv_stand" in draft.listed:
            continue  # its stand is under a window, or found no place
        if piece.kind.mount is Mount.WALL:
            _hang(draft, piece)
        elif piece.category == "ceiling_lamp":
            _light_the_room(draft, piece)
    _hang_pendants(draft)
    for rug in draft.wanted("rug"):  # last, because nothing needs to keep clear of them
        _lay(draft, rug)


def _set_down(draft: Draft, piece: Piece) -> bool:
    width, depth, height = size_of(piece)
    watchers = draft.standing("sofa", *BEDS).ahead(4.5, 0.6)
    for category in piece.kind.rests_on:
        for support in draft.standing(category):
            unseen = piece.category == "tv" and len(watchers) and watchers.distance(support.centre).min() > 0.3
            if unseen and category != "tv_stand":
                continue
            across, back = max(0, support.width - width) / 2, max(0, support.depth - depth) / 2
            aside = 0.85 * across * (piece.category == "table_lamp" and support.width > 0.75)
            offset = aside * draft.rng.choice([-1, 1]) + 0.5j * back * (support.depth > 0.5)
            box = Boxes.of(support.world(offset), support.axis, width, depth, support.top, height)
            if width < support.width + 0.1 and draft.is_clear(piece, box):
                draft.record([piece], box)
                return True
    return False


def _hang(draft: Draft, piece: Piece) -> None:
    """Centred above a piece that stands against the wall, or else on a bare stretch."""
    width, depth, height = size_of(piece)
    below = draft.standing(
        *{"mirror": _BELOW_A_MIRROR, "picture": _BELOW_A_PICTURE, "wall_shelf": ("desk", *BEDS)}.get(piece.category, ())
    )
    walls = draft.plan.walls
    for base in below[np.argsort(-below.width * draft.rng.uniform(0.6, 1, len(below)))]:
        back = base.world(0.5j * base.depth)
        wall = walls[walls.distance(back).argmin()]
        bottom = max(1.05, float(base.top) + 0.22, 1.5 - height / 2)
        box = Boxes.of(
            wall.world(wall.local(back).real - 1j * (depth / 2 + 0.003)), wall.axis, width, depth, bottom, height
        )
        on_wall = wall.distance(back) < 0.1 and abs(wall.local(back).real) + width / 2 < wall.width / 2
        if on_wall and width < base.width + 0.15 and draft.is_clear(piece, box):
            draft.record([piece], box)
            return
    watchers = draft.standing("sofa", *BEDS).ahead(4.5, 0.05)
    near = watchers if piece.category == "tv" else draft.standing("bathtub", "shower", "basin")
    tall = draft.boxes[draft.boxes.top > 1.2]

    def liking(poses: WallPoses) -> Array:
        bare = draft.distance(poses.centre, tall, 1.5) + 0.3 * np.minimum(poses.to_end, 1) - poses.off_middle
        return bare - 2.5 * draft.distance(poses.centre, near)

    middle = {"tv": 1.38, "towel_rail": 1.35}.get(piece.category, 1.55)
    draft.place_at_wall(Group.of(piece, bottom=max(1.02, middle - height / 2)), liking, gap=0.003)


def _light_the_room(draft: Draft, lamp: Piece) -> None:
    spots, lamps = draft.plan.open_spots, draft.standing("ceiling_lamp", "pendant_lamp")
    lit = Boxes.join([lamps, draft.standing("dining_table")] if draft.wanted("pendant_lamp") else [lamps])
    liking = spots.width + 3 * draft.distance(spots.centre, lit, 1.5)
    draft.place(Group.of(lamp, bottom=draft.plan.height - size_of(lamp)[2] - 0.001), spots.centre, 1, liking, 0.01)


def _hang_pendants(draft: Draft) -> None:
    """In a row over the dining table; with none, high in the middle of the room."""
    lamps, tables = draft.wanted("pendant_lamp"), draft.standing("dining_table")
    clear = draft.rng.uniform(1.5, 1.65) if len(tables) else 2.05
    given = draft.chance(0.3)  # an artist's own lamp has the drop that it has
    for place, lamp in enumerate(lamps):
        width, depth, drop = size_of(lamp)
        drop = round(min(drop, draft.plan.height - clear) if given else draft.plan.height - clear, 3)
        lamp = replace(lamp, size=(width, depth, drop))
        if not len(tables):
            _light_the_room(draft, lamp)
            continue
        centre = tables[0].world(tables[0].width * ((place + 0.5) / len(lamps) - 0.5))
        box = Boxes.of(centre, tables[0].axis, width, depth, draft.plan.height - drop - 0.001, drop)
        if draft.is_clear(lamp, box):
            draft.record([lamp], box)


def _lay(draft: Draft, rug: Piece) -> None:
    """Under the front legs of a seating group, the lower part of a bed, a table and its chairs, or in the open."""
    rng = draft.rng
    choices: list[tuple[Any, ...]] = [
        *(
            (s.world(-1j * (s.depth / 2 + 0.6)), s.axis, s.width + rng.uniform(0.2, 0.7), rng.uniform(1.5, 1.9))
            for s in draft.standing("sofa")
        ),
        *(
            (b.world(-0.55j), b.axis, b.width + rng.uniform(0.7, 1.2), b.depth - 0.1)
            for b in draft.standing("double_bed")
        ),
        *((t.centre, t.axis, t.width + 1.1, t.depth + 1.2) for t in draft.standing("dining_table")),
        *((b.world(-1j * (b.depth / 2 + 0.32)), b.axis, 0.8, 0.55) for b in draft.standing("bathtub", "basin")),
    ]
    centre, _ = draft.floor_poses(0.25, turns=(1,))
    free = draft.distance(centre, Boxes.join([draft.plan.walls, draft.boxes[draft.boxes.bottom < 0.1]]))
    choices.append((centre[free.argmax()], 1, *np.clip(free.max() * np.array([2.0, 1.5]), 0.6, 2.4)))
    barriers = Boxes.join([draft.plan.walls, draft.standing("rug", "fireplace", "kitchen_unit")])
    for middle, axis, width, depth in choices:
        for shrink in (1, 0.85):
            size = round(float(width * shrink), 2), round(float(depth * shrink), 2), size_of(rug)[2]
            box = Boxes.of(middle, axis, size[0], size[1], 0, size[2])
            if draft.plan.contains(box.centre) and penetration(box, barriers).max() < -0.03:
                draft.record([replace(rug, size=size)], box)
                return
