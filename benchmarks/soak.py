"""Random clicks, edits, undo and redo: blender --python benchmarks/soak.py -- [CALLS [SEED]]

It needs the extension enabled, and nothing from this checkout. It keeps its own account of the artist's objects.
"""

import io
import random
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
import shapely
from bpy.types import Object
from mathutils import Matrix, Vector

ops = bpy.ops.debara
MOVERS = ("rearrange", "follow", "variation")
SEATS, TABLES = {"dining_chair", "office_chair", "stool"}, {"dining_table", "desk"}
WARM_CALLS = 100  # by then the undo stack is full


class State(NamedTuple):
    pose: tuple[float, ...]
    parent: str | None
    mesh: int
    visible: bool


def world_of(obj: Object) -> Matrix:
    """Blender keeps no world matrix for a disabled object."""
    return world_of(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis if obj.parent else obj.matrix_basis


def state_of(obj: Object) -> State:
    pose = tuple(round(value, 3) + 0.0 for row in world_of(obj) for value in row)
    return State(pose, obj.parent and obj.parent.name, len(obj.data.vertices) if obj.data else 0, obj.visible_get())


def scene_state() -> dict[str, State]:
    bpy.context.view_layer.update()
    return {obj.name: state_of(obj) for obj in bpy.context.scene.objects if obj.name != "Spot"}


def orphans() -> int:
    kinds = bpy.data.objects, bpy.data.meshes, bpy.data.collections, bpy.data.images
    return sum(not block.users for kind in kinds for block in kind)


def megabytes() -> int | None:
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) // 1024 for line in lines if line.startswith("VmRSS")), None)


def add_box(name: str, size: tuple[float, ...], at: tuple[float, ...], role: str) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=(at[0], at[1], at[2] + size[2] / 2), scale=size)
    bpy.context.object.name, bpy.context.object["soak"] = name, role


def build_flat() -> None:
    """Two rooms, each with a doorway, and a sofa of the artist's own."""
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.images])
    add_box("Floor", (10.4, 5.2, 0.1), (5, 2.4, -0.1), "fixed")
    add_box("North Wall", (10.4, 0.2, 2.6), (5, 4.9, 0), "fixed")
    walls = [(0.2, 5.2, x, 2.4) for x in (-0.1, 10.1)] + [(0.2, 3.6, 5.6, 3)]
    for width, depth, x, y in [*walls, (0.2, 0.3, 5.6, 0.15), (1, 0.2, 0.5, -0.1), (8.2, 0.2, 6.1, -0.1)]:
        add_box("Wall", (width, depth, 2.6), (x, y, 0), "fixed")
    bpy.ops.object.empty_add(location=(5, -3, 2))
    bpy.context.object.name = "Spot"
    add_box("Sofa", (2, 0.9, 0.8), (2.8, 4.3, 0), "placed")


def recolour(obj: Object) -> None:
    obj.data = obj.data.copy() if obj.data.users > 1 else obj.data
    material = obj.data.materials[0] = obj.data.materials[0].copy()
    material.diffuse_color = 1, 0, 0, 1


def aim_at(obj: Object) -> None:
    bpy.data.objects["Spot"].constraints.new("TRACK_TO").target = obj


TWEAKS: list[Callable[[Object], object]] = [
    recolour,
    aim_at,
    lambda obj: obj.__setitem__("price", 120),
    lambda obj: obj.data.shade_smooth(),
    lambda obj: setattr(obj, "visible_shadow", False),
    lambda obj: obj.hide_set(True),
    lambda obj: setattr(obj, "hide_viewport", True),
]


def overlaps() -> set[frozenset[tuple[str, tuple[float, ...]]]]:
    """Pairs of things, each by its kind and pose, whose boxes share over 3 cm every way. Walls count too."""
    boxes = {}
    for obj in bpy.context.scene.objects:
        if obj.type == "MESH" and obj.debara.mark != "rug":
            corners = np.array([world_of(obj) @ Vector(corner) for corner in obj.bound_box])
            footprint = shapely.MultiPoint(corners[:, :2]).convex_hull.buffer(-0.015)
            boxes[obj.debara.mark or obj.name, state_of(obj).pose] = footprint, corners[:, 2].min(), corners[:, 2].max()
    return {
        frozenset((one, other))
        for (one, (area, low, high)), (other, (other_area, other_low, other_high)) in combinations(boxes.items(), 2)
        if min(high, other_high) - max(low, other_low) > 0.03
        and area.intersects(other_area)
        and not ({one[0], other[0]} & SEATS and {one[0], other[0]} & TABLES)
    }


