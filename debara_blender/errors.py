"""The error whose message is written for the user."""

from collections.abc import Iterator
from contextlib import contextmanager


class DebaraError(Exception):
    """Something the user can put right; the message names the cause and, where it can, the cure."""


@contextmanager
def about(name: str) -> Iterator[None]:
    """Say what the errors in this block concern."""
    try:
        yield
    except DebaraError as error:
        raise DebaraError(f"{name}: {error}") from error
