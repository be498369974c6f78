"""One click from start to end, however many steps it takes and whatever happens between them."""

from collections.abc import Generator
from contextlib import ExitStack

import bpy
from bpy.app.handlers import persistent
from bpy.types import Context

from ...errors import DebaraError
from ..store import journal
from .reports import Outcome, ScaleInDoubt

Steps = Generator[str, None, Outcome | None]
_UPHEAVALS = ("undo_pre", "redo_pre", "load_pre")  # after these, every reference to Blender's data is void


class _Upheavals:
    count = 0


@persistent
def _on_upheaval(*_: object) -> None:
    _Upheavals.count += 1


def start() -> None:
    for name in _UPHEAVALS:
        getattr(bpy.app.handlers, name).append(_on_upheaval)


def stop() -> None:
    for run in list(Run.unfinished):
        run.abandon()
    for name in _UPHEAVALS:
        getattr(bpy.app.handlers, name).remove(_on_upheaval)


class Run:
    """The steps of one click, which change the file only if they all succeed."""

    unfinished: set["Run"] = set()

    def __init__(self, context: Context, steps: Steps) -> None:
        self._steps, self._journal = steps, journal.Journal(context.scene)
        self._began = _Upheavals.count, context.scene.session_uid
        self.outcome: Outcome | None = None
        self.at_end = ExitStack()  # however it ends, even by the extension being disabled
        self.at_end.callback(Run.unfinished.remove, self)
        Run.unfinished.add(self)

    def advance(self) -> str | None:
        """One step. Returns the progress, or None once it is done."""
        try:
            if self not in Run.unfinished or self._began != (_Upheavals.count, bpy.context.scene.session_uid):
                raise DebaraError("The scene was undone or replaced while DeBaRA was working, so it stopped")
            with self._journal.recording():
                return next(self._steps)
        except StopIteration as end:
            self.outcome = end.value
            self._keep()
            return None
        except ScaleInDoubt:
            self._keep()  # the room stays, for its Set Scale button
            raise
        except BaseException:
            self.abandon()
            raise

    def _keep(self) -> None:
        self.at_end.close()
        self._journal.commit()

    def abandon(self) -> None:
        if self in Run.unfinished:
            self.at_end.close()
            self._steps.close()
            if self._began[0] == _Upheavals.count:
                self._journal.roll_back()
