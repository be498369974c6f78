"""What the pieces look like: the display switch, and the artist's library."""

from typing import Annotated, Any

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Operator

from ....errors import DebaraError
from ....library.index import Asset
from ...assets import library
from ...commands import remodelling
from ...jobs.job import Steps
from ...jobs.reports import Outcome, counted
from ...native.app import invoke
from ...scene import rooms
from ...store import stored
from ...store.settings import DISPLAY_ITEMS, FURNITURE_ITEMS, PALETTE_ITEMS, object_settings, room_settings
from ..actions import Action, Modal, ObjectAction


class DEBARA_OT_display(Action, Operator):
    """Change how the room's generated pieces look, and refit them if need be. Pieces that you have touched stay"""

    bl_idname, bl_label, bl_options = "debara.display", "Show As", {"UNDO"}
    display: Annotated[str, EnumProperty(name="Show As", items=DISPLAY_ITEMS, options={"SKIP_SAVE"})]
    palette: Annotated[str, EnumProperty(name="Palette", items=PALETTE_ITEMS, options={"SKIP_SAVE"})]

    def run(self, context: Context) -> Outcome:
        changes = {
            name: getattr(self, name) for name in ("display", "palette") if self.properties.is_property_set(name)
        }
        if changes.get("display") == "LIBRARY" and not library.library_of(context.scene).assets:
            raise DebaraError("There is no library yet. Choose its source under Furniture, and click Index Library")
        live = rooms.current(context)
        stored.require_in_sight(live.collection)
        for name, value in changes.items():
            setattr(room_settings(live.collection), name, value)
        return remodelling.redress(context, live)


class DEBARA_OT_index_library(Modal, Operator):
    """Read the library's models, once. Files that have not changed are skipped, and none is written to"""

    bl_idname, bl_label = "debara.index_library", "Index Library"

    def steps(self, context: Context) -> Steps[Outcome | None]:
        assets, failed = yield from library.index(context)
        usable = sum(asset.category is not None for asset in assets)
        notes = (f"Could not read {', '.join(failed[:8])}{' and more' * (len(failed) > 8)}.",) * bool(failed)
        return Outcome(f"Found {counted(len(assets), 'model')}, of which {usable} are furniture", notes)


class DEBARA_OT_swap(ObjectAction, Operator):
    """Show the next model that fits. Their backs stay in place, and they are yours from then on"""

    bl_idname, bl_label = "debara.swap", "Swap Model"

    def run(self, context: Context) -> Outcome:
        if not (pieces := [obj for obj in self.targets(context) if object_settings(obj).token and obj.type == "MESH"]):
            raise DebaraError("Show the room as Library, and select a generated piece")
        return remodelling.swap(context, pieces)


_model_items: list[tuple[str, str, str]] = []  # Blender needs the strings of a dynamic enum kept alive


def _models(_: Operator, context: Context) -> list[tuple[str, str, str]]:
    assets = library.library_of(context.scene).assets.values()
    _model_items[:] = [(a.key, f"{a.names[0]} ({a.category or 'unused'})", "") for a in assets]
    return _model_items


class DEBARA_OT_pick_model(Action, Operator):
    """Choose any of the library's models, to correct it"""

    bl_idname, bl_label, bl_options, bl_property = "debara.pick_model", "Correct a Model", {"INTERNAL"}, "key"
    key: Annotated[str, EnumProperty(items=_models)]

    def invoke(self, context: Context, event: Event) -> set[Any]:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        invoke("debara.correct_model", key=self.key)


class DEBARA_OT_correct_model(Action, Operator):
    """Correct the category, front or scale of the selected piece's model. This is remembered for every file"""

    bl_idname, bl_label, bl_options = "debara.correct_model", "Correct Model", {"UNDO"}
    key: Annotated[
        str, StringProperty(description="The model; by default the active object's", options={"SKIP_SAVE", "HIDDEN"})
    ]
    category: Annotated[
        str, EnumProperty(name="Category", items=[("NONE", "Do Not Use", ""), *FURNITURE_ITEMS], options={"SKIP_SAVE"})
    ]
    turn: Annotated[
        str,
        EnumProperty(name="Turn Front", items=[(str(n), f"{90 * n}°", "") for n in range(4)], options={"SKIP_SAVE"}),
    ]
    scale: Annotated[
        float, FloatProperty(name="Metres per Unit", default=1, min=1e-5, precision=4, options={"SKIP_SAVE"})
    ]

    def asset(self, context: Context) -> Asset:
        obj = context.view_layer.objects.active
        if asset := library.library_of(context.scene).assets.get(
            self.key or (object_settings(obj).asset if obj else "")
        ):
            return asset
        raise DebaraError("Select a piece that shows a library model")

    def fill_in(self, asset: Asset) -> None:
        for name, value in (
            ("category", asset.category or "NONE"),
            ("turn", str(asset.quarter_turns)),
            ("scale", asset.scale),
        ):
            if not self.properties.is_property_set(name):
                setattr(self, name, value)

    def invoke(self, context: Context, event: Event) -> set[Any]:
        try:
            self.fill_in(asset := self.asset(context))
        except DebaraError as error:
            return self.refuse(error)
        return (
            self.execute(context)
            if bpy.app.background
            else context.window_manager.invoke_props_dialog(self, title=asset.names[0])
        )

    def run(self, context: Context) -> Outcome | None:
        self.fill_in(asset := self.asset(context))
        changes = {"category": self.category, "quarter_turns": int(self.turn), "scale": float(f"{self.scale:.6g}")}
        library.library_of(context.scene).correct(asset.key, **changes)
        return remodelling.redress(context, rooms.current(context)) if stored.active_room(context.scene) else None


CLASSES = (DEBARA_OT_display, DEBARA_OT_index_library, DEBARA_OT_swap, DEBARA_OT_pick_model, DEBARA_OT_correct_model)
