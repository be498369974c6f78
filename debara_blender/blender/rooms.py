"""Reading rooms from the meshes: finding them, and finding them again."""

import json
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import shapely
from bpy.types import Collection, Context, Object
from mathutils import Vector

from ..errors import DebaraError
from ..layout.audit import audit
from ..layout.faults import COMPLAINTS, Fault
from ..layout.lists import guess_room_type
from ..layout.room import Room
from ..layout.roomfile import parse_room, room_record
from ..survey.contents import Found
from ..survey.spaces import Space
from ..survey.survey import NO_ROOM, Reading, Survey
from . import ownership, selection
from .gather import drawn_outline, gather
from .properties import FORMAT_VERSION, RoomSettings
from .stored import active_room, add_room, outline_room, rooms_of, scene_scale, stored_plan


class ScaleInDoubt(DebaraError):
    """The artist has a question to answer first."""


@dataclass(frozen=True)
class LiveRoom:
    """A room as it is now. It holds Blender objects, so it must not outlive the operator that read it."""

    collection: Collection
    reading: Reading
    objects: dict[str, Object]  # by the keys of shapes
    ours: list[Object]  # generated, and free to be replaced

    def object_of(self, found: Found) -> Object:
        return self.objects[found.item.root.key]

    @property
    def artists(self) -> list[Found]:
        ours = set(self.ours)
        return [found for found in self.reading.found if self.object_of(found) not in ours]

    def require_scale(self) -> None:
        if self.collection.debara.scale_in_doubt:
            doubt = f"This room seems to be modelled at {self.reading.scale:g} m a unit"
            raise ScaleInDoubt(f"{doubt}. Click Set Scale in the DeBaRA tab first")

    def holding(self, things: list[Found]) -> Room:
        """The plan with these things in it, first, then the obstacles that are part of the building."""
        room, settings = self.reading.room, self.collection.debara
        pieces = [replace(found.piece, locked=ownership.is_locked(self.object_of(found))) for found in things]
        height = settings.height * self.reading.scale or room.height
        return replace(room, pieces=(*pieces, *room.pieces), height=height, room_type=settings.room_type.lower())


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
    if room.debara.version > FORMAT_VERSION:
        raise DebaraError(f"'{room.name}' was made by a newer DeBaRA. Update the extension to work on it")
    return room.debara


def read_here(context: Context) -> LiveRoom:
    """Read the room that the selection or the 3D cursor points at, and make it the active one."""
    selected = {obj.name_full for obj in selection.selected(context)}
    remembered = {obj for other in rooms_of(context.scene) for obj in _sources(context, other)}
    survey = Survey(gather(context, remembered), scene_scale(context.scene), floors=frozenset(selected))
    drawn = drawn_outline(lead := selection.lead_object(context))
    if drawn:
        space = survey.space_within(*drawn)
    else:
        space = survey.space_at(context.scene.cursor.location[:], frozenset(selected))
    reading = _checked(survey, space)
    room = _room_at(context, reading) or _new_room(context, reading)
    usable(room).sources.clear()
    if drawn:
        outline_room(room, lead, *drawn)
    elif room.debara.anchor_object not in room.objects.values():  # an imported room keeps its exact outline
        room.debara.outline = ""
    live = _store(context, room, space, reading, selected)
    selection.activate(context, room)
    return refresh(context, room) if room.debara.scale not in (0, np.float32(reading.scale)) else live


def refresh_quietly(context: Context) -> None:
    """Bring the panel and the overlay up to date. If the room cannot be read just now, they keep what they had."""
    if room := active_room(context.scene):
        with suppress(DebaraError):
            refresh(context, room)


def find_all(context: Context) -> list[Collection]:
    remembered = {obj for room in rooms_of(context.scene) for obj in _sources(context, room)}
    survey = Survey(gather(context, remembered), scene_scale(context.scene))
    readings = [
        (space, _checked(survey, space)) for space in sorted(survey.rooms(), key=lambda s: (s.level, -s.floor.area))
    ]
    if not readings:
        raise DebaraError(NO_ROOM)
    rooms = []
    for space, reading in readings:
        if not (room := _room_at(context, reading)):
            _store(context, room := _new_room(context, reading), space, reading, set())
        rooms.append(room)
    selection.activate(context, active_room(context.scene) or rooms[0])
    return rooms


def refresh(context: Context, room: Collection) -> LiveRoom:
    """Read a known room again, so that it follows its meshes."""
    settings = usable(room)
    picked = frozenset(source.object.name_full for source in settings.sources if source.picked and source.object)
    scale = float(f"{settings.scale:.6g}") or scene_scale(context.scene)
    survey = Survey(gather(context, _sources(context, room)), scale, trusted=settings.scale > 0, floors=picked)
    anchor = _anchor(room)
    if settings.outline and settings.anchor_object:
        space = survey.space_within(*_outline(settings.anchor_object, settings.outline))
    else:
        space = survey.space_at(anchor[:], picked)
        x, y, z = anchor * survey.scale
        if space.floor.distance(shapely.Point(x, y)) > 1.5 or abs(space.level - z) > 1.5:
            raise DebaraError(f"'{room.name}' is no longer where it was. Select its floor and click Read Room")
    return _store(context, room, space, _checked(survey, space), set(picked))


