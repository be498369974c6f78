"""The DeBaRA tab. Drawing reads only what the last reading stored."""

from typing import Any

from bpy.props import StringProperty
from bpy.types import Collection, Context, Operator, Panel, UILayout, UIList

from ..layout.catalogue import CATALOGUE
from ..survey.shapes import Role
from . import live, rooms


def _label(category: str) -> str:
    return CATALOGUE[category].label if category in CATALOGUE else category


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class DEBARA_UL_entries(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, room: Any, entry: Any, icon: int, data: Any, prop: str
    ) -> None:
        there = rooms.already_there(room.id_data)[entry.category]
        row = layout.split(factor=0.5)
        row.label(text=_label(entry.category), icon="NONE" if entry.category in CATALOGUE else "ERROR")
        row = row.row()
        row.label(text=f"{there} / {max(0, entry.count - there)}" if there else "")
        row.prop(entry, "count", text="")


class DEBARA_UL_seen(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, room: Any, seen: Any, icon: int, data: Any, prop: str
    ) -> None:
        unknown = seen.category == "obstacle"
        row = layout.row(align=True)
        name = row.operator(
            "debara.select", text=seen.object_name, icon="QUESTION" if unknown else "NONE", emboss=False
        )
        mark = row.operator("debara.mark", text=_label(seen.category))
        turn = row.row(align=True)
        turn.enabled = not unknown
        for button in (name, mark, turn.operator("debara.turn_front", text="", icon="LOOP_BACK")):
            button.object_name = seen.object_name


class _Tab:
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "DeBaRA"


class _Section(_Tab):
    bl_parent_id, bl_options = "DEBARA_PT_main", {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return rooms.active_room(context.scene) is not None


class DEBARA_PT_main(_Tab, Panel):
    bl_label = "DeBaRA"

    def draw(self, context: Context) -> None:
        live.warm_up()
        layout, room = self.layout, rooms.active_room(context.scene)
        row = layout.row(align=True)
        row.operator("debara.read_room", icon="EYEDROPPER")
        row.operator("debara.find_rooms", icon="VIEWZOOM")
        if room:
            _draw_room(layout, context, room)
            _draw_list(layout, room)
        else:
            layout.label(text="Select a floor, then Generate", icon="INFO")
        column = layout.column(align=True)
        column.scale_y = 1.3
        column.operator("debara.generate", icon="SHADERFX")
        row = column.row(align=True)
        row.operator("debara.complete", icon="ADD")
        row.operator("debara.rearrange", icon="FILE_REFRESH")


def _draw_room(layout: UILayout, context: Context, room: Collection) -> None:
    settings = room.debara
    column = layout.column(align=True)
    row = column.row(align=True)
    row.prop(context.scene.debara, "room", text="")
    row.prop(context.scene.debara, "show_plan", text="", icon="OVERLAY")
    column.prop(settings, "room_type", text="")
    if settings.plan:
        plan = rooms.stored_plan(settings.plan)
        layout.label(
            text=f"{settings.area:.1f} m², {_counted(len(plan.doors), 'door')}, {_counted(len(plan.windows), 'window')}"
        )
    if settings.scale_in_doubt:
        box = layout.box()
        box.label(text=f"Modelled at {settings.read_scale:g} m a unit?", icon="ERROR")
        row = box.row(align=True)
        row.operator("debara.set_scale")
        row.operator("debara.set_scale", text="Keep Scene's").scale = rooms.scene_scale(context.scene)
    if unknown := rooms.already_there(room)["obstacle"]:
        layout.label(text=f"{_counted(unknown, 'obstacle')}: see Objects below", icon="QUESTION")


def _draw_list(layout: UILayout, room: Collection) -> None:
    settings = room.debara
    row = layout.row()
    row.label(text="Suggested anew each time" if settings.suggested or not settings.entries else "Your list")
    if any(seen.category != "obstacle" for seen in settings.seen):
        layout.label(text="Yours / to add, and the total")
    row = layout.row()
    row.template_list("DEBARA_UL_entries", "", settings, "entries", settings, "entry_index", rows=5)
    column = row.column(align=True)
    column.operator("debara.add_piece", text="", icon="ADD")
    column.operator("debara.remove_piece", text="", icon="REMOVE")
    column.separator()
    column.operator("debara.clear_list", text="", icon="TRASH")


class DEBARA_OT_activate_room(Operator):
    """Work on this room"""

    bl_idname, bl_label, bl_options = "debara.activate_room", "Activate Room", {"UNDO", "INTERNAL"}
    name: StringProperty()

    def execute(self, context: Context) -> set[str]:
        for room in rooms.rooms_of(context.scene):
            if room.name == self.name:
                rooms.activate(context, room)
        return {"FINISHED"}


class DEBARA_PT_rooms(_Section, Panel):
    bl_label, bl_options = "Rooms", set[str]()

    @classmethod
    def poll(cls, context: Context) -> bool:
        return len(rooms.rooms_of(context.scene)) > 1

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        for room in rooms.rooms_of(context.scene):
            row = column.row(align=True)
            text = f"{room.name}, {room.debara.area:.1f} m²"
            row.operator(
                "debara.activate_room", text=text, depress=room == context.scene.debara.room
            ).name = room.name
            row.prop(room.debara, "room_type", text="")


class DEBARA_PT_objects(_Section, Panel):
    bl_label = "Objects in the Room"

    def draw(self, context: Context) -> None:
        settings = context.scene.debara.room.debara
        if settings.seen:
            self.layout.template_list("DEBARA_UL_seen", "", settings, "seen", settings, "seen_index", rows=4)
        row = self.layout.row(align=True)
        row.operator("debara.mark", text="Mark Selected As…")
        row.operator("debara.turn_front", text="", icon="LOOP_BACK")


class DEBARA_PT_plan(_Section, Panel):
    bl_label = "Plan"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.debara.room.debara
        layout.label(text="Add at the 3D cursor")
        row = layout.row(align=True)
        for role in (Role.DOOR, Role.WINDOW, Role.KEEP_CLEAR):
            row.operator("debara.add_marker", text=role.value).role = role.name
        column = layout.column(align=True)
        column.prop(settings, "height")
        column.prop(settings, "scale")
        row = layout.row(align=True)
        row.operator("debara.import_room", text="Import", icon="IMPORT")
        row.operator("debara.export_room", text="Export", icon="EXPORT")


CLASSES = (
    DEBARA_UL_entries,
    DEBARA_UL_seen,
    DEBARA_OT_activate_room,
    DEBARA_PT_main,
    DEBARA_PT_rooms,
    DEBARA_PT_objects,
    DEBARA_PT_plan,
)
