"""Reading many files in a Blender of its own, so that a file that crashes it costs nothing of the artist's."""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

from ...child import Message, Parent
from ...errors import DebaraError
from ..folders import user_folder
from .job import Progress, Steps
from .processes import Child, Stopped

FILE_SECONDS = 300  # an importer that takes longer is stuck
MOST_FILES = 20_000


def files_in(folders: Iterable[Path], suffixes: Sequence[str]) -> list[Path]:
    ours = user_folder()
    found = (p for folder in folders for p in folder.rglob("*") if p.suffix.lower() in suffixes and p.is_file())
    paths = sorted(islice((path for path in found if ours not in path.parents), MOST_FILES + 1))
    if not 0 < len(paths) <= MOST_FILES:
        count = f"Over {MOST_FILES}" if paths else "No"
        raise DebaraError(f"{count} {', '.join(suffixes)} files there. Choose another source")
    return paths


def each_file(
    module: str, verb: str, requests: dict[Path, dict[str, Any]], take: Callable[[Path, Message], None]
) -> Steps[list[Path]]:
    """Hand `take` the module's reply for each file. Yields the progress, and returns the files that it crashed on."""
    child, crashed = None, []
    try:
        for number, (path, request) in enumerate(requests.items(), 1):
            child = child or Child("file reader", module, in_blender=True)
            deadline = time.monotonic() + FILE_SECONDS
            try:
                child.send(path=str(path), **request)
                yield (progress := Progress(f"{verb} {number} of {len(requests)}: {path.name}"))
                while not (reply := child.receive(0.02)):
                    if time.monotonic() > deadline:
                        raise child.failure("stuck")
                    yield progress
            except Stopped:
                child = None
                crashed.append(path)
            else:
                take(path, reply)
    finally:
        if child:
            child.stop()
    return crashed


def serve(read: Callable[..., Message]) -> NoReturn:
    """The other end. Blender's own complaints about a file are that file's error."""

    def guarded(path: str, **request: Any) -> Message:
        try:
            return read(Path(path), **request)
        except (RuntimeError, OSError) as error:
            raise DebaraError(str(error).strip().splitlines()[0]) from error

    parent = Parent()
    while True:
        parent.answer(guarded)
