"""Parts that the sidebar and the preferences both draw."""

import textwrap

from bpy.types import Context, UILayout

from ..jobs import background, torch_install
from ..jobs.client import worker


def paragraph(layout: UILayout, context: Context, text: str, margin: int = 0) -> None:
    """Labels do not wrap by themselves."""
    column = layout.column(align=True)
    column.scale_y = 0.8
    letters = int(context.region.width / (7.5 * context.preferences.system.ui_scale)) - margin
    for line in textwrap.wrap(text, max(12, letters)):
        column.label(text=line, translate=False)


def job_status(layout: UILayout, context: Context, name: str) -> bool:
    """A background job's progress or its result. Returns whether it is running."""
    if not (job := background.jobs.get(name)):
        return False
    if job.running:
        row = layout.row(align=True)
        row.progress(text=f"{job.progress.share:.0%}  {job.progress.text}", factor=job.progress.share)
    else:
        row = layout.box().row()
        row.alert = name in background.failures
        paragraph(row, context, background.failures.get(name, str(job.outcome)), margin=6)
    row.operator("debara.cancel_task", text="", icon="X", emboss=job.running).task = name
    return job.running


def torch_offer(layout: UILayout, context: Context) -> None:
    if job_status(layout, context, background.INSTALL):
        return
    if "error" in worker.facts:
        paragraph(layout, context, worker.facts["error"])
    if torch_install.would_help():
        text = "Install PyTorch" if "error" in worker.facts else "Use the GPU (Install CUDA PyTorch)"
        layout.operator("debara.install_torch", text=text, icon="IMPORT")
