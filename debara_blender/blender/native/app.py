"""The running Blender."""

import bpy
from bpy.types import Context

from ...errors import DebaraError


def redraw(context: Context) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def require_online() -> None:
    if not bpy.app.online_access:
        raise DebaraError("Online access is off. Allow it under Preferences, System, Network")
