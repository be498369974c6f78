"""Laying rooms out, stepping through variations, and checking the result."""

from contextlib import suppress
from typing import Annotated

from bpy.props import EnumProperty, FloatProperty, IntProperty
from bpy.types import Context, Operator

from ....errors import DebaraError
from ...commands import flats, furnish, rearrange, variations
from ...jobs.client import worker
from ...jobs.job import Steps
from ...jobs.reports import Outcome, counted
from ...scene import rooms
from ...scene.readings import LiveRoom
from ...store import stored
from ...store.settings import ROOM_TYPE_ITEMS, room_settings
from ..actions import Action, LayoutAction, ObjectAction


class DEBARA_OT_generate(LayoutAction, Operator):
    """Furnish the room. Pieces that you have moved, edited or locked stay; the other generated ones are replaced"""

    bl_idname, bl_label = "debara.generate", "Generate"
    room_type: Annotated[str, EnumProperty(name="Type", items=ROOM_TYPE_ITEMS, options={"SKIP_SAVE"})]

    def lay_out(self, context: Context, live: LiveRoom) -> Outcome:
        if not self.properties.is_property_set("room_type"):
            self.room_type = room_settings(live.collection).room_type
        return furnish.generate(context, live, furnish.propose(context, live, self.seed, self.room_type))


class DEBARA_OT_complete(LayoutAction, Operator):
    """Keep all that is there, and add what the list lacks or else what suits the room"""

    bl_idname, bl_label = "debara.complete", "Complete"

    def lay_out(self, context: Context, live: LiveRoom) -> Outcome:
        return furnish.complete(context, live, self.seed)


class DEBARA_OT_rearrange(LayoutAction, Operator):
    """Move the selected furniture, with its children and the small things that rest on it"""

    bl_idname, bl_label = "debara.rearrange", "Rearrange"
    strength: Annotated[
        float,
        FloatProperty(
            name="Strength",
            description="0.2 tidies, 1 starts afresh",
            default=1,
            min=0,
            max=1,
            subtype="FACTOR",
            options={"SKIP_SAVE"},
        ),
    ]

    @classmethod
    def description(cls, context: Context, properties: "DEBARA_OT_rearrange") -> str:
        return "Straighten the selected furniture, moving it as little as it takes" if properties.strength < 0.5 else ""

    def steps(self, context: Context) -> Steps[Outcome | None]:
        if not context.view_layer.objects.selected:
            raise DebaraError(rearrange.NOTHING_SELECTED)
        return (yield from super().steps(context))

    def lay_out(self, context: Context, live: LiveRoom) -> Outcome:
        return rearrange.rearrange(context, live, round(self.strength, 6), self.seed)


class DEBARA_OT_follow(LayoutAction, Operator):
    """Keep the selected pieces where they are, and lay out the room's other furniture around them"""

    bl_idname, bl_label = "debara.follow", "Let the Rest Follow"

    def lay_out(self, context: Context, live: LiveRoom) -> Outcome:
        return rearrange.follow(context, live, self.seed)


class DEBARA_OT_furnish_all(LayoutAction, Operator):
    """Generate in every room, each from its own list or type"""

    bl_idname, bl_label, bl_options = "debara.furnish_all", "Furnish All Rooms", {"UNDO"}

    def steps(self, context: Context) -> Steps[Outcome | None]:
        yield from worker.starting()
        return (yield from flats.furnish_all(context, self.seed))


class DEBARA_OT_variation(Action, Operator):
    """Show another layout from the last click, or the Original. What you have changed by hand stays"""

    bl_idname, bl_label, bl_options = "debara.variation", "Show Variation", {"UNDO"}
    step: Annotated[int, IntProperty(description="How many layouts on", default=1, options={"SKIP_SAVE"})]
    index: Annotated[
        int, IntProperty(description="Which layout, instead of a step; 0 is the Original", min=0, options={"SKIP_SAVE"})
    ]

    def run(self, context: Context) -> Outcome | None:
        room = stored.active_room(context.scene)
        if not (room and variations.count(room)):
            raise DebaraError("There are no variations yet. Click Generate, Complete or Rearrange first")
        stored.require_in_sight(room)
        live, count = rooms.refresh(context, room), variations.count(room)
        first = self.index if self.properties.is_property_set("index") else room_settings(room).shown + self.step
        onwards = -1 if self.step < 0 else 1
        for skipped in range(count):
            with suppress(variations.NoLongerFits):
                variations.show(context, live, (first + skipped * onwards) % count)
                return Outcome(f"Skipped {counted(skipped, 'layout')} that no longer fit") if skipped else None
        raise DebaraError("None of these layouts fits the room as it is now. Click Generate for new ones")


class DEBARA_OT_lock(ObjectAction, Operator):
    """Lock or free this for the selected objects. These are Blender's own transform locks"""

    bl_idname, bl_label = "debara.lock", "Lock"
    what: Annotated[
        str,
        EnumProperty(
            items=[
                ("ALL", "Piece", "It stays as it is"),
                ("location", "Position", "It may only turn"),
                ("rotation", "Rotation", "It may move, facing the same way"),
                ("scale", "Size", "Generate keeps it; Rearrange may move it"),
            ]
        ),
    ]

    def run(self, context: Context) -> None:
        objects = self.targets(context)
        locks = [f"lock_{name}" for name in (("location", "rotation", "scale") if self.what == "ALL" else (self.what,))]
        state = not all(all(getattr(obj, lock)) for obj in objects for lock in locks)
        for obj in objects:
            for lock in locks:
                setattr(obj, lock, (state,) * 3)
        rooms.refresh_quietly(context)


class DEBARA_OT_check_room(Action, Operator):
    """List what makes the room hard to use: overlaps, blocked doors and windows, no way through"""

    bl_idname, bl_label = "debara.check_room", "Check Room"

    def run(self, context: Context) -> Outcome:
        room = rooms.current(context).collection
        room_settings(room).checking = True
        rooms.refresh(context, room)
        return Outcome(f"Found {counted(len(room_settings(room).findings), 'fault')}")


CLASSES = (
    DEBARA_OT_generate,
    DEBARA_OT_complete,
    DEBARA_OT_rearrange,
    DEBARA_OT_follow,
    DEBARA_OT_furnish_all,
    DEBARA_OT_variation,
    DEBARA_OT_lock,
    DEBARA_OT_check_room,
)
