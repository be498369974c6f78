"""Rearrange: new places for objects that are already there, moved rigidly."""

from dataclasses import dataclass, replace

from bpy.types import Context, Object

from ...errors import DebaraError
from ...geometry.plan import box_of
from ...geometry.resting import rests_on
from ...layout.room import Hold, Piece
from ...survey.pieces.contents import Found
from ..jobs.reports import Outcome, counted
from ..native.objects import ancestors, world_matrix, xyz
from ..scene.posing import position_locked, rotation_locked
from ..scene.readings import LiveRoom
from ..store import journal, ownership
from ..store.settings import object_settings
from . import variations
from .fitting import Fitter, carried, move_between, widened

NOTHING_SELECTED = "Select the furniture to move, then click Rearrange"
HUNG = 0.35  # metres above the floor


@dataclass
class _Load:
    """A piece with everything that goes where it goes."""

    found: Found
    passengers: list[Found]
    objects: list[Object]
    hold: Hold | None


def selected_in(context: Context, live: LiveRoom) -> list[Found]:
    selected = set(context.view_layer.objects.selected)
    return [found for found in live.reading.found if any(live.objects[key] in selected for key in found.item.keys)]


def rearrange(context: Context, live: LiveRoom, strength: float, seed: int) -> Outcome:
    loads, staying = _loads(live, selected_in(context, live))
    if not loads:
        raise DebaraError(
            " ".join(staying[:3]) or f"No furniture of '{live.collection.name}' is selected. {NOTHING_SELECTED}"
        )
    _move(context, live, loads, strength, seed)
    return Outcome(f"Rearranged {counted(len(loads), 'piece')}", staying)


def follow(context: Context, live: LiveRoom, seed: int) -> Outcome:
    """Leave the selected pieces and what is on them, and lay out all the others around them."""
    if not (kept := selected_in(context, live)):
        raise DebaraError(f"Select the piece of '{live.collection.name}' that the others should follow")
    staying = {
        thing for found in kept if not object_settings(live.object_of(found)).hint for thing in _with_riders(found)
    }
    roots = {live.object_of(found) for found in staying}
    holders = {holder for root in roots for holder in ancestors(root)}
    others = [
        found
        for found in live.reading.found
        if found.item.kind
        and not (found in staying or staying.intersection(_with_riders(found)) or found.item.kind.fixture)
        and not (live.object_of(found) in holders or ancestors(live.object_of(found)) & roots)
    ]
    loads, notes = _loads(live, others)
    if not loads:
        raise DebaraError("There is no other furniture in the room that can move")
    _move(context, live, loads, 1.0, seed)
    return Outcome(f"{counted(len(loads), 'piece')} followed", notes)


def _move(context: Context, live: LiveRoom, loads: list[_Load], strength: float, seed: int) -> None:
    live.require_scale()
    aboard = [passenger for load in loads for passenger in load.passengers]
    moving = {load.found: _outline(load) for load in loads}
    # A lamp or a TV is laid out too, so that its stand goes where it fits as well.
    moving |= {f: f.piece for f in aboard if f.carrier and f.carrier.piece.category in f.piece.kind.rests_on}
    fitter = Fitter(live, [found for found in live.reading.found if found not in moving and found not in aboard])
    pieces = list(moving.values())
    answer = fitter.rearranged(pieces, strength, seed)
    best, problems = list(answer.pieces[: len(loads)]), answer.problems
    if not problems:
        riders = [[thing.piece for thing in load.passengers if thing.carrier] for load in loads]
        best = fitter.clear_of_loads(fitter.untucked(best), list(map(carried, riders, pieces, best)), seed)
        problems = tuple(f"{piece.kind.label} does not fit." for piece in best if not piece.position)
    if problems:
        why = " ".join(dict.fromkeys(problems))
        raise DebaraError(f"Nothing was moved: {why} Select fewer pieces, or try again")

    layouts = [
        {
            obj: move_between(before, after, live.reading.scale) @ world_matrix(obj)
            for load, before, after in zip(loads, pieces, layout, strict=False)
            for obj in load.objects
        }
        for layout in (best, *answer.alternatives)
    ]
    for load in loads:
        if (obj := live.object_of(load.found)) in live.ours:
            journal.touch(obj)
            object_settings(obj).size = load.found.piece.size  # a library model's, which the layout now has room for
    variations.offer_poses(context, live, [load.objects for load in loads], layouts)


def _loads(live: LiveRoom, chosen: list[Found]) -> tuple[list[_Load], tuple[str, ...]]:
    """What moves, and a sentence on each chosen thing that cannot."""
    # After a change of models a generated lamp may be at the wrong height, so it finds its own way back.
    sunk = [
        f
        for f in chosen
        if f.carrier and live.object_of(f) in live.ours and not rests_on(box_of(f.piece), box_of(f.carrier.piece))
    ]
    loads, staying = [], []
    for found in chosen:
        root = live.object_of(found)
        if found.carrier in chosen and found not in sunk and not found.carrier.piece.kind.fixture:
            continue
        if found.item.kind is None:
            staying.append(f"'{root.name}' is not recognised: give it a category under Objects in the Room.")
            continue
        below = [f for f in live.reading.found if root in ancestors(live.object_of(f))]
        aboard = (thing for f in (found, *(f for f in below if f not in chosen)) for thing in _with_riders(f))
        passengers = [thing for thing in dict.fromkeys(aboard) if thing is not found and thing not in sunk]
        objects = [obj for thing in (found, *passengers) for obj in live.objects_of(thing)]
        objects += [obj for wrapper in found.item.wrappers if (obj := live.objects[wrapper.key]).select_get()]
        load = _Load(found, passengers, objects, _hold(root))
        if why := _why_it_stays(live, load, below):
            staying.append(f"'{root.name}' stays: {why}.")
        else:
            loads.append(load)
    return loads, tuple(staying)


def _hold(obj: Object) -> Hold | None:
    if position_locked(obj):
        return Hold.POSITION
    if rotation_locked(obj):
        return Hold.YAW
    return Hold.ROUGHLY if object_settings(obj).hint else None


def _why_it_stays(live: LiveRoom, load: _Load, below: list[Found]) -> str | None:
    found, root = load.found, load.objects[0]
    assert found.piece.position
    if why := ownership.why_immovable(root):
        return f"it is {why}"
    if any(f.item.kind and f.item.kind.fixture for f in (found, *below)):
        return "it is a fixture, or the parent of one"
    x, y, _ = xyz(world_matrix(root).translation)
    off_centre = abs(complex(x, y) * live.reading.scale - found.box.centre) > 1e-3
    if position_locked(root) and (rotation_locked(root) or off_centre or len(load.objects) > 1):
        return "it is locked"
    for obj in (*load.objects[1:], *(live.object_of(f) for f in below)):
        if why := ownership.why_immovable(obj) or ("locked" if position_locked(obj) or rotation_locked(obj) else None):
            return f"it carries '{obj.name}', which is {why}"
    if any(obj.name_full in live.reading.sources for obj in root.children_recursive):
        return "part of the building is its child"
    if found.piece.kind.stands_on_floor and found.piece.position[2] > HUNG and not found.carrier:
        return "it is off the floor, as if hung on the wall"
    return None


def _with_riders(found: Found) -> list[Found]:
    things = [found]
    for thing in things:
        things += [rider for rider in thing.riders if rider not in things]
    return things


def _outline(load: _Load) -> Piece:
    """The piece, widened to hold any children that stand beside it."""
    beside = [passenger.piece for passenger in load.passengers if not passenger.carrier]
    return replace(widened(load.found.piece, beside), hold=load.hold)
