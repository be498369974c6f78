"""The DeBaRA tab. Drawing reads only what the last reading stored."""

from contextlib import ExitStack
from typing import Any, Literal

import bpy
from bpy.types import Collection, Context, Menu, Panel, UILayout, UIList

from ...catalogue.categories import CATALOGUE, OBSTACLE
from ...errors import DebaraError
from ...survey.shapes import Role
from ..assets import examples, library, presets, styles
from ..commands import variations
from ..jobs import background
from ..jobs.client import worker
from ..jobs.reports import counted
from ..native.app import register_classes
from ..scene.pieces import stand_ins
from ..scene.readings import lacks_a_door
from ..store import stored
from ..store.settings import (
    DISPLAY_ITEMS,
    ListEntry,
    RoomSettings,
    Seen,
    object_settings,
    room_settings,
    scene_settings,
)
from . import live
from .preferences import language_settings
from .widgets import job_status, paragraph, torch_offer


def _label(category: str) -> str:
    return CATALOGUE[category].label if category in CATALOGUE else category


class DEBARA_UL_entries(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, room: RoomSettings, entry: ListEntry, icon: int, data: Any, prop: str
    ) -> None:
        there = stored.already_there(room)[entry.category]
        row = layout.split(factor=0.5)
        row.label(text=_label(entry.category), icon="NONE" if entry.category in CATALOGUE else "ERROR")
        row = row.row()
        row.label(text=f"{there} / {max(0, entry.count - there)}" if there else "")
        row.prop(entry, "count", text="")


class DEBARA_UL_seen(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, room: RoomSettings, seen: Seen, icon: int, data: Any, prop: str
    ) -> None:
        unknown = seen.category == OBSTACLE.name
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
        return stored.active_room(context.scene) is not None


class DEBARA_PT_main(_Tab, Panel):
    bl_label = "DeBaRA"

    def draw(self, context: Context) -> None:
        live.warm_up()
        layout, room = self.layout, stored.active_room(context.scene)
        if "error" in worker.facts or background.INSTALL in background.jobs:
            torch_offer(layout, context)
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
        if room and (count := variations.count(room)):
            row = layout.row(align=True)
            row.operator("debara.variation", text="", icon="TRIA_LEFT").step = -1
            shown = room_settings(room).shown
            text = f"Layout {shown} of {count - 1}" if shown else "Original"
            row.operator("debara.variation", text=text).index = int(not shown)
            row.operator("debara.variation", text="", icon="TRIA_RIGHT").step = 1


def _draw_room(layout: UILayout, context: Context, room: Collection) -> None:
    settings = room_settings(room)
    column = layout.column(align=True)
    row = column.row(align=True)
    row.prop(scene_settings(context.scene), "room", text="")
    row.prop(scene_settings(context.scene), "show_plan", text="", icon="OVERLAY")
    column.prop(settings, "room_type", text="")
    if (known := styles.available()) or settings.style:
        icon: Literal["BRUSH_DATA", "ERROR"] = "BRUSH_DATA" if settings.style in ("", *known) else "ERROR"
        column.menu("DEBARA_MT_styles", text=f"Style: {settings.style or styles.STANDARD}", icon=icon, translate=False)
    if settings.plan:
        plan = stored.stored_plan(settings.plan)
        layout.label(
            text=f"{settings.area:.1f} m², {counted(len(plan.doors), 'door')}, {counted(len(plan.windows), 'window')}"
        )
    if settings.scale_in_doubt:
        box = layout.box()
        box.label(text=f"Modelled at {settings.read_scale:g} m a unit?", icon="ERROR")
        row = box.row(align=True)
        row.operator("debara.set_scale")
        row.operator("debara.set_scale", text="Keep Scene's").scale = stored.scene_scale(context.scene)
    elif settings.plan and lacks_a_door(room):
        row = layout.box().row()
        row.label(text="No door found", icon="ERROR")
        row.operator("debara.add_marker", text="Add Door").role = Role.DOOR.name
    if unknown := stored.already_there(settings)[OBSTACLE.name]:
        layout.label(text=f"{counted(unknown, 'obstacle')}: see Objects below", icon="QUESTION")


