"""Reading rooms from the scene, and room files in and out."""

from typing import Annotated

from bpy.props import StringProperty
from bpy.types import Context, Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ...commands import exchange, flats
from ...jobs.job import Steps
from ...jobs.reports import Outcome, counted, first_few
from ...native.properties import file_property
from ...scene import rooms, selection
from ...scene.readings import doubts_of
from ...store import stored
from ..actions import Action, Modal, named_path


class DEBARA_OT_read_room(Action, Operator):
    """Read the room at the 3D cursor, or the one whose floor, walls, faces or outline curve are selected"""

    bl_idname, bl_label = "debara.read_room", "Read Room"

    def run(self, context: Context) -> Outcome:
        live = rooms.read_here(context)
        return Outcome(
            f"Read '{live.collection.name}': {live.reading.space.floor.area:.1f} m²", doubts_of(live.collection)
        )


class DEBARA_OT_find_rooms(Modal, Operator):
    """List every room of the scene, on all storeys"""

    bl_idname, bl_label = "debara.find_rooms", "Find Rooms"

    def steps(self, context: Context) -> Steps[Outcome]:
        found = yield from flats.find_rooms(context)
        doubts = [f"{room.name}: {doubt}" for room in found for doubt in doubts_of(room)]
        return Outcome(f"Found {counted(len(found), 'room')}", first_few(doubts, 2))


class DEBARA_OT_activate_room(Action, Operator):
    """Work on this room"""

    bl_idname, bl_label, bl_options = "debara.activate_room", "Activate Room", {"UNDO"}
    name: Annotated[str, StringProperty()]

    def run(self, context: Context) -> None:
        selection.activate(context, stored.room_named(context.scene, self.name))


class DEBARA_OT_export_room(Action, Operator, ExportHelper):
    """Write the active room and its furniture to a room file"""

    bl_idname, bl_label, bl_options = "debara.export_room", "Export Room", {"REGISTER"}
    filename_ext = ".json"
    filepath: Annotated[str, file_property()]
    filter_glob: Annotated[str, StringProperty(default="*.json;*.jsonl", options={"HIDDEN"})]

    def run(self, context: Context) -> Outcome:
        live = rooms.current(context)
        exchange.export_room(live, named_path(self.filepath, "a room file in 'filepath'"))
        return Outcome(f"Exported '{live.collection.name}'", doubts_of(live.collection))


class DEBARA_OT_import_room(Action, Operator, ImportHelper):
    """Add the floor, openings and furniture of a room file to the scene"""

    bl_idname, bl_label, bl_options = "debara.import_room", "Import Room", {"UNDO"}
    filepath: Annotated[str, file_property()]
    filter_glob: Annotated[str, StringProperty(default="*.json;*.jsonl", options={"HIDDEN"})]

    def run(self, context: Context) -> Outcome:
        room = exchange.import_room(context, named_path(self.filepath, "a room file in 'filepath'"))
        return Outcome(f"Imported '{room.name}'")


CLASSES = (
    DEBARA_OT_read_room,
    DEBARA_OT_find_rooms,
    DEBARA_OT_activate_room,
    DEBARA_OT_export_room,
    DEBARA_OT_import_room,
)