def _checked(survey: Survey, space: Space) -> Reading:
    reading = survey.read(space)
    parse_room(room_record(reading.room))
    return reading


def _outline(obj: Object, stored: str) -> tuple[shapely.Polygon, float]:
    if obj.type == "CURVE" and (drawn := drawn_outline(obj)):
        return drawn
    outer, *holes = (np.array([obj.matrix_world @ Vector(point) for point in ring]) for ring in json.loads(stored))
    return shapely.Polygon(outer[:, :2], [hole[:, :2] for hole in holes]), float(outer[0, 2])


def _sources(context: Context, room: Collection) -> list[Object]:
    """A deleted object lives on for as long as a room points at it."""
    present = set(context.scene.objects)
    return [source.object for source in room.debara.sources if source.object in present]


def _anchor(room: Collection) -> Vector:
    holder, point = room.debara.anchor_object, Vector(room.debara.anchor)
    if holder:
        return holder.matrix_world @ point
    settings = room.debara  # the object is gone, so the last plan must do
    inside = shapely.Polygon(stored_plan(settings.plan).floor).point_on_surface()
    return Vector((inside.x, inside.y, settings.level)) / settings.read_scale


def _room_at(context: Context, reading: Reading) -> Collection | None:
    floor = shapely.Polygon(reading.room.floor)
    # Of a room and its copy in one place, the active one is meant.
    for room in sorted(rooms_of(context.scene), key=lambda room: room != context.scene.debara.room):
        x, y, z = _anchor(room) * reading.scale
        if abs(z - reading.level) < 0.5 and floor.contains(shapely.Point(x, y)):
            return room
    return None


def _new_room(context: Context, reading: Reading) -> Collection:
    area = shapely.Polygon(reading.room.floor).area
    by_size = "bathroom" if area < 8 else "bedroom" if area < 19 else "living_room" if area < 32 else "living_dining"
    room = add_room(context, guess_room_type(found.piece.category for found in reading.found) or by_size)
    # A scale that the artist has confirmed for one room holds for the next one like it.
    if any(other.debara.scale == np.float32(reading.scale) for other in rooms_of(context.scene)):
        room.debara.scale = reading.scale
    return room


def _store(context: Context, room: Collection, space: Space, reading: Reading, picked: set[str]) -> LiveRoom:
    settings, objects = room.debara, {obj.name_full: obj for obj in context.scene.objects}
    sources = [objects[key] for key in sorted(reading.sources)]
    if sources != [source.object for source in settings.sources]:
        settings.sources.clear()
        for obj in sources:
            source = settings.sources.add()
            source.object, source.picked = obj, obj.name_full in picked
    if not settings.outline:
        settings.anchor_object = max(
            sources, key=lambda obj: obj.dimensions.length * (obj.matrix_world.determinant() != 0), default=None
        )
    heart = shapely.get_coordinates(shapely.maximum_inscribed_circle(space.floor, 0.1))[0]
    if settings.anchor_object:
        settings.anchor = settings.anchor_object.matrix_world.inverted_safe() @ (
            Vector((*heart, space.level)) / reading.scale
        )
    settings.lineage = settings.lineage or uuid.uuid4().hex
    settings.level, settings.area, settings.read_scale = space.level, space.floor.area, reading.scale
    settings.scale_in_doubt = not settings.scale and reading.scale != scene_scale(context.scene)

    ours = set(ownership.untouched(room))
    for found in reading.found:  # a piece that carries something of the artist's must stay under it
        if any(objects[rider.item.root.key] not in ours for rider in found.riders):
            ours.discard(objects[found.item.root.key])
    live = LiveRoom(room, reading, objects, [obj for obj in room.objects if obj in ours])
    artists = live.artists
    shown = reading.found if settings.checking else artists
    settings.plan = json.dumps(room_record(plan := live.holding(shown)))
    settings.findings.clear()
    for index, complaint in audit(plan) if settings.checking else ():
        if not (shown[index].carrier and complaint in (COMPLAINTS[Fault.FLOATING], COMPLAINTS[Fault.OVERLAP])):
            finding = settings.findings.add()
            finding.object_name, finding.complaint, finding.piece = live.object_of(shown[index]).name, complaint, index
    settings.seen.clear()
    for found in artists:
        seen = settings.seen.add()
        seen.object_name, seen.category = live.object_of(found).name, found.piece.category
    return live
