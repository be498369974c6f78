"""Writing files so that a failure leaves the old one whole."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import DebaraError


def require_writable(path: Path) -> None:
    """Find out now, and not after a long job."""
    if path.is_dir():
        raise DebaraError(f"Cannot write {path}: it is a folder")
    with _writing(path):
        tempfile.TemporaryFile(dir=path.parent).close()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` if nothing goes wrong."""
    draft = path.parent / f".{os.getpid()}-{path.name}"
    with _writing(path):
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value, indent=1), "utf-8")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise DebaraError(f"Cannot write {path}: {error.strerror}") from error
