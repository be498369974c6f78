"""Where the user's things are kept. Nothing is ever written to the extension's own folder."""

import sys
from collections.abc import Sequence
from pathlib import Path

import bpy

EXTENSION = __package__.rpartition(".")[0]
CARRIED = Path(__file__).parents[1] / "site" / sys.platform  # safetensors, and in a full zip torch


def user_folder() -> Path:
    """For the artist's own work, which outlives the extension."""
    return Path(bpy.utils.user_resource("DATAFILES"), "debara")


def torch_folder() -> Path:
    """For downloads, which go when the extension is uninstalled."""
    home = Path(bpy.utils.extension_path_user(EXTENSION)) if EXTENSION.startswith("bl_ext.") else user_folder()
    of_version_0_2 = home / f"torch-{sys.implementation.cache_tag}"
    if (of_version_0_2 / "current").exists():
        return of_version_0_2
    return home / f"{sys.version_info.major}{sys.version_info.minor}"  # short, for Windows' limit on paths


def torch_pointer() -> Path:
    """Names the install in use. Windows cannot move a loaded library, so installs are switched by this one file."""
    return torch_folder() / "current"


def torch_paths() -> list[Path]:
    """The downloaded PyTorch, if there is one."""
    return [torch_folder() / torch_pointer().read_text("utf-8") / "site"] if torch_pointer().exists() else []


def search_paths(downloaded: Sequence[Path] = ()) -> list[Path]:
    """What a process that needs torch searches before Blender's own paths, where another extension may have one."""
    return [*(downloaded or torch_paths()), CARRIED]
