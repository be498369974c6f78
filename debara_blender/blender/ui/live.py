"""What happens between clicks: starting the worker, following the selection, and keeping the plan current."""

import contextlib
import time

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene

from ...errors import DebaraError
from ...survey.shell.building import forget_buildings
from ..jobs.client import worker
from ..native.app import redraw
from ..scene import rooms, selection
from ..store import stored

PAUSE = 0.35  # seconds after the last edit before the room is read again
QUICK = 0.15  # a room that takes longer to read is only read on a click


class _State:
    panel_used = False
    slow_room = ""
    reading = False


def warm_up() -> None:
    """Start the worker when the panel is drawn, unless it is known how that ends."""
    _State.panel_used = True
    if not (worker.facts or bpy.app.timers.is_registered(_await_worker)):
        bpy.app.timers.register(_await_worker, persistent=True)


def _await_worker() -> float | None:
    with contextlib.suppress(DebaraError):  # the panel shows it, and a click tries again
        if not worker.ready():
            return 0.2
    redraw(bpy.context)
    return None


@persistent
def _on_update(scene: Scene, graph: Depsgraph) -> None:
    if graph.id_type_updated("COLLECTION"):
        _drop_findings_of_the_deleted(scene)
    if not _State.panel_used or not scene.debara.room:
        return
    selection.follow(bpy.context)
    edited = any(isinstance(u.id, Object) and (u.is_updated_geometry or u.is_updated_transform) for u in graph.updates)
    if (
        (edited or graph.id_type_updated("COLLECTION"))
        and scene.debara.room.name != _State.slow_room
        and not _State.reading
    ):
        if bpy.app.timers.is_registered(_reread):
            bpy.app.timers.unregister(_reread)
        bpy.app.timers.register(_reread, first_interval=PAUSE)


def _drop_findings_of_the_deleted(scene: Scene) -> None:
    """At once, and in every room: reading one again can wait, or take too long."""
    for findings in (room.debara.findings for room in stored.rooms_of(scene)):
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
    _State.reading = True  # what the reading stores must not set off another
    try:
        rooms.refresh_quietly(context)
        context.view_layer.update()
    finally:
        _State.reading = False
    if time.perf_counter() - started > QUICK and context.scene.debara.room:
        _State.slow_room = context.scene.debara.room.name
    redraw(context)
    return None


def start() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_on_update)


def stop() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_on_update)
    for timer in (_await_worker, _reread):
        if bpy.app.timers.is_registered(timer):
            bpy.app.timers.unregister(timer)
    _State.panel_used = False
    worker.reset()
    forget_buildings()
