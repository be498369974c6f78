"""Data sets on disk: a room file, a folder of them, or preprocessed 3D-FRONT."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from ..errors import DebaraError
from ..layout import roomfile
from ..layout.room import Room
from . import threed_front

Skip = Callable[[DebaraError], None]
TRAINING, TEST = ("train", "val"), ("test",)


def read_rooms(
    path: Path, check: Callable[[Room], Room], skip: Skip, split: Path | None = None, parts: Collection[str] = TRAINING
) -> Iterator[Room]:
    """The rooms as `check` returns them. Each that is bad goes to `skip`, by name; a set with none is an error."""
    found = False
    for name, record in _records(path, skip, split, parts):
        try:
            room = check(roomfile.parse_room(record))
        except DebaraError as error:
            skip(DebaraError(f"{name}: {error}"))
        else:
            found = True
            yield room
    if not found:
        raise DebaraError(f"{path} holds no usable room")


def _records(
    path: Path, skip: Skip, split: Path | None, parts: Collection[str]
) -> Iterator[tuple[str, roomfile.Record]]:
    if split or (path / threed_front.STATISTICS).exists() or any(path.glob("*/boxes.npz")):
        classes = threed_front.class_names(path)
        for folder in threed_front.room_folders(path, split, parts):
            try:
                yield str(folder), threed_front.read_room(folder, classes)
            except DebaraError as error:
                skip(DebaraError(f"{folder}: {error}"))
        return
    files = sorted(p for p in path.iterdir() if p.suffix.lower() in (".json", ".jsonl")) if path.is_dir() else [path]
    for file in files:
        try:
            records = roomfile.read_records(file, skip if roomfile.holds_several(file) else None)
        except DebaraError as error:
            if file == path:
                raise
            skip(error)
        else:
            yield from ((roomfile.room_name(file, index, record), record) for index, record in enumerate(records))
