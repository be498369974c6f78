"""What the commands show."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
FINE, PROBLEMS, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def progress(items: Iterable[Item], total: int | None = None) -> Iterable[Item]:
    return tqdm(items, total=total, unit="room", disable=None, delay=1, leave=False)


def say(text: str) -> None:
    tqdm.write(text, sys.stderr)
