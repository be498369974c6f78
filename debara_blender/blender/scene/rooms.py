"""Reading rooms from the meshes: finding them, and finding them again."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress

import bpy
import numpy as np
import shapely
from bpy.types import Collection, Context, Object
from mathutils import Vector

from ...catalogue.room_types import likely_room_type
from ...errors import DebaraError
from ...geometry.boxes import Array
from ...layout.roomfile import parse_room, room_record
from ...survey.floors.storeys import Space
from ...survey.pieces.items import Item
from ...survey.survey import Reading, Survey
from ..native.objects import world_matrix, xyz
from ..store import journal, ownership
from ..store.settings import FORMAT_VERSION, RoomSettings, room_settings, scene_settings
from ..store.stored import (
    active_room,
    add_room,
    anchor_of,
    floor_of,
    outline_room,
    rooms_of,
    scene_scale,
    stays_put,
    stored_plan,
)
from . import selection, sharing
from .gather import MAX_TRIANGLES, Inventory
from .outlines import drawn_outline
from .readings import LiveRoom, store

AROUND = 1.5  # metres around a room within which the scene is looked at
ABOVE = 2.5  # and above its usual height, for a ridge
SMALLEST_OPEN_SET = 9.0  # m²
MOST_OF = 0.7
SAME_AREA = 0.01  # the share by which a room may have changed and be looked for only where it was


def current(context: Context) -> LiveRoom:
    """The room to work on: the active one, unless there is none or a floor that is no room yet is selected."""
    selection.follow(context)
    room = active_room(context.scene)
    return read_here(context) if room is None or selection.is_a_new_floor(context) else refresh(context, room)


def settings_of_current(context: Context) -> RoomSettings:
    """For a change that needs no geometry, so the meshes are read only if there is no room yet."""
    selection.follow(context)
    return usable(active_room(context.scene) or current(context).collection)


def usable(room: Collection) -> RoomSettings:
    if room_settings(room).version > FORMAT_VERSION:
        raise DebaraError(f"'{room.name}' was made by a newer DeBaRA. Update the extension to work on it")
    return room_settings(room)


def read_here(context: Context) -> LiveRoom:
    """Read the room that the selection or the 3D cursor points at, and make it the active one."""
    inventory, chosen = Inventory(context), selection.selected(context)
    selected = frozenset(obj.name_full for obj in chosen)
    drawn = drawn_outline(lead := selection.lead_object(context))
    survey = _overview(context, inventory, [*_all_sources(context, inventory), *chosen[:100]], bool(drawn))
    space = survey.space_within(*drawn) if drawn else survey.space_at(xyz(context.scene.cursor.location), selected)
    room = _room_at(context, space, survey.scale, bool(drawn))
    if room and usable(room).scale and room_settings(room).scale != np.float32(survey.scale) and not drawn:
        selection.activate(context, room)
        return refresh(context, room)
    reading, objects = _read(context, inventory, room, space, survey.scale)
    room = room or _new_room(context, reading)
    settings = room_settings(room)
    settings.sources.clear()
    settings.merged = False
    if drawn:
        outline_room(room, lead, *drawn)
    elif settings.anchor_object not in room.objects.values():  # an imported room keeps its exact outline
        settings.outline = ""
    live = store(context, room, reading, objects, set(selected))
    selection.activate(context, room)
    return live


def refresh_quietly(context: Context) -> None:
    """Bring the panel and the overlay up to date. If the room cannot be read just now, they keep what they had."""
    if room := active_room(context.scene):
        with suppress(DebaraError):
            refresh(context, room)


def check_later(room: Collection) -> None:
    """Check Room's findings must be those of the room as this click leaves it."""

    def check() -> None:
        with suppress(DebaraError):
            refresh(bpy.context, room)

    if room_settings(room).checking:
        journal.later(check)


