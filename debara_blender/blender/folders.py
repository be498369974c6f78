"""Where the user's things are kept. Nothing is ever written to the extension's own folder."""

import sys
from pathlib import Path

import bpy

EXTENSION = __package__.rpartition(".")[0]


def user_folder() -> Path:
    """For the artist's own work, which outlives the extension."""
    return Path(bpy.utils.user_resource("DATAFILES"), "debara")


def torch_folder() -> Path:
    """For downloads, which go when the extension is uninstalled."""
    home = Path(bpy.utils.extension_path_user(EXTENSION)) if EXTENSION.startswith("bl_ext.") else user_folder()
    return home / f"torch-{sys.implementation.cache_tag}"


def torch_pointer() -> Path:
    """Names the install in use. Windows cannot move a loaded library, so installs are switched by this one file."""
    return torch_folder() / "current"


def torch_paths() -> list[Path]:
    """What a process that needs torch searches first."""
    return [torch_folder() / torch_pointer().read_text("utf-8") / "site"] if torch_pointer().exists() else []
