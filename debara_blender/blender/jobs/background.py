"""Jobs that take minutes and need no scene. A timer advances them, while the artist carries on."""

from contextlib import ExitStack

import bpy

from ..native.app import cancel_timer, redraw
from .job import Job, Steps
from .reports import Outcome, explained

NAMES = LEARN, INSTALL = "LEARN", "INSTALL"  # one job of each can run at a time
TICK = 0.25  # seconds

jobs: dict[str, Job] = {}  # one that has ended stays, for its outcome, until it is dismissed
failures: dict[str, str] = {}  # why it ended without one


def is_running(name: str) -> bool:
    return name in jobs and jobs[name].running


def begin(name: str, steps: Steps[Outcome]) -> None:
    """The first step is taken at once, so that a refusal reaches the click."""
    job = Job(steps)
    job.advance()
    dismiss(name)
    jobs[name] = job
    cancel_timer(tick)
    bpy.app.timers.register(tick, persistent=True)


def tick() -> float | None:
    for name in filter(is_running, NAMES):
        try:
            jobs[name].advance()
        except Exception as error:
            failures[name] = explained(error)
    redraw(bpy.context)
    return TICK if any(map(is_running, NAMES)) else None


def dismiss(name: str) -> None:
    """Stop the job, or close its message."""
    failures.pop(name, None)
    if job := jobs.pop(name, None):
        job.abandon()


def start(at_stop: ExitStack) -> None:
    at_stop.callback(cancel_timer, tick)
    for name in NAMES:
        at_stop.callback(dismiss, name)
