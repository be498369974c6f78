"""The process that runs torch for Blender. It answers each request with one reply.

While it starts it tells how far it has come, so that Blender knows what to blame if it crashes or hangs.
"""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..child import Message, Parent
from ..errors import DebaraError
from ..layout.room import Piece, Room
from ..layout.roomfile import answer_record, parse_room
from ..system import system_lack


class _Server:
    def __init__(self, parent: Parent, device: str | None) -> None:
        from ..model.device import CPU, may_use_gpu
        from .engine import Engine

        parent.tell(on_gpu=may_use_gpu(device))
        self.engine, self._loaded = Engine(device=device), _version_of(None)
        parent.tell(on_gpu=self.engine.device != CPU)
        # The first call of each kernel is slow, so it is made before the first click.
        trial = Room(((0, 0), (4, 0), (4, 4), (0, 4)), pieces=(Piece("sofa"), Piece("coffee_table")))
        self.engine.notes = list(self.engine.generate(trial).notes)

    def serve(self, command: str, room: Message, weights: str | None, settings: dict[str, Any]) -> Message:
        path = Path(weights) if weights else None
        if (version := _version_of(path)) != self._loaded:
            self.engine.load(path)
            self._loaded = version
        answer = getattr(self.engine, command)(parse_room(room), **settings)
        return answer_record(answer) | {"device": str(self.engine.device)}


def _version_of(path: Path | None) -> object:
    return path and (path, path.exists() and path.stat().st_mtime_ns)


def main() -> None:
    parent = Parent()
    parent.tell(system_lack=system_lack())
    try:
        import torch
    except Exception as error:  # a broken install fails in many ways
        cause = f"could not be loaded ({error!s:.200})" if find_spec("torch") else "is not installed"
        parent.tell(error=f"PyTorch {cause}. Click Install PyTorch in the DeBaRA tab", lacks_torch=True)
        parent.wait()
    try:
        server = _Server(parent, **parent.request())
    except DebaraError as error:
        parent.tell(error=f"{error}. Install the extension again")
        parent.wait()
    parent.tell(device=str(server.engine.device), torch=str(torch.__version__), cuda=torch.version.cuda)
    while True:
        parent.answer(server.serve)


if __name__ == "__main__":
    main()
