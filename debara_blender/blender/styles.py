"""The artist's own models, by name. Each is one file in the user's folder."""

import re
import shutil
import tempfile
from pathlib import Path

import bpy
from bpy.types import Collection

from ..errors import DebaraError
from ..files import replacing, require_writable
from ..layout.catalogue import CATALOGUE
from ..layout.room import Piece, Room
from . import examples
from .background import Progress
from .client import worker
from .folders import torch_paths, user_folder
from .processes import Child
from .reports import Outcome, counted, first_few

SUFFIX = ".safetensors"
STANDARD = "Standard"  # the shipped model
LOADING_MINUTES = 0.1  # that starting torch takes out of a run
# What every system takes for a file's name, so that a style can be passed to anyone.
_NAME = re.compile(r'(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.)[^\\/:*?"<>|\x00-\x1f]{1,60}', re.IGNORECASE)


def available() -> dict[str, Path]:
    return {path.stem: path for path in sorted((user_folder() / "styles").glob(f"[!.]*{SUFFIX}"))}


def path_of(name: str) -> Path:
    if name not in (known := available()):
        raise DebaraError(f"There is no style '{name}' on this computer. Import it under My Style, or choose another")
    return known[name]


def weights_for(room: Collection) -> Path | None:
    return path_of(room.debara.style) if room.debara.style else None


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


def learn(name: str, minutes: float, overwrite: bool) -> Progress:
    target = _place_for(name, overwrite)
    if not examples.files():
        raise DebaraError("Your set is empty. Add some furnished rooms first")
    for progress in worker.starting():  # it knows what to say if there is no torch
        yield progress, 0
    with tempfile.TemporaryDirectory(dir=bpy.app.tempdir) as scratch:
        with Child("training process", "training.learner", torch_paths()) as learner:
            output, share = Path(scratch, target.name), 0.0
            learner.send(
                rooms=str(examples.folder()), output=str(output), minutes=max(minutes - LOADING_MINUTES, minutes / 2)
            )
            while "rooms" not in (news := learner.news()):
                share = news.get("progress", share)
                yield f"Learning '{name}'" if share else "Studying your rooms", share
        copy(output, _place_for(name, overwrite))  # another Blender may have taken the name meanwhile
    habits = ", ".join(CATALOGUE[category].label for category in news["habits"])
    summary = f"Learned '{target.stem}' from {counted(news['rooms'], 'room')}"
    return Outcome(summary + f". Its clearest habits are for: {habits}" * bool(habits), first_few(news["notes"]))


def bring_in(source: Path, overwrite: bool) -> str:
    """A file from someone else, once it has placed a piece."""
    target = _place_for(source.stem, overwrite)
    worker.call("generate", Room(((0, 0), (3, 0), (3, 3), (0, 3)), pieces=(Piece("plant"),)), source)
    copy(source, target)
    return target.stem
