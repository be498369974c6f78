"""The artist's personal set: furnished rooms to learn from, each a room file in the user's folder."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from ...errors import DebaraError
from ...layout import roomfile
from ...library.index import digest
from ..folders import user_folder


def folder() -> Path:
    return user_folder() / "rooms"


def files() -> list[Path]:
    return sorted(folder().glob("[!.]*.json"))


def title_of(path: Path) -> str:
    return _title(path, path.stat().st_mtime_ns)


@lru_cache(4096)
def _title(path: Path, version: int) -> str:
    try:
        return str(roomfile.read_records(path)[0].get("id", path.name))
    except DebaraError:
        return path.name


def add(records: Sequence[roomfile.Record]) -> int:
    """Returns how many are new. A room is known by its content, so another layout of it is another example."""
    paths = {folder() / f"{digest(_content(record))}.json": record for record in records}
    new = [path for path in paths if not path.exists()]
    for path in new:
        roomfile.write_records(path, [paths[path]])
    return len(new)


def _content(record: roomfile.Record) -> str:
    """Without its name, its locks and the order of its pieces."""
    pieces = sorted(
        json.dumps([piece[key] for key in ("category", "size", "position", "yaw")]) for piece in record["objects"]
    )
    return json.dumps([record["floor"], record["doors"], record["windows"], pieces])
