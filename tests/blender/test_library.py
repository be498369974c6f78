import math

import bpy
import pytest
from mathutils import Matrix, Vector
from scene_support import exported, named, ops, want
from shapely import LinearRing, Point
from support import BOX, assert_usable

from debara_blender.blender.assets.library import library_of, mesh_of
from debara_blender.blender.native.arrays import mesh_arrays
from debara_blender.files import write_json
from debara_blender.library.index import digest
from samples.modelling import add_box, add_room

BED, STANDS = (1.45, 2.05, 0.95), {(0.42, 0.36, 0.5), (0.55, 0.42, 0.61)}


def add_bed(name):
    """In parts, off its origin and turned."""
    frame, head = add_box(name, (1.45, 2.05, 0.5), (3, 1, 0)), add_box("Cube", (1.45, 0.1, 0.45), (0, 0.975, 0.5))
    head.parent, frame.rotation_euler.z = frame, 1.1
    return frame


def fresh():
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my módels")
    fresh()
    bed = add_bed("Doppelbett")
    image = bpy.data.images.new("Weave", 4, 4)
    image.save(filepath=str(folder / "weave.png"))
    bed.data.materials.append(material := bpy.data.materials.new("Cloth"))
    material.use_nodes = True
    material.node_tree.nodes.new("ShaderNodeTexImage").image = bpy.data.images.load(str(folder / "weave.png"))
    bed.asset_mark()
    add_box("Sofa", (2, 0.9, 0.8))  # not marked, so no part of the library
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "pack.blend"), relative_remap=True)
    bpy.ops.file.make_paths_relative()
    bpy.ops.wm.save_mainfile()
    exports = {
        "nightstand_a.glb": (min(STANDS), bpy.ops.export_scene.gltf),
        "BedsideTable.fbx": (max(STANDS), bpy.ops.export_scene.fbx),
        "wardrobe.obj": ((130, 60, 200), bpy.ops.wm.obj_export),
        "thing07.obj": ((1.2, 0.6, 0.75), bpy.ops.wm.obj_export),
    }
    for name, (size, export) in exports.items():
        fresh()
        add_box("Cube", size)
        export(filepath=str(folder / name))
    (folder / "broken.glb").write_bytes(b"not a model")
    return folder


@pytest.fixture
def indexed(folder, empty_scene):
    fresh()
    bpy.context.scene.debara.folder = str(folder)
    ops.index_library()
    add_room(BOX)
    want(double_bed=1, nightstand=2, wardrobe=1, plant=1)


def assets():
    return {asset.names[0]: asset for asset in library_of(bpy.context.scene).assets.values()}


def size(obj):
    bpy.context.view_layer.update()
    return tuple(round(side, 3) for side in obj.dimensions)


def test_a_folder_is_indexed_once_and_never_written_to(folder, indexed):
    categories = {name: asset.category for name, asset in assets().items() if name != "thing07"}
    assert categories == {
        "Doppelbett": "double_bed",
        "nightstand_a": "nightstand",
        "BedsideTable": "nightstand",
        "wardrobe": "wardrobe",
    }
    assert assets()["wardrobe"].size == pytest.approx((1.3, 0.6, 2))

    def stamps():
        files = [*folder.iterdir(), *library_of(bpy.context.scene).cache.glob("*.blend")]
        return {path: path.stat().st_mtime_ns for path in files}

    before = stamps()
    ops.index_library()
    assert stamps() == before


def test_generate_uses_the_models_at_their_true_sizes(folder, indexed):
    ops.display(display="LIBRARY")
    for seed in range(3):
        ops.generate(seed=seed)
        assert_usable(BOX, exported().pieces)
    bed = named("Double Bed")
    assert (size(bed), bed.scale[:], size(named("Nightstand")) in STANDS) == (BED, (1, 1, 1), True)
    assert min(vertex.co.y for vertex in bed.data.vertices if vertex.co.z > 0.9) > 0.9, "the headboard is at the back"
    assert named("Nightstand").data == named("Nightstand.001").data
    assert "debara_asset" not in named("Plant").data
    (image,) = bpy.data.images
    assert (image.size[:], len(bpy.data.libraries), bed.data.library) == ((4, 4), 0, None)
    ops.variation(step=1)
    assert size(named("Double Bed")) == BED
    assert_usable(BOX, exported().pieces)


