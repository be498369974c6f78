"""The scene's evaluated, world-space geometry as shapes: all that is in one region, or an overview of the whole."""

from collections.abc import Collection as Many
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property

import bpy
import numpy as np
from bpy.types import Collection, Context, Object

from ...errors import DebaraError
from ...geometry.boxes import Array
from ...survey.pieces.names import meaning_of
from ...survey.shapes import Shape
from ..native.objects import ancestors, booleans_of, mesh_in, world_matrix
from ..store import journal
from ..store.settings import object_settings, scene_settings
from ..store.stored import is_in_sight, rooms_of
from .descriptions import described, is_a_helper, is_glass
from .meshes import CUBE, Copies, Geometry, geometry_of, instances_in, world_bounds

MAX_TRIANGLES = 20_000_000  # in and around one room
OVERVIEW_TRIANGLES = 300_000
OVERVIEW_OBJECTS = 6000
CROPPED_FROM = 20_000  # triangles; a smaller mesh is taken whole
EVERYWHERE = np.array([[-np.inf] * 3, [np.inf] * 3])

Parts = dict[Object, list[Copies]]


class Inventory:
    """Where the scene's objects are, from arrays that Blender fills in one go. It lasts for one reading."""

    def __init__(self, context: Context) -> None:
        for obj in context.objects_in_mode or ():
            obj.update_from_editmode()
        self._context, self._graph = context, context.evaluated_depsgraph_get()
        self.left_out = False  # whether the last overview left out dense meshes
        objects = context.scene.objects
        self._objects, self._uids = list(objects), np.empty(len(objects), np.int32)
        objects.foreach_get("session_uid", self._uids)
        self._instances = instances_in(self._graph, objects, self._uids)

        def column(name: str, *shape: int) -> Array:
            values = np.empty(len(self._uids) * shape[0] * shape[1], np.float32)
            objects.foreach_get(name, values)
            return values.reshape(-1, *shape)

        matrices = column("matrix_world", 4, 4).transpose(0, 2, 1)
        # An object that was disabled or excluded when the file was opened has no world matrix yet.
        at_the_origin = (matrices == np.eye(4)).all(axis=(1, 2))
        for index in np.flatnonzero(at_the_origin & (column("matrix_basis", 4, 4) != np.eye(4)).any(axis=(1, 2))):
            matrices[index] = world_matrix(self._objects[index])
        self._bounds = world_bounds(column("bound_box", 8, 3), matrices)
        for index in np.flatnonzero(np.isin(self._uids, list(self._instances.by_maker))):
            made = [copies.bounds for copies in self._instances.by_maker[self._uids[index]]]
            corners = np.concatenate([self._bounds[index, None], *made])
            self._bounds[index] = corners[:, 0].min(axis=0), corners[:, 1].max(axis=0)

    def present(self, objects: Many[Object | None]) -> list[Object]:
        """A deleted object lives on for as long as a room points at it."""
        there = np.isin([obj.session_uid if obj else 0 for obj in objects], self._uids)
        return [obj for obj, is_there in zip(objects, there, strict=True) if obj and is_there]

    def within(self, region: Array, remembered: Many[Object] = ()) -> tuple[list[Shape], dict[str, Object]]:
        """What reaches into a region [2, 3], and the objects by the keys of the shapes.

        The remembered objects count wherever they are, and as if they were visible.
        """
        near = [self._objects[index] for index in np.flatnonzero(_meets(self._bounds, region))]
        remembered = set(remembered)
        objects = {*near, *remembered} - journal.discarded()
        objects = {obj for obj in objects if obj in remembered or obj.visible_get() or self._counts_unseen(obj)}
        parts = self._parts(objects, remembered)
        parts = {obj: [_cropped(copies, region) for copies in _inside(own, region)] for obj, own in parts.items()}
        if sum(_triangles(copies) for own in parts.values() for copies in own) > MAX_TRIANGLES:
            raise DebaraError(
                f"Over {MAX_TRIANGLES // 10**6} million triangles are in and around this room. Hide its densest objects"
            )
        return _shapes(parts, remembered)

    def overview(self, remembered: Many[Object] = (), budget: int = OVERVIEW_TRIANGLES) -> list[Shape]:
        """Enough to find the rooms in: the large, plain meshes whole, and only the corners of dense ones."""
        largest = np.argsort(-np.ptp(self._bounds, axis=1).max(axis=1), kind="stable")
        visible = (obj for index in largest if (obj := self._objects[index]).visible_get())
        objects = {obj for obj, _ in zip(visible, range(OVERVIEW_OBJECTS), strict=False)} - journal.discarded()
        remembered = set(remembered)
        meshes = {obj: obj.evaluated_get(self._graph).data for obj in objects - remembered if obj.type == "MESH"}
        costs: dict[object, int] = {obj: len(mesh.loops) - 2 * len(mesh.polygons) for obj, mesh in meshes.items()}
        sizes: dict[object, float] = {obj: max(obj.dimensions) for obj in meshes}
        for obj in objects:
            for copies in self._instances.by_maker.get(obj.session_uid, ()):
                costs[copies], sizes[copies] = _triangles(copies), np.ptp(copies.bounds[0], axis=0).max()
        dense, spent = set(), 0
        for thing in sorted(costs, key=lambda thing: -(sizes[thing] ** 2) / (costs[thing] + 12)):
            if spent > budget or costs[thing] > 5 * budget:
                dense.add(thing)
            else:
                spent += costs[thing]
        self.left_out = bool(dense)
        return _shapes(self._parts(objects | remembered, remembered, dense), remembered)[0]

    def _counts_unseen(self, obj: Object) -> bool:
        """A hidden object is still where it stands, unless it is a spare, a model or part of another layout."""
        library = scene_settings(self._context.scene).collection
        is_a_model = obj.session_uid in self._instances.sources or (library and obj.name in library.all_objects)
        if object_settings(obj).token:
            return not any(obj.name in room.objects for room in self._rooms_put_away)
        return not (obj.hide_render or is_a_model)

    @cached_property
    def _rooms_put_away(self) -> list[Collection]:
        active = scene_settings(self._context.scene).room
        return [room for room in rooms_of(self._context.scene) if room != active and not is_in_sight(room)]

    def _parts(self, objects: set[Object], remembered: set[Object], dense: Many[object] = ()) -> Parts:
        cutters = {modifier.object for modifier in booleans_of(objects)}
        parts: Parts = {}
        with _enabled(self._context, remembered):
            for obj in objects:
                own = parts[obj] = []
                if (obj in cutters or is_a_helper(obj)) and not object_settings(obj).mark:
                    continue
                matrix = np.array(world_matrix(obj))[None]
                if obj.type == "MESH" and (obj.instance_type == "NONE" or obj.show_instancer_for_viewport):
                    geometry = _corners(obj.bound_box) if obj in dense else geometry_of(obj, self._graph)
                    own += [Copies(geometry, matrix)] * bool(len(geometry.vertices))
                if not obj.visible_get():
                    own += self._unseen_instances(obj, matrix)
                    continue
                for copies in self._instances.by_maker.get(obj.session_uid, ()):
                    own.append(
                        Copies(_corners(copies.geometry.corners), copies.matrices) if copies in dense else copies
                    )
        return parts

    def _unseen_instances(self, obj: Object, matrix: Array) -> Iterator[Copies]:
        """Blender lists none for a hidden object."""
        if obj.instance_type == "COLLECTION" and (collection := obj.instance_collection):
            offset = np.eye(4)
            offset[:3, 3] = -collection.instance_offset
            for part in collection.all_objects:
                place = matrix @ offset @ np.array(world_matrix(part))
                if part.type == "MESH" and mesh_in(part).polygons and not part.hide_render:
                    yield Copies(geometry_of(part, self._graph), place)
                yield from self._unseen_instances(part, place)


