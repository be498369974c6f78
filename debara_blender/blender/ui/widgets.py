"""Parts that the sidebar and the preferences both draw."""

import textwrap

from bpy.types import Context, UILayout

from ..jobs import torch_install
from ..jobs.background import TASKS
from ..jobs.client import worker


def paragraph(layout: UILayout, context: Context, text: str, margin: int = 0) -> None:
    """Labels do not wrap by themselves."""
    column = layout.column(align=True)
    column.scale_y = 0.8
    letters = int(context.region.width / (7.5 * context.preferences.system.ui_scale)) - margin
    for line in textwrap.wrap(text, max(12, letters)):
        column.label(text=line, translate=False)


def task_status(layout: UILayout, context: Context, name: str) -> bool:
    """A task's progress or its result. Returns whether it is running."""
    task = TASKS[name]
    if task.text:
        row = layout.row(align=True) if task.steps else layout.box().row()
        if task.steps:
            row.progress(text=f"{task.share:.0%}  {task.text}", factor=task.share)
        else:
            row.alert = task.failed
            paragraph(row, context, task.text, margin=6)
        row.operator("debara.cancel_task", text="", icon="X", emboss=bool(task.steps)).task = name
    return bool(task.steps)


def torch_offer(layout: UILayout, context: Context) -> None:
    if task_status(layout, context, "INSTALL"):
        return
    if "error" in worker.facts:
        paragraph(layout, context, worker.facts["error"])
    if torch_install.would_help():
        text = "Install PyTorch" if "error" in worker.facts else "Use the GPU (Install CUDA PyTorch)"
        layout.operator("debara.install_torch", text=text, icon="IMPORT")
