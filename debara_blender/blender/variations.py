"""The layouts of a room's last click, and stepping through them. The first is the Original.

Generate and Complete leave lists of pieces, and Rearrange leaves poses for the objects that it moved.
"""

import json
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from bpy.types import Collection, Context, Object
from mathutils import Matrix

from ..errors import DebaraError
from ..layout.boxes import Boxes
from ..layout.roomfile import parse_piece, piece_record
from . import ownership
from .pieces import Maker, Placed, replace_pieces
from .posing import breaks_a_lock, move_objects
from .rooms import LiveRoom

Poses = dict[Object, Matrix]


def count(room: Collection) -> int:
    """With the Original."""
    return len(room.debara.variations)


def offer_pieces(context: Context, live: LiveRoom, replaced: list[Object], layouts: list[list[Placed]]) -> list[Object]:
    """Show the first of the layouts in place of some pieces, which are kept as the Original. Returns the new ones."""
    maker, click = Maker(context.scene, live.collection), uuid.uuid4().hex[:8]
    slotted = [_slotted(layout, click) for layout in ([maker.placed(obj) for obj in replaced], *layouts)]
    made = replace_pieces(maker, replaced, slotted[1])
    records = [[piece_record(p.piece) | {"slot": p.slot, "asset": p.asset} for p in layout] for layout in slotted]
    _keep(live.collection, [{"pieces": layout} for layout in records], [])
    return made


def offer_poses(context: Context, live: LiveRoom, groups: list[list[Object]], layouts: list[Poses]) -> None:
    """Show the first of the layouts. Each group is objects that move as one."""
    objects, settings = [obj for group in groups for obj in group], live.collection.debara
    original = [np.array(obj.matrix_world).tolist() for obj in objects]
    if objects == [entry.object for entry in settings.moved] and not _edited(live.collection):
        original = _layout(live.collection, 0)["poses"]  # one try after another: the artist's own is still the Original
    _pose(context, live, layouts[0])
    poses = [[np.array(layout[obj]).tolist() for obj in objects] for layout in layouts]
    _keep(live.collection, [{"poses": layout} for layout in (original, *poses)], groups)


def show(context: Context, live: LiveRoom, index: int) -> None:
    """What the artist has moved, edited or deleted since stays as they left it."""
    room, layout = live.collection, _layout(live.collection, index)
    if "poses" in layout:
        pairs, edited = list(zip(room.debara.moved, map(Matrix, layout["poses"]), strict=True)), _edited(room)
        edited |= {
            entry.group for entry, pose in pairs if entry.group not in edited and breaks_a_lock(entry.object, pose)
        }
        for entry, _ in pairs:
            entry.released = entry.group in edited
        _pose(context, live, {entry.object: pose for entry, pose in pairs if not entry.released})
    else:
        shown, wanted = _placed(_layout(room, room.debara.shown)), _placed(layout)
        ours = {obj.debara.slot: obj for obj in live.ours}
        claimed = {*room.debara.claimed.split(), *(placed.slot for placed in shown if placed.slot not in ours)}
        claimed |= _resting_on(claimed, shown) | _resting_on(claimed, wanted)
        old = [ours[placed.slot] for placed in shown if placed.slot not in claimed]
        new = [placed for placed in wanted if placed.slot not in claimed]
        floor = shapely.Polygon(live.reading.room.floor).buffer(0.05)
        if not all(floor.contains(shapely.Point(placed.piece.position)) for placed in new):
            raise DebaraError("The room has moved or shrunk since these layouts were made. Click Generate for new ones")
        replace_pieces(Maker(context.scene, room), old, new)
        room.debara.claimed = " ".join(sorted(claimed))
    room.debara.shown = index


def _keep(room: Collection, layouts: list[dict], groups: list[list[Object]]) -> None:
    settings = room.debara
    settings.variations.clear()
    for layout in layouts:
        settings.variations.add().layout = json.dumps(layout)
    settings.moved.clear()
    for number, group in enumerate(groups):
        for obj in group:
            entry = settings.moved.add()
            entry.object, entry.group = obj, number
    settings.shown, settings.claimed = 1, ""


def _layout(room: Collection, index: int) -> dict:
    return json.loads(room.debara.variations[index].layout)


def _placed(layout: dict) -> list[Placed]:
    return [Placed(parse_piece(record), record["slot"], record["asset"]) for record in layout["pieces"]]


def _slotted(layout: Sequence[Placed], click: str) -> list[Placed]:
    seen: Counter[str] = Counter()
    result = []
    for placed in layout:
        seen[placed.piece.category] += 1
        result.append(replace(placed, slot=f"{click}:{placed.piece.category}:{seen[placed.piece.category]}"))
    return result


def _resting_on(slots: set[str], layout: list[Placed]) -> set[str]:
    """The small things that stand on these pieces."""

    def rests(thing: Placed, support: Placed) -> bool:
        assert thing.piece.position and support.piece.position and support.piece.size
        width, depth, height = support.piece.size
        top = Boxes.of(complex(*support.piece.position[:2]), np.exp(1j * np.radians(support.piece.yaw)), width, depth)
        return abs(thing.piece.position[2] - height) < 0.03 and not top.distance(complex(*thing.piece.position[:2]))

    return {t.slot for t in layout if t.piece.kind.rests_on and any(rests(t, s) for s in layout if s.slot in slots)}


def _edited(room: Collection) -> set[int]:
    """The groups that are no longer as the variation on show has them."""
    poses, tolerance = _layout(room, room.debara.shown)["poses"], 1e-3 / min(1.0, room.debara.read_scale)
    return {
        entry.group
        for entry, pose in zip(room.debara.moved, poses, strict=True)
        if entry.released
        or not (entry.object and entry.object.users_collection)
        or abs(np.array(entry.object.matrix_world) - pose).max() > tolerance
        or ownership.why_immovable(entry.object)
    }


def _pose(context: Context, live: LiveRoom, poses: Poses) -> None:
    move_objects(context, poses)
    for obj in set(live.ours) & poses.keys():
        ownership.stamp(obj)
