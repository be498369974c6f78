"""Model a small flat, let the extension furnish it, and leave out/demo.blend and out/demo.png."""

import math
from itertools import pairwise
from pathlib import Path

import bpy
import shapely
from mathutils import Vector

import debara_blender
from debara_blender.layout.room import Opening, Room

from .modelling import HEAD, add_mesh, floor_of, leave, prism, reveal, sheet

OUT = Path(__file__).resolve().parents[1] / "out"
HEIGHT = 2.55
FLAT = {
    "LIVING_DINING": Room(
        ((0, 0), (7.6, 0), (7.6, 4.3), (0, 4.3)),
        doors=(Opening((7.6, 3.1), (7.6, 4.0)), Opening((3.3, 4.3), (4.15, 4.3)), Opening((6.5, 4.3), (7.3, 4.3))),
        windows=(Opening((0, 1.1), (0, 3.2), 0.6), Opening((4.6, 0), (6.8, 0), 0.9)),
    ),
    "BEDROOM": Room(((0, 4.42), (4.4, 4.42), (4.4, 8.2), (0, 8.2)), windows=(Opening((0, 5.4), (0, 7.2), 0.9),)),
    "BATHROOM": Room(
        ((4.52, 4.42), (7.6, 4.42), (7.6, 6.9), (4.52, 6.9)), windows=(Opening((7.6, 5.4), (7.6, 6.2), 1.3),)
    ),
}


def add_flat() -> None:
    """One mesh of walls and one floor, with no names to go by."""
    floors = shapely.union_all([floor_of(room) for room in FLAT.values()])
    slab, faces = floors.buffer(0.16, join_style="mitre"), []
    openings = [opening for room in FLAT.values() for opening in (*room.doors, *room.windows)]
    heights = sorted({0, HEAD, HEIGHT, *(opening.sill for opening in openings)})
    for low, high in pairwise(heights):
        cuts = [reveal(opening, 0.17) for opening in openings if opening.sill <= low < HEAD]
        faces += prism(slab - shapely.union_all([floors, *cuts]), low, high)
    for obj, colour in (
        (add_mesh("Cube", faces), (0.85, 0.83, 0.79)),
        (add_mesh("Plane", sheet(slab, 0)), (0.42, 0.3, 0.2)),
    ):
        obj.data.materials.append(material := bpy.data.materials.new(obj.name))
        material.diffuse_color = (*colour, 1)
        if material.node_tree:
            material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = material.diffuse_color


def render(path: Path, samples: int = 12) -> None:
    """From above, as a doll's house."""
    scene, middle = bpy.context.scene, Vector((3.95, 4.1, 0.8))
    scene.camera = camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.location, camera.data.lens = middle + Vector((3.0, 0, 14.5)), 47
    camera.rotation_euler = (middle - camera.location).to_track_quat("-Z", "Y").to_euler()
    sun = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.angle, sun.rotation_euler = 2.2, math.radians(25), (0.15, -0.35, 0)
    for obj in (camera, sun):
        scene.collection.objects.link(obj)
    scene.world = bpy.data.worlds.new("World")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = 1, 1, 1, 1
    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", samples, 5
    scene.view_settings.view_transform = "Khronos PBR Neutral"
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 1000, 880, str(path)
    bpy.ops.render.render(write_still=True)


def main() -> None:
    OUT.mkdir(exist_ok=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    debara_blender.register()
    try:
        add_flat()
        for room_type, room in FLAT.items():
            bpy.context.scene.cursor.location = (*floor_of(room).centroid.coords[0], 0)
            bpy.ops.debara.read_room()
            bpy.ops.debara.generate(room_type=room_type, seed=0)
        render(OUT / "demo.png")
        bpy.ops.wm.save_as_mainfile(filepath=str(OUT / "demo.blend"))
    finally:
        debara_blender.unregister()


if __name__ == "__main__":
    main()
    leave()
