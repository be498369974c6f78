"""Blender's end of the pipe to the worker process. It uses no threads, which Blender does not support."""

import json
import os
import subprocess
import sys
import tempfile
import time
from typing import IO, Any

from ..errors import DebaraError
from ..layout.room import Answer, Room
from ..layout.roomfile import parse_answer, room_record
from .processes import start_python

START_SECONDS = 180  # the first import of torch can be held up by a virus scanner
CALL_SECONDS = 60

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

else:
    import select

    def _readable(pipe: IO[bytes], seconds: float) -> bool:
        return bool(select.select([pipe], [], [], seconds)[0])


class Worker:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.device: str | None = None  # known once the worker is ready
        self._log: IO[bytes] | None = None
        self._unread = b""

    def start(self) -> None:
        if self.process and (self.process.poll() is None or not self.device):
            return  # it runs, or its reason for not starting is still to be read
        self.stop()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = start_python("engine.worker", stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log)

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
        if self._log:
            self._log.close()
        self.process, self.device, self._log, self._unread = None, None, None, b""

    def ready(self, seconds: float = 0) -> bool:
        """Start the worker if need be, and wait this long for it."""
        self.start()
        if not self.device and (greeting := self._receive(seconds)):
            if "error" in greeting:
                self.stop()
                raise DebaraError(greeting["error"])
            self.device = greeting["device"]
        return self.device is not None

    def call(self, command: str, room: Room, **settings: Any) -> Answer:
        reply = None
        if self.ready(START_SECONDS):
            assert self.process and self.process.stdin
            request = {"command": command, "room": room_record(room), "settings": settings}
            try:
                self.process.stdin.write(json.dumps(request).encode() + b"\n")
                self.process.stdin.flush()
                reply = self._receive(CALL_SECONDS)
            except OSError as error:
                raise self._stopped() from error
            except KeyboardInterrupt:
                self.stop()  # or its answer would be taken for the next call's
                raise
        if reply is None:
            self.stop()
            raise DebaraError("The layout process did not answer and was stopped. Try again")
        if "error" in reply:
            raise DebaraError(reply["error"])
        return parse_answer(reply)

    def _receive(self, seconds: float) -> dict[str, Any] | None:
        assert self.process and self.process.stdout
        deadline = time.monotonic() + seconds
        while True:
            while b"\n" in self._unread:
                line, self._unread = self._unread.split(b"\n", 1)
                if line.startswith(b'{"'):  # Python's own start-up may print before the worker can prevent it
                    return json.loads(line)
            if not _readable(self.process.stdout, max(0.0, deadline - time.monotonic())):
                return None
            if not (chunk := os.read(self.process.stdout.fileno(), 1 << 16)):
                raise self._stopped()
            self._unread += chunk

    def _stopped(self) -> DebaraError:
        assert self._log
        self._log.seek(0)
        log = self._log.read().decode(errors="replace").strip()
        print(log, file=sys.stderr)
        self.stop()
        cause = f" ({log.splitlines()[-1]:.200})" if log else ""
        return DebaraError(f"The layout process stopped{cause}. Try again")


worker = Worker()
