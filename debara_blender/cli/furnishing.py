"""generate, complete and rearrange."""

from argparse import Namespace
from dataclasses import replace

from ..errors import about
from ..files import require_writable
from ..layout import roomfile
from .terminal import FINE, PROBLEMS, progress, say


def furnish(options: Namespace) -> int:
    records, rooms = roomfile.read_records(options.rooms), []
    names = [roomfile.room_name(options.rooms, index, record) for index, record in enumerate(records)]
    for name, record in zip(names, records, strict=True):
        with about(name):
            rooms.append(roomfile.parse_room(record))
    roomfile.check_destination(options.output, len(rooms))
    if options.plot:
        require_writable(options.plot)
    from ..engine.engine import Engine

    engine = Engine(options.weights, options.device)
    settings = {name: getattr(options, name) for name in ("seed", "strength") if name in options}
    for index, name in enumerate(progress(names)):
        with about(name):
            answer = getattr(engine, options.command)(rooms[index], **settings)
        records[index] = roomfile.answered_record(records[index], answer)
        rooms[index] = replace(rooms[index], pieces=answer.pieces)
        if remarks := (*answer.notes, *answer.problems):
            say(f"{name}: {' '.join(remarks)}")
    if options.plot:
        from ..evaluation.plots import draw_sheet

        draw_sheet(rooms, options.plot, [str(record.get("id", "")) for record in records])
    roomfile.write_records(options.output, records)
    return PROBLEMS if any(record["problems"] for record in records) else FINE