class Soak:
    """The property `soak` marks what is the artist's, and so is undone with it.

    It is "fixed" on the building and on what is locked, "placed" on what was last moved by hand, and else "kept".
    """

    def __init__(self, seed: int) -> None:
        self.rng, self.breaches = random.Random(seed), list[str]()
        self.tally: Counter[str] = Counter()
        self.ever_overlapping: set[frozenset] = set()

    def clicks(self) -> dict[str, Callable[[], dict[str, Any]]]:
        rng = self.rng

        def seeded(**more: Any) -> dict[str, Any]:
            return {"seed": rng.randrange(999), **more}

        return {
            "generate": lambda: seeded(room_type=rng.choice(["BEDROOM", "LIVING_ROOM", "OFFICE", "DINING_ROOM"])),
            "rearrange": lambda: seeded(strength=rng.choice([0.2, 0.6, 1])),
            **dict.fromkeys(("complete", "follow", "furnish_all"), seeded),
            "variation": lambda: {"index": rng.randrange(9)},
            "display": lambda: {
                "display": rng.choice(["BOXES", "BUILT_IN"]),
                "palette": rng.choice(["NORDIC", "SLATE"]),
            },
            "add_piece": lambda: {"choice": rng.choice(["plant", "desk", "armchair", "table_lamp", "rug"])},
            "read_brief": lambda: {"text": "a single bed, a nightstand and 2 bookshelves"},
            "activate_room": lambda: {"name": f"Room {rng.randint(1, 2)}"},
            **dict.fromkeys(
                ("read_room", "find_rooms", "check_room", "clear_list", "remove_piece", "turn_front"), dict
            ),
        }

    def furniture(self) -> list[Object]:
        return sorted((o for o in bpy.context.scene.objects if o.debara.mark or o.name == "Sofa"), key=lambda o: o.name)

    def edit(self) -> None:
        """Something that an artist does by hand."""
        rng, scene = self.rng, bpy.context.scene
        scene.cursor.location = rng.uniform(1, 9), rng.uniform(1, 4), 0
        things = self.furniture()
        chosen = rng.sample(things, min(len(things), rng.choice([0, 1, 2, 4, 30])))
        for obj in scene.objects:
            obj.select_set(obj in chosen)
        bpy.context.view_layer.objects.active = obj = chosen[0] if chosen else None
        act = rng.choice(["move", "remodel", "lock", "duplicate", "parent", "delete", "tweak", *["only select"] * 5])
        if rng.random() < 0.08:
            self.move_the_wall()
        elif sum(bool(thing.get("soak")) for thing in things) > 10:  # or soon there would be no room left
            self.delete([thing for thing in things if thing.name != "Sofa"])
        elif obj and not obj.get("soak") and act != "only select":
            obj["soak"] = {"lock": "fixed", "move": "placed"}.get(act, "kept")
            if act == "move":
                obj.location.x += 0.03
            elif act == "remodel":
                obj.data = obj.data.copy() if obj.data.users > 1 else obj.data
                obj.data.vertices[0].co.z += 0.001
            elif act == "lock":
                obj.lock_location = obj.lock_rotation = (True,) * 3
            elif act == "tweak":
                rng.choice(TWEAKS)(obj)
            elif act == "delete":
                self.delete([obj])
            else:
                other = obj.copy() if act == "duplicate" else bpy.data.objects.new("Note", None)
                obj.users_collection[0].objects.link(other)
                other.parent, other["soak"] = obj if act == "parent" else None, "kept"
        bpy.ops.ed.undo_push(message="Edit")

    def move_the_wall(self) -> None:
        wall = bpy.data.objects["North Wall"]
        wall.location.y = 4.5 if wall.location.y > 4.7 else 4.9

    def delete(self, objects: list[Object]) -> None:
        meshes = {obj.data for obj in objects}
        bpy.data.batch_remove({*objects, *(child for obj in objects for child in obj.children)})
        bpy.data.batch_remove([mesh for mesh in meshes if not mesh.users])

    def click(self) -> Iterator[None]:
        name = self.rng.choice([*self.clicks(), "generate", "generate", "rearrange", "variation", "variation"])
        operator, before, objects = getattr(ops, name), scene_state(), bpy.context.scene.objects
        roles = {obj.name: obj["soak"] for obj in objects if obj.get("soak")}
        # Besides what is selected, Rearrange takes children and the small things that rest on it.
        free = {o.name for o in objects if o.select_get() or o.parent or o.location.z > 0.2 or name != "rearrange"}
        if name in ("rearrange", "follow"):  # marked before the click, so that its redo has the mark too
            for key in (key for key in free if roles.get(key) == "placed"):
                objects[key]["soak"] = "kept"
        overlapping = overlaps()
        self.ever_overlapping |= overlapping
        try:
            how = "EXEC_DEFAULT" if bpy.app.background else "INVOKE_DEFAULT"
            operator(how, True, **self.clicks()[name]())
            done = True
        except RuntimeError as error:
            done = False
            if "DeBaRA failed" in str(error) or "Traceback" in str(error):
                self.breaches.append(f"{name}: {error}")
        while any(window.modal_operators for window in bpy.context.window_manager.windows):
            yield
        self.tally["done" if done else "refused"] += 1
        after = scene_state()
        if not done and after != before:
            self.breaches.append(f"{name} was refused, and changed the scene")
        # The Original is the room as it was before a click, with the faults that the artist had left in it.
        is_original = name == "variation" and done and not bpy.context.scene.debara.room.debara.shown
        for pair in overlaps() - (self.ever_overlapping if is_original else overlapping):
            self.breaches.append(f"{name} made {' and '.join(kind for kind, _ in pair)} overlap")
        for key, role in roles.items():
            may_move = name in MOVERS and key in free and role != "fixed" and (name, role) != ("variation", "placed")
            if key not in after or after[key][may_move:] != before[key][may_move:]:
                self.breaches.append(f"{name} changed the artist's '{key}' ({role})")
        yield
        if after != before and self.rng.random() < 0.5:
            for step, expected in (("undo", before), ("redo", after))[: self.rng.choice([1, 2, 2])]:
                getattr(bpy.ops.ed, step)()
                self.tally[step] += 1
                if scene_state() != expected:
                    self.breaches.append(f"{step} of {name} gave another scene")
                yield

    def run(self, calls: int) -> Iterator[None]:
        """Yields whenever the window should have its turn."""
        build_flat()
        ops.find_rooms()
        for call in range(1, calls + 1):
            self.edit()
            yield from self.click()
            if count := orphans():
                self.breaches.append(f"{count} orphans after call {call}")
                bpy.data.orphans_purge()
            if call % WARM_CALLS == 0:
                materials = len(bpy.data.materials)
                print(f"soak: {call} calls, {megabytes()} MB, {materials} materials, {dict(self.tally)}", flush=True)


