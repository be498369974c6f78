"""Tables with their chairs: dining tables centred or against a wall, desks by the light."""

import numpy as np

from ...geometry.boxes import Array, Boxes
from ...layout.room import Piece
from .draft import Draft, Group, WallPoses, size_of

ELBOW = 0.05  # the least gap between two chairs


def place_dining_tables(draft: Draft) -> None:
    for table in draft.wanted("dining_table"):
        chairs = draft.wanted("dining_chair")
        chairs = chairs[: -(-len(chairs) // len(draft.wanted("dining_table")))]
        while not _place_dining_table(draft, table, chairs) and len(chairs) > 3:
            chairs = chairs[:-2]


def _place_dining_table(draft: Draft, table: Piece, chairs: list[Piece]) -> bool:
    tuck = draft.rng.uniform(0.1, 0.2)
    if len(chairs) <= 3 and draft.chance(0.6) and _against_wall(draft, table, chairs, tuck):
        return True
    centre, axis = draft.floor_poses()
    to_walls = draft.distance(centre, draft.plan.walls)
    centre, axis, to_walls = (values[to_walls > 0.75] for values in (centre, axis, to_walls))
    others = draft.standing("sofa", "tv_stand", "coffee_table", "armchair", "double_bed", "dining_table")
    liking = 2.5 * np.minimum(to_walls, 1.9) + 1.2 * draft.distance(centre, others, 3.0)
    liking += 0.4 * draft.distance(centre, draft.plan.doors, 2.5) - 0.1 * draft.distance(centre, draft.plan.windows, 5)
    liking -= 0.4 * draft.distance(centre, draft.standing("kitchen_unit"), 6)
    # Where a lounge is still to come, the table takes one end of the room; alone, it takes the middle.
    liking += 0.6 * np.minimum(abs(centre), 3.5) if draft.wanted("sofa") else -0.35 * abs(centre) * (not len(others))
    lengthwise = Boxes.of(centre, axis, size_of(table)[0] + 1.0, size_of(table)[1] + 1.0)
    liking += 0.8 * draft.distance(lengthwise.corners().ravel(), draft.plan.walls, 0.8).reshape(-1, 4).mean(axis=1)
    for behind in (0.5, 0.3, 0.12):
        group = _seated(table, chairs, tuck, behind, _seating(draft, table, chairs, ends=2))
        if group and draft.place(group, centre, axis, liking, whim=0.04):
            return True
    return _against_wall(draft, table, chairs, tuck)


def _seating(draft: Draft, table: Piece, chairs: list[Piece], ends: int) -> tuple[int, int, int, int]:
    """How many chairs go at the front, back, left and right."""
    width, depth, _ = size_of(table)
    count, most = len(chairs), int(width // (max((size_of(c)[0] for c in chairs), default=1) + ELBOW))
    square = width < 1.25 * depth
    crowded = count > 2 * most or (count >= 6 and width / (count // 2) < 0.62 and draft.chance(0.6))
    at_ends = min(ends, count % 2 or (2 if crowded or (square and count == 4) else 0))
    return (count - at_ends + 1) // 2, (count - at_ends) // 2, int(at_ends > 0), int(at_ends > 1)


def _seated(
    table: Piece, chairs: list[Piece], tuck: float, behind: float, counts: tuple[int, ...], turn: complex = 1
) -> Group | None:
    """The table with chairs evenly spaced along its sides, if they have room."""
    group, (width, depth, _), waiting = Group(), size_of(table), list(chairs)
    group.add(table, axis=turn)
    sides = ((-1j, width, depth), (1j, width, depth), (-1, depth, width), (1, depth, width))
    for count, (outward, length, thickness) in zip(counts, sides, strict=True):
        for place in range(count):
            chair = waiting.pop()
            offset = thickness / 2 + size_of(chair)[1] / 2 - tuck + 1j * length * ((place + 0.5) / count - 0.5)
            box = group.add(chair, offset * outward * turn, -1j * outward * turn)
            group.keep_free(
                complex(box.world(0.5j * (box.depth + behind))), float(box.width), behind, complex(box.axis)
            )
    return group if group.apart(slice(1, None)) else None


def _against_wall(draft: Draft, table: Piece, chairs: list[Piece], tuck: float) -> bool:
    """With a long side to the wall if the chairs allow it, or else an end."""
    count = len(chairs)
    at_ends = 2 if count >= 2 else 0
    front, back, left, _ = _seating(draft, table, chairs, ends=1)
    patterns = [_seated(table, chairs, tuck, 0.3, (front, back, left, 0), turn=1j)]
    if count <= 5:
        patterns.insert(
            int(draft.chance(0.5)), _seated(table, chairs, tuck, 0.3, (count - at_ends, 0, at_ends // 2, at_ends // 2))
        )

    def liking(poses: WallPoses) -> Array:
        light = draft.distance(poses.centre, draft.plan.windows)
        return draft.elbow_room(poses.centre) - 0.3 * light - 0.3 * poses.off_middle

    return any(group and draft.place_at_wall(group, liking) for group in patterns)


def place_desks(draft: Draft) -> None:
    """Desks, dressing tables and pianos, each with its seat."""
    desks, chairs = draft.wanted("desk"), draft.wanted("office_chair")
    if min(len(desks), len(chairs)) > 1 and draft.chance(0.4):
        pair = Group()
        for side, desk, chair in zip((1, -1), desks, chairs, strict=False):
            _workplace(draft, pair, desk, chair, -0.5j * side * (size_of(desk)[1] + 0.01), side, 1j)
        draft.place_at_wall(pair, lambda poses: -draft.distance(poses.centre, draft.plan.windows))
    for desk in draft.wanted("desk", "dressing_table", "piano"):
        seats = draft.wanted("stool")
        if desk.category == "desk":
            seats = draft.wanted("office_chair") or draft.wanted("dining_chair") or seats
        _place_desk(draft, desk, seats[0] if seats else None)


def _workplace(
    draft: Draft,
    group: Group,
    desk: Piece,
    seat: Piece | None,
    centre: complex = 0,
    axis: complex = 1,
    turn: complex = 1,
) -> Group:
    box = group.add(desk, centre * turn, axis * turn)
    reach = 0.55
    if seat:
        tuck = draft.rng.uniform(0.12, 0.24) if desk.category == "desk" else -0.04
        depth = size_of(seat)[1]
        group.add(seat, complex(box.world(-1j * ((box.depth + depth) / 2 - tuck))), -axis * turn)
        reach = depth - tuck + 0.25
    group.zones.append(box.ahead(reach, min(0.9, 0.8 / float(box.width))))
    return group


def _place_desk(draft: Draft, desk: Piece, seat: Piece | None) -> None:
    for_work = desk.category == "desk"
    fellows = draft.standing("desk")

    def liking(poses: WallPoses) -> Array:
        light = draft.distance(poses.centre, draft.plan.windows) * (-0.7 if for_work else 0.2)
        in_a_row = -0.4 * draft.distance(poses.centre, fellows) * for_work
        return light + in_a_row + 0.4 * draft.elbow_room(poses.centre) + 0.4 * poses.in_corner

    # A room that is there for its desk often has it stand free, so that the sitter looks into the room.
    leads = (
        for_work
        and seat
        and not draft.wanted("desk")[1:]
        and not len(draft.standing("double_bed", "single_bed", "sofa", "desk"))
    )
    if leads and draft.plan.living_area > 9 and draft.chance(0.45):
        facing_room = _workplace(draft, Group(), desk, seat, axis=-1)
        facing_room.keep_free(-1j * (size_of(desk)[1] / 2 + 0.4), size_of(desk)[0], 0.8)
        if draft.place_at_wall(
            facing_room, lambda p: 0.5 * draft.distance(p.centre, draft.plan.doors) - p.off_middle, gap=0.5
        ):
            return
    sideways = _workplace(draft, Group(), desk, seat, turn=draft.rng.choice([1j, -1j]))
    if not draft.place_at_wall(_workplace(draft, Group(), desk, seat), liking) and for_work:
        draft.place_at_wall(sideways, liking)
