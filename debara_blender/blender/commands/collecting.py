"""Finding furnished rooms for the artist's set, in this file or in a folder of others."""

from contextlib import ExitStack
from pathlib import Path

import bpy
from bpy.types import Collection, Context

from ...child import Message
from ...errors import DebaraError, about
from ...layout import roomfile
from ..jobs import batches
from ..jobs.job import Steps
from ..scene import rooms
from ..store import settings, stored
from ..store.journal import Journal


def in_this_file(context: Context, only_active: bool) -> Message:
    """The furnished rooms, and why each other one is not among them. The file is left as it was."""
    records, skipped, journal = [], [], Journal(context.scene)
    try:
        with journal.recording():
            for room in [rooms.current(context).collection] if only_active else _all_rooms(context):
                try:
                    with about(f"'{room.name}'"):
                        records.append(_record(context, room))
                except DebaraError as error:
                    skipped.append(str(error))
    finally:
        journal.roll_back()
    return {"records": records, "skipped": skipped}


def _all_rooms(context: Context) -> list[Collection]:
    try:
        list(rooms.find_all(context))
    except DebaraError:
        if not stored.rooms_of(context.scene):  # a drawn outline is a room that Find Rooms does not find
            raise
    return stored.rooms_of(context.scene)


def _record(context: Context, room: Collection) -> roomfile.Record:
    live = rooms.refresh(context, room)
    live.require_scale()
    record = roomfile.room_record(live.holding(live.reading.found).furnished())
    return {"id": f"{Path(bpy.data.filepath).stem or 'Unsaved'}: {room.name}"} | record


def in_folder(path: Path) -> Steps[Message]:
    records: list[roomfile.Record] = []
    skipped: list[str] = []

    def take(file: Path, reply: Message) -> None:
        records.extend(reply.get("records", ()))
        skipped.extend(f"{file.name}: {reason}" for reason in reply.get("skipped", [reply.get("error")]))

    requests: dict[Path, Message] = {file: {} for file in batches.files_in([path], [".blend"])}
    crashed = yield from batches.each_file("blender.commands.collecting", "Reading", requests, take)
    return {"records": records, "skipped": [*skipped, *(f"{file.name}: it cannot be opened" for file in crashed)]}


def main() -> None:
    """In a Blender of its own."""

    def read(path: Path) -> Message:
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
        return in_this_file(bpy.context, only_active=False)

    settings.start(ExitStack())  # never stopped: the process is killed
    batches.serve(read)
