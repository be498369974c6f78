"""What happens between clicks: starting the worker, following the selection, and keeping the plan current."""

import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import bpy
from bpy.types import Depsgraph, Object, Scene

from ...errors import DebaraError
from ..jobs.client import worker
from ..native.app import cancel_timer, handle, redraw
from ..scene import rooms, selection
from ..store import stored
from ..store.settings import room_settings, scene_settings

PAUSE = 0.35  # seconds after the last edit before the room is read again
QUICK = 0.15  # a room that takes longer to read is only read on a click


@dataclass
class _Watch:
    panel_used: bool = False  # until it is, the scene is not watched
    slow_room: str = ""
    reading: bool = False


_watch = _Watch()


def warm_up() -> None:
    """Start the worker when the panel is drawn, unless it is known how that ends."""
    _watch.panel_used = True
    if not (worker.facts or bpy.app.timers.is_registered(_await_worker)):
        bpy.app.timers.register(_await_worker, persistent=True)


def _await_worker() -> float | None:
    with suppress(DebaraError):  # the panel shows it, and a click tries again
        if not worker.ready():
            return 0.2
    redraw(bpy.context)
    return None


def _on_update(scene: Scene, graph: Depsgraph) -> None:
    if graph.id_type_updated("COLLECTION"):
        _drop_findings_of_the_deleted(scene)
    if not _watch.panel_used or not scene_settings(scene).room:
        return
    selection.follow(bpy.context)
    edited = any(isinstance(u.id, Object) and (u.is_updated_geometry or u.is_updated_transform) for u in graph.updates)
    if (
        (edited or graph.id_type_updated("COLLECTION"))
        and scene_settings(scene).room.name != _watch.slow_room
        and not _watch.reading
    ):
        cancel_timer(_reread)
        bpy.app.timers.register(_reread, first_interval=PAUSE)


def _drop_findings_of_the_deleted(scene: Scene) -> None:
    """At once, and in every room: reading one again can wait, or take too long."""
    for findings in (room_settings(room).findings for room in stored.rooms_of(scene)):
        for index in reversed(range(len(findings))):
            if findings[index].object_name not in scene.objects:
                findings.remove(index)


def _reread() -> float | None:
    context = bpy.context
    windows = context.window_manager.windows
    if any(window.modal_operators or window.screen.is_animation_playing for window in windows):
        return PAUSE
    if context.mode != "OBJECT":
        return None
    started = time.perf_counter()
    _watch.reading = True  # what the reading stores must not set off another
    try:
        rooms.refresh_quietly(context)
        context.view_layer.update()
    finally:
        _watch.reading = False
    if time.perf_counter() - started > QUICK and scene_settings(context.scene).room:
        _watch.slow_room = scene_settings(context.scene).room.name
    redraw(context)
    return None


def start(at_stop: ExitStack) -> None:
    _watch.panel_used, _watch.slow_room = False, ""
    handle(["depsgraph_update_post"], _on_update, at_stop)
    for timer in (_await_worker, _reread):
        at_stop.callback(cancel_timer, timer)
