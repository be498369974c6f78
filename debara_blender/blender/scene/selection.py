"""Which room the artist means by what they select."""

import numpy as np
import shapely
from bpy.types import Collection, Context, Object
from mathutils import Vector

from ..native.objects import xyz
from ..store.settings import room_settings, scene_settings
from ..store.stored import rooms_of, scene_scale, stored_plan


def activate(context: Context, room: Collection) -> None:
    scene_settings(context.scene).room = room
    scene_settings(context.scene).followed = _selection_key(context)


def selected(context: Context) -> list[Object]:
    return list(filter(None, context.view_layer.objects.selected))  # a removed object lingers as None


def lead_object(context: Context) -> Object | None:
    active, chosen = context.view_layer.objects.active, selected(context)
    return active if active and (active in chosen or active.mode == "EDIT") else next(iter(chosen), None)


def _selection_key(context: Context) -> str:
    lead = lead_object(context)
    return lead.name_full if lead else ""


def follow(context: Context) -> None:
    """When the artist selects something that belongs to one room only, that room becomes the active one."""
    settings = scene_settings(context.scene)
    if settings.followed == (key := _selection_key(context)):
        return
    lead = lead_object(context)
    homes = [room for room in rooms_of(context.scene) if lead and _belongs(lead, room)]
    if len(homes) == 1:
        settings.room = homes[0]
    if homes or not lead:
        settings.followed = key


def _belongs(obj: Object, room: Collection) -> bool:
    settings = room_settings(room)
    if any(source.object == obj for source in settings.sources):
        return True
    x, y, z = xyz(obj.matrix_world @ Vector(obj.bound_box[0]).lerp(obj.bound_box[6], 0.5) * settings.read_scale)
    return (
        bool(settings.plan)
        and -0.1 < z - settings.level < 2.4
        and bool(shapely.contains_xy(shapely.Polygon(stored_plan(settings.plan).floor), x, y))
    )


def is_a_new_floor(context: Context) -> bool:
    lead = lead_object(context)
    if not lead or lead.type != "MESH" or scene_settings(context.scene).followed == lead.name_full:
        return False
    width, depth, height = np.ptp([xyz(lead.matrix_world @ Vector(corner)) for corner in lead.bound_box], axis=0)
    return bool(height < 0.1 * min(width, depth) and min(width, depth) * scene_scale(context.scene) > 1.4)
