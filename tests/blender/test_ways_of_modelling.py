"""Random plans, modelled in each of the ways that artists have, must read back as they were."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
import shapely
from mathutils import Matrix, Vector
from plans import random_plan
from scene_support import exported, ops
from shapely import LineString

from debara_blender.training.corpus.plans import make_plan
from samples.modelling import HEAD, add_mesh, add_room, fence, floor_of, prism, reveal, sheet, solid_walls, thin_walls

PLANS = 20  # for each style


def floor_alone(room):
    add_mesh("Plane", prism(floor_of(room), -0.2, 0))
    return replace(room, doors=(), windows=())


def thin_walls_alone(room):
    add_mesh("Plane", thin_walls(room))


def solid_walls_alone(room):
    add_mesh("Cube", [face for block in solid_walls(room, 0.3) for face in block])


def one_mesh_flipped(room):
    faces = [*thin_walls(room), *sheet(floor_of(room), 0), *sheet(floor_of(room), room.height)]
    add_mesh("Cube", [face[::-1] for face in faces])


def hundreds_of_faces(room):
    for face in [*thin_walls(room), *sheet(floor_of(room), 0)]:
        add_mesh("Plane", [face])


def blocks_on_a_ground_plane(room):
    add_mesh("Plane", sheet(shapely.box(-40, -40, 40, 40), 0))
    for block in solid_walls(room, 0.12):
        add_mesh("Cube", block)


def gaps_without_lintels(room):
    add_mesh("Plane", sheet(floor_of(room).buffer(0.15), 0))
    add_mesh("Cube", [face for block in solid_walls(room, 0.15, lintels=False) for face in block])


def boolean_cutters(room):
    floor = floor_of(room)
    add_mesh("Plane", sheet(floor, 0))
    walls = add_mesh("Cube", prism(floor.buffer(0.2, join_style="mitre") - floor, 0, room.height))
    for opening in (*room.doors, *room.windows):
        cutter = add_mesh("Cube", prism(reveal(opening, 0.21), opening.sill or -0.1, HEAD))
        cutter.display_type = "WIRE"
        walls.modifiers.new("Boolean", "BOOLEAN").object = cutter


def scan_with_uncut_walls(room):
    add_mesh("Floor0", sheet(floor_of(room), 0))
    for index, face in enumerate(fence(shapely.get_rings(floor_of(room)), 0, room.height)):
        add_mesh(f"Wall{index}", [face])
    for name, openings in (("Door", room.doors), ("Window", room.windows)):
        for index, opening in enumerate(openings):
            add_mesh(f"{name}{index}", prism(reveal(opening, 0.03), opening.sill, HEAD))


def subdivided_by_a_modifier(room):
    for obj in add_room(room):
        modifier = obj.modifiers.new("Subdivision", "SUBSURF")
        modifier.subdivision_type, modifier.levels = "SIMPLE", 2


def geometry_node_instances(room):
    tree = bpy.data.node_groups.new("Room", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    join, output = tree.nodes.new("GeometryNodeJoinGeometry"), tree.nodes.new("NodeGroupOutput")
    tree.links.new(join.outputs[0], output.inputs[0])
    for obj in add_room(room):
        info = tree.nodes.new("GeometryNodeObjectInfo")
        info.inputs["Object"].default_value, info.inputs["As Instance"].default_value = obj, True
        tree.links.new(info.outputs["Geometry"], join.inputs[0])
        bpy.context.scene.collection.objects.unlink(obj)
    add_mesh("Plane", []).modifiers.new("Nodes", "NODES").node_group = tree


def collection_instance(room):
    collection, empty = bpy.data.collections.new("Flat"), bpy.data.objects.new("Empty", None)
    for obj in add_room(room):
        collection.objects.link(obj)
        bpy.context.scene.collection.objects.unlink(obj)
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    bpy.context.scene.collection.objects.link(empty)


STYLES = [
    floor_alone,
    thin_walls_alone,
    solid_walls_alone,
    one_mesh_flipped,
    hundreds_of_faces,
    blocks_on_a_ground_plane,
    gaps_without_lintels,
    boolean_cutters,
    scan_with_uncut_walls,
    subdivided_by_a_modifier,
    geometry_node_instances,
    collection_instance,
]


def mismatch(style, seed):
    """What is wrong with the reading of one plan, moved, turned, perhaps mirrored and in other units."""
    for kind in (bpy.data.objects, bpy.data.meshes, bpy.data.collections):
        bpy.data.batch_remove(list(kind))
    rng = np.random.default_rng([STYLES.index(style), seed])
    room = random_plan(rng)
    room = style(room) or room
    unit = rng.choice([1, 1, 0.01, 0.0254])
    bpy.context.scene.unit_settings.scale_length = unit
    place = Matrix.Translation(rng.uniform(-30, 30, 3)) @ Matrix.Rotation(rng.uniform(0, 7), 4, "Z")
    place @= Matrix.Diagonal((rng.choice([-1, 1]), 1, 1, 1))
    for obj in bpy.context.scene.objects:
        obj.matrix_world = Matrix.Scale(1 / unit, 4) @ place
    bpy.context.scene.cursor.location = place @ Vector((*floor_of(room).point_on_surface().coords[0], 0)) / unit
    try:
        ops.read_room()
    except RuntimeError as error:
        return str(error)
    read = exported()
    if floor_of(read).area != pytest.approx(floor_of(room).area, rel=0.05):
        return f"area {floor_of(read).area:.1f}, not {floor_of(room).area:.1f}"
    for kind in ("doors", "windows"):
        found = getattr(read, kind)
        if len(found) != len(getattr(room, kind)):
            return f"{len(found)} {kind}, not {len(getattr(room, kind))}"
        for opening in getattr(room, kind):
            line = LineString([(place @ Vector((*end, 0))).xy for end in (opening.start, opening.end)])
            if not any(
                line.hausdorff_distance(LineString([o.start, o.end])) < 0.1 and abs(o.sill - opening.sill) < 0.06
                for o in found
            ):
                return f"one of the {kind} is out of place"
    return "an obstacle was invented" if read.pieces else None


def test_random_plans_read_back_in_every_style():
    wrong = {(style.__name__, seed): why for style in STYLES for seed in range(PLANS) if (why := mismatch(style, seed))}
    assert len(wrong) <= 0.02 * PLANS * len(STYLES), "\n".join(map(str, wrong.items()))


def test_walls_a_few_millimetres_out_of_true():
    """As in surveyed plans. Growing and simplifying such outlines can make them cross themselves."""
    for seed in range(40):
        for kind in (bpy.data.objects, bpy.data.collections):
            bpy.data.batch_remove(list(kind))
        rng = np.random.default_rng(seed)
        room = make_plan("living_dining", rng, turned=False)
        room = replace(room, floor=tuple(map(tuple, room.floor + rng.normal(0, 0.004, (len(room.floor), 2)))))
        add_room(room)
        bpy.context.scene.cursor.location = (*floor_of(room).point_on_surface().coords[0], 0)
        assert floor_of(exported()).area == pytest.approx(floor_of(room).area, rel=0.05)