def gather(context: Context) -> list[Shape]:
    """All of the scene."""
    return Inventory(context).within(EVERYWHERE)[0]


@contextmanager
def _enabled(context: Context, objects: Many[Object]) -> Iterator[None]:
    """Blender applies no modifiers to a disabled object, so each is enabled for the moment."""
    disabled = [obj for obj in objects if obj.hide_viewport and obj.modifiers and not obj.library]
    try:
        for obj in disabled:
            obj.hide_viewport = False
        if disabled:
            context.evaluated_depsgraph_get()
        yield
    finally:
        for obj in disabled:
            obj.hide_viewport = True


def _corners(points: object) -> Geometry:
    return Geometry(np.array(points, np.float32), np.empty((0, 3), np.int32), np.empty(0, np.int32), [""])


def _triangles(copies: Copies) -> int:
    return len(copies.geometry.triangles) * len(copies.matrices)


def _meets(bounds: Array, region: Array) -> Array:
    return ((bounds[:, 1] >= region[0]) & (bounds[:, 0] <= region[1])).all(axis=1)


def _inside(parts: list[Copies], region: Array) -> list[Copies]:
    """Of a scatter, only the copies in the region."""
    near = [(copies, len(copies.matrices) == 1 or _meets(copies.bounds, region)) for copies in parts]
    return [c if np.all(kept) else Copies(c.geometry, c.matrices[kept]) for c, kept in near if np.any(kept)]


