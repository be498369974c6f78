"""The add-on's preferences. They are saved with the user's settings, never in a .blend file."""

from typing import Annotated

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import AddonPreferences, Context

from ..folders import EXTENSION, torch_paths
from ..jobs.client import worker
from ..native.app import addon_preferences
from ..native.properties import Declaring
from . import live, widgets


class Preferences(Declaring, AddonPreferences):
    bl_idname = EXTENSION

    device: Annotated[
        str,
        EnumProperty(
            name="Device",
            description="Where layouts are computed and styles are learned. The CPU takes over from a GPU that fails",
            items=(
                (
                    "AUTO",
                    "Automatic",
                    "An NVIDIA GPU if PyTorch can use it. A Mac lays out on its CPU and learns on its GPU",
                ),
                ("CPU", "CPU", "Leave the GPU to Blender"),
                ("GPU", "GPU", "An NVIDIA GPU, or a Mac's"),
            ),
            update=lambda _, __: worker.reset(),
        ),
    ]
    use_language_model: Annotated[
        bool,
        BoolProperty(
            name="Use a Language Model",
            description="Send the brief, the room's type and its area to this server, which proposes furniture lists",
        ),
    ]
    url: Annotated[
        str,
        StringProperty(name="Server", description="Any OpenAI-compatible address", default="http://localhost:11434/v1"),
    ]
    model: Annotated[str, StringProperty(name="Model")]
    key: Annotated[str, StringProperty(name="Key", description="Only if the server asks for one", subtype="PASSWORD")]
    patience: Annotated[int, IntProperty(name="Wait (seconds)", default=120, min=1, max=900)]

    def draw(self, context: Context) -> None:
        live.warm_up()
        self.layout.prop(self, "device")
        facts = worker.facts
        if "device" in facts:
            self.layout.label(text=f"Layouts are computed on: {facts['device']} (PyTorch {facts['torch']})")
        elif not facts:
            self.layout.label(text="Starting…")
        widgets.torch_offer(self.layout, context)
        row = self.layout.row()
        row.operator("debara.copy_diagnostics", icon="COPYDOWN")
        if torch_paths():
            row.operator("debara.remove_torch", icon="TRASH")
        self.layout.separator()
        self.layout.prop(self, "use_language_model")
        column = self.layout.column()
        column.active = self.use_language_model
        for name in ("url", "model", "key", "patience"):
            column.prop(self, name)


def language_settings() -> Preferences | None:
    preferences: Preferences | None = addon_preferences(EXTENSION)
    return preferences if preferences and preferences.use_language_model else None
