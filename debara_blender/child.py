"""A helper process's end of its pipes to Blender. Each message is one line of JSON."""

import json
import os
import queue
import subprocess
import threading
from collections.abc import Callable
from typing import Any, NoReturn

from .errors import DebaraError

Message = dict[str, Any]
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # or on Windows each child would open a console
MARK = "\x1edebara "  # starts a reply, so that nothing else that is printed can pass for one


class Parent:
    """Takes over the standard streams. The process ends as soon as its input closes, however busy it is."""

    def __init__(self, last_words: Callable[[], None] = lambda: None) -> None:
        # On Windows, loading a library stalls while a thread waits on the standard input, so that gets a private copy.
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.last_words = last_words
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        try:
            for line in self._input:
                self._requests.put(line)
            self.last_words()
        finally:
            os._exit(0)

    def request(self) -> Message:
        return json.loads(self._requests.get())

    def tell(self, **message: Any) -> None:
        self._output.write(f"{MARK}{json.dumps(message)}\n".encode())
        self._output.flush()

    def answer(self, work: Callable[..., Message]) -> None:
        """Reply to the next request, whose entries are the arguments of `work`."""
        try:
            self.tell(**work(**self.request()))
        except DebaraError as error:
            self.tell(error=str(error))

    def wait(self) -> NoReturn:
        """Until the input closes. Python cannot shut down in the usual way while a thread reads."""
        while True:
            self.request()
