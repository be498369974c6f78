"""All or nothing: what an operator changes in the file is written down, and put back if the operator fails.

New data and the settings of the scene and its rooms are covered unasked. Code that changes an existing object calls
`touch` first, and code that removes something does so through `discard` or `later`.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy
from bpy.types import ID, Mesh, Object, PropertyGroup, Scene, bpy_prop_array, bpy_prop_collection
from mathutils import Euler, Matrix, Quaternion, Vector

from ..native.objects import mesh_in
from .settings import is_room, object_settings, room_settings, settings_of

_KINDS = ("objects", "meshes", "materials", "collections", "images", "node_groups")
_OBJECT_STATE = (
    *("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale", "matrix_parent_inverse"),
    *("lock_location", "lock_rotation", "lock_scale", "data"),
)
_open: list["Journal"] = []


class Journal:
    def __init__(self, scene: Scene) -> None:
        rooms = [room for room in scene.collection.children_recursive if is_room(room, room_settings(room).merged)]
        self._settings = {block: _values(settings_of(block)) for block in (*rooms, scene)}
        self._objects: dict[Object, dict[str, Any]] = {}
        self._new: set[ID] = set()
        self._deferred: list[Callable[[], None]] = []
        self._discarded: set[Object] = set()

    @contextmanager
    def recording(self) -> Iterator[None]:
        """A job records step by step, because what appears between its steps is not its own."""
        known = _blocks()
        _open.append(self)
        try:
            yield
        finally:
            _open.pop()
            self._new |= _blocks() - known

    def commit(self) -> None:
        # In one call, since each looks through the whole file.
        shown = Counter(map(mesh_in, self._discarded))
        meshes = [mesh for mesh, count in shown.items() if mesh.users == count and not _is_kept(mesh)]
        bpy.data.batch_remove([*self._discarded, *meshes])
        for action in self._deferred:
            action()

    def roll_back(self) -> None:
        for obj, state in self._objects.items():
            for name, value in state.items():
                if repr(_copied(getattr(obj, name))) != repr(value):  # a fingerprint tells 0.0 from -0.0
                    setattr(obj, name, value)
        for block, values in self._settings.items():
            with suppress(ReferenceError):  # it was deleted meanwhile
                if _values(settings_of(block)) != values:
                    _restore(settings_of(block), values)
        bpy.data.batch_remove(self._new & _blocks())
        bpy.context.view_layer.update()


def touch(obj: Object) -> None:
    if _open and obj not in (journal := _open[-1])._objects:  # a reading between clicks has no journal
        journal._objects[obj] = {name: _copied(getattr(obj, name)) for name in _OBJECT_STATE}
        journal._settings[obj] = _values(object_settings(obj))


def discard(objects: Iterable[Object]) -> None:
    """They are removed once the operator has succeeded, and no reading sees them meanwhile."""
    _open[-1]._discarded.update(objects)


def discarded() -> set[Object]:
    return _open[-1]._discarded if _open else set()


def remove_unused(meshes: Iterable[Mesh]) -> None:
    bpy.data.batch_remove([mesh for mesh in meshes if not (mesh.users or _is_kept(mesh))])


def _is_kept(mesh: Mesh) -> bool:
    """A library's meshes stay for the next click; Blender drops them on saving if nothing shows them."""
    return bool(mesh.get("debara_asset"))


def later(action: Callable[[], None]) -> None:
    """Once the operator has succeeded."""
    _open[-1]._deferred.append(action)


def _blocks() -> set[ID]:
    return {block for kind in _KINDS for block in getattr(bpy.data, kind)}


def _copied(value: Any) -> Any:
    if isinstance(value, bpy_prop_collection):
        return [_values(item) for item in value]
    if isinstance(value, Matrix):
        return value.copy()
    return value[:] if isinstance(value, bpy_prop_array | Vector | Euler | Quaternion) else value


def _values(group: PropertyGroup) -> dict[str, Any]:
    return {name: _copied(getattr(group, name)) for name in ("name", *group.__annotations__)}


def _restore(group: PropertyGroup, values: dict[str, Any]) -> None:
    for name, value in values.items():
        if isinstance(value, list):
            (items := getattr(group, name)).clear()
            for item in value:
                _restore(items.add(), item)
        else:
            with suppress(ReferenceError):
                setattr(group, name, value)
