"""Other models for pieces that are there: the display switch and Swap. What no longer fits is refitted at once."""

from collections.abc import Sequence
from dataclasses import replace

from bpy.types import Context, Object
from mathutils import Matrix

from ...arrangement.groups import resized
from ...catalogue.traits import Size
from ...errors import DebaraError
from ...geometry.plan import Plan, box_of
from ...geometry.resting import rests_on
from ...layout.room import Piece
from ...rules.base.faults import HARD
from ...survey.pieces.contents import Found
from ..jobs.reports import Outcome, counted
from ..native.fingerprints import mesh_fingerprint
from ..native.objects import mesh_in, world_matrix
from ..scene import rooms
from ..scene.pieces import Maker, shown_size, stand_ins
from ..scene.posing import move_objects
from ..scene.readings import LiveRoom
from ..store import journal, ownership
from ..store.settings import object_settings
from .fitting import Fitter, move_between, new_faults

MOST_TRIED = 8  # models, by one Swap


def redress(context: Context, live: LiveRoom) -> Outcome:
    """Show the untouched pieces as the room's display says."""
    maker = Maker(context.scene, live.collection)
    were = {obj: obj.data for obj in live.ours}
    sizes = {obj: shown_size(obj) for obj in live.ours}
    for obj in live.ours:
        maker.dress(obj)
    kept = []
    while misfits := _refit(context, live, sizes):
        # What found no place goes back to the model that it had; if it has that already, so does the largest change.
        changed = sorted((obj for obj in were if obj not in kept), key=lambda obj: -_growth(obj, sizes[obj]))
        if not changed:
            break
        for obj in [obj for obj in changed if obj in misfits and _growth(obj, sizes[obj]) > 0] or changed[:1]:
            obj.data = were[obj]
            kept.append(obj)
    ownership.stamp(live.collection, live.ours)
    rooms.check_later(live.collection)
    notes = [f"{lacking}." for lacking in [stand_ins(context.scene, live.collection, live.ours)] if lacking]
    notes += [f"'{obj.name}' keeps its model: the other does not fit." for obj in kept]
    return Outcome(f"Changed {counted(len(live.ours) - len(kept), 'piece')}", tuple(notes))


def swap(context: Context, pieces: Sequence[Object]) -> Outcome:
    """Each shows the library's next model that can be made to fit."""
    for obj in pieces:
        live = rooms.current(context)
        maker, sizes = Maker(context.scene, live.collection), {obj: shown_size(obj)}
        if obj not in map(live.object_of, live.reading.found):
            raise DebaraError(f"'{obj.name}' is not in '{live.collection.name}'. Swap the pieces of one room at a time")
        for key in _other_models(maker, obj)[:MOST_TRIED]:
            maker.dress(obj, key)
            if not _refit(context, live, sizes):
                break
        else:
            raise DebaraError(f"The library has no other model for '{obj.name}' that fits the room")
        ownership.stamp(live.collection, [other for other in live.ours if other != obj])
        object_settings(obj).mesh_fingerprint = mesh_fingerprint(mesh_in(obj))
        rooms.check_later(live.collection)
    return Outcome(f"Showing {pieces[0].data.name}")


def _other_models(maker: Maker, obj: Object) -> list[str]:
    """In the order in which Swap comes to them."""
    if not maker.library:
        raise DebaraError("Show the room as Library, and select a generated piece")
    if ownership.is_remodelled(obj):
        raise DebaraError(f"You have edited the mesh of '{obj.name}', which a swap would lose")
    marks = object_settings(obj)
    keys = [asset.key for asset in maker.library.assets.values() if asset.category == marks.mark]
    if marks.asset in keys:
        shown = keys.index(marks.asset)
        keys = keys[shown + 1 :] + keys[:shown]
    if not keys:
        raise DebaraError(f"The library has no other model for '{obj.name}'")
    return keys


def _growth(obj: Object, old: Size) -> float:
    return max(new - side for new, side in zip(shown_size(obj), old, strict=True))


def _refit(context: Context, live: LiveRoom, old_sizes: dict[Object, Size]) -> list[Object]:
    """Move these pieces and ours to suit the new meshes. Returns those that find no place, and then none moves."""
    moving = [found for found in live.reading.found if live.object_of(found) in (*old_sizes, *live.ours)]
    loads = {found: [rider for rider in found.riders if rider not in moving] for found in moving}
    carried = [rider for riders in loads.values() for rider in riders]
    fitter = Fitter(live, [found for found in live.reading.found if found not in moving and found not in carried])
    objects = [live.object_of(found) for found in moving]
    before = [replace(found.piece, locked=_must_stay(obj)) for found, obj in zip(moving, objects, strict=True)]
    sizes = [_size_now(obj, piece, old_sizes.get(obj)) for obj, piece in zip(objects, before, strict=True)]
    if sizes == [piece.size for piece in before]:
        return []
    wanted = resized(Plan(fitter.room), before, sizes)
    wanted = [replace(old, size=new.size) if old.locked else new for old, new in zip(before, wanted, strict=True)]
    faults = fitter.faults(before)
    after = fitter.mend(wanted, new_faults(fitter.faults(wanted), faults))
    if misfits := [obj for obj, piece in zip(objects, after, strict=True) if not piece.position]:
        return misfits
    if (still := new_faults(fitter.faults(after), faults, HARD)).any():  # a locked piece cannot give way
        return [obj for obj, wrong in zip(objects, still, strict=True) if wrong]
    poses: dict[Object, Matrix] = {}
    for found, old, new in zip(moving, before, after, strict=True):
        if (old.position, old.yaw, old.size) != (new.position, new.yaw, new.size):
            poses |= _poses(live, found, loads[found], old, new)
    move_objects(context, poses)
    return []


def _must_stay(obj: Object) -> bool:
    return ownership.is_locked(obj) or bool(ownership.why_immovable(obj))


def _size_now(obj: Object, piece: Piece, old: Size | None) -> Size:
    """The artist may have scaled the object."""
    assert piece.size
    if old is None or shown_size(obj) == old:
        return piece.size
    width, depth, height = (round(a * new / b, 4) for a, new, b in zip(piece.size, shown_size(obj), old, strict=True))
    return width, depth, height


def _poses(live: LiveRoom, found: Found, riders: list[Found], old: Piece, new: Piece) -> dict[Object, Matrix]:
    assert old.size and new.size
    obj, move = live.object_of(found), move_between(old, new, live.reading.scale)
    poses = {obj: move @ world_matrix(obj)}
    lift = Matrix.Translation((0, 0, (new.size[2] - old.size[2]) / live.reading.scale))
    for rider in riders:
        on_top = rests_on(box_of(rider.piece), box_of(found.piece))
        for part in live.objects_of(rider):
            if not _must_stay(part):
                journal.touch(part)
                poses[part] = (lift @ move if on_top else move) @ world_matrix(part)
    return poses