def _draw_list(layout: UILayout, room: Collection) -> None:
    settings = room_settings(room)
    row = layout.row()
    row.label(text="Suggested list" if settings.suggested or not settings.entries else "Your list")
    if any(seen.category != OBSTACLE.name for seen in settings.seen):
        row.label(text="yours / to add")
    row = layout.row()
    row.template_list("DEBARA_UL_entries", "", settings, "entries", settings, "entry_index", rows=5)
    column = row.column(align=True)
    column.operator("debara.add_piece", text="", icon="ADD")
    column.operator("debara.remove_piece", text="", icon="REMOVE")
    column.separator()
    column.operator("debara.clear_list", text="", icon="TRASH")
    column.menu("DEBARA_MT_presets", text="", icon="PRESET")


class DEBARA_MT_presets(Menu):
    """Saved furniture lists"""

    bl_label = "Presets"

    def draw(self, context: Context) -> None:
        try:
            names = sorted(presets.load())
        except DebaraError as error:
            self.layout.label(text=str(error), icon="ERROR")
            return
        for name in names:
            self.layout.operator("debara.use_preset", text=name, translate=False).name = name
        self.layout.separator()
        self.layout.operator_context = "INVOKE_DEFAULT"
        self.layout.operator("debara.save_preset", text="Save List…", icon="ADD")
        for name in names:
            self.layout.operator("debara.delete_preset", text=f"Delete '{name}'", icon="REMOVE").name = name


class DEBARA_MT_styles(Menu):
    """The model that lays out this room"""

    bl_label = "Style"

    def draw(self, context: Context) -> None:
        for name in (styles.STANDARD, *styles.available()):
            self.layout.operator("debara.use_style", text=name, translate=False).name = name


class DEBARA_PT_rooms(_Section, Panel):
    bl_label, bl_options = "Rooms", set[str]()

    @classmethod
    def poll(cls, context: Context) -> bool:
        return len(stored.rooms_of(context.scene)) > 1

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        for room in stored.rooms_of(context.scene):
            row = column.row(align=True)
            text = f"{room.name}, {room_settings(room).area:.1f} m²"
            row.operator(
                "debara.activate_room", text=text, depress=room == scene_settings(context.scene).room
            ).name = room.name
            row.prop(room_settings(room), "room_type", text="")
        self.layout.operator("debara.furnish_all", icon="HOME")


class DEBARA_PT_furniture(_Section, Panel):
    bl_label = "Furniture"

    def draw(self, context: Context) -> None:
        layout, scene, settings = (
            self.layout,
            scene_settings(context.scene),
            room_settings(scene_settings(context.scene).room),
        )
        row = layout.row(align=True)
        for name, label, *_ in DISPLAY_ITEMS:
            row.operator("debara.display", text=label, depress=settings.display == name).display = name
        if settings.display != "BOXES":
            layout.operator_menu_enum("debara.display", "palette", text=f"Palette: {settings.palette.title()}")
        column = layout.column(align=True)
        column.label(text="Library")
        column.prop(scene, "source", text="")
        if scene.source != "ASSETS":
            column.prop(scene, scene.source.lower(), text="")
        column.operator("debara.index_library", icon="FILE_REFRESH")
        if assets := library.library_of(context.scene).assets:
            usable = sum(asset.category is not None for asset in assets.values())
            layout.operator(
                "debara.pick_model", text=f"{usable} of {counted(len(assets), 'model')} in use", icon="VIEWZOOM"
            )
        if settings.display == "LIBRARY":
            row = layout.row(align=True)
            row.operator("debara.swap", text="Swap")
            row.operator("debara.correct_model", text="Correct…")
            artists = {seen.object_name for seen in settings.seen}
            ours = [obj for obj in scene.room.objects if obj.name not in artists]
            paragraph(layout, context, stand_ins(context.scene, scene.room, ours))


class DEBARA_PT_selection(_Section, Panel):
    bl_label = "Selected Pieces"

    def draw(self, context: Context) -> None:
        layout, obj = self.layout, context.active_object
        layout.enabled = bool(context.selected_objects)
        column = layout.column(align=True)
        column.operator("debara.rearrange", text="Tidy", icon="SNAP_ON").strength = 0.2
        column.operator("debara.follow", icon="PINNED")
        locked = {name: bool(obj) and all(getattr(obj, f"lock_{name}")) for name in ("location", "rotation", "scale")}
        column = layout.column(align=True)
        column.operator("debara.lock", icon="LOCKED", depress=all(locked.values())).what = "ALL"
        row = column.row(align=True)
        for (name, state), label in zip(locked.items(), ("Position", "Rotation", "Size"), strict=True):
            row.operator("debara.lock", text=label, depress=state).what = name
        if obj:
            layout.prop(object_settings(obj), "hint")


