"""The layouts of a room's last click, and stepping through them. The first is the Original.

Generate and Complete leave lists of pieces, and Rearrange leaves poses for the objects that it moved. A layout is
checked against the room as it is now before it is shown, and refitted if need be.
"""

import json
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import shapely
from bpy.types import Collection, Context, Object
from mathutils import Matrix

from ...errors import DebaraError
from ...geometry.boxes import Array
from ...geometry.plan import Plan
from ...geometry.resting import riding_on
from ...layout.room import Piece
from ...layout.roomfile import parse_piece, piece_record
from ...rules.base.faults import HARD
from ...survey.pieces.contents import Found
from ..native.objects import world_matrix
from ..scene import rooms
from ..scene.pieces import Maker, Placed, replace_pieces
from ..scene.posing import breaks_a_lock, move_objects
from ..scene.readings import LiveRoom
from ..store import ownership
from ..store.settings import object_settings, room_settings
from .fitting import Fitter, carried, move_between, moved, new_faults

Poses = dict[Object, Matrix]
FARTHEST_OUTSIDE = 1.5  # metres; a layout that lies farther off was made for another room


class NoLongerFits(Exception):
    """A layout cannot be refitted. Nothing has been changed."""


def count(room: Collection) -> int:
    """With the Original."""
    return len(room_settings(room).variations)


def offer_pieces(context: Context, live: LiveRoom, replaced: list[Object], layouts: list[list[Placed]]) -> list[Object]:
    """Show the first of the layouts in place of some pieces, which are kept as the Original. Returns the new ones."""
    maker, click = Maker(context.scene, live.collection), uuid.uuid4().hex[:8]
    slotted = [_slotted(layout, click) for layout in ([maker.placed(obj) for obj in replaced], *layouts)]
    made = replace_pieces(maker, replaced, slotted[1])
    records = [
        {"pieces": [piece_record(p.piece) | {"slot": p.slot, "asset": p.asset} for p in each]} for each in slotted
    ]
    _keep(live.collection, records, [])
    return made


def offer_poses(context: Context, live: LiveRoom, groups: list[list[Object]], layouts: list[Poses]) -> None:
    """Show the first of the layouts. Each group is objects that move as one, with its piece first."""
    objects, settings = [obj for group in groups for obj in group], room_settings(live.collection)
    if objects == [entry.object for entry in settings.moved] and not _edited(live.collection):
        original = _layout(live.collection, 0)  # one try after another: the artist's own is still the Original
    else:
        heads, fitter = _heads(live, groups)
        faults = fitter.faults([head.piece for head in heads]).tolist()
        original = {"poses": _listed([world_matrix(obj) for obj in objects]), "faults": faults}
    _pose(context, live, layouts[0])
    others = [{"poses": _listed([layout[obj] for obj in objects])} for layout in layouts]
    _keep(live.collection, [original, *others], groups)


def show(context: Context, live: LiveRoom, index: int) -> None:
    """What the artist has moved, edited or deleted since stays as they left it."""
    room, layout = live.collection, _layout(live.collection, index)
    (_show_poses if "poses" in layout else _show_pieces)(context, live, layout)
    room_settings(room).variations[index].layout, room_settings(room).shown = json.dumps(layout), index
    rooms.check_later(room)


def _show_pieces(context: Context, live: LiveRoom, layout: dict) -> None:
    room, maker = live.collection, Maker(context.scene, live.collection)
    settings = room_settings(room)
    shown, stored = _placed(_layout(room, settings.shown)), _placed(layout)
    ours = {object_settings(obj).slot: obj for obj in live.ours}
    hidden = {object_settings(obj).slot for obj in ownership.generated(room) if not obj.visible_get()}
    claimed = {*settings.claimed.split(), *(placed.slot for placed in shown if placed.slot not in ours)}
    claimed |= _riders(claimed, shown) | _riders(claimed, stored)
    old = [ours[placed.slot] for placed in shown if placed.slot not in claimed]
    fitter = Fitter(live, [found for found in live.reading.found if live.object_of(found) not in old])
    stored = maker.at_true_size(Plan(fitter.room), stored)
    free = np.array([placed.slot not in claimed for placed in stored], bool)
    pieces = _refitted(fitter, [placed.piece for placed in stored], free, None)
    new = [placed for placed in stored if placed.slot not in claimed]
    replace_pieces(maker, old, [replace(placed, piece=piece) for placed, piece in zip(new, pieces, strict=True)])
    settings.claimed = " ".join(sorted(claimed - hidden))