def find_all(context: Context) -> Iterator[Collection]:
    """Each room as it is read."""
    inventory = Inventory(context)
    survey = _overview(context, inventory, _all_sources(context, inventory))
    rooms = []
    for space in survey.rooms():
        room = _room_at(context, space, survey.scale)
        known = room_settings(room) if room else None
        if not known or known.merged or abs(known.area / space.floor.area - 1) > SAME_AREA:
            if known and (known.outline or known.scale not in (0, np.float32(survey.scale))):
                refresh(context, room)
            else:
                reading, objects = _read(context, inventory, room, space, survey.scale)
                room = room or _new_room(context, reading)
                room_settings(room).merged = False
                store(context, room, reading, objects, set())
        rooms.append(room)
        yield room
        for other in _rooms_on(context, space, survey.scale):
            if other != room and sharing.is_absorbed_by(other, room):
                room_settings(other).merged = True
    selection.activate(context, active_room(context.scene) or rooms[0])


def refresh(context: Context, room: Collection, inventory: Inventory | None = None) -> LiveRoom:
    """Read a known room again, so that it follows its meshes. Only if it has changed is the whole scene looked at."""
    settings, inventory = usable(room), inventory or Inventory(context)
    sources = inventory.present([source.object for source in settings.sources])
    picked = frozenset(source.object.name_full for source in settings.sources if source.picked and source.object)
    scale = float(f"{settings.scale:.6g}") or scene_scale(context.scene)
    if settings.plan and not settings.scale_in_doubt and np.float32(scale) == settings.read_scale:
        was = floor_of(room)
        region = _region(was, settings.level, stored_plan(settings.plan).height or 0, scale)
        survey, objects = _survey_around(context, inventory, room, region, scale)
        with suppress(DebaraError):
            known = None if settings.outline else survey.space_as_before(was, settings.level)
            space = known or _space_of(room, survey, picked)
            if space.floor.symmetric_difference(was).area < SAME_AREA * was.area:
                return store(context, room, _checked(context, room, survey, space, objects), objects, set(picked))
    survey = _overview(context, inventory, sources, bool(settings.outline), settings.scale and scale)
    reading, objects = _read(context, inventory, room, _space_of(room, survey, picked), survey.scale)
    return store(context, room, reading, objects, set(picked))


