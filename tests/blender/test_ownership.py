"""A generated piece is the artist's after any change at all, and ours after none."""

import bmesh
import bpy
import pytest
from scene_support import active, exported, named, ops, pose, refused, select
from support import BOX, assert_usable

from debara_blender.blender.store import ownership
from samples.modelling import add_box, add_room

# What Blender derives from other settings, or keeps for its own use and for the cursor in a list.
NO_SETTINGS = {"tag", "use_extra_user", "is_runtime_data", "active_material_index", "active_shape_key_index"}
NO_SETTINGS |= {"active_selection_set", "paint_active_slot", "paint_clone_slot", "texspace_location", "texspace_size"}


@pytest.fixture
def wardrobe():
    add_room(BOX)
    ops.read_brief(text="wardrobe")
    ops.generate(seed=1)
    return named("Wardrobe")


def is_ours(obj):
    return obj in ownership.untouched(active())


def settable(struct, path=""):
    """Each value in a struct and in the structs that it owns."""
    for definition in struct.bl_rna.properties:
        name = definition.identifier
        if name in NO_SETTINGS or name in ("rna_type", "debara") or getattr(definition, "is_deprecated", False):
            continue
        if definition.type == "POINTER":
            if (inner := getattr(struct, name)) and not isinstance(inner, bpy.types.ID) and path.count(".") < 2:
                yield from settable(inner, f"{path}{name}.")
        elif definition.type != "COLLECTION" and not struct.is_property_readonly(name):
            yield struct, definition, path + name


def other_values(definition, value):
    if definition.type == "ENUM":
        items = [item.identifier for item in definition.enum_items]
        return [value ^ {item} for item in items] if definition.is_enum_flag else items
    if definition.type == "STRING":
        return [f"{value} edited"]

    def shifted(item, step):
        if hasattr(item, "__len__"):
            return [shifted(part, step) for part in item]
        return not item if isinstance(item, bool) else item + (step if isinstance(item, int) else step / 8)

    return [shifted(value, 1), shifted(value, -1)]


def copied(value):
    return value if isinstance(value, str | set) or not hasattr(value, "__len__") else [copied(part) for part in value]


@pytest.mark.parametrize(
    ("part", "at_least"),
    [(lambda obj: obj, 90), (lambda obj: obj.data, 12), (lambda obj: obj.data.materials[0], 30)],
    ids=["object", "mesh", "material"],
)
def test_every_property_that_blender_defines(wardrobe, part, at_least):
    changed, unnoticed = 0, []
    for struct, definition, path in list(settable(part(wardrobe))):
        name = definition.identifier
        old = copied(getattr(struct, name))
        ownership.stamp(active(), [wardrobe])
        assert is_ours(wardrobe), path
        for value in other_values(definition, old):
            try:
                setattr(struct, name, value)
            except TypeError:  # an item that is not on offer for this object
                continue
            if copied(getattr(struct, name)) != old:
                changed += 1
                unnoticed += [path] * is_ours(wardrobe)
                break
        setattr(struct, name, old)
    assert unnoticed == []
    assert changed >= at_least


def test_every_input_of_a_material(wardrobe):
    shader = wardrobe.data.materials[0].node_tree.nodes["Principled BSDF"]
    for socket in shader.inputs:
        old = copied(socket.default_value)
        socket.default_value = other_values(socket.bl_rna.properties["default_value"], old)[0]
        assert not is_ours(wardrobe), socket.name
        socket.default_value = old
        assert is_ours(wardrobe), socket.name


def add(name, data=None, at=(9, 9, 9)):
    obj = bpy.data.objects.new(name, data)
    obj.location = at
    bpy.context.scene.collection.objects.link(obj)
    return obj


def drive(block, path, target):
    block.driver_add(path).driver.variables.new().targets[0].id = target


def in_a_node_tree(obj):
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    tree.nodes.new("GeometryNodeObjectInfo").inputs["Object"].default_value = obj


def own_colour(obj):
    material = obj.data.materials[0] = obj.data.materials[0].copy()
    material.node_tree.nodes["Principled BSDF"].inputs[0].default_value = 1, 0, 0, 1


