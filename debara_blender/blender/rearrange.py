"""Rearrange: moving the artist's own objects, rigidly."""

import math
from dataclasses import dataclass, replace

from bpy.types import Context, Object
from mathutils import Matrix, Vector

from ..errors import DebaraError
from ..layout.boxes import Boxes
from ..layout.lists import stands_on_floor
from ..layout.room import Piece
from ..survey.contents import Found, piece_in
from ..survey.measure import box_along
from . import ownership
from .client import worker
from .furnish import Outcome, require_scale
from .rooms import LiveRoom

NOTHING_SELECTED = "Select the furniture to move, then click Rearrange"


@dataclass
class _Load:
    """A selected piece with everything that goes where it goes."""

    found: Found
    passengers: list[Found]
    objects: list[Object]


def rearrange(context: Context, live: LiveRoom, strength: float, seed: int) -> Outcome:
    require_scale(live)
    loads, staying = _loads(live, set(context.view_layer.objects.selected))
    carried = {passenger for load in loads for passenger in load.passengers}
    moving = {load.found: _outline(load, live.reading.level) for load in loads}
    # A lamp or a TV is laid out too, so that its stand goes where it fits as well.
    moving |= {
        f: f.piece
        for f in live.reading.found
        if f in carried and f.carrier and f.carrier.piece.category in f.piece.kind.rests_on
    }
    fixed = live.holding([f for f in live.reading.found if f not in moving and f not in carried])
    pieces = (*moving.values(), *(replace(piece, locked=True) for piece in fixed.pieces))
    answer = worker.call("rearrange", replace(fixed, pieces=pieces), strength=strength, seed=seed)
    if answer.problems:
        raise DebaraError(
            f"Nothing was moved: {' '.join(dict.fromkeys(answer.problems))} Select fewer pieces, or try again"
        )

    targets = {}
    for load, before, after in zip(loads, pieces, answer.pieces, strict=False):
        move = _pose(after, live.reading.scale) @ _pose(before, live.reading.scale).inverted()
        if (after.position, after.yaw) != (before.position, before.yaw):
            targets |= {
                obj: move @ obj.matrix_world
                for obj in load.objects
                if not _ancestors(obj) & set(load.objects)
            }
    _move(context, targets)
    for obj in set(live.ours) & targets.keys():
        ownership.stamp(obj)
    return Outcome(f"Rearranged {len(loads)} piece{'s' * (len(loads) != 1)}", staying)


def _loads(live: LiveRoom, selected: set[Object]) -> tuple[list[_Load], tuple[str, ...]]:
    """What moves, and a sentence on each selected thing that cannot."""

    def is_selected(found: Found) -> bool:
        return any(live.objects[key] in selected for key in found.item.keys)

    chosen = [found for found in live.reading.found if is_selected(found)]
    loads, staying = [], []
    for found in chosen:
        root = live.object_of(found)
        if found.carrier in chosen and not found.carrier.piece.kind.fixture:
            continue
        if found.item.kind is None:
            staying.append(f"'{root.name}' is not recognised: give it a category under Objects in the Room.")
            continue
        children = [
            f for f in live.reading.found if f not in chosen and root in _ancestors(live.object_of(f))
        ]
        passengers = list(dict.fromkeys(p for f in (found, *children) for p in (f, *_riders(f))))[1:]
        objects = [live.object_of(f) for f in (found, *passengers)]
        objects += [obj for wrapper in found.item.wrappers if (obj := live.objects[wrapper.key]) in selected]
        reasons = [why for obj in objects if (why := ownership.why_immovable(obj))]
        reasons += ["a fixture" for f in (found, *children) if f.item.kind and f.item.kind.fixture]
        reasons += [
            "the parent of part of the building"
            for obj in root.children_recursive
            if obj.name_full in live.reading.sources
        ]
        reasons += [
            "the parent of a piece that must stay"
            for f in chosen
            if root in _ancestors(o := live.object_of(f)) and ownership.why_immovable(o)
        ]
        reasons += ["off the floor, with nothing under it"] * _hangs(found)
        if reasons:
            staying.append(f"'{root.name}' stays: it, or something on it, is {reasons[0]}.")
        else:
            loads.append(_Load(found, passengers, objects))
    if not loads:
        raise DebaraError(
            " ".join(staying[:3])
            or f"No furniture of '{live.collection.name}' is selected. {NOTHING_SELECTED}"
        )
    return loads, tuple(staying)


def _hangs(found: Found) -> bool:
    """Such as a cabinet on the wall, which the model would stand on the floor."""
    assert found.piece.position
    return stands_on_floor(found.piece.category) and found.piece.position[2] > 0.35 and not found.carrier


def _riders(found: Found) -> list[Found]:
    riders = list(found.riders)
    for rider in riders:
        riders += [further for further in rider.riders if further not in riders and further is not found]
    return riders


def _ancestors(obj: Object) -> set[Object]:
    ancestors = set()
    while obj := obj.parent:
        ancestors.add(obj)
    return ancestors


def _outline(load: _Load, level: float) -> Piece:
    """The piece, widened to hold any children that stand beside it."""
    beside = [passenger.box for passenger in load.passengers if not passenger.carrier]
    box = load.found.box
    if beside:
        box = box_along(
            Boxes.join([box, *beside]).corners().ravel(), complex(box.axis), float(box.bottom), float(box.top)
        )
    return piece_in(box, load.found.piece.category, level)


def _pose(piece: Piece, scale: float) -> Matrix:
    return Matrix.Translation(Vector(piece.position) / scale) @ Matrix.Rotation(
        math.radians(piece.yaw), 4, "Z"
    )


def _move(context: Context, targets: dict[Object, Matrix]) -> None:
    """Set location and rotation only. Assigning a matrix would rewrite the scale, and the signs of a mirrored one."""
    before = {obj: obj.matrix_basis.copy() for obj in targets}
    try:
        for obj in sorted(targets, key=lambda obj: len(_ancestors(obj))):
            if obj.parent:
                context.view_layer.update()
            _set_pose(obj, targets[obj])
    except Exception:
        for obj, basis in before.items():
            obj.matrix_basis = basis
        raise
    context.view_layer.update()


def _set_pose(obj: Object, world: Matrix) -> None:
    space = obj.matrix_world @ obj.matrix_basis.inverted_safe()
    scale = obj.scale.copy()
    basis = space.inverted_safe() @ world
    if any(
        abs(new - old) > 1e-3 * old
        for new, old in zip(map(abs, basis.to_scale()), map(abs, obj.matrix_basis.to_scale()), strict=True)
    ):
        # Under an unevenly scaled parent no rotation of its own is rigid, so the parent inverse takes the move.
        obj.matrix_parent_inverse = obj.matrix_parent_inverse @ basis @ obj.matrix_basis.inverted_safe()
        return
    obj.matrix_basis = basis @ Matrix.Diagonal([math.copysign(1, side) for side in scale]).to_4x4()
    obj.scale = scale