def _show_poses(context: Context, live: LiveRoom, layout: dict) -> None:
    room, scale = live.collection, live.reading.scale
    pairs, edited = list(zip(room_settings(room).moved, map(Matrix, layout["poses"]), strict=True)), _edited(room)
    edited |= {entry.group for entry, pose in pairs if entry.group not in edited and breaks_a_lock(entry.object, pose)}
    there = {live.object_of(found) for found in live.reading.found}
    groups: dict[int, Poses] = {}
    for entry, pose in pairs:
        if entry.group not in edited:
            groups.setdefault(entry.group, {})[entry.object] = pose
    groups = {number: poses for number, poses in groups.items() if next(iter(poses)) in there}
    heads, fitter = _heads(live, [list(poses) for poses in groups.values()])
    wanted = []
    for head, poses in zip(heads, groups.values(), strict=True):
        obj = live.object_of(head)
        wanted.append(moved(head.piece, poses[obj] @ world_matrix(obj).inverted_safe(), scale))
    faults = [layout["faults"][number] for number in groups] if "faults" in layout else None
    pieces = _refitted(fitter, wanted, np.ones(len(wanted), bool), faults)
    if faults is None:
        riders = [[rider.piece for rider in head.riders] for head in heads]
        pieces = _whole(fitter.clear_of_loads(pieces, list(map(carried, riders, (h.piece for h in heads), pieces))))
    poses = {}
    for group, stored, piece in zip(groups.values(), wanted, pieces, strict=True):
        refit = Matrix() if piece == stored else move_between(stored, piece, scale)
        poses |= {obj: refit @ pose for obj, pose in group.items()}
    for entry, _ in pairs:
        entry.released = entry.group not in groups
    layout["shown"] = _listed([poses.get(entry.object, pose) for entry, pose in pairs])
    _pose(context, live, poses)


def _refitted(fitter: Fitter, layout: list[Piece], free: Array, old_faults: list[int] | None) -> list[Piece]:
    """The free pieces of a stored layout, sound. The artist's own Original may keep the faults that it had."""
    pieces = [piece for piece, is_free in zip(layout, free, strict=True) if is_free]
    floor = fitter.live.reading.space.floor
    if any(floor.distance(shapely.Point(piece.position)) > FARTHEST_OUTSIDE for piece in pieces):
        raise DebaraError("The room has moved or shrunk since these layouts were made. Click Generate for new ones")
    faults = fitter.faults(pieces)
    if old_faults is not None:
        at_fault = new_faults(faults, np.array(old_faults, int)[free])
    else:  # a convention counts if the layout kept it, such as the TV's when the sofa has been locked elsewhere
        alone = Fitter(fitter.live, []).faults(layout)[free] if faults.any() else faults
        at_fault = faults & (HARD | ~alone) > 0
    return _whole(fitter.mend(pieces, at_fault))


def _whole(pieces: list[Piece]) -> list[Piece]:
    if not all(piece.position for piece in pieces):
        raise NoLongerFits
    return pieces


def _heads(live: LiveRoom, groups: list[list[Object]]) -> tuple[list[Found], Fitter]:
    """The piece that each group is, and a fitter for them among all else."""
    found, moving = {live.object_of(f): f for f in live.reading.found}, {obj for group in groups for obj in group}
    return [found[group[0]] for group in groups], Fitter(live, [f for obj, f in found.items() if obj not in moving])


def _keep(room: Collection, layouts: list[dict], groups: list[list[Object]]) -> None:
    settings = room_settings(room)
    settings.variations.clear()
    for layout in layouts:
        settings.variations.add().layout = json.dumps(layout)
    settings.moved.clear()
    for number, group in enumerate(groups):
        for obj in group:
            entry = settings.moved.add()
            entry.object, entry.group = obj, number
    settings.shown, settings.claimed = 1, ""
    rooms.check_later(room)


def _layout(room: Collection, index: int) -> dict:
    return json.loads(room_settings(room).variations[index].layout)


def _listed(poses: list[Matrix]) -> list:
    return np.array(poses).tolist()


def _placed(layout: dict) -> list[Placed]:
    return [Placed(parse_piece(record), record["slot"], record["asset"]) for record in layout["pieces"]]


def _slotted(layout: Sequence[Placed], click: str) -> list[Placed]:
    seen: Counter[str] = Counter()
    result = []
    for placed in layout:
        seen[placed.piece.category] += 1
        result.append(replace(placed, slot=f"{click}:{placed.piece.category}:{seen[placed.piece.category]}"))
    return result


def _riders(slots: set[str], layout: list[Placed]) -> set[str]:
    """The slots of the things that stand on these pieces."""
    riding = riding_on([placed.piece for placed in layout], [placed.slot in slots for placed in layout])
    return {placed.slot for placed in compress(layout, riding)}


def _edited(room: Collection) -> set[int]:
    """The groups that are no longer as the variation on show has them."""
    settings = room_settings(room)
    layout, tolerance = _layout(room, settings.shown), 1e-3 / min(1.0, settings.read_scale)
    return {
        entry.group
        for entry, pose in zip(settings.moved, layout.get("shown", layout["poses"]), strict=True)
        if entry.released
        or not (entry.object and entry.object.users_collection)
        or abs(np.array(world_matrix(entry.object)) - pose).max() > tolerance
        or ownership.why_immovable(entry.object)
    }


def _pose(context: Context, live: LiveRoom, poses: Poses) -> None:
    move_objects(context, poses)
    ownership.stamp(live.collection, set(live.ours) & poses.keys())
