"""What all operators share: one undo step, refusals as messages, and long jobs that Esc stops."""

import time
from collections.abc import Generator

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Event, Object

from ..errors import DebaraError
from . import rooms
from .client import START_SECONDS, worker
from .furnish import Outcome

Steps = Generator[str, None, Outcome | None]
TICK = 0.03  # seconds between the steps of a job
_LOOKING_AROUND = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "MOUSEMOVE", "TRACKPADPAN", "TRACKPADZOOM"}


class Action:
    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: Context) -> Outcome | None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        try:
            return self.finish(self.run(context))
        except DebaraError as error:
            return self.refuse(error)

    def finish(self, outcome: Outcome | None) -> set[str]:
        if outcome:
            self.report(
                {"WARNING" if outcome.problems else "INFO"}, " ".join([f"{outcome.summary}.", *outcome.problems])
            )
        return {"FINISHED"}

    def refuse(self, error: DebaraError) -> set[str]:
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}


class Job(Action):
    """An action in steps, each of which yields its progress. It writes to the scene only after its last yield.

    From a script it blocks. From a click it is modal: the artist can look around, and press Esc.
    """

    def steps(self, context: Context) -> Steps:
        raise NotImplementedError

    def run(self, context: Context) -> Outcome | None:
        steps = self.steps(context)
        try:
            while True:
                next(steps)
                time.sleep(TICK / 3)
        except StopIteration as end:
            return end.value
        finally:
            steps.close()

    def invoke(self, context: Context, event: Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        self._steps, self._timer = self.steps(bpy.context), None
        if (result := self._advance(context)) == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(TICK, window=context.window)
            context.window_manager.modal_handler_add(self)
        return result

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type == "ESC":
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "TIMER":
            return self._advance(context)
        return {"PASS_THROUGH" if event.type in _LOOKING_AROUND else "RUNNING_MODAL"}

    def _advance(self, context: Context) -> set[str]:
        running = False
        try:
            context.workspace.status_text_set(f"{next(self._steps)}. Esc cancels")
            running = True
            return {"RUNNING_MODAL"}
        except StopIteration as end:
            return self.finish(end.value)
        except DebaraError as error:
            return self.refuse(error)
        finally:
            if not running:
                self.cancel(context)

    def cancel(self, context: Context) -> None:
        self._steps.close()
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
        for area in context.screen.areas if context.screen else ():
            area.tag_redraw()
        if context.workspace:
            context.workspace.status_text_set(None)


def await_worker() -> Generator[str, None, None]:
    deadline = time.monotonic() + START_SECONDS
    while not worker.ready() and time.monotonic() < deadline:
        yield "DeBaRA is starting"


class LayoutJob(Job):
    """Reads the active room and asks the worker. Once that is warm, the whole job is one step."""

    seed: IntProperty(name="Seed", description="The same seed gives the same layout", min=0, options={"SKIP_SAVE"})

    def lay_out(self, context: Context, live: rooms.LiveRoom) -> Outcome:
        raise NotImplementedError

    def steps(self, context: Context) -> Steps:
        yield from await_worker()
        with rooms.undone_on_error(context):
            outcome = self.lay_out(context, rooms.current(context))
        context.scene.debara.next_seed = (self.seed + 1) % 2**31
        return outcome

    def invoke(self, context: Context, event: Event) -> set[str]:
        if not self.properties.is_property_set("seed"):
            self.seed = context.scene.debara.next_seed  # each click gives another layout
        return super().invoke(context, event)


class Searchable:
    """Offers the enum named by `bl_property` in a search box."""

    def invoke(self, context: Context, event: Event) -> set[str]:
        if bpy.app.background or self.properties.is_property_set(self.bl_property):
            return self.execute(context)
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}


class ObjectAction(Action):
    bl_options = {"UNDO"}
    object_name: StringProperty(description="The selected objects, if empty", options={"SKIP_SAVE", "HIDDEN"})

    def targets(self, context: Context) -> list[Object]:
        named = [context.scene.objects.get(self.object_name)]
        objects = named if self.object_name else list(context.view_layer.objects.selected)
        if not (objects and all(objects)):
            raise DebaraError("Select an object first")
        if linked := [obj.name for obj in objects if obj.library]:
            raise DebaraError(f"'{linked[0]}' is linked, so a change to it would not be saved. Make it local first")
        return list(filter(None, objects))


def select_only(context: Context, obj: Object) -> None:
    for other in list(context.view_layer.objects.selected):
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj
