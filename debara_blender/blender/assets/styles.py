"""The artist's own models, by name. Each is one file in the user's folder."""

import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import bpy
from bpy.types import Collection

from ...catalogue.categories import CATALOGUE
from ...child import Message
from ...errors import DebaraError
from ...files import replacing, require_writable
from ...layout.room import Piece, Room
from ..folders import search_paths, user_folder
from ..jobs.client import worker
from ..jobs.job import Progress, Steps
from ..jobs.processes import Child, Stopped
from ..jobs.reports import Outcome, counted, first_few
from ..store.settings import room_settings
from . import examples

SUFFIX = ".safetensors"
STANDARD = "Standard"  # the shipped model
LOADING_MINUTES = 0.1  # that starting torch takes out of a run
QUIET_SECONDS = 120  # a learner on a GPU that says nothing for this long has hung,
MOST_STUDY_MINUTES = 10  # though before its first step it may also study the rooms for as long as the run, up to this
LONGEST_TICK = 5  # seconds; in a longer one the computer slept, or Blender was busy
# What every system takes for a file's name, so that a style can be passed to anyone.
_NAME = re.compile(r'(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.)[^\\/:*?"<>|\x00-\x1f]{1,60}', re.IGNORECASE)


def available() -> dict[str, Path]:
    return {path.stem: path for path in sorted((user_folder() / "styles").glob(f"[!.]*{SUFFIX}"))}


def path_of(name: str) -> Path:
    if name not in (known := available()):
        raise DebaraError(f"There is no style '{name}' on this computer. Import it under My Style, or choose another")
    return known[name]


def weights_for(room: Collection) -> Path | None:
    return path_of(room_settings(room).style) if room_settings(room).style else None


def _place_for(name: str, overwrite: bool) -> Path:
    if not _NAME.fullmatch(name) or name.casefold() == STANDARD.casefold():
        raise DebaraError(
            f"""A style's name has 1 to 60 characters, none of \\ / : * ? " < > |, and is not {STANDARD}"""
        )
    taken = [path for known, path in available().items() if known.casefold() == name.casefold()]
    if taken and not overwrite:
        raise DebaraError(f"There is a style '{taken[0].stem}' already. Choose another name, or tick Replace")
    require_writable(path := taken[0] if taken else user_folder() / "styles" / f"{name}{SUFFIX}")
    return path


def copy(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        shutil.copyfile(source, draft)


def learn(name: str, minutes: float, overwrite: bool) -> Steps[Outcome]:
    target = _place_for(name, overwrite)
    if not examples.files():
        raise DebaraError("Your set is empty. Add some furnished rooms first")
    yield from worker.starting()  # it knows what to say if there is no torch
    with tempfile.TemporaryDirectory(dir=bpy.app.tempdir) as scratch:
        output = Path(scratch, target.name)
        news = yield from _taught(name, output, max(minutes - LOADING_MINUTES, minutes / 2), worker.device)
        copy(output, _place_for(name, overwrite))  # another Blender may have taken the name meanwhile
    habits = ", ".join(CATALOGUE[category].label for category in news["habits"])
    summary = f"Learned '{target.stem}' from {counted(news['rooms'], 'room')}"
    return Outcome(summary + f". Its clearest habits are for: {habits}" * bool(habits), first_few(news["notes"]))


def _taught(name: str, output: Path, minutes: float, device: str | None) -> Steps[Message]:
    """The learner's last message. If a GPU fails in any way, the CPU starts afresh."""
    with Child("training process", "training.learner", search_paths()) as learner:
        try:
            learner.send(rooms=str(examples.folder()), output=str(output), minutes=minutes, device=device)
            for share in _shares(learner, minutes):
                yield Progress(f"Learning '{name}'" if share else "Studying your rooms", share)
            return learner.told
        except DebaraError as error:
            if not learner.told.get("on_gpu"):
                raise
            cause = "The GPU crashed or hung" if isinstance(error, Stopped) else str(error).partition(". Try")[0]
    # Under another name, so that it does not go on from the GPU's checkpoint.
    news = yield from _taught(name, retry := output.with_name(f"{output.name}.cpu"), minutes, "cpu")
    retry.replace(output)
    return news | {"notes": [f"{cause}, so the CPU did the work.", *news["notes"]]}


def _shares(learner: Child, minutes: float) -> Iterator[float]:
    """How much is done, until all is."""
    quiet, looked = 0.0, time.monotonic()
    while "rooms" not in (news := learner.news()):
        quiet = 0 if news else quiet + min(time.monotonic() - looked, LONGEST_TICK)
        looked = time.monotonic()
        share = learner.told.get("progress", 0)
        studying = 0 if share else 60 * min(minutes, MOST_STUDY_MINUTES)
        if learner.told.get("on_gpu") and quiet > QUIET_SECONDS + studying:
            raise learner.failure("did not answer and was stopped")
        yield share


def bring_in(source: Path, overwrite: bool) -> str:
    """A file from someone else, once it has placed a piece."""
    target = _place_for(source.stem, overwrite)
    worker.call("generate", Room(((0, 0), (3, 0), (3, 3), (0, 3)), pieces=(Piece("plant"),)), source)
    copy(source, target)
    return target.stem
