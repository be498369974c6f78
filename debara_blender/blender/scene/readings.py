"""A room as it has just been read, and what is stored of that."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from bpy.types import Collection, Context, Object
from mathutils import Vector

from ...arrangement.audit import BY_EYE, Finding, audit
from ...catalogue.traits import Mount
from ...geometry.boxes import Boxes
from ...geometry.plan import box_of
from ...geometry.zones import without
from ...layout.room import Room
from ...layout.roomfile import room_record
from ...rules.base.faults import COMPLAINTS, Fault
from ...survey.pieces.contents import Found
from ...survey.survey import Reading
from ..jobs.reports import ScaleInDoubt
from ..native.objects import ancestors, world_matrix, xyz
from ..store import journal, ownership
from ..store.settings import object_settings, room_settings
from ..store.stored import anchor_of, note_places, scene_scale, stays_put, stored_plan
from . import migration, sharing

WELL_INSIDE = 0.4
IN_A_PIECE = 0.02  # metres around its box


@dataclass(frozen=True)
class LiveRoom:
    """It holds Blender objects, so it must not outlive the operator that read it."""

    collection: Collection
    reading: Reading
    objects: dict[str, Object]  # by the keys of shapes
    ours: list[Object]  # generated, and free to be replaced
    guests: dict[Found, list[Object]]  # the lights, cameras and empties that the artist has put into a piece
    zones: list[shapely.Geometry]  # the parts of its floor that are a smaller room's to furnish

    def object_of(self, found: Found) -> Object:
        return self.objects[found.item.root.key]

    def objects_of(self, found: Found) -> list[Object]:
        """All that must move for it to move: its root first, its loose parts, and the lights in it."""
        items = found.item, *found.parts
        parts = [self.objects[shape.key] for item in items for shape in (item.root, *item.members)]
        parts += [obj for obj in self.guests.get(found, ()) if obj.type != "CAMERA"]
        return [obj for obj in dict.fromkeys(parts) if obj == parts[0] or ancestors(obj).isdisjoint(parts)]

    @property
    def artists(self) -> list[Found]:
        ours = set(self.ours)
        return [found for found in self.reading.found if self.object_of(found) not in ours]

    def require_scale(self) -> None:
        if room_settings(self.collection).scale_in_doubt:
            doubt = f"This room seems to be modelled at {self.reading.scale:g} m a unit"
            raise ScaleInDoubt(f"{doubt}. Click Set Scale in the DeBaRA tab first")

    def holding(self, things: Sequence[Found]) -> Room:
        """The plan with these things in it, first, then the obstacles that are part of the building."""
        room, settings = self.reading.room, room_settings(self.collection)
        pieces = [replace(found.piece, locked=ownership.is_locked(self.object_of(found))) for found in things]
        height = settings.height * self.reading.scale or room.height
        if settings.height and room.ceilings:  # the artist's ceiling is one more, over the whole floor
            room = replace(room, ceilings=(*room.ceilings, tuple((x, y, height) for x, y in room.floor)))
        return replace(room, pieces=(*pieces, *room.pieces), height=height, room_type=settings.room_type.lower())

    def to_furnish(self, things: Sequence[Found]) -> Room:
        return without(self.holding(things), self.zones)


def lacks_a_door(room: Collection) -> bool:
    """A set that is open on one side needs none."""
    plan = stored_plan(room_settings(room).plan)
    return not (plan.doors or plan.open_sides)


def doubts_of(room: Collection) -> tuple[str, ...]:
    """Where the last reading may be wrong, each with the click that mends it."""
    if room_settings(room).scale_in_doubt:
        return (f"It seems to be modelled at {room_settings(room).read_scale:g} m a unit: click Set Scale.",)
    return ("No door was found: put the 3D cursor at it, and click Add Door.",) * lacks_a_door(room)


def store(
    context: Context, room: Collection, reading: Reading, objects: dict[str, Object], picked: set[str]
) -> LiveRoom:
    """So that the room can be found again, and drawn without any geometry."""
    settings, space = room_settings(room), reading.space
    _store_anchor(room, reading, [objects[key] for key in sorted(reading.sources)], picked)
    settings.level, settings.area, settings.read_scale = space.level, space.floor.area, reading.scale
    settings.is_zone = space.is_zone
    settings.scale_in_doubt = not settings.scale and reading.scale != scene_scale(context.scene)

    points = [obj for obj in objects.values() if _is_a_point(obj, objects)]
    guests = _guests(room, reading, points)
    zones = sharing.zones_in(context.scene, room, space)
    live = LiveRoom(room, reading, objects, _ours(context, room, reading, objects, guests), guests, zones)
    bystanders = set(points).difference(*guests.values())
    note_places(room, [*map(live.object_of, reading.found), *live.ours, *bystanders], afresh=True)

    artists = live.artists
    shown = reading.found if settings.checking else artists
    settings.plan = json.dumps(room_record(plan := live.holding(shown)))
    settings.findings.clear()
    for index, complaint in _findings(live, plan) if settings.checking else ():
        finding = settings.findings.add()
        finding.object_name, finding.complaint, finding.piece = live.object_of(shown[index]).name, complaint, index
    settings.seen.clear()
    for found in artists:
        seen = settings.seen.add()
        seen.object_name, seen.category = live.object_of(found).name, found.piece.category
    return live


def _store_anchor(room: Collection, reading: Reading, sources: list[Object], picked: set[str]) -> None:
    """Setting a pointer makes Blender rebuild its graph of the whole scene, so only changes are written."""
    settings, space = room_settings(room), reading.space
    if sources != [source.object for source in settings.sources]:
        settings.sources.clear()
        for obj in sources:
            source = settings.sources.add()
            source.object, source.picked = obj, obj.name_full in picked
    # The anchor stays where it is while it can: if a partition is taken out and put back, it is on its old side.
    x, y, _ = xyz(anchor_of(room) * reading.scale) if settings.plan else (*space.heart, 0)
    if not space.floor.contains(shapely.Point(x, y).buffer(WELL_INSIDE, quad_segs=1)):
        x, y = space.heart
    if not settings.outline:
        solid = [obj for obj in sources if world_matrix(obj).determinant()]
        floors = [obj for obj in solid if obj.name_full in reading.floors]
        holder = max(floors or solid, key=lambda obj: obj.dimensions.length, default=None)
        if holder != settings.anchor_object:
            settings.anchor_object = holder
    if settings.anchor_object:
        heart = Vector((x, y, space.level)) / reading.scale
        settings.anchor = xyz(world_matrix(settings.anchor_object).inverted_safe() @ heart)


def _is_a_point(obj: Object, objects: dict[str, Object]) -> bool:
    if obj.type != "EMPTY":
        return obj.type in ("LIGHT", "CAMERA", "SPEAKER", "LIGHT_PROBE")
    return not (
        object_settings(obj).mark or obj.instance_collection or any(other.parent == obj for other in objects.values())
    )


def _guests(room: Collection, reading: Reading, points: list[Object]) -> dict[Found, list[Object]]:
    """A light that was there before a piece was laid out around it is no guest of that piece."""
    pieces = [found for found in reading.found if found.item.kind and found.item.kind.mount is not Mount.FLAT]
    boxes, guests = Boxes.join(found.box for found in pieces), dict[Found, list[Object]]()
    for obj in points if pieces else ():
        x, y, z = xyz(world_matrix(obj).translation * reading.scale)
        around = boxes.distance(complex(x, y)) < IN_A_PIECE
        around &= (boxes.bottom - IN_A_PIECE < z) & (z < boxes.top + IN_A_PIECE)
        if around.any() and not stays_put(room, obj):
            guests.setdefault(pieces[np.where(around, boxes.width * boxes.depth, np.inf).argmin()], []).append(obj)
    return guests


def _ours(
    context: Context, room: Collection, reading: Reading, objects: dict[str, Object], guests: dict[Found, list[Object]]
) -> list[Object]:
    candidates = []
    for home in (room, *sharing.merged_into(context.scene, reading.space, reading.scale)):
        migration.upgrade_stamps(context.scene, home)
        candidates += ownership.untouched(home)
    # One that has been filed under this collection from elsewhere is not this room's to replace.
    here = {objects[found.item.root.key] for found in reading.found}
    candidates = [obj for obj in candidates if obj in here or stays_put(room, obj)]
    ours = set(candidates) - journal.discarded() - {objects[found.item.root.key] for found in guests}
    # A piece that carries something of the artist's must stay under it, and so must what carries that piece.
    for found in sorted(reading.found, key=lambda found: -float(found.box.bottom)):
        if any(objects[rider.item.root.key] not in ours for rider in found.riders):
            ours.discard(objects[found.item.root.key])
    return [obj for obj in candidates if obj in ours]


def _findings(live: LiveRoom, plan: Room) -> list[Finding]:
    found, solid = live.reading.found, live.reading.solid
    cutting = [
        Finding(index, COMPLAINTS[Fault.OUTSIDE])
        for index, thing in enumerate(found)
        if not thing.piece.kind.fixture and solid.cut_by(box_of(thing.piece), BY_EYE) is not None
    ]
    carried = COMPLAINTS[Fault.FLOATING], COMPLAINTS[Fault.OVERLAP]
    audited = [each for each in audit(plan) if not (found[each.piece].carrier and each.complaint in carried)]
    return list(dict.fromkeys([*cutting, *audited]))
