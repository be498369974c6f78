"""A room's furniture list: by hand, from a preset, from words, or from a language model."""

import time
from collections import Counter
from typing import Annotated, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event, Operator

from ....catalogue.categories import CATALOGUE, find_category
from ....errors import DebaraError
from ....layout.room import Piece
from ....layout.words import parse_brief
from ...assets import presets
from ...commands import furnish
from ...jobs.client import worker
from ...jobs.job import Progress, Steps
from ...jobs.processes import Child
from ...jobs.reports import Outcome, counted
from ...native.app import require_online
from ...scene import rooms
from ...store import stored
from ...store.settings import FURNITURE_ITEMS, room_settings, scene_settings
from ..actions import Action, Confirmed, LayoutAction, Searchable
from ..preferences import language_settings


class DEBARA_OT_add_piece(Searchable, Operator):
    """Add a kind of furniture to the room's list"""

    bl_idname, bl_label, bl_options, bl_property = "debara.add_piece", "Add Piece", {"UNDO"}, "choice"
    choice: Annotated[str, EnumProperty(name="Piece", items=FURNITURE_ITEMS, options={"SKIP_SAVE"})]
    category: Annotated[
        str, StringProperty(description="Any name or synonym, for scripts", options={"SKIP_SAVE", "HIDDEN"})
    ]

    def run(self, context: Context) -> None:
        kind = find_category(self.category or self.choice)
        if kind.fixture:
            raise DebaraError(
                f"A {kind.label.lower()} is never placed. Model it, and mark it under Objects in the Room"
            )
        settings = rooms.settings_of_current(context)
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
        room = scene_settings(context.scene).room
        return bool(room) and 0 <= room_settings(room).entry_index < len(room_settings(room).entries)

    def run(self, context: Context) -> None:
        settings = rooms.usable(scene_settings(context.scene).room)
        settings.entries.remove(settings.entry_index)
        settings.entry_index, settings.suggested = max(0, settings.entry_index - 1), False


