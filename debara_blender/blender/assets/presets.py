"""Furniture lists that the artist has saved, for use in any file."""

import json
from pathlib import Path

from ...errors import DebaraError
from ...files import write_json
from ..folders import user_folder

Entries = list[dict]  # each with a category, a count and perhaps a size


def _path() -> Path:
    return user_folder() / "presets.json"


def load() -> dict[str, Entries]:
    try:
        return json.loads(_path().read_text("utf-8"))["lists"] if _path().exists() else {}
    except (OSError, ValueError, KeyError) as error:
        raise DebaraError(f"The presets in {_path()} cannot be read. Mend or remove that file") from error


def save(presets: dict[str, Entries]) -> None:
    write_json(_path(), {"version": 1, "lists": presets})
