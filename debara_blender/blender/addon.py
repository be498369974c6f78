"""Registration."""

import bpy

from .jobs import background, runs
from .scene import meshes
from .store import properties
from .ui import live, operators, overlay, panels, preferences

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (*operators.CLASSES, *panels.CLASSES, preferences.Preferences)
)


def _import_menu(menu: bpy.types.Menu, _: bpy.types.Context) -> None:
    menu.layout.operator("debara.import_room", text="DeBaRA Room (.json)")


def register() -> None:
    properties.register()
    _register_classes()
    bpy.types.TOPBAR_MT_file_import.append(_import_menu)
    meshes.start()
    runs.start()
    overlay.start()
    live.start()


def unregister() -> None:
    runs.stop()
    background.stop()
    live.stop()
    overlay.stop()
    meshes.stop()
    bpy.types.TOPBAR_MT_file_import.remove(_import_menu)
    _unregister_classes()
    properties.unregister()
