"""What the artist is told after a click."""

import traceback
from collections.abc import Iterable
from dataclasses import dataclass

from ...errors import DebaraError
from .processes import Child


@dataclass(frozen=True)
class Outcome:
    summary: str
    problems: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([f"{self.summary}.", *self.problems])


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def first_few(sentences: Iterable[str], most: int = 4) -> tuple[str, ...]:
    """What fits in a report. The rest goes to the console."""
    if len(listed := tuple(sentences)) <= most:
        return listed
    print(*listed[most:], sep="\n")
    return *listed[:most], f"The console has {len(listed) - most} more."


def explained(error: Exception) -> str:
    """A bug's traceback goes to the console and into the diagnostics."""
    if isinstance(error, DebaraError):
        return str(error)
    Child.last_log = "".join(traceback.format_exception(error))
    traceback.print_exception(error)
    cause = f"{type(error).__name__}: {error!s:.160}"
    return f"DeBaRA failed ({cause}) and changed nothing. Its preferences have Copy Diagnostics, for a bug report"


class ScaleInDoubt(DebaraError):
    """The artist has a question to answer first."""
