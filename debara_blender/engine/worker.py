"""The process that runs torch for Blender. It answers one JSON line with another, and exits when its input closes."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import DebaraError
from ..layout.room import Piece, Room
from ..layout.roomfile import answer_record, parse_room

if TYPE_CHECKING:
    from .engine import Engine

Message = dict[str, Any]


def main() -> None:
    # Whatever a library prints goes to stderr, and cannot be taken for a reply.
    with os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1) as replies:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        try:
            engine = _warm_engine(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
        except DebaraError as error:
            print(json.dumps({"error": str(error)}), file=replies)
            return
        print(json.dumps({"device": str(engine.device)}), file=replies)
        for line in sys.stdin.buffer:
            print(json.dumps(_reply(engine, json.loads(line))), file=replies)


def _warm_engine(weights: Path | None) -> "Engine":
    try:
        from .engine import Engine
    except (ImportError, OSError) as error:
        raise DebaraError(f"PyTorch could not be loaded ({error}). Install the full zip of DeBaRA") from error
    engine = Engine(weights)
    # The first call of each kernel is slow, so it is made before the first click.
    engine.generate(Room(((0, 0), (4, 0), (4, 4), (0, 4)), pieces=(Piece("sofa"), Piece("coffee_table"))))
    return engine


def _reply(engine: "Engine", request: Message) -> Message:
    try:
        answer = getattr(engine, request["command"])(parse_room(request["room"]), **request["settings"])
    except DebaraError as error:
        return {"error": str(error)}
    return answer_record(answer)


if __name__ == "__main__":
    main()
