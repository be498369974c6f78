"""What is stored in the .blend. A room lives on its collection, so that it is saved, copied and appended with it.

Blender stores an enum as a number, so each item has one that never changes. Categories are stored by name.
All other code reaches these through `room_settings`, `object_settings` and `scene_settings`.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Annotated, Any, cast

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
from ..native.app import register_classes
from ..native.properties import Declaring, Items, attach, folder_property

FORMAT_VERSION = 1
MOST_OF_A_KIND = 60

ROOM_TYPE_ITEMS = [(each.name.upper(), each.label, "", each.id) for each in ROOM_TYPES.values()]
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


def _size_fixed(entry: "ListEntry", context: Context) -> None:
    if entry.fixed_size and not min(entry.size) and entry.category in CATALOGUE:
        entry.size = CATALOGUE[entry.category].typical_size
    _list_edited(entry, context)


def _list_edited(entry: "ListEntry", _: Context) -> None:
    room_settings(cast(Collection, entry.id_data)).suggested = False


class ListEntry(Declaring, PropertyGroup):
    category: Annotated[str, StringProperty(name="Category", update=_list_edited)]
    count: Annotated[
        int,
        IntProperty(
            name="Count",
            description="How many the room should have in all, with those that are yours",
            default=1,
            min=0,
            max=MOST_OF_A_KIND,
            update=_list_edited,
        ),
    ]
    fixed_size: Annotated[
        bool,
        BoolProperty(name="Fix the Size", description="Give these pieces this size, in metres", update=_size_fixed),
    ]
    size: Annotated[
        Sequence[float],
        FloatVectorProperty(name="Size", description="Width, depth and height in metres", min=0, max=20),
    ]


class Variation(Declaring, PropertyGroup):
    layout: Annotated[str, StringProperty()]


class Moved(Declaring, PropertyGroup):
    """An object for which the variations hold poses."""

    object: Annotated[Object | None, PointerProperty(type=Object)]
    group: Annotated[int, IntProperty()]
    released: Annotated[bool, BoolProperty()]  # the artist has moved it since


class Finding(Declaring, PropertyGroup):
    object_name: Annotated[str, StringProperty()]
    complaint: Annotated[str, StringProperty()]
    piece: Annotated[int, IntProperty()]  # its place in the stored plan


class ScoredList(Declaring, PropertyGroup):
    score: Annotated[float, FloatProperty()]


class Source(Declaring, PropertyGroup):
    """An object that is part of the room's architecture."""

    object: Annotated[Object | None, PointerProperty(type=Object)]
    picked: Annotated[bool, BoolProperty()]  # it was selected when the room was read


class Seen(Declaring, PropertyGroup):
    """One of the artist's things in the room, as of the last reading. The panel shows these."""

    object_name: Annotated[str, StringProperty()]
    category: Annotated[str, StringProperty()]


