"""The worker process, as the operators use it. One that has died or hung is replaced on the next call."""

import time
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

from ..child import Message
from ..errors import DebaraError
from ..layout.room import Answer, Room
from ..layout.roomfile import parse_answer, room_record
from .folders import torch_paths
from .processes import Child

START_SECONDS = 180  # the first import of torch can be held up by a virus scanner
CALL_SECONDS = 20  # and as much again for every 40 pieces


class Worker:
    def __init__(self, first_paths: Sequence[Path] | None = None) -> None:
        self.child: Child | None = None
        self.facts: Message = {}  # from its last start: its device and its torch, or else its error
        self.notes: list[str] = []  # for the next report
        self._first_paths, self._deadline, self._ready = first_paths, 0.0, False

    def stop(self) -> None:
        if self.child:
            self.child.stop()
        self.child, self._ready = None, False

    def reset(self) -> None:
        """Stop it, and forget how it started."""
        self.stop()
        self.facts = {}

    def ready(self, seconds: float = 0) -> bool:
        """Start the worker if need be, and wait this long for it."""
        if self._ready and self.child.process.poll() is not None:
            self.stop()
        if self._ready:
            return True
        try:
            if not self.child:
                self.child = Child("layout process", "engine.worker", self._first_paths or torch_paths())
                self._deadline = time.monotonic() + START_SECONDS
            greeting = self.child.receive(seconds)
            if not greeting and time.monotonic() >= self._deadline:
                raise self.child.failure("did not start in time")
        except DebaraError as error:  # a torch that is broken may crash as it loads
            greeting = {"error": str(error), "lacks_torch": True}
        self.facts = greeting or self.facts
        if greeting and "error" in greeting:
            self.stop()
            raise DebaraError(greeting["error"])
        self._ready = bool(greeting)
        return self._ready

    def starting(self) -> Generator[str, None, None]:
        while not self.ready():
            yield "DeBaRA is starting"

    def call(self, command: str, room: Room, weights: Path | None = None, **settings: Any) -> Answer:
        while not self.ready(START_SECONDS):
            pass
        try:
            self.child.send(
                command=command, room=room_record(room), weights=weights and str(weights), settings=settings
            )
            if not (reply := self.child.receive(CALL_SECONDS * (1 + len(room.pieces) / 40))):
                raise self.child.failure("did not answer and was stopped")
        except BaseException:
            self.stop()  # or its answer would be taken for the next call's
            raise
        if "error" in reply:
            raise DebaraError(reply["error"])
        answer, self.facts["device"] = parse_answer(reply), reply["device"]
        self.notes += answer.notes
        return answer


worker = Worker()
