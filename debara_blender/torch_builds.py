"""The builds of PyTorch that the extension can install, and the process that installs one with pip."""

import contextlib
import os
import runpy
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from .child import NO_WINDOW, Message, Parent
from .errors import DebaraError
from .wheels import unpack

TORCH = "torch==2.13.0"
PYTORCH_INDEX = "https://download.pytorch.org/whl/"
GIGABYTE = 10**9


@dataclass(frozen=True)
class Build:
    label: str
    index: str | None  # None is pip's own, which is PyPI unless the user has a mirror
    download: float  # gigabytes, roughly
    on_disk: float
    requirement: str = TORCH


def builds_for(platform: str, gpu: tuple[float, int] | None) -> list[Build]:
    """In the order to try them, for an NVIDIA GPU's compute capability and driver version."""
    linux = platform == "linux"
    cuda_13 = Build("CUDA 13.0", None, 2.7, 4.0) if linux else Build("CUDA 13.0", f"{PYTORCH_INDEX}cu130", 1.9, 3.0)
    if not gpu:
        # PyPI has only the CUDA build for Linux, which runs on the CPU too.
        return [Build("CPU", f"{PYTORCH_INDEX}cpu", 0.2, 0.6), cuda_13] if linux else [Build("CPU", None, 0.15, 0.6)]
    capability, driver = gpu
    if capability >= 7.5 and driver >= 580:
        return [cuda_13]
    if 5 <= capability < 10 and driver >= 528:
        return [Build("CUDA 12.6", f"{PYTORCH_INDEX}cu126", *((3.5, 6.5) if linux else (2.6, 4.5)))]
    cure = "It is too old" if capability < 5 else "Update its driver to 580 or later"
    raise DebaraError(f"PyTorch cannot use this GPU. {cure}")


def nvidia_gpu() -> tuple[float, int] | None:
    if not (program := shutil.which("nvidia-smi")):
        return None
    query = [program, "--query-gpu=compute_cap,driver_version", "--format=csv,noheader"]
    try:
        first = subprocess.check_output(query, text=True, timeout=10, creationflags=NO_WINDOW).splitlines()[0]
        capability, driver = first.split(",")
        return float(capability), int(driver.split(".")[0])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        return None


def install(parent: Parent, requirement: str, index: str | None, folder: str) -> Message:
    """Into `folder`/site. pip only downloads, and in this very process, so that nothing of it outlives Blender."""
    parent.last_words = partial(shutil.rmtree, folder, ignore_errors=True)
    # A Python with no pip installed still carries its wheel, unless a Linux distribution took that out.
    sys.path += map(str, Path(os.__file__).parent.glob("ensurepip/_bundled/pip-*.whl"))
    if not find_spec("pip"):
        raise DebaraError("This Blender's Python has no pip. Install your distribution's python3-pip")
    (scratch := Path(folder, "scratch")).mkdir(parents=True)
    os.environ["TMPDIR"] = str(scratch)  # the system's may be small, or in memory
    threading.Thread(target=_watch, args=(parent, folder), daemon=True).start()
    sys.argv = ["pip", "download", requirement, "--dest", str(scratch), "--only-binary=:all:"]
    sys.argv += ["--no-cache-dir", "--no-input", "--quiet", "--disable-pip-version-check"]
    sys.argv += ["--retries=2", "--timeout=20", *(["--index-url", index] if index else [])]
    try:
        runpy.run_module("pip", run_name="__main__")
    except SystemExit as end:
        if end.code:
            return {"failed": True}
    for wheel in scratch.glob("*.whl"):
        unpack(wheel, Path(folder, "site"))
    shutil.rmtree(scratch, ignore_errors=True)
    return {"failed": False}


def _watch(parent: Parent, folder: str) -> None:
    """Older pips report no progress that a program can read, so it is measured on the disk."""
    while True:
        with contextlib.suppress(OSError):  # pip has just moved the file
            sizes = (Path(root, name).stat().st_size for root, _, names in os.walk(folder) for name in names)
            parent.tell(progress=sum(sizes) / GIGABYTE)
        time.sleep(1.5)


if __name__ == "__main__":
    blender = Parent()
    blender.answer(partial(install, blender))
    blender.wait()
