"""Work that takes minutes and needs no scene. The artist carries on meanwhile, and may open other files."""

from collections.abc import Generator

import bpy

from ..native.app import redraw
from .reports import Outcome, explained

Progress = Generator[tuple[str, float], None, Outcome]  # yields what it is doing, and the share that is done
TICK = 0.25


class Task:
    def __init__(self) -> None:
        self.steps: Progress | None = None
        self.text, self.share, self.failed = "", 0.0, False  # once it has ended, the text is its result
        self._timer = self._tick  # Blender knows a timer by identity

    def begin(self, steps: Progress) -> None:
        """The first step is taken at once, so that a refusal reaches the click."""
        (self.text, self.share), self.failed = next(steps), False
        self.steps = steps
        bpy.app.timers.register(self._timer, persistent=True)

    def _tick(self) -> float | None:
        try:
            self.text, self.share = next(self.steps)
        except StopIteration as end:
            self.steps, self.text = None, str(end.value)
        except Exception as error:
            self.steps, self.text, self.failed = None, explained(error), True
        redraw(bpy.context)
        return TICK if self.steps else None

    def cancel(self) -> None:
        """Or dismiss its result."""
        if bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.unregister(self._timer)
        if self.steps:
            self.steps.close()
        self.steps, self.text = None, ""


TASKS = {"LEARN": Task(), "INSTALL": Task()}


def stop() -> None:
    for task in TASKS.values():
        task.cancel()