class DEBARA_PT_brief(_Section, Panel):
    bl_label = "List in Words and Sizes"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, room_settings(scene_settings(context.scene).room)
        column = layout.column(align=True)
        column.prop(settings, "brief", text="", placeholder="double bed, 2 nightstands, desk")
        column.operator("debara.read_brief", icon="TEXT")
        if language_settings():
            column.operator("debara.ask_language_model", icon="URL")
        if settings.unknown_words:
            paragraph(layout, context, f"Not understood: {settings.unknown_words}")
        for rank, scored in enumerate(settings.scored_lists):
            paragraph(
                layout.box(), context, f"{'Chosen, score' if rank == 0 else 'Score'} {scored.score:.2f}: {scored.name}"
            )
        if 0 <= settings.entry_index < len(settings.entries):
            entry = settings.entries[settings.entry_index]
            layout.prop(entry, "fixed_size", text=f"Fix the Size: {_label(entry.category)}")
            if entry.fixed_size:
                layout.row().prop(entry, "size", text="")


class DEBARA_PT_check(_Section, Panel):
    bl_label = "Check"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, room_settings(scene_settings(context.scene).room)
        row = layout.row(align=True)
        row.operator("debara.check_room", icon="CHECKMARK")
        if not settings.checking:
            return
        row.prop(settings, "checking", text="", icon="X", invert_checkbox=True)
        column = layout.column(align=True)
        for finding in settings.findings:
            text = f"{finding.object_name} {finding.complaint}"
            column.operator("debara.select", text=text, icon="ERROR").object_name = finding.object_name
        if not settings.findings:
            column.label(text="Nothing is in the way")


class DEBARA_PT_objects(_Section, Panel):
    bl_label = "Objects in the Room"

    def draw(self, context: Context) -> None:
        settings = room_settings(scene_settings(context.scene).room)
        if settings.seen:
            self.layout.template_list("DEBARA_UL_seen", "", settings, "seen", settings, "seen_index", rows=4)
        row = self.layout.row(align=True)
        row.operator("debara.mark", text="Mark Selected As…")
        row.operator("debara.turn_front", text="", icon="LOOP_BACK")


class DEBARA_PT_plan(_Section, Panel):
    bl_label = "Plan"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, room_settings(scene_settings(context.scene).room)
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


class DEBARA_PT_style(_Tab, Panel):
    bl_label, bl_parent_id, bl_options = "My Style", "DEBARA_PT_main", {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, count = self.layout, len(examples.files())
        row = layout.row(align=True)
        row.label(text=f"{counted(count, 'room')} in your set")
        if count:
            row.operator("debara.remove_from_set", text="", icon="REMOVE")
            row.operator("debara.clear_set", text="", icon="TRASH")
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("debara.add_to_set", text="This Room", icon="ADD")
        row.operator("debara.add_to_set", text="All Rooms", icon="ADD").all_rooms = True
        column.operator("debara.add_folder_to_set", text="Folder of .blend Files…", icon="FILE_FOLDER")
        if not job_status(layout, context, background.LEARN):
            row = layout.row()
            row.enabled = count > 0
            row.operator("debara.learn_style", text="Learn My Style…", icon="BRUSH_DATA")
        column = layout.column(align=True)
        for name in styles.available():
            row = column.row(align=True)
            row.label(text=name, translate=False)
            row.operator("debara.export_style", text="", icon="EXPORT").name = name
            row.operator("debara.delete_style", text="", icon="TRASH").name = name
        layout.operator("debara.import_style", text="Import Style…", icon="IMPORT")


_CLASSES = (
    DEBARA_UL_entries,
    DEBARA_UL_seen,
    DEBARA_MT_presets,
    DEBARA_MT_styles,
    DEBARA_PT_main,
    DEBARA_PT_rooms,
    DEBARA_PT_furniture,
    DEBARA_PT_selection,
    DEBARA_PT_brief,
    DEBARA_PT_check,
    DEBARA_PT_objects,
    DEBARA_PT_plan,
    DEBARA_PT_style,
)


def _import_menu(menu: Menu, _: Context) -> None:
    menu.layout.operator("debara.import_room", text="DeBaRA Room (.json)")


def start(at_stop: ExitStack) -> None:
    register_classes(_CLASSES, at_stop)
    bpy.types.TOPBAR_MT_file_import.append(_import_menu)
    at_stop.callback(bpy.types.TOPBAR_MT_file_import.remove, _import_menu)
