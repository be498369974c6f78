"""The buttons that edit a room's list, and those that correct how the scene was read."""

import cmath

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Object, Operator

from ..errors import DebaraError
from ..layout.boxes import as_xy
from ..layout.catalogue import CATALOGUE, find_category
from ..layout.plan import Plan
from ..layout.room import DEFAULT_SILL, Opening
from ..survey.contents import KEEP_CLEAR_HEIGHT
from ..survey.shapes import Role
from . import exchange, rooms
from .furnish import Outcome
from .operators import Action
from .properties import FURNITURE_ITEMS

_ROLE_HELP = {
    Role.DOOR: "A door or doorway, which furniture keeps clear of",
    Role.WINDOW: "A window, which tall furniture does not cover",
    Role.OBSTACLE: "Stands in the way, and is never moved",
    Role.KEEP_CLEAR: "Floor that stays free of furniture, but can be walked on",
    Role.IGNORED: "Plays no part, and nor do its children",
}
_MARKS = [
    ("AUTO", "Automatic", "Go by its name and shape"),
    *((role.name, role.value, words) for role, words in _ROLE_HELP.items()),
    *(
        (k.name, k.label, "A fixture: furnished around, never moved")
        for k in CATALOGUE.values()
        if k.fixture and k.clearance
    ),
    *FURNITURE_ITEMS,
]


class Searchable:
    def invoke(self, context: Context, event: Event) -> set[str]:
        if bpy.app.background or self.properties.is_property_set(self.bl_property):
            return self.execute(context)
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}


class DEBARA_OT_add_piece(Searchable, Action, Operator):
    """Add a kind of furniture to the room's list"""

    bl_idname, bl_label, bl_options, bl_property = "debara.add_piece", "Add Piece", {"UNDO"}, "choice"
    choice: EnumProperty(name="Piece", items=FURNITURE_ITEMS, options={"SKIP_SAVE"})
    category: StringProperty(description="Any name or synonym, for scripts", options={"SKIP_SAVE", "HIDDEN"})

    def run(self, context: Context) -> None:
        kind = find_category(self.category or self.choice)
        if kind.fixture:
            raise DebaraError(
                f"A {kind.label.lower()} is never placed. Model it, and mark it under Objects in the Room"
            )
        settings = (rooms.active_room(context.scene) or rooms.current(context).collection).debara
        names = [entry.category for entry in settings.entries]
        if kind.name in names:
            settings.entry_index = names.index(kind.name)
            settings.entries[settings.entry_index].count += 1
        else:
            settings.entries.add().category, settings.entry_index = kind.name, len(names)


