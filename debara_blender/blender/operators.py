"""The buttons that read, furnish and exchange rooms. Each reads the scene, makes one call, and writes the scene."""

from pathlib import Path

import bpy
from bpy.props import EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..errors import DebaraError
from . import exchange, furnish, rearrange, rooms
from .client import worker
from .furnish import Outcome
from .properties import ROOM_TYPE_ITEMS


class Action:
    """An operator that is one undo step, and whose refusals reach the artist as messages."""

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: Context) -> Outcome | None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        try:
            outcome = self.run(context)
        except DebaraError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if outcome:
            self.report(
                {"WARNING" if outcome.problems else "INFO"},
                " ".join([f"{outcome.summary}.", *outcome.problems]),
            )
        return {"FINISHED"}


class LayoutAction(Action):
    """An action that needs the worker. While that starts, Blender stays responsive and Esc cancels."""

    seed: IntProperty(
        name="Seed", description="The same seed gives the same layout", min=0, options={"SKIP_SAVE"}
    )

    def lay_out(self, context: Context, live: rooms.LiveRoom) -> Outcome:
        raise NotImplementedError

    def run(self, context: Context) -> Outcome:
        with rooms.undone_on_error(context):
            live = rooms.current(context)
            outcome = self.lay_out(context, live)
        live.collection.debara.next_seed = (self.seed + 1) % 2**31
        return outcome

    def invoke(self, context: Context, event: Event) -> set[str]:
        if not self.properties.is_property_set("seed") and (room := rooms.active_room(context.scene)):
            self.seed = room.debara.next_seed  # each click gives another layout
        if bpy.app.background or worker.device:
            return self.execute(context)
        self._timer = context.window_manager.event_timer_add(0.05, window=context.window)
        context.workspace.status_text_set("DeBaRA is starting. Esc cancels")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        try:
            if event.type != "ESC" and not worker.ready():
                return {"PASS_THROUGH"}
        except DebaraError as error:
            self.report({"ERROR"}, str(error))
        self.cancel(context)
        return self.execute(context) if worker.device and event.type != "ESC" else {"CANCELLED"}

    def cancel(self, context: Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)


class DEBARA_OT_read_room(Action, Operator):
    """Read the room at the 3D cursor, or the one whose floor, walls, faces or outline curve are selected"""

    bl_idname, bl_label = "debara.read_room", "Read Room"

    def run(self, context: Context) -> Outcome:
        room = rooms.read_here(context).collection
        return Outcome(f"Read '{room.name}': {room.debara.area:.1f} m²", _doubts(room))


class DEBARA_OT_find_rooms(Action, Operator):
    """List every room of the scene, on all storeys"""

    bl_idname, bl_label = "debara.find_rooms", "Find Rooms"

    def run(self, context: Context) -> Outcome:
        found = rooms.find_all(context)
        return Outcome(f"Found {len(found)} room{'s' * (len(found) != 1)}", _doubts(found[0]))


def _doubts(room: bpy.types.Collection) -> tuple[str, ...]:
    return (f"It seems to be modelled at {room.debara.read_scale:g} m a unit.",) * room.debara.scale_in_doubt


class DEBARA_OT_generate(LayoutAction, Operator):
    """Furnish the room. Pieces that you have moved, edited or locked stay; the other generated ones are replaced"""

    bl_idname, bl_label = "debara.generate", "Generate"
    room_type: EnumProperty(name="Type", items=ROOM_TYPE_ITEMS, options={"SKIP_SAVE"})

    def lay_out(self, context: Context, live: rooms.LiveRoom) -> Outcome:
        if not self.properties.is_property_set("room_type"):
            self.room_type = live.collection.debara.room_type
        return furnish.generate(live, self.seed, self.room_type)


class DEBARA_OT_complete(LayoutAction, Operator):
    """Keep all that is there, and add what the list lacks or else what suits the room"""

    bl_idname, bl_label = "debara.complete", "Complete"

    def lay_out(self, context: Context, live: rooms.LiveRoom) -> Outcome:
        return furnish.complete(live, self.seed)


class DEBARA_OT_rearrange(LayoutAction, Operator):
    """Move the selected furniture, with its children and the small things that rest on it"""

    bl_idname, bl_label = "debara.rearrange", "Rearrange"
    strength: FloatProperty(
        name="Strength",
        description="0.2 tidies, 1 starts afresh",
        default=1,
        min=0,
        max=1,
        subtype="FACTOR",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> Outcome:
        if not context.view_layer.objects.selected:
            raise DebaraError(rearrange.NOTHING_SELECTED)
        return super().run(context)

    def lay_out(self, context: Context, live: rooms.LiveRoom) -> Outcome:
        return rearrange.rearrange(context, live, round(self.strength, 6), self.seed)


class DEBARA_OT_export_room(Action, Operator, ExportHelper):
    """Write the active room and its furniture to a room file"""

    bl_idname, bl_label, bl_options = "debara.export_room", "Export Room", {"REGISTER"}
    filename_ext = ".json"
    filter_glob: StringProperty(default="*.json;*.jsonl", options={"HIDDEN"})

    def run(self, context: Context) -> Outcome:
        with rooms.undone_on_error(context):
            live = rooms.current(context)
            exchange.export_room(live, _path(self.filepath))
        return Outcome(f"Exported '{live.collection.name}'", _doubts(live.collection))


class DEBARA_OT_import_room(Action, Operator, ImportHelper):
    """Add the floor, openings and furniture of a room file to the scene"""

    bl_idname, bl_label, bl_options = "debara.import_room", "Import Room", {"UNDO"}
    filter_glob: StringProperty(default="*.json;*.jsonl", options={"HIDDEN"})

    def run(self, context: Context) -> Outcome:
        return Outcome(f"Imported '{exchange.import_room(context, _path(self.filepath)).name}'")


def _path(filepath: str) -> Path:
    if not filepath:
        raise DebaraError("Name a room file in 'filepath'")
    return Path(bpy.path.abspath(filepath))


CLASSES = (
    DEBARA_OT_read_room,
    DEBARA_OT_find_rooms,
    DEBARA_OT_generate,
    DEBARA_OT_complete,
    DEBARA_OT_rearrange,
    DEBARA_OT_export_room,
    DEBARA_OT_import_room,
)
