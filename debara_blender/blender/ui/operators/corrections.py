"""Correcting how the scene was read."""

import cmath
from typing import Annotated

import numpy as np
from bpy.props import EnumProperty, FloatProperty
from bpy.types import Context, Operator

from ....catalogue.categories import CATALOGUE
from ....errors import DebaraError
from ....geometry.boxes import as_xy
from ....geometry.plan import Plan
from ....layout.room import DEFAULT_SILL, Opening
from ....survey.pieces.contents import KEEP_CLEAR_HEIGHT
from ....survey.shapes import Role
from ...commands import exchange
from ...jobs.reports import Outcome
from ...scene import rooms
from ...store import journal, stored
from ...store.settings import FURNITURE_ITEMS, object_settings, room_settings
from ..actions import Action, ObjectAction, Searchable, select_only

_ROLE_HELP = {
    Role.DOOR: "A door or doorway, which furniture keeps clear of",
    Role.WINDOW: "A window, which tall furniture does not cover",
    Role.OBSTACLE: "Stands in the way, and is never moved",
    Role.KEEP_CLEAR: "Floor that stays free of furniture, but can be walked on",
    Role.IGNORED: "Plays no part, and nor do its children",
}
_MARKS = [
    ("AUTO", "Automatic", "Go by its name and shape"),
    *((role.name, role.value, words) for role, words in _ROLE_HELP.items()),
    *(
        (k.name, k.label, "A fixture: furnished around, never moved")
        for k in CATALOGUE.values()
        if k.fixture and k.clearance
    ),
    *FURNITURE_ITEMS,
]


class DEBARA_OT_set_scale(Action, Operator):
    """Say how long a unit really is in this room. The meshes stay as they are"""

    bl_idname, bl_label = "debara.set_scale", "Set Scale"
    scale: Annotated[
        float,
        FloatProperty(
            name="Metres per Unit",
            description="At zero, the scale that was noticed",
            min=0,
            precision=4,
            options={"SKIP_SAVE"},
        ),
    ]

    def run(self, context: Context) -> Outcome:
        room = rooms.current(context).collection
        settings = room_settings(room)
        noticed = settings.read_scale
        settings.scale = self.scale = self.scale or noticed
        rooms.refresh(context, room)
        for other in map(room_settings, stored.rooms_of(context.scene)):
            if other.scale_in_doubt and other.read_scale == noticed == self.scale:
                other.scale, other.scale_in_doubt = noticed, False
        return Outcome(f"'{room.name}' is {settings.area:.1f} m²")


class DEBARA_OT_mark(Searchable, ObjectAction, Operator):
    """Say what an object is. This is remembered with it"""

    bl_idname, bl_label, bl_property = "debara.mark", "Mark As", "mark"
    mark: Annotated[str, EnumProperty(name="Mark", items=_MARKS, options={"SKIP_SAVE"})]

    def run(self, context: Context) -> None:
        for obj in self.targets(context):
            object_settings(obj).mark = "" if self.mark == "AUTO" else self.mark
        rooms.refresh_quietly(context)


class DEBARA_OT_turn_front(ObjectAction, Operator):
    """Take the next side for the piece's front. The object does not move"""

    bl_idname, bl_label = "debara.turn_front", "Turn Front"

    def run(self, context: Context) -> None:
        targets, live = self.targets(context), rooms.current(context)
        pieces = [
            f for f in live.reading.found if f.item.kind and any(live.objects[key] in targets for key in f.item.keys)
        ]
        if not pieces:
            raise DebaraError("Select a recognised piece of furniture in the active room")
        for found in pieces:
            journal.touch(obj := live.object_of(found))
            marks = object_settings(obj)
            marks.turn, marks.has_turn = (cmath.phase(1j * complex(found.box.axis) / found.item.root.heading), True)
        rooms.refresh_quietly(context)


class DEBARA_OT_select(ObjectAction, Operator):
    """Select this object"""

    bl_idname, bl_label = "debara.select", "Select"

    def run(self, context: Context) -> None:
        if self.object_name in context.view_layer.objects:
            select_only(context, context.view_layer.objects[self.object_name])


class DEBARA_OT_add_marker(Action, Operator):
    """Add a marker at the 3D cursor, to move and resize as you like. An opening goes on the nearest wall"""

    bl_idname, bl_label = "debara.add_marker", "Add Marker"
    role: Annotated[
        str,
        EnumProperty(
            name="Kind", items=[(r.name, r.value, _ROLE_HELP[r]) for r in (Role.DOOR, Role.WINDOW, Role.KEEP_CLEAR)]
        ),
    ]
    width: Annotated[float, FloatProperty(name="Width", description="In metres", default=0.9, min=0.4, max=20)]

    def run(self, context: Context) -> None:
        live, role = rooms.current(context), Role[self.role]
        plan, level, scale = Plan(live.reading.room), live.reading.level, live.reading.scale
        cursor = complex(*context.scene.cursor.location[:2]) * scale
        walls = plan.long_walls.moved(plan.origin, plan.turn)
        if role is Role.KEEP_CLEAR:
            size = self.width, self.width, KEEP_CLEAR_HEIGHT
            marker = exchange.add_marker(live.collection, role, cursor, level, cmath.phase(plan.turn), size, scale)
        else:
            wall = walls[walls.distance(cursor).argmin()]
            play = max(0, wall.width - self.width) / 2
            start, end = as_xy(
                wall.world(wall.local(cursor).real.clip(-play, play) + np.array([-0.5, 0.5]) * self.width)
            ).tolist()
            opening = Opening(tuple(start), tuple(end), DEFAULT_SILL * (role is Role.WINDOW))
            marker = exchange.add_opening(live.collection, role, opening, level, scale)
        select_only(context, marker)
        rooms.refresh_quietly(context)


CLASSES = (DEBARA_OT_set_scale, DEBARA_OT_mark, DEBARA_OT_turn_front, DEBARA_OT_select, DEBARA_OT_add_marker)
