"""This package's modules in processes of their own. Blender's end uses no threads, which Blender does not support."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, Self

import bpy

from ...child import MARK, NO_WINDOW, Message
from ...errors import DebaraError

PACKAGE = Path(__file__).parents[2]  # the folder's name is the package's name in a child
SEND_SECONDS = 10
LOG_BYTES = 4000

if sys.platform == "win32":
    import _winapi
    import msvcrt

    def _readable(pipe: IO[bytes], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        try:
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(0.002)
        except BrokenPipeError:
            pass  # reading will find the end
        return True

    def _writable(pipe: IO[bytes], seconds: float) -> bool:
        return True  # Windows cannot tell; the child has a thread that only reads

else:
    import select

    def _readable(pipe: IO[bytes], seconds: float) -> bool:
        return bool(select.select([pipe], [], [], seconds)[0])

    def _writable(pipe: IO[bytes], seconds: float) -> bool:
        return bool(select.select([], [pipe], [], seconds)[1])


class Stopped(DebaraError):
    """A child has died, or hung and been killed."""


class Child:
    """A module's `main`, which speaks through `child.Parent` and so ends with Blender."""

    last_log = ""  # of the last one that failed, for bug reports

    def __init__(self, title: str, module: str, first_paths: Sequence[Path] = (), in_blender: bool = False) -> None:
        """With `in_blender`, it runs in a Blender that has no window, add-ons or auto-run scripts."""
        name = f"{PACKAGE.name}.{module}"
        # -P keeps the scripts of the current folder from standing in for libraries.
        command, variable = [sys.executable, "-P", "-m", name], "PYTHONPATH"
        if in_blender:
            # The paths are added only once bpy is up: they hold a folder named bpy that would be found first.
            script = "import bpy, os, sys; sys.path[:0] = os.environ['DEBARA_PATH'].split(os.pathsep); "
            script += f"import {name} as module; module.main()"
            blender = [bpy.app.binary_path, "--background", "--factory-startup", "--disable-autoexec", "--python-expr"]
            command, variable = (
                [*(blender if bpy.app.binary_path else [sys.executable, "-P", "-c"]), script],
                "DEBARA_PATH",
            )
        paths = os.pathsep.join([*map(str, first_paths), str(PACKAGE.parent), *filter(None, sys.path)])
        self.title, self._unread = title, b""
        self.told: Message = {}  # all that it has said, the later entries over the earlier
        try:
            self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
            self.process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=os.environ | {variable: paths},
                creationflags=NO_WINDOW,
            )
        except OSError as error:
            raise DebaraError(f"The {title} could not be started: {error.strerror}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        with self.process:  # which closes the pipes, and waits
            self.process.kill()
        self._log.close()

    def send(self, **request: Any) -> None:
        pipe, data = self.process.stdin, json.dumps(request).encode() + b"\n"
        try:
            for start in range(0, len(data), 512):  # a writable pipe takes that much without blocking
                if not _writable(pipe, SEND_SECONDS):
                    raise self.failure("did not answer and was stopped")
                pipe.write(data[start : start + 512])
        except OSError as error:
            raise self.failure("stopped") from error

    def receive(self, seconds: float = 0) -> Message | None:
        """The next message, if it comes in time."""
        deadline, pipe = time.monotonic() + max(0.0, seconds), self.process.stdout
        while True:
            while b"\n" in self._unread:
                line, self._unread = self._unread.split(b"\n", 1)
                if MARK.encode() in line:  # Python's own start-up may print before the child can prevent it
                    message = json.loads(line.partition(MARK.encode())[2])
                    self.told |= message
                    return message
            if time.monotonic() > deadline + 0.1 or not _readable(pipe, max(0.0, deadline - time.monotonic())):
                return None
            if not (chunk := pipe.read(1 << 16)):
                raise self.failure("stopped")
            self._unread += chunk

    def news(self) -> Message:
        """All that has come since the last look, the later entries over the earlier. An error is raised."""
        news: Message = {}
        while message := self.receive():
            news |= message
            if "error" in message:
                raise DebaraError(message["error"])
            if "progress" not in message:
                break
        return news

    def failure(self, what: str) -> Stopped:
        """Stop the process, and give the error to raise, with its last words."""
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - LOG_BYTES))
        Child.last_log = log = self._log.read().decode(errors="replace").strip()
        self.stop()
        return Stopped(f"The {self.title} {what}{f' ({log.splitlines()[-1]:.200})' if log else ''}. Try again")
