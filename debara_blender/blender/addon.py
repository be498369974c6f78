"""Registration."""

import bpy

from . import live, operators, overlay, panels, preferences, properties

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (*properties.CLASSES, *operators.CLASSES, *panels.CLASSES, preferences.Preferences)
)


def _import_menu(menu: bpy.types.Menu, _: bpy.types.Context) -> None:
    menu.layout.operator("debara.import_room", text="DeBaRA Room (.json)")


def register() -> None:
    _register_classes()
    properties.attach()
    bpy.types.TOPBAR_MT_file_import.append(_import_menu)
    overlay.start()
    live.start()


def unregister() -> None:
    live.stop()
    overlay.stop()
    bpy.types.TOPBAR_MT_file_import.remove(_import_menu)
    properties.detach()
    _unregister_classes()
