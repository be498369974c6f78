"""Work that may outlast a click. It is written as a generator, and a Job takes it a step at a time."""

from collections.abc import Generator
from contextlib import ExitStack, nullcontext
from typing import NamedTuple, TypeVar

import bpy
from bpy.types import Scene

from ...errors import DebaraError
from ..native.app import handle
from ..store.journal import Journal
from .reports import Outcome, ScaleInDoubt


class Progress(NamedTuple):
    text: str
    share: float = 0.0  # that is done, if it can be told


Result = TypeVar("Result")
Steps = Generator[Progress, None, Result]

_UPHEAVALS = ("undo_pre", "redo_pre", "load_pre")  # after these, every reference to Blender's data is void
_unfinished: set["Job"] = set()


class Job:
    """With a scene, it changes the file only if all its steps succeed. With none, it outlives undo and loading."""

    def __init__(self, steps: Steps[Outcome | None], scene: Scene | None = None) -> None:
        self._steps = steps
        self._journal = Journal(scene) if scene else None
        self._scene_uid = scene.session_uid if scene else None
        self.progress = Progress("")
        self.outcome: Outcome | None = None
        self.at_end = ExitStack()  # however it ends, even by the extension being disabled
        self.at_end.callback(_unfinished.remove, self)
        _unfinished.add(self)

    @property
    def running(self) -> bool:
        return self in _unfinished

    def advance(self) -> bool:
        """Take one step. Returns whether there are more."""
        try:
            if not self.running or self._lost_its_scene():
                raise DebaraError("The scene was undone or replaced while DeBaRA was working, so it stopped")
            with self._journal.recording() if self._journal else nullcontext():
                self.progress = next(self._steps)
        except StopIteration as end:
            self.outcome = end.value
            self._keep()
        except ScaleInDoubt:
            self._keep()  # the room stays, for its Set Scale button
            raise
        except BaseException:
            self.abandon()
            raise
        return self.running

    def abandon(self) -> None:
        if self.running:
            self.at_end.close()
            self._steps.close()
            if self._journal:
                self._journal.roll_back()

    def _keep(self) -> None:
        self.at_end.close()
        if self._journal:
            self._journal.commit()

    def _lost_its_scene(self) -> bool:
        if self._scene_uid is None:
            return False
        return not self._journal or self._scene_uid != bpy.context.scene.session_uid


def _drop_journals(*_: object) -> None:
    for job in _unfinished:
        job._journal = None


def _abandon_all() -> None:
    for job in list(_unfinished):
        job.abandon()


def start(at_stop: ExitStack) -> None:
    handle(_UPHEAVALS, _drop_journals, at_stop)
    at_stop.callback(_abandon_all)