def _cropped(copies: Copies, region: Array) -> Copies:
    """Of one large mesh, such as a terrain or a whole house, only the triangles in the region."""
    if len(copies.geometry.triangles) < CROPPED_FROM or len(copies.matrices) > 1:
        return copies
    if (np.ptp(copies.bounds[0], axis=0) <= region[1] - region[0]).all():
        return copies
    return Copies(copies.geometry.cropped(copies.matrices[0], region), copies.matrices)


def _shapes(parts: Parts, remembered: set[Object]) -> tuple[list[Shape], dict[str, Object]]:
    """With the ancestors, whose names may say what their children are."""
    objects = {obj.name_full: obj for each in parts for obj in (each, *ancestors(each))}
    clear = cache(lambda name: name in bpy.data.materials and is_glass(bpy.data.materials[name]))
    shapes, parents = [], {obj.parent for obj in objects.values()}
    for key in sorted(objects):
        obj = objects[key]
        shape, own = described(obj), parts.get(obj, [])
        shape.hidden = not (obj in remembered or obj.visible_get())
        if shape.role and obj.type == "EMPTY" and obj in parts and not own and obj not in parents:
            own = [Copies(_corners(CUBE * obj.empty_display_size), np.array(world_matrix(obj))[None])]
        # Bare edges are guides, unless they draw a door.
        says_what_it_is = shape.role or meaning_of(shape.names).opening
        if own := [each for each in own if _triangles(each) or says_what_it_is or len(each.geometry.vertices) == 8]:
            glass = [np.array([clear(name) for name in each.geometry.materials]) for each in own]
            _fill(shape, own, glass)
        shapes.append(shape)
    return shapes, objects


def _fill(shape: Shape, parts: list[Copies], glass: list[Array]) -> None:
    vertices, triangles, panes, count = [], [], [], 0
    for copies, clear_slots in zip(parts, glass, strict=True):
        geometry, matrices = copies.geometry, copies.matrices
        placed = geometry.vertices @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
        starts = count + len(geometry.vertices) * np.arange(len(matrices))
        vertices.append(placed.reshape(-1, 3))
        triangles.append((geometry.triangles + starts[:, None, None]).reshape(-1, 3))
        panes.append(np.tile(clear_slots[geometry.slots], len(matrices)))
        count += len(vertices[-1])
    shape.vertices, shape.triangles, shape.glass = map(np.concatenate, (vertices, triangles, panes))
    shape.digest = hash(
        tuple((c.geometry.digest, c.matrices.tobytes(), g.tobytes()) for c, g in zip(parts, glass, strict=True))
    )
