"""Installing PyTorch, stopping background work, and bug reports."""

from typing import Annotated, Any

from bpy.props import EnumProperty
from bpy.types import Context, Event, Operator

from ....errors import DebaraError
from ...jobs import background, torch_install
from ...jobs.diagnostics import diagnostics
from ...jobs.job import Steps
from ...jobs.reports import Outcome
from ..actions import Action, Confirmed, InBackground


class DEBARA_OT_install_torch(InBackground, Operator):
    """Download the build of PyTorch that suits this computer. The size is shown first"""

    bl_idname, bl_label, job_name = "debara.install_torch", "Install PyTorch", background.INSTALL

    def invoke(self, context: Context, event: Event) -> set[Any]:
        try:
            self.builds = torch_install.offer()
        except DebaraError as error:
            return self.refuse(error)
        return super().invoke(context, event)

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        for number, build in enumerate(self.builds):
            source = "pytorch.org" if build.index else "PyPI"
            column.label(text=f"{'If that cannot be had: the' if number else 'The'} {build.label} build, from {source}")
            column.label(text=f"About {build.download:g} GB to download, {build.on_disk:g} GB on disk", icon="IMPORT")
            column.separator()
        column.label(text="It goes into your Blender folder, for DeBaRA alone.")
        column.label(text="You can go on working, and need not restart.")

    def work(self) -> Steps[Outcome]:
        return torch_install.install(getattr(self, "builds", None) or torch_install.offer())


class DEBARA_OT_remove_torch(Confirmed, Operator):
    """Delete the PyTorch that was downloaded, and go back to the one that came with the extension, if any"""

    bl_idname, bl_label, bl_options = "debara.remove_torch", "Remove Downloaded PyTorch", set[str]()

    def run(self, context: Context) -> None:
        torch_install.uninstall()


class DEBARA_OT_cancel_task(Action, Operator):
    """Stop this and change nothing, or close its message"""

    bl_idname, bl_label, bl_options = "debara.cancel_task", "Cancel", {"INTERNAL"}
    task: Annotated[str, EnumProperty(items=[(name, name.title(), "") for name in background.NAMES])]

    def run(self, context: Context) -> None:
        background.dismiss(self.task)


class DEBARA_OT_copy_diagnostics(Action, Operator):
    """Copy the versions, the device and the last failure, for a bug report"""

    bl_idname, bl_label, bl_options = "debara.copy_diagnostics", "Copy Diagnostics", set[str]()

    def run(self, context: Context) -> Outcome:
        context.window_manager.clipboard = text = diagnostics()
        print(text)  # with no window there is no clipboard
        return Outcome("Copied the diagnostics")


CLASSES = (DEBARA_OT_install_torch, DEBARA_OT_remove_torch, DEBARA_OT_cancel_task, DEBARA_OT_copy_diagnostics)
