"""Learn My Style: the personal set, fine-tuning, and the models that come of it."""

from typing import Annotated, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ....child import Message
from ....errors import DebaraError
from ...assets import examples, styles
from ...commands import collecting
from ...jobs import background
from ...jobs.client import worker
from ...jobs.job import Steps
from ...jobs.reports import Outcome, counted, first_few
from ...native.properties import file_property, folder_property
from ...scene import rooms
from ..actions import Action, Confirmed, InBackground, Modal, Searchable, named_path


def _added(found: Message) -> Outcome:
    skipped = first_few(f"Skipped {reason}." for reason in found["skipped"])
    if not found["records"]:
        raise DebaraError(" ".join(["There is no furnished room to add.", *skipped]))
    new = examples.add(found["records"])
    return Outcome(f"Added {counted(new, 'new room')}; your set has {len(examples.files())}", skipped)


class DEBARA_OT_add_to_set(Action, Operator):
    """Add this room, or every furnished room of this scene, to the set that Learn My Style learns from"""

    bl_idname, bl_label, bl_options = "debara.add_to_set", "Add to My Set", set[str]()
    all_rooms: Annotated[bool, BoolProperty(options={"SKIP_SAVE"})]

    def run(self, context: Context) -> Outcome:
        return _added(collecting.in_this_file(context, only_active=not self.all_rooms))


class DEBARA_OT_add_folder_to_set(Modal, Operator):
    """Add the furnished rooms of every .blend file in a folder. The files are only read, and their scripts never run"""

    bl_idname, bl_label, bl_options = "debara.add_folder_to_set", "Add Folder", set[str]()
    directory: Annotated[str, folder_property()]
    wait: Annotated[bool, BoolProperty(default=True, options={"SKIP_SAVE", "HIDDEN"})]

    def invoke(self, context: Context, event: Event) -> set[Any]:
        if bpy.app.background:
            return self.execute(context)
        self.wait = False
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Context) -> set[Any]:
        return super().execute(context) if self.wait else self.begin(context)

    def steps(self, context: Context) -> Steps[Outcome | None]:
        if not (folder := named_path(self.directory, "a folder in 'directory'")).is_dir():
            raise DebaraError(f"{folder} is not a folder")
        return _added((yield from collecting.in_folder(folder)))


_room_items: list[tuple[str, str, str]] = []  # Blender needs the strings of a dynamic enum kept alive


def _rooms_in_set(_: Operator, __: Context) -> list[tuple[str, str, str]]:
    _room_items[:] = sorted(((path.name, examples.title_of(path), "") for path in examples.files()), key=lambda i: i[1])
    return _room_items


class DEBARA_OT_remove_from_set(Searchable, Operator):
    """Choose a room to take out of your set"""

    bl_idname, bl_label, bl_options, bl_property = "debara.remove_from_set", "Remove a Room", set[str](), "room"
    room: Annotated[str, EnumProperty(items=_rooms_in_set, options={"SKIP_SAVE"})]

    def run(self, context: Context) -> None:
        if not (self.properties.is_property_set("room") and self.room):
            raise DebaraError("Name a room of your set")
        (examples.folder() / self.room).unlink(missing_ok=True)


class DEBARA_OT_clear_set(Confirmed, Operator):
    """Take all rooms out of your set. The styles that you have learned stay"""

    bl_idname, bl_label, bl_options = "debara.clear_set", "Empty My Set", set[str]()

    def run(self, context: Context) -> None:
        for path in examples.files():
            path.unlink(missing_ok=True)


class DEBARA_OT_learn_style(InBackground, Operator):
    """Teach the model the habits of the rooms in your set. You can go on working meanwhile"""

    bl_idname, bl_label, job_name = "debara.learn_style", "Learn My Style", background.LEARN
    name: Annotated[str, StringProperty(name="Name", default="My Style")]
    minutes: Annotated[
        float, FloatProperty(name="Minutes", default=2, min=0.01, soft_min=1, max=600, precision=1, step=100)
    ]
    overwrite: Annotated[bool, BoolProperty(name="Replace One of That Name", options={"SKIP_SAVE"})]

    def work(self) -> Steps[Outcome]:
        return styles.learn(self.name.strip(), self.minutes, self.overwrite)


class DEBARA_OT_use_style(Action, Operator):
    """Lay out this room in this style. Nothing moves until the next click"""

    bl_idname, bl_label, bl_options = "debara.use_style", "Use Style", {"UNDO"}
    name: Annotated[str, StringProperty(description="The shipped model, if empty", options={"SKIP_SAVE"})]

    def run(self, context: Context) -> None:
        name = "" if self.name in ("", styles.STANDARD) else styles.path_of(self.name).stem
        rooms.settings_of_current(context).style = name


class DEBARA_OT_import_style(Action, Operator, ImportHelper):
    """Add a style that someone has sent you. The file holds only numbers, and can run no code"""

    bl_idname, bl_label, bl_options = "debara.import_style", "Import Style", set[str]()
    filepath: Annotated[str, file_property()]
    filter_glob: Annotated[str, StringProperty(default=f"*{styles.SUFFIX}", options={"HIDDEN"})]
    overwrite: Annotated[bool, BoolProperty(name="Replace One of That Name", options={"SKIP_SAVE"})]

    def steps(self, context: Context) -> Steps[Outcome | None]:
        yield from worker.starting()
        return Outcome(f"Imported '{styles.bring_in(named_path(self.filepath, 'a style file'), self.overwrite)}'")


class DEBARA_OT_export_style(Action, Operator, ExportHelper):
    """Save the style as one file, to pass on"""

    bl_idname, bl_label, bl_options = "debara.export_style", "Export Style", set[str]()
    filename_ext = styles.SUFFIX
    filepath: Annotated[str, file_property()]
    filter_glob: Annotated[str, StringProperty(default=f"*{styles.SUFFIX}", options={"HIDDEN"})]
    name: Annotated[str, StringProperty(options={"HIDDEN"})]

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self.filepath = self.name + styles.SUFFIX
        return super().invoke(context, event)

    def run(self, context: Context) -> Outcome:
        styles.copy(styles.path_of(self.name), named_path(self.filepath, "a style file"))
        return Outcome(f"Exported '{self.name}'")


class DEBARA_OT_delete_style(Confirmed, Operator):
    """Delete this style from your computer"""

    bl_idname, bl_label, bl_options = "debara.delete_style", "Delete Style", set[str]()
    name: Annotated[str, StringProperty()]

    def run(self, context: Context) -> None:
        styles.path_of(self.name).unlink()


CLASSES = (
    DEBARA_OT_add_to_set,
    DEBARA_OT_add_folder_to_set,
    DEBARA_OT_remove_from_set,
    DEBARA_OT_clear_set,
    DEBARA_OT_learn_style,
    DEBARA_OT_use_style,
    DEBARA_OT_import_style,
    DEBARA_OT_export_style,
    DEBARA_OT_delete_style,
)