def _overview(
    context: Context, inventory: Inventory, remembered: Iterable[Object], outlined: bool = False, scale: float = 0.0
) -> Survey:
    """Dense meshes are looked at only if the others make no room, as when the room is a raw scan."""

    def survey(*budget: int) -> Survey:
        shapes = inventory.overview(list(remembered), *budget)
        return Survey(shapes, scale, claimed) if scale else Survey.at_likely_scale(shapes, claimed)

    claimed = scene_scale(context.scene)
    first = survey()
    return first if outlined or first.has_walled_rooms or not inventory.left_out else survey(MAX_TRIANGLES // 5)


def _read(
    context: Context, inventory: Inventory, room: Collection | None, space: Space, scale: float
) -> tuple[Reading, dict[str, Object]]:
    survey, objects = _survey_around(
        context, inventory, room, _region(space.floor, space.level, space.height, scale), scale
    )
    return _checked(context, room, survey, space, objects), objects


def _region(floor: shapely.Polygon, level: float, height: float, scale: float) -> Array:
    """In scene units. It is rounded outwards, so that it is the same from click to click."""
    left, low, right, high = floor.bounds
    start, end = (
        [left - AROUND, low - AROUND, level - 1],
        [right + AROUND, high + AROUND, level + max(height, 2.6) + ABOVE],
    )
    return np.array([np.floor(np.multiply(start, 2) - 0.123), np.ceil(np.multiply(end, 2) + 0.123)]) / 2 / scale


def _survey_around(
    context: Context, inventory: Inventory, room: Collection | None, region: Array, scale: float
) -> tuple[Survey, dict[str, Object]]:
    sources = inventory.present([source.object for source in room_settings(room).sources]) if room else []
    shapes, objects = inventory.within(region, sources)
    for shape in shapes if room else ():  # what was in the room is there still, though it is hidden
        obj = objects[shape.key]
        shape.hidden = shape.hidden and (obj.hide_render or not stays_put(room, obj))
    return Survey(shapes, scale, scene_scale(context.scene), region), objects


def _checked(
    context: Context, room: Collection | None, survey: Survey, space: Space, objects: dict[str, Object]
) -> Reading:
    def belongs(item: Item) -> bool:
        """Of a piece just outside: the wall has moved, and it has not."""
        obj, (x, y, _) = objects[item.root.key], item.bounds.mean(axis=0)
        if not (room and stays_put(room, obj)):
            return False
        return obj in ownership.generated(room) or not sharing.on_another_floor(context.scene, room, x, y)

    reading = survey.read(space, belongs)
    parse_room(room_record(reading.room))
    return reading


def _space_of(room: Collection, survey: Survey, picked: frozenset[str]) -> Space:
    settings = room_settings(room)
    if settings.outline and settings.anchor_object:
        return survey.space_within(*_outline(settings.anchor_object, settings.outline))
    anchor = anchor_of(room)
    space = survey.space_at(xyz(anchor), picked)
    x, y, z = xyz(anchor * survey.scale)
    if space.floor.distance(shapely.Point(x, y)) > 1.5 or abs(space.level - z) > 1.5:
        raise DebaraError(f"'{room.name}' is no longer where it was. Select its floor and click Read Room")
    return space


def _outline(obj: Object, stored: str) -> tuple[shapely.Polygon, float]:
    if obj.type == "CURVE" and (drawn := drawn_outline(obj)):
        return drawn
    outer, *holes = (np.array([world_matrix(obj) @ Vector(point) for point in ring]) for ring in json.loads(stored))
    return shapely.Polygon(outer[:, :2], [hole[:, :2] for hole in holes]), float(outer[0, 2])


def _all_sources(context: Context, inventory: Inventory) -> list[Object]:
    return inventory.present(
        {source.object for room in rooms_of(context.scene) for source in room_settings(room).sources}
    )


def _rooms_on(context: Context, space: Space, scale: float) -> list[Collection]:
    known = (*rooms_of(context.scene), *sharing.merged_rooms(context.scene))
    return [room for room in known if sharing.stands_on(room, space, scale)]


def _room_at(context: Context, space: Space, scale: float, drawn: bool = False) -> Collection | None:
    """A zone that is drawn on a room's floor is a room of its own, unless it takes most of that floor."""
    rooms = _rooms_on(context, space, scale)
    if drawn or space.is_zone:
        rooms = [room for room in rooms if space.floor.area > MOST_OF * room_settings(room).area]
    rooms = [r for r in rooms if not sharing.is_drawn(r) or room_settings(r).area > MOST_OF * space.floor.area]
    # Of a room and its copy in one place, the active one is meant.
    return min(
        rooms, key=lambda room: (room_settings(room).merged, room != scene_settings(context.scene).room), default=None
    )


def _new_room(context: Context, reading: Reading) -> Collection:
    space, categories = reading.space, [found.piece.category for found in reading.found]
    width = 2 * shapely.maximum_inscribed_circle(space.floor, 0.05).length
    # A set that is open to the camera and has no fittings is no bathroom, however small.
    area = max(space.floor.area, SMALLEST_OPEN_SET * bool(reading.room.open_sides and not reading.room.doors))
    room_type = likely_room_type(categories, area, width, len(reading.room.doors), space.outdoors)
    room = add_room(context, room_type)
    # A scale that the artist has confirmed for one room holds for the next one like it.
    if any(room_settings(other).scale == np.float32(reading.scale) for other in rooms_of(context.scene)):
        room_settings(room).scale = reading.scale
    return room
