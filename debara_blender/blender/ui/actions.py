"""What all operators share: one undo step, refusals as messages, and the ways in which a click may start them."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object

from ...errors import DebaraError
from ..jobs import background
from ..jobs.client import worker
from ..jobs.job import Job, Steps
from ..jobs.reports import Outcome, explained
from ..native.app import redraw
from ..native.properties import OperatorMixin
from ..scene import rooms
from ..scene.readings import LiveRoom
from ..store import journal, stored
from ..store.settings import scene_settings

TICK = 0.03  # seconds between the steps of a job
_LOOKING_AROUND = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "MOUSEMOVE", "TRACKPADPAN", "TRACKPADZOOM"}


class Action(OperatorMixin):
    """An operator whose work is a job: its `steps`, or `run` if there is only one. It blocks until that is done."""

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: Context) -> Outcome | None:
        raise NotImplementedError

    def steps(self, context: Context) -> Steps[Outcome | None]:
        yield from ()
        return self.run(context)

    def execute(self, context: Context) -> set[str]:
        job = Job(self.steps(context), context.scene)
        try:
            while job.advance():
                time.sleep(TICK / 3)
        except Exception as error:
            return self.refuse(error)
        finally:
            job.abandon()
        return self.finish(job.outcome)

    def finish(self, outcome: Outcome | None) -> set[str]:
        if outcome:
            outcome, worker.notes = replace(outcome, problems=(*worker.notes, *outcome.problems)), []
            self.report({"WARNING" if outcome.problems else "INFO"}, str(outcome))
        return {"FINISHED"}

    def refuse(self, error: Exception) -> set[str]:
        self.report({"ERROR"}, explained(error))
        return {"CANCELLED"}


class Modal(Action):
    """From a click, it shows its progress in the status bar. The artist can look around, and press Esc."""

    _job: Job | None = None  # closing a file browser cancels a job that never began

    def invoke(self, context: Context, event: Event) -> set[str]:
        return self.execute(context) if bpy.app.background else self.begin(context)

    def begin(self, context: Context) -> set[str]:
        self._job = Job(self.steps(bpy.context), context.scene)
        if (result := self._advance(context)) == {"RUNNING_MODAL"}:
            manager = context.window_manager
            self._job.at_end.callback(manager.event_timer_remove, manager.event_timer_add(TICK, window=context.window))
            self._job.at_end.callback(_clear_status)
            manager.modal_handler_add(self)
        return result

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type == "ESC":
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "TIMER":
            return self._advance(context)
        return {"PASS_THROUGH" if event.type in _LOOKING_AROUND else "RUNNING_MODAL"}

    def _advance(self, context: Context) -> set[str]:
        try:
            self._job.advance()
        except Exception as error:
            return self.refuse(error)
        if not self._job.running:
            return self.finish(self._job.outcome)
        context.workspace.status_text_set(f"{self._job.progress.text}. Esc cancels")
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        if self._job:
            self._job.abandon()


def _clear_status() -> None:
    for window in bpy.context.window_manager.windows:
        with bpy.context.temp_override(window=window):
            window.workspace.status_text_set(None)
    redraw(bpy.context)


class LayoutAction(Modal):
    """Reads the active room and asks the worker. Once that is warm, the whole job is one step."""

    seed: Annotated[
        int, IntProperty(name="Seed", description="The same seed gives the same layout", min=0, options={"SKIP_SAVE"})
    ]

    def lay_out(self, context: Context, live: LiveRoom) -> Outcome:
        raise NotImplementedError

    def steps(self, context: Context) -> Steps[Outcome | None]:
        room = stored.active_room(context.scene)
        meant = room and room.session_uid
        for progress in worker.starting():
            yield progress
            if meant and not any(each.session_uid == meant for each in stored.rooms_of(context.scene)):
                raise DebaraError("The room was deleted while DeBaRA was starting")
        live = rooms.current(context)
        stored.require_in_sight(live.collection)
        outcome = self.lay_out(context, live)
        scene_settings(context.scene).next_seed = (self.seed + 1) % 2**31
        return outcome

    def invoke(self, context: Context, event: Event) -> set[str]:
        if not self.properties.is_property_set("seed"):
            self.seed = scene_settings(context.scene).next_seed  # each click gives another layout
        return super().invoke(context, event)


class InBackground(Action):
    """From a click, it shows a dialog and then leaves its `work` to the background."""

    bl_options = set[str]()
    job_name: str
    wait: Annotated[bool, BoolProperty(default=True, options={"SKIP_SAVE", "HIDDEN"})]

    def work(self) -> Steps[Outcome]:
        raise NotImplementedError

    def invoke(self, context: Context, event: Event) -> set[Any]:
        if bpy.app.background:
            return self.execute(context)
        self.wait = False
        return context.window_manager.invoke_props_dialog(self, width=360)

    def steps(self, context: Context) -> Steps[Outcome | None]:
        if background.is_running(self.job_name):
            raise DebaraError("That is running already. Wait for it, or cancel it")
        if self.wait:
            return (yield from self.work())
        background.begin(self.job_name, self.work())
        return None


class Searchable(Action):
    """Offers the enum named by `bl_property` in a search box."""

    def invoke(self, context: Context, event: Event) -> set[str]:
        if bpy.app.background or self.properties.is_property_set(self.bl_property):
            return self.execute(context)
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}


class Confirmed(Action):
    """Asks first, because undo cannot bring back a file."""

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return self.execute(context) if bpy.app.background else context.window_manager.invoke_confirm(self, event)


class ObjectAction(Action):
    bl_options = {"UNDO"}
    object_name: Annotated[
        str, StringProperty(description="The selected objects, if empty", options={"SKIP_SAVE", "HIDDEN"})
    ]

    def targets(self, context: Context) -> list[Object]:
        named: list[Object | None] = [context.scene.objects.get(self.object_name)]
        objects = named if self.object_name else list(context.view_layer.objects.selected)
        if not (objects and all(objects)):
            raise DebaraError("Select an object first")
        if linked := [obj.name for obj in objects if obj.library]:
            raise DebaraError(f"'{linked[0]}' is linked, so a change to it would not be saved. Make it local first")
        for obj in objects:
            journal.touch(obj)
        return list(filter(None, objects))


def select_only(context: Context, obj: Object) -> None:
    for other in list(context.view_layer.objects.selected):
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj


def named_path(text: str, what: str) -> Path:
    if not text:
        raise DebaraError(f"Name {what}")
    return Path(bpy.path.abspath(text)).absolute()