def back_of(name):
    """How far its back is from the nearest wall."""
    obj = named(name)
    bpy.context.view_layer.update()
    x, y, _ = obj.matrix_world @ Vector((0, obj.dimensions.y / 2, 0))
    return LinearRing(BOX.floor).distance(Point(x, y))


def test_the_switch_and_swap_keep_backs_at_their_walls_and_refit_at_once(indexed):
    ops.generate(seed=1)
    backed = "Double Bed", "Wardrobe", "Nightstand", "Nightstand.001"
    backs, built_in = list(map(back_of, backed)), size(named("Wardrobe"))
    ops.display(display="LIBRARY")
    assert size(named("Double Bed")) == BED
    assert list(map(back_of, backed)) == pytest.approx(backs, abs=0.02)
    assert_usable(BOX, exported().pieces)
    ops.display(display="BUILT_IN")
    assert size(named("Wardrobe")) == built_in
    ops.display(display="LIBRARY")
    ops.swap(object_name="Nightstand")
    assert list(map(back_of, backed)) == pytest.approx(backs, abs=0.02)
    assert {size(named("Nightstand")), size(named("Nightstand.001"))} == STANDS
    assert_usable(BOX, exported().pieces)
    named("Nightstand").data.transform(Matrix.Scale(0.9, 4))
    with pytest.raises(RuntimeError, match="would lose"):
        ops.swap(object_name="Nightstand")


def test_corrections_are_remembered_across_files_and_indexing(folder, indexed):
    ops.correct_model(key=assets()["thing07"].key, category="dresser", turn="1", scale=1.1)
    fresh()
    bpy.context.scene.debara.folder = str(folder)
    ops.index_library()
    add_room(BOX)
    want(dresser=1)
    ops.display(display="LIBRARY")
    ops.generate()
    assert size(named("Dresser")) == (0.66, 1.32, 0.825)


def test_asset_libraries_and_collections_are_sources_too(folder):
    settings, libraries = bpy.context.scene.debara, bpy.context.preferences.filepaths.asset_libraries
    entry = libraries.new(name="Mine", directory=str(folder))
    settings.source = "ASSETS"
    ops.index_library()
    libraries.remove(entry)
    assert list(assets()) == ["Doppelbett"]

    settings.source, settings.collection = "COLLECTION", bpy.data.collections.new("Models")
    bed = add_bed("MyBed")
    bed.rotation_euler.z = math.pi
    for obj in (bed, *bed.children, add_box("Couch", (2, 0.9, 0.8))):
        settings.collection.objects.link(obj)
    ops.index_library()
    assert {name: asset.category for name, asset in assets().items()} == {"MyBed": "double_bed", "Couch": "sofa"}


def test_no_library_gives_a_message():
    add_room(BOX)
    for operator, options in ((ops.index_library, {}), (ops.display, {"display": "LIBRARY"})):
        with pytest.raises(RuntimeError, match="Choose"):
            operator(**options)


def index_this_file(folder, name):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{name}.blend"))
    fresh()
    bpy.context.scene.debara.folder = str(folder)
    ops.index_library()
    library = library_of(bpy.context.scene)
    (asset,) = library.assets.values()
    return asset, mesh_of(library, asset)


def put_in_a_collection(obj):
    collection = bpy.data.collections.new("Backup")
    bpy.context.scene.collection.children.link(collection)
    bpy.context.scene.collection.objects.unlink(obj)
    collection.objects.link(obj)
    bpy.context.view_layer.update()
    return bpy.context.view_layer.layer_collection.children[collection.name]


@pytest.mark.parametrize("marked", [False, True])
def test_what_a_file_does_not_show_is_not_baked_in(tmp_path, marked):
    body = add_box("Body", (0.45, 0.4, 0.5))
    cutter, hidden, excluded, unrendered = (add_box("Cube", (0.2, 1, 0.2), (0, -0.5, 0.1)) for _ in range(4))
    body.modifiers.new("Niche", "BOOLEAN").object = cutter
    for obj in (cutter, hidden, excluded, unrendered):
        obj.parent = body
    hidden.hide_set(True)
    put_in_a_collection(excluded).exclude = True
    put_in_a_collection(unrendered).collection.hide_render = True
    if marked:
        body.name = "Nightstand"
        body.asset_mark()
    asset, mesh = index_this_file(tmp_path, "nightstand")
    assert (asset.category, asset.size) == ("nightstand", pytest.approx((0.45, 0.4, 0.5)))
    assert len(mesh.vertices) > 8, "the niche is cut"


