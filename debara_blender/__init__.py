"""DeBaRA for Blender. This module imports neither bpy nor torch, so either process can load it."""

from importlib import import_module


def register() -> None:
    import_module(".blender.addon", __package__).register()


def unregister() -> None:
    import_module(".blender.addon", __package__).unregister()