def main() -> None:
    given = [int(word) for word in sys.argv[sys.argv.index("--") + 1 :]] if "--" in sys.argv else []
    calls, seed = [*given, *(500, 0)[len(given) :]]
    soak, log = Soak(seed), io.StringIO()
    steps, listening = soak.run(calls), redirect_stderr(log)  # errors in drawing and in timers are only printed
    listening.__enter__()

    def tick() -> float | None:
        window = bpy.context.window_manager.windows[0]
        area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
        area.spaces[0].show_region_ui = True
        sidebar = next(region for region in area.regions if region.type == "UI")
        if sidebar.is_property_readonly("active_panel_category"):
            return 0.2  # it has tabs once it has been drawn
        sidebar.active_panel_category = "DeBaRA"
        try:
            with bpy.context.temp_override(window=window, area=area):
                next(steps)
            area.tag_redraw()
            return 0.02
        except StopIteration:
            pass
        except Exception:
            traceback.print_exc()
        listening.__exit__(None, None, None)
        print(*soak.breaches, log.getvalue(), sep="\n")
        print(f"soak: {len(soak.breaches)} breaches, {log.getvalue().count('Traceback')} tracebacks", flush=True)
        with bpy.context.temp_override(window=window):
            bpy.ops.wm.quit_blender()
        return None

    bpy.app.timers.register(tick, first_interval=1)


if __name__ == "__main__":
    main()