class DEBARA_OT_remove_piece(Action, Operator):
    """Take the highlighted kind off the list. Objects in the scene stay"""

    bl_idname, bl_label, bl_options = "debara.remove_piece", "Remove Piece", {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        room = context.scene.debara.room
        return bool(room) and 0 <= room.debara.entry_index < len(room.debara.entries)

    def run(self, context: Context) -> None:
        settings = context.scene.debara.room.debara
        settings.entries.remove(settings.entry_index)
        settings.entry_index, settings.suggested = max(0, settings.entry_index - 1), False


class DEBARA_OT_clear_list(Action, Operator):
    """Empty the list, so that Generate suggests furniture for the room's type and size"""

    bl_idname, bl_label, bl_options = "debara.clear_list", "Clear List", {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.scene.debara.room and context.scene.debara.room.debara.entries)

    def run(self, context: Context) -> None:
        settings = context.scene.debara.room.debara
        settings.entries.clear()
        settings.suggested = True


class DEBARA_OT_set_scale(Action, Operator):
    """Say how long a unit really is in this room. The meshes stay as they are"""

    bl_idname, bl_label = "debara.set_scale", "Set Scale"
    scale: FloatProperty(
        name="Metres per Unit",
        description="At zero, the scale that was noticed",
        min=0,
        precision=4,
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> Outcome:
        room = rooms.current(context).collection
        noticed, before = room.debara.read_scale, room.debara.scale
        room.debara.scale = self.scale = self.scale or noticed
        try:
            rooms.refresh(context, room)
        except DebaraError:
            room.debara.scale = before
            raise
        for other in rooms.rooms_of(context.scene):
            if other.debara.scale_in_doubt and other.debara.read_scale == noticed == self.scale:
                other.debara.scale, other.debara.scale_in_doubt = noticed, False
        return Outcome(f"'{room.name}' is {room.debara.area:.1f} m²")


class ObjectAction(Action):
    bl_options = {"UNDO"}
    object_name: StringProperty(description="The selected objects, if empty", options={"SKIP_SAVE", "HIDDEN"})

    def targets(self, context: Context) -> list[Object]:
        objects = (
            [context.scene.objects.get(self.object_name)]
            if self.object_name
            else list(context.view_layer.objects.selected)
        )
        if not (objects and all(objects)):
            raise DebaraError("Select an object first")
        if linked := [obj.name for obj in objects if obj.library]:
            raise DebaraError(
                f"'{linked[0]}' is linked, so a mark on it would not be saved. Make it local first"
            )
        return objects


class DEBARA_OT_mark(Searchable, ObjectAction, Operator):
    """Say what an object is. This is remembered with it"""

    bl_idname, bl_label, bl_property = "debara.mark", "Mark As", "mark"
    mark: EnumProperty(name="Mark", items=_MARKS, options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        for obj in self.targets(context):
            obj.debara.mark = "" if self.mark == "AUTO" else self.mark
        rooms.refresh_quietly(context)


class DEBARA_OT_turn_front(ObjectAction, Operator):
    """Take the next side for the piece's front. The object does not move"""

    bl_idname, bl_label = "debara.turn_front", "Turn Front"

    def run(self, context: Context) -> None:
        targets, live = self.targets(context), rooms.current(context)
        pieces = [
            f
            for f in live.reading.found
            if f.item.kind and any(live.objects[key] in targets for key in f.item.keys)
        ]
        if not pieces:
            raise DebaraError("Select a recognised piece of furniture in the active room")
        for found in pieces:
            marks = live.object_of(found).debara
            marks.turn, marks.has_turn = (
                cmath.phase(1j * complex(found.box.axis) / found.item.root.heading),
                True,
            )
        rooms.refresh_quietly(context)


class DEBARA_OT_select(ObjectAction, Operator):
    """Select this object"""

    bl_idname, bl_label = "debara.select", "Select"

    def run(self, context: Context) -> None:
        if target := context.view_layer.objects.get(self.object_name):
            _select_only(context, target)


class DEBARA_OT_add_marker(Action, Operator):
    """Add a marker at the 3D cursor, to move and resize as you like. An opening goes on the nearest wall"""

    bl_idname, bl_label = "debara.add_marker", "Add Marker"
    role: EnumProperty(
        name="Kind",
        items=[(r.name, r.value, _ROLE_HELP[r]) for r in (Role.DOOR, Role.WINDOW, Role.KEEP_CLEAR)],
    )
    width: FloatProperty(name="Width", description="In metres", default=0.9, min=0.4, max=20)

    def run(self, context: Context) -> None:
        live, role = rooms.current(context), Role[self.role]
        plan, level, scale = Plan(live.reading.room), live.reading.level, live.reading.scale
        cursor = complex(*context.scene.cursor.location[:2]) * scale
        walls = plan.long_walls.moved(plan.origin, plan.turn)
        if role is Role.KEEP_CLEAR:
            size = self.width, self.width, KEEP_CLEAR_HEIGHT
            marker = exchange.add_marker(
                live.collection, role, cursor, level, cmath.phase(plan.turn), size, scale
            )
        else:
            wall = walls[walls.distance(cursor).argmin()]
            play = max(0, wall.width - self.width) / 2
            start, end = as_xy(
                wall.world(wall.local(cursor).real.clip(-play, play) + [-self.width / 2, self.width / 2])
            ).tolist()
            opening = Opening(tuple(start), tuple(end), DEFAULT_SILL * (role is Role.WINDOW))
            marker = exchange.add_opening(live.collection, role, opening, level, scale)
        _select_only(context, marker)
        rooms.refresh_quietly(context)


def _select_only(context: Context, obj: Object) -> None:
    for other in list(context.view_layer.objects.selected):
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj


CLASSES = (
    DEBARA_OT_add_piece,
    DEBARA_OT_remove_piece,
    DEBARA_OT_clear_list,
    DEBARA_OT_set_scale,
    DEBARA_OT_mark,
    DEBARA_OT_turn_front,
    DEBARA_OT_select,
    DEBARA_OT_add_marker,
)
