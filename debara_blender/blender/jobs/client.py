"""The worker process, as the operators use it.

One that has died or hung is replaced on the next call; or, if it was on a GPU, at once and by one on the CPU.
"""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ...child import Message
from ...errors import DebaraError
from ...layout.room import Answer, Room
from ...layout.roomfile import parse_answer, room_record
from ..folders import EXTENSION, search_paths
from ..native.app import addon_preferences
from .job import Progress, Steps
from .processes import Child, Stopped

START_SECONDS = 180  # the first import of torch can be held up by a virus scanner
GPU_START_SECONDS = 60  # from then until the first layout
CALL_SECONDS = 20  # and as much again for every 40 pieces
DEVICES = {"AUTO": None, "CPU": "cpu", "GPU": "gpu"}  # the preference, and the helpers' name for it


def preferred_device() -> str | None:
    preferences = addon_preferences(EXTENSION)
    return DEVICES[preferences.device] if preferences else None


class Worker:
    def __init__(self, downloaded: Sequence[Path] = ()) -> None:
        self.child: Child | None = None
        self.facts: Message = {}  # from its last start: its device and its torch, or else its error
        self.notes: list[str] = []  # for the next report
        self._downloaded, self._deadline, self._ready = downloaded, 0.0, False
        self._gpu_failed = False

    @property
    def device(self) -> str | None:
        """The one to ask of a new process."""
        return "cpu" if self._gpu_failed else preferred_device()

    def stop(self) -> None:
        if self.child:
            self.child.stop()
        self.child, self._ready = None, False

    def reset(self) -> None:
        """Stop it, and forget how it started."""
        self.stop()
        self.facts, self._gpu_failed = {}, False

    def ready(self, seconds: float = 0) -> bool:
        """Start the worker if need be, and wait this long for it."""
        if self._ready and self.child.process.poll() is not None:
            self.stop()
        if self._ready:
            return True
        try:
            greeting = self._greeting(seconds)
        except DebaraError as error:
            if self.child and self.child.told.get("on_gpu"):
                self._leave_gpu()
                return False
            greeting = {"error": str(error), "lacks_torch": True}  # a torch that is broken may crash as it loads
        if greeting.get("lacks_torch") and self.child and (lack := self.child.told.get("system_lack")):
            greeting = {"error": lack, "system_lack": lack}
        self.facts = greeting or self.facts
        if "error" in greeting:
            self.stop()
            raise DebaraError(greeting["error"])
        self._ready = bool(greeting)
        return self._ready

    def _greeting(self, seconds: float) -> Message:
        """Empty while the worker is still starting."""
        if not self.child:
            self.child = Child("layout process", "engine.worker", search_paths(self._downloaded))
            self._deadline = time.monotonic() + START_SECONDS
            self.child.send(device=self.device)
        while message := self.child.receive(min(seconds, self._deadline - time.monotonic())):
            if "device" in message or "error" in message:
                return message
            if message.get("on_gpu"):
                self._deadline = time.monotonic() + GPU_START_SECONDS
        if time.monotonic() >= self._deadline:
            raise self.child.failure("did not start in time")
        return {}

    def _leave_gpu(self) -> None:
        self.stop()
        self._gpu_failed = True
        self.notes.append("The GPU crashed or hung, so the CPU does the work from now on.")

    def starting(self) -> Steps[None]:
        while not self.ready():
            yield Progress("DeBaRA is starting")

    def call(self, command: str, room: Room, weights: Path | None = None, **settings: Any) -> Answer:
        while not self.ready(START_SECONDS):
            pass
        try:
            self.child.send(
                command=command, room=room_record(room), weights=weights and str(weights), settings=settings
            )
            if not (reply := self.child.receive(CALL_SECONDS * (1 + len(room.pieces) / 40))):
                raise self.child.failure("did not answer and was stopped")
        except BaseException as error:
            self.stop()  # or its answer would be taken for the next call's
            if not isinstance(error, Stopped) or self.facts["device"] == "cpu":
                raise
            self._leave_gpu()
            return self.call(command, room, weights, **settings)
        if "error" in reply:
            raise DebaraError(reply["error"])
        answer, self.facts["device"] = parse_answer(reply), reply["device"]
        self.notes += answer.notes
        return answer


worker = Worker()


def start(at_stop: ExitStack) -> None:
    """The process itself starts when it is first needed."""
    at_stop.callback(worker.reset)