EDITS = {
    "custom property": lambda obj: obj.__setitem__("sku", "A-1"),
    "custom property on the mesh": lambda obj: obj.data.__setitem__("maker", {"name": "B"}),
    "own colour": own_colour,
    "new node": lambda obj: obj.data.materials[0].node_tree.nodes.new("ShaderNodeTexNoise"),
    "smooth": lambda obj: obj.data.shade_smooth(),
    "seam": lambda obj: setattr(obj.data.edges[0], "use_seam", True),
    "flipped face": lambda obj: obj.data.polygons[0].flip(),
    "uv map": lambda obj: obj.data.uv_layers.new(),
    "attribute": lambda obj: obj.data.attributes.new("wear", "FLOAT", "POINT"),
    "text attribute": lambda obj: obj.data.attributes.new("note", "STRING", "FACE"),
    "shape key": lambda obj: obj.shape_key_add(),
    "vertex group": lambda obj: obj.vertex_groups.new(),
    "constraint": lambda obj: obj.constraints.new("LIMIT_SCALE"),
    "asset": lambda obj: obj.asset_mark(),
    "second collection": lambda obj: bpy.context.scene.collection.objects.link(obj),
    "focus": lambda obj: setattr(add("Camera", bpy.data.cameras.new("C")).data.dof, "focus_object", obj),
    "target": lambda obj: setattr(add("Spot").constraints.new("TRACK_TO"), "target", obj),
    "mirror": lambda obj: setattr(
        add_box("B", (1, 1, 1), (9, 9, 0)).modifiers.new("M", "MIRROR"), "mirror_object", obj
    ),
    "driver": lambda obj: drive(add("Empty"), "pass_index", obj),
    "scene's driver": lambda obj: drive(bpy.context.scene, "audio_volume", obj),
    "scene's property": lambda obj: bpy.context.scene.__setitem__("hero", obj),
    "node tree": in_a_node_tree,
    "bulb inside": lambda obj: add("Point", bpy.data.lights.new("P", "POINT"), (*obj.location.xy, 1)),
    "hidden": lambda obj: obj.hide_set(True),
    "disabled": lambda obj: setattr(obj, "hide_viewport", True),
}


@pytest.mark.parametrize("edit", EDITS)
def test_generate_and_the_arrows_keep_an_edited_piece(wardrobe, edit):
    before, identity = pose(wardrobe), wardrobe.session_uid
    EDITS[edit](wardrobe)
    ops.variation(step=1)
    ops.add_piece(category="desk")
    ops.generate(seed=2)
    assert sorted(active().objects.keys()) == ["Desk", "Wardrobe"]
    assert (named("Wardrobe").session_uid, pose(named("Wardrobe"))) == (identity, before)
    assert_usable(BOX, exported().pieces)


def test_looking_at_a_piece_leaves_it_ours(wardrobe, tmp_path):
    select(wardrobe)
    bpy.ops.object.mode_set(mode="EDIT")
    bmesh.from_edit_mesh(wardrobe.data).faces.ensure_lookup_table()
    bpy.ops.mesh.select_all(action="INVERT")
    bpy.ops.object.mode_set(mode="OBJECT")
    wardrobe.hide_set(True)
    wardrobe.hide_set(False)
    assert wardrobe.cycles.use_motion_blur
    bpy.ops.ed.undo_push()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert is_ours(named("Wardrobe"))


def test_a_piece_laid_out_around_a_light_is_still_ours(wardrobe):
    place = (*wardrobe.location.xy, 1)
    ops.variation(index=0)
    add("Point", bpy.data.lights.new("P", "POINT"), place)
    ops.generate(seed=1)
    identity = named("Wardrobe").session_uid
    assert named("Wardrobe").location.xy[:] == place[:2]
    ops.generate(seed=2)
    assert named("Wardrobe").session_uid != identity


def test_a_bulb_and_a_hidden_laptop_travel_with_their_pieces():
    add_room(BOX)
    desk, lamp = add_box("Desk", (1.4, 0.7, 0.75), (2.2, 2, 0)), add_box("Floor Lamp", (0.4, 0.4, 1.6), (3.5, 1, 0))
    laptop, bulb = add_box("Laptop", (0.3, 0.3, 0.03), (2.2, 2, 0.75)), add("P", bpy.data.lights.new("P", "POINT"))
    laptop.hide_viewport, bulb.location = True, (3.5, 1, 1.4)
    select(desk, lamp)
    ops.rearrange(seed=4)
    assert desk.location.xy[:] != (2.2, 2) and lamp.location.xy[:] != (3.5, 1)
    assert laptop.location.xy[:] == pytest.approx(desk.location.xy[:], abs=1e-3)
    assert bulb.location.xy[:] == pytest.approx(lamp.location.xy[:], abs=1e-3)


def test_furniture_in_an_excluded_collection_gets_no_twin(tmp_path):
    add_room(BOX)
    bed, own = add_box("Bed", (1.6, 2, 0.9), (3, 3, 0)), bpy.data.collections.new("Own")
    bpy.context.scene.collection.children.link(own)
    own.objects.link(bed)
    bpy.context.scene.collection.objects.unlink(bed)
    bpy.context.view_layer.layer_collection.children["Own"].exclude = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    ops.read_brief(text="double bed, 2 nightstands")
    ops.generate(seed=1)
    assert sorted(obj.debara.mark for obj in active().objects) == ["nightstand"] * 2
    assert [p.position for p in exported().pieces if p.category == "double_bed"] == [(3, 3, 0)]
    assert_usable(BOX, exported().pieces)


@pytest.mark.parametrize("switch", ["exclude", "hide_viewport"])
def test_a_hidden_room_is_not_changed_unseen(wardrobe, switch):
    setattr(bpy.context.view_layer.layer_collection.children[active().name], switch, True)
    for operator in (ops.generate, ops.complete, ops.variation, ops.furnish_all, ops.display):
        refused("is hidden", operator)
