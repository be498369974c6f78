"""What is stored in the .blend. A room lives on its collection, so that it is saved, copied and appended with it.

Blender stores an enum as a number, so each item has one that never changes. Categories are stored by name.
"""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Context, Object, PropertyGroup, Scene

from ...catalogue.categories import CATALOGUE
from ...catalogue.room_types import ROOM_TYPES
from ...furniture.palettes import PALETTES
from ..native.paths import folder_property

FORMAT_VERSION = 1
MOST_OF_A_KIND = 60

ROOM_TYPE_ITEMS = [
    (name.upper(), name.replace("living_dining", "living_&_dining").replace("_", " ").title(), "", number)
    for number, name in enumerate(ROOM_TYPES)
]
FURNITURE_ITEMS = sorted(
    (kind.name, kind.label, f"Also called: {kind.synonyms}" if kind.synonyms else "")
    for kind in CATALOGUE.values()
    if not kind.fixture
)


DISPLAY_ITEMS = [
    ("BOXES", "Boxes", "Plain boxes that show their fronts", 0),
    ("BUILT_IN", "Built-in", "Simple models, made at the exact size", 1),
    ("LIBRARY", "Library", "Your own models, at their true size", 2),
]
PALETTE_ITEMS = [(name, name.title(), "", number) for number, name in enumerate(PALETTES)]
SOURCE_ITEMS = [
    ("FOLDER", "Folder", "A folder of .blend, glTF, FBX and OBJ files", 0),
    ("ASSETS", "Asset Libraries", "The asset libraries in Blender's preferences", 1),
    ("COLLECTION", "Collection", "A collection of this file", 2),
]


def _size_fixed(entry: PropertyGroup, context: Context) -> None:
    if entry.fixed_size and not min(entry.size) and entry.category in CATALOGUE:
        entry.size = CATALOGUE[entry.category].typical_size
    _list_edited(entry, context)


def _list_edited(entry: PropertyGroup, _: Context) -> None:
    entry.id_data.debara.suggested = False


class ListEntry(PropertyGroup):
    category: StringProperty(name="Category", update=_list_edited)
    count: IntProperty(
        name="Count",
        description="How many the room should have in all, with those that are yours",
        default=1,
        min=0,
        max=MOST_OF_A_KIND,
        update=_list_edited,
    )
    fixed_size: BoolProperty(
        name="Fix the Size", description="Give these pieces this size, in metres", update=_size_fixed
    )
    size: FloatVectorProperty(name="Size", description="Width, depth and height in metres", min=0, max=20)


class Variation(PropertyGroup):
    layout: StringProperty()


class Moved(PropertyGroup):
    """An object for which the variations hold poses."""

    object: PointerProperty(type=Object)
    group: IntProperty()
    released: BoolProperty()  # the artist has moved it since


class Finding(PropertyGroup):
    object_name: StringProperty()
    complaint: StringProperty()
    piece: IntProperty()  # its place in the stored plan


class ScoredList(PropertyGroup):
    score: FloatProperty()


class Source(PropertyGroup):
    """An object that is part of the room's architecture."""

    object: PointerProperty(type=Object)
    picked: BoolProperty()  # it was selected when the room was read


class Seen(PropertyGroup):
    """One of the artist's things in the room, as of the last reading. The panel shows these."""

    object_name: StringProperty()
    category: StringProperty()


class RoomSettings(PropertyGroup):
    version: IntProperty()  # zero on a collection that is no room
    is_zone: BoolProperty()  # its floor mesh is only a part of the space that it lies in
    merged: BoolProperty()  # it is part of another room for now
    style: StringProperty()  # the name of one of the artist's models, or empty for the shipped one
    room_type: EnumProperty(name="Type", description="Decides which furniture is suggested", items=ROOM_TYPE_ITEMS)
    entries: CollectionProperty(type=ListEntry)
    entry_index: IntProperty(name="Piece")
    suggested: BoolProperty(default=True)  # the list is Generate's own, so the next Generate may propose another
    height: FloatProperty(
        name="Ceiling",
        description="The height of the ceiling. At zero it is read from the meshes",
        min=0,
        max=30,
        unit="LENGTH",
    )
    scale: FloatProperty(
        name="Metres per Unit",
        description="The real length of one Blender unit in this room. At zero the scene's unit scale holds",
        min=0,
        precision=4,
    )
    display: EnumProperty(name="Show As", items=DISPLAY_ITEMS, default="BUILT_IN")
    palette: EnumProperty(name="Palette", items=PALETTE_ITEMS)
    brief: StringProperty(name="Brief", description="The furniture, or the room, in words")
    unknown_words: StringProperty()
    scored_lists: CollectionProperty(type=ScoredList)

    variations: CollectionProperty(type=Variation)
    shown: IntProperty()
    moved: CollectionProperty(type=Moved)
    claimed: StringProperty()  # the slots of pieces that the artist has taken over or deleted

    # How to find the room again: a point on its floor and perhaps its outline, in the anchor object's own space.
    sources: CollectionProperty(type=Source)
    anchor_object: PointerProperty(type=Object)
    anchor: FloatVectorProperty()
    outline: StringProperty()

    # The last reading, so that drawing needs no geometry.
    plan: StringProperty()
    level: FloatProperty()
    area: FloatProperty()
    read_scale: FloatProperty(default=1)
    scale_in_doubt: BoolProperty()
    seen: CollectionProperty(type=Seen)
    places: StringProperty()  # where the things in it stood, as JSON
    seen_index: IntProperty(name="Object")
    checking: BoolProperty(name="Keep Checking", description="List and mark the room's faults as it changes")
    findings: CollectionProperty(type=Finding)


class ObjectSettings(PropertyGroup):
    mark: StringProperty()  # a category, or the name of a Role
    has_turn: BoolProperty()
    turn: FloatProperty()  # from its own X axis to that of the piece, whose front is -Y
    hint: BoolProperty(name="Place Is a Hint", description="Rearrange keeps it about here, and finds its exact place")
    # On a generated piece: who it is, what it shows, and how it was left.
    slot: StringProperty()
    size: FloatVectorProperty()
    asset: StringProperty()
    mesh_fingerprint: StringProperty()
    token: StringProperty()
    stamp_version: IntProperty()
    fingerprint: StringProperty()


def is_room(collection: Collection, merged: bool = False) -> bool:
    """A linked room cannot be changed, so its furniture counts as the artist's."""
    settings = collection.debara
    return (
        settings.version > 0 and settings.merged == merged and not (collection.library or collection.override_library)
    )


class SceneSettings(PropertyGroup):
    room: PointerProperty(
        name="Room", description="The active room", type=Collection, poll=lambda _, room: is_room(room)
    )
    followed: StringProperty()  # the selected object that last had its say on the active room
    next_seed: IntProperty()
    source: EnumProperty(name="Source", items=SOURCE_ITEMS)
    folder: folder_property("Folder")
    collection: PointerProperty(name="Collection", type=Collection)
    collection_token: StringProperty()  # names that collection in the cache
    show_plan: BoolProperty(name="Show Plan", description="Draw the active room as it was read", default=True)


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (ListEntry, Variation, Moved, Finding, ScoredList, Source, Seen, RoomSettings, ObjectSettings, SceneSettings)
)
_HOLDERS = {Collection: RoomSettings, Object: ObjectSettings, Scene: SceneSettings}


def register() -> None:
    _register_classes()
    for holder, group in _HOLDERS.items():
        holder.debara = bpy.props.PointerProperty(type=group)


def unregister() -> None:
    for holder in _HOLDERS:
        del holder.debara
    _unregister_classes()
