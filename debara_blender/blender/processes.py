"""Starting this package's modules in processes of their own, and where the user's files live."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import bpy

PACKAGE = Path(__file__).parents[1]  # the folder's name is the package's name in a child


def user_folder() -> Path:
    """Outside the extension's own folder, so that it outlives an update."""
    return Path(bpy.utils.user_resource("DATAFILES"), "debara")


def start_python(module: str, **pipes: Any) -> "subprocess.Popen[bytes]":
    # -P keeps the scripts of the current folder from standing in for libraries.
    return _start([sys.executable, "-P", "-m", f"{PACKAGE.name}.{module}"], "PYTHONPATH", **pipes)


def start_blender(module: str, argument: str, **pipes: Any) -> "subprocess.Popen[bytes]":
    """Call the module's `main` with one argument, in a Blender with no window, add-ons or auto-run scripts."""
    # The paths are added only once bpy is up: they hold a folder named bpy that would be found first.
    script = (
        "import bpy, os, sys; sys.path[:0] = os.environ['DEBARA_PATH'].split(os.pathsep); "
        f"import {PACKAGE.name}.{module} as module; module.main(sys.argv[-1])"
    )
    blender = [bpy.app.binary_path, "--background", "--factory-startup", "--disable-autoexec", "--python-expr"]
    command = [*blender, script, "--"] if bpy.app.binary_path else [sys.executable, "-P", "-c", script]
    return _start([*command, argument], "DEBARA_PATH", **pipes)


def _start(command: list[str], path_variable: str, **pipes: Any) -> "subprocess.Popen[bytes]":
    paths = os.pathsep.join([str(PACKAGE.parent), *filter(None, sys.path)])
    no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.Popen(command, env=os.environ | {path_variable: paths}, creationflags=no_window, **pipes)