def test_an_asset_that_is_put_away_whole_is_still_a_model(tmp_path):
    (sofa := add_box("Sofa", (2, 0.9, 0.8))).asset_mark()
    put_in_a_collection(sofa).exclude = True
    assert index_this_file(tmp_path, "pack")[0].category == "sofa"


def test_loose_parts_are_one_model_with_all_their_uvs(tmp_path):
    parts = add_box("Bed_Frame", (1.7, 2.1, 0.35)), add_box("Bed_Mattress", (1.6, 2, 0.25), (0, 0, 0.35))
    for obj, name in zip(parts, ("UVMap", "UVChannel_1"), strict=True):
        obj.data.uv_layers.new(name=name).uv.foreach_set("vector", [0.5] * 2 * len(obj.data.loops))
    asset, mesh = index_this_file(tmp_path, "Malm")
    assert (asset.category, asset.size) == ("double_bed", pytest.approx((1.7, 2.1, 0.6)))
    (rendered,) = (layer for layer in mesh.uv_layers if layer.active_render)
    assert {corner.vector[:] for corner in rendered.uv} == {(0.5, 0.5)}


def test_a_z_up_obj_file_stands_on_the_origin(tmp_path):
    add_bed("Cube").rotation_euler.z = 0
    bpy.ops.wm.obj_export(filepath=str(tmp_path / "bed.obj"), up_axis="Z", forward_axis="Y")
    bpy.context.scene.debara.folder = str(tmp_path)
    ops.index_library()
    vertices, _ = mesh_arrays(mesh_of(library_of(bpy.context.scene), assets()["bed"]))
    assert (*vertices.min(axis=0), *vertices.max(axis=0)) == pytest.approx(
        (-0.725, -1.025, 0, 0.725, 1.025, 0.95), abs=1e-4
    )
    assert vertices[vertices[:, 2] > 0.9, 1].min() > 0.9, "the headboard is at the back"


def test_an_index_and_a_correction_of_the_last_release_keep_their_meaning(tmp_path):
    """0.2.0 turned this TV's sockets to the front, and the artist turned them back."""
    add_box("Cube", (1.1, 0.05, 0.65))
    for step in range(10):
        add_box("Cube", (0.03, 0.04, 0.03), (step / 20 - 0.25, 0.045, 0.2))
    bpy.ops.wm.obj_export(filepath=str(tmp_path / "tv.obj"))
    bpy.context.scene.debara.folder = str(tmp_path)
    library, key = library_of(bpy.context.scene), f"{(tmp_path / 'tv.obj').resolve()}#"
    record = {"key": key, "names": ["tv", ""], "cache": "a.blend", "extent": [1.1, 0.09, 0.65], "category": "tv"}
    write_json(library.cache / f"{digest(1, f'FOLDER:{tmp_path}')}.json", [record | {"scale": 1.0, "quarter_turns": 0}])
    library.correct(key, category="monitor", quarter_turns=2, scale=0.5)
    for _ in ("as it was indexed", "indexed again"):
        assert (library.assets[key].category, library.assets[key].size[0]) == ("monitor", pytest.approx(0.55))
        ops.index_library()
    assert mesh_arrays(mesh_of(library, library.assets[key]))[0][:, 1].mean() > 0, "the sockets are at the back"


@pytest.mark.skipif(bpy.app.version < (5, 2), reason="an asset library cannot be disabled")
def test_a_disabled_asset_library_is_skipped(folder, tmp_path):
    add_box("Sofa", (2, 0.9, 0.8)).asset_mark()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "pack.blend"))
    libraries = bpy.context.preferences.filepaths.asset_libraries
    libraries.new(name="Off", directory=str(folder)).enabled = False
    libraries.new(name="On", directory=str(tmp_path))
    bpy.context.scene.debara.source = "ASSETS"
    ops.index_library()
    for name in ("Off", "On"):
        libraries.remove(libraries[name])
    assert list(assets()) == ["Sofa"]
