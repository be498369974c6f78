"""The running Blender."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from operator import attrgetter
from typing import Any

import bpy
import gpu
from bpy.types import Context, SpaceView3D

from ...errors import DebaraError


def redraw(context: Context) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def require_online() -> None:
    if not bpy.app.online_access:
        raise DebaraError("Online access is off. Allow it under Preferences, System, Network")


def handle(events: Iterable[str], handler: Callable[..., None], at_stop: ExitStack) -> None:
    """Have Blender call the handler on these events, in whatever file is open."""
    for event in events:
        handlers = getattr(bpy.app.handlers, event)
        handlers.append(bpy.app.handlers.persistent(handler))
        at_stop.callback(handlers.remove, handler)


def cancel_timer(timer: Callable[[], float | None]) -> None:
    if bpy.app.timers.is_registered(timer):
        bpy.app.timers.unregister(timer)


def register_classes(classes: Iterable[type], at_stop: ExitStack) -> None:
    for cls in classes:
        bpy.utils.register_class(cls)
        at_stop.callback(bpy.utils.unregister_class, cls)


def view_3d(context: Context) -> SpaceView3D | None:
    space = context.space_data
    return space if space and space.type == "VIEW_3D" else None


def viewport_size() -> tuple[int, int]:
    """Of what is being drawn, in pixels."""
    return gpu.state.viewport_get()[2:]


def addon_preferences(name: str) -> Any:
    """None if it was registered without being enabled as an add-on."""
    addon = bpy.context.preferences.addons.get(name)
    return addon.preferences if addon else None


def invoke(operator: str, **options: object) -> None:
    """As a click on it would."""
    attrgetter(operator)(bpy.ops)("INVOKE_DEFAULT", **options)
