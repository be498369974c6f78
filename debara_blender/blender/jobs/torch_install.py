"""Installing another PyTorch for the worker. The one in use stays until the new one has laid out a room."""

import secrets
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from ...errors import DebaraError
from ...files import replacing, require_writable
from ...torch_builds import GIGABYTE, Build, builds_for, nvidia_gpu
from ..folders import torch_folder, torch_paths, torch_pointer
from ..native.app import require_online
from .client import Worker, preferred_device, worker
from .job import Progress, Steps
from .processes import Child
from .reports import Outcome

ABANDONED = 24 * 3600  # seconds; a younger folder may be another Blender's install in progress


def would_help() -> bool:
    on_cpu_torch = "torch" in worker.facts and not worker.facts["cuda"]
    gpu_wanted = preferred_device() != "cpu"
    return bool(worker.facts.get("lacks_torch") or (on_cpu_torch and gpu_wanted and shutil.which("nvidia-smi")))


def offer() -> list[Build]:
    if lack := worker.facts.get("system_lack"):
        raise DebaraError(lack)
    require_online()
    try:
        return builds_for(sys.platform, nvidia_gpu())
    except DebaraError:
        if not worker.facts.get("lacks_torch"):
            raise
        return builds_for(sys.platform, None)


def install(builds: Sequence[Build]) -> Steps[Outcome]:
    """The first of the builds that can be had."""
    require_writable(torch_pointer())
    for stale in torch_folder().glob("*/"):
        if stale / "site" not in torch_paths() and time.time() - stale.stat().st_mtime > ABANDONED:
            shutil.rmtree(stale, ignore_errors=True)
    for build in builds[:-1]:
        with suppress(_Unavailable):
            return (yield from _attempt(build))
    return (yield from _attempt(builds[-1]))


class _Unavailable(DebaraError):
    """pip could not get a build."""


def _attempt(build: Build) -> Steps[Outcome]:
    names = (torch_folder() / secrets.token_hex(2) for _ in count())  # short, for Windows' limit on paths
    folder = next(name for name in names if not name.exists())
    try:
        return (yield from _install(build, folder))
    finally:
        if folder / "site" not in torch_paths():
            shutil.rmtree(folder, ignore_errors=True)


def _install(build: Build, folder: Path) -> Steps[Outcome]:
    needed = build.download + build.on_disk
    if (free := shutil.disk_usage(folder.parent).free / GIGABYTE) < needed:
        raise DebaraError(f"Installing PyTorch takes {needed:.1f} GB, and {folder.parent} has {free:.1f} GB free")
    with Child("installation", "torch_builds") as pip:
        pip.send(requirement=build.requirement, index=build.index, folder=str(folder))
        written = 0.0
        while "failed" not in (news := pip.news()):
            require_online()
            written = max(written, news.get("progress", 0))
            yield Progress(f"Installing PyTorch for {build.label}", 0.95 * min(1, written / needed))
        if news["failed"]:
            raise _Unavailable(str(pip.failure("failed")))
        facts = yield from _tried(folder / "site")
    _switch_to(folder)
    gpu_idle = facts["device"] == "cpu" and preferred_device() != "cpu" and bool(nvidia_gpu())
    idle = ("The GPU could not be used. Update its driver.",) * gpu_idle
    return Outcome(f"Installed PyTorch {facts['torch']}. Layouts are computed on: {facts['device']}", idle)


def _tried(site: Path) -> Steps[dict]:
    trial = Worker([site])
    try:
        for _ in trial.starting():
            yield Progress("Trying the new PyTorch", 0.95)
    except DebaraError as error:
        cause = trial.facts.get("system_lack") or str(error).rpartition(". ")[0]
        raise DebaraError(f"The new PyTorch does not work here, so nothing was changed. {cause}") from error
    finally:
        trial.stop()
    return trial.facts


def _switch_to(folder: Path | None) -> None:
    old = torch_paths()
    if folder:
        with replacing(torch_pointer()) as draft:
            draft.write_text(folder.name, "utf-8")
    else:
        torch_pointer().unlink(missing_ok=True)
    worker.reset()
    for site in old:
        shutil.rmtree(site.parent, ignore_errors=True)


def uninstall() -> None:
    _switch_to(None)