class RoomSettings(Declaring, PropertyGroup):
    version: Annotated[int, IntProperty()]  # zero on a collection that is no room
    is_zone: Annotated[bool, BoolProperty()]  # its floor mesh is only a part of the space that it lies in
    merged: Annotated[bool, BoolProperty()]  # it is part of another room for now
    style: Annotated[str, StringProperty()]  # the name of one of the artist's models, or empty for the shipped one
    room_type: Annotated[
        str, EnumProperty(name="Type", description="Decides which furniture is suggested", items=ROOM_TYPE_ITEMS)
    ]
    entries: Annotated[Items[ListEntry], CollectionProperty(type=ListEntry)]
    entry_index: Annotated[int, IntProperty(name="Piece")]
    # The list is Generate's own, so the next Generate may propose another.
    suggested: Annotated[bool, BoolProperty(default=True)]
    height: Annotated[
        float,
        FloatProperty(
            name="Ceiling",
            description="The height of the ceiling. At zero it is read from the meshes",
            min=0,
            max=30,
            unit="LENGTH",
        ),
    ]
    scale: Annotated[
        float,
        FloatProperty(
            name="Metres per Unit",
            description="The real length of one Blender unit in this room. At zero the scene's unit scale holds",
            min=0,
            precision=4,
        ),
    ]
    display: Annotated[str, EnumProperty(name="Show As", items=DISPLAY_ITEMS, default="BUILT_IN")]
    palette: Annotated[str, EnumProperty(name="Palette", items=PALETTE_ITEMS)]
    brief: Annotated[str, StringProperty(name="Brief", description="The furniture, or the room, in words")]
    unknown_words: Annotated[str, StringProperty()]
    scored_lists: Annotated[Items[ScoredList], CollectionProperty(type=ScoredList)]

    variations: Annotated[Items[Variation], CollectionProperty(type=Variation)]
    shown: Annotated[int, IntProperty()]
    moved: Annotated[Items[Moved], CollectionProperty(type=Moved)]
    claimed: Annotated[str, StringProperty()]  # the slots of pieces that the artist has taken over or deleted

    # How to find the room again: a point on its floor and perhaps its outline, in the anchor object's own space.
    sources: Annotated[Items[Source], CollectionProperty(type=Source)]
    anchor_object: Annotated[Object | None, PointerProperty(type=Object)]
    anchor: Annotated[Sequence[float], FloatVectorProperty()]
    outline: Annotated[str, StringProperty()]

    # The last reading, so that drawing needs no geometry.
    plan: Annotated[str, StringProperty()]
    level: Annotated[float, FloatProperty()]
    area: Annotated[float, FloatProperty()]
    read_scale: Annotated[float, FloatProperty(default=1)]
    scale_in_doubt: Annotated[bool, BoolProperty()]
    seen: Annotated[Items[Seen], CollectionProperty(type=Seen)]
    places: Annotated[str, StringProperty()]  # where the things in it stood, as JSON
    seen_index: Annotated[int, IntProperty(name="Object")]
    checking: Annotated[
        bool, BoolProperty(name="Keep Checking", description="List and mark the room's faults as it changes")
    ]
    findings: Annotated[Items[Finding], CollectionProperty(type=Finding)]


class ObjectSettings(Declaring, PropertyGroup):
    mark: Annotated[str, StringProperty()]  # a category, or the name of a Role
    has_turn: Annotated[bool, BoolProperty()]
    turn: Annotated[float, FloatProperty()]  # from its own X axis to that of the piece, whose front is -Y
    hint: Annotated[
        bool,
        BoolProperty(name="Place Is a Hint", description="Rearrange keeps it about here, and finds its exact place"),
    ]
    # On a generated piece: who it is, what it shows, and how it was left.
    slot: Annotated[str, StringProperty()]
    size: Annotated[Sequence[float], FloatVectorProperty()]
    asset: Annotated[str, StringProperty()]
    mesh_fingerprint: Annotated[str, StringProperty()]
    token: Annotated[str, StringProperty()]
    stamp_version: Annotated[int, IntProperty()]
    fingerprint: Annotated[str, StringProperty()]


def is_room(collection: Collection, merged: bool = False) -> bool:
    """A linked room cannot be changed, so its furniture counts as the artist's."""
    settings = room_settings(collection)
    return (
        settings.version > 0 and settings.merged == merged and not (collection.library or collection.override_library)
    )


class SceneSettings(Declaring, PropertyGroup):
    room: Annotated[
        Collection | None,
        PointerProperty(
            name="Room", description="The active room", type=Collection, poll=lambda _, room: is_room(room)
        ),
    ]
    followed: Annotated[str, StringProperty()]  # the selected object that last had its say on the active room
    next_seed: Annotated[int, IntProperty()]
    source: Annotated[str, EnumProperty(name="Source", items=SOURCE_ITEMS)]
    folder: Annotated[str, folder_property("Folder")]
    collection: Annotated[Collection | None, PointerProperty(name="Collection", type=Collection)]
    collection_token: Annotated[str, StringProperty()]  # names that collection in the cache
    show_plan: Annotated[
        bool, BoolProperty(name="Show Plan", description="Draw the active room as it was read", default=True)
    ]


def settings_of(block: Any) -> Any:
    """Of a collection, an object or a scene, for code that treats them alike."""
    return block.debara


def room_settings(room: Collection) -> RoomSettings:
    return settings_of(room)


def object_settings(obj: Object) -> ObjectSettings:
    return settings_of(obj)


def scene_settings(scene: Scene) -> SceneSettings:
    return settings_of(scene)


def start(at_stop: ExitStack) -> None:
    holders = {Collection: RoomSettings, Object: ObjectSettings, Scene: SceneSettings}
    register_classes((ListEntry, Variation, Moved, Finding, ScoredList, Source, Seen, *holders.values()), at_stop)
    for holder, group in holders.items():
        attach(holder, "debara", group, at_stop)
