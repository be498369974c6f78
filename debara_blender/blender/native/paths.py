"""Properties that hold a path."""

from typing import Any

import bpy
from bpy.props import StringProperty

# Without it a newer Blender warns of a path that starts with //, and an older one does not know it.
_BLEND_RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set()


def folder_property(name: str = "") -> Any:
    return StringProperty(name=name, subtype="DIR_PATH", options=_BLEND_RELATIVE)


def file_property() -> Any:
    """For the `filepath` of an operator that opens the file browser."""
    return StringProperty(name="File Path", subtype="FILE_PATH", options={"HIDDEN", "SKIP_PRESET", *_BLEND_RELATIVE})