class DEBARA_OT_clear_list(Action, Operator):
    """Empty the list, so that Generate suggests furniture for the room's type and size"""

    bl_idname, bl_label, bl_options = "debara.clear_list", "Clear List", {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(scene_settings(context.scene).room and room_settings(scene_settings(context.scene).room).entries)

    def run(self, context: Context) -> None:
        settings = rooms.usable(scene_settings(context.scene).room)
        settings.entries.clear()
        settings.suggested = True


class DEBARA_OT_save_preset(Action, Operator):
    """Save the list under a name, for other rooms and files"""

    bl_idname, bl_label, bl_options = "debara.save_preset", "Save List as Preset", set[str]()
    name: Annotated[str, StringProperty(name="Name", options={"SKIP_SAVE"})]
    overwrite: Annotated[bool, BoolProperty(name="Replace One of That Name", options={"SKIP_SAVE"})]

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return self.execute(context) if bpy.app.background else context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> Outcome:
        entries, name, saved = rooms.settings_of_current(context).entries, self.name.strip(), presets.load()
        if not (name and entries):
            raise DebaraError("A preset needs a name and a list with something on it")
        if name in saved and not self.overwrite:
            raise DebaraError(f"There is a preset '{name}' already. Choose another name, or tick Replace")
        records = [
            {"category": e.category, "count": e.count, "size": e.size[:] if e.fixed_size else None} for e in entries
        ]
        presets.save(saved | {name: records})
        return Outcome(f"Saved '{name}'")


class DEBARA_OT_use_preset(Action, Operator):
    """Replace the list with this saved one"""

    bl_idname, bl_label, bl_options = "debara.use_preset", "Use Preset", {"UNDO"}
    name: Annotated[str, StringProperty()]

    def run(self, context: Context) -> None:
        if (records := presets.load().get(self.name)) is None:
            raise DebaraError(f"There is no preset '{self.name}'")
        entries = rooms.settings_of_current(context).entries
        entries.clear()
        for record in records:
            entry = entries.add()
            entry.category, entry.count = record["category"], record["count"]
            if record["size"]:
                entry.size, entry.fixed_size = record["size"], True


class DEBARA_OT_delete_preset(Confirmed, Operator):
    """Delete this saved list"""

    bl_idname, bl_label, bl_options = "debara.delete_preset", "Delete Preset", set[str]()
    name: Annotated[str, StringProperty()]

    def run(self, context: Context) -> None:
        presets.save({name: records for name, records in presets.load().items() if name != self.name})


class DEBARA_OT_read_brief(Action, Operator):
    """Fill the list from words such as 'double bed, 2 nightstands and a desk'. This works offline"""

    bl_idname, bl_label, bl_options = "debara.read_brief", "Fill the List", {"UNDO"}
    text: Annotated[str, StringProperty(description="By default, the room's brief", options={"SKIP_SAVE"})]

    def run(self, context: Context) -> Outcome:
        settings = rooms.settings_of_current(context)
        counts, unknown = parse_brief(text := self.text or settings.brief)
        if not counts:
            example = "Try: double bed, 2 nightstands and a desk"
            raise DebaraError(
                f"No furniture is named in that{' (' + ', '.join(unknown) + ')' if unknown else ''}. {example}"
            )
        settings.brief, settings.unknown_words = text, ", ".join(unknown)
        furnish.write_list(settings, map(Piece, counts.elements()), suggested=False)
        return Outcome(
            f"Listed {counted(counts.total(), 'piece')}", (f"Not understood: {', '.join(unknown)}.",) * bool(unknown)
        )


class DEBARA_OT_ask_language_model(LayoutAction, Operator):
    """Have the language model propose lists for the brief, and furnish the room from the one that scores best"""

    bl_idname, bl_label, bl_options = "debara.ask_language_model", "Propose and Furnish", {"UNDO"}
    text: Annotated[str, StringProperty(description="By default, the room's brief", options={"SKIP_SAVE"})]

    def steps(self, context: Context) -> Steps[Outcome | None]:
        if not (server := language_settings()):
            raise DebaraError("Turn on Use a Language Model in DeBaRA's preferences first")
        require_online()
        live = rooms.current(context)
        live.require_scale()
        stored.require_in_sight(live.collection)
        name, settings = live.collection.name, room_settings(live.collection)
        about = f"A {settings.room_type.lower().replace('_', ' ')} of {settings.area:.0f} square metres"
        request = {"url": server.url, "model": server.model, "key": server.key.strip(), "room": about}
        lists = yield from _ask(request | {"description": self.text or settings.brief, "seconds": server.patience})
        yield from worker.starting()
        live = rooms.refresh(context, stored.room_named(context.scene, name))
        proposal = furnish.propose(context, live, self.seed, lists=lists)
        outcome, settings = furnish.generate(context, live, proposal), room_settings(live.collection)
        settings.suggested = False
        settings.scored_lists.clear()
        for score, names in sorted(zip(proposal.list_scores, lists, strict=False)):
            entry = settings.scored_lists.add()
            entry.score = min(score, 999)
            entry.name = ", ".join(f"{count} {CATALOGUE[name].label.lower()}" for name, count in Counter(names).items())
        return outcome


def _ask(request: dict[str, Any]) -> Steps[list[list[str]]]:
    """The key goes through a pipe, where no other program can list it."""
    deadline = time.monotonic() + request["seconds"]
    with Child("request to the language model", "language") as child:
        child.send(**request)
        while not (reply := child.news()):
            if time.monotonic() > deadline:
                raise DebaraError(f"The language model did not answer within {request['seconds']} seconds")
            yield Progress("Waiting for the language model")
    return reply["lists"]


CLASSES = (
    DEBARA_OT_add_piece,
    DEBARA_OT_remove_piece,
    DEBARA_OT_clear_list,
    DEBARA_OT_save_preset,
    DEBARA_OT_use_preset,
    DEBARA_OT_delete_preset,
    DEBARA_OT_read_brief,
    DEBARA_OT_ask_language_model,
)
