import shutil

import bpy
import pytest
from scene_support import active, everything, exported, named, ops, refused
from support import BOX, WEIGHTS, assert_usable

from debara_blender.blender.assets import examples, styles
from debara_blender.blender.folders import user_folder
from debara_blender.blender.jobs import background
from debara_blender.blender.ui.actions import Modal
from debara_blender.layout.roomfile import parse_room, read_records
from samples.demo import add_flat
from samples.modelling import add_box, add_room


@pytest.fixture(autouse=True)
def no_set_and_no_styles():
    for name in ("rooms", "styles"):
        shutil.rmtree(user_folder() / name, ignore_errors=True)


def test_adding_rooms_changes_nothing_and_counts_each_layout_once(bedroom):
    before = everything()
    ops.add_to_set()
    ops.add_to_set(all_rooms=True)
    (path,) = examples.files()
    assert everything() == before
    assert parse_room(read_records(path)[0]) == exported()
    named("Plant").location.x += 0.05
    ops.add_to_set()
    ops.remove_from_set(room=path.name)
    assert len(examples.files()) == 1 and not path.exists()
    ops.clear_set()
    refused("set is empty", ops.learn_style)


def test_a_scene_with_no_furniture_adds_nothing():
    add_flat()
    refused("no furnished room.*Skipped 'Room 1'", ops.add_to_set, all_rooms=True)


def test_a_folder_is_only_read_and_its_bad_files_are_named(bedroom, tmp_path, capfd):
    script = bpy.data.texts.new("auto.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w')")
    script.use_module = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "generated ü.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "empty.blend"))
    add_room(BOX)
    add_box("Sofa", (2, 0.9, 0.8), (2.5, 3.5, 0))
    (tmp_path / "old").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "old" / "modelled.blend"))
    (tmp_path / "broken.blend").write_bytes(b"BLENDER-v405 cut short")
    files = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    ops.add_folder_to_set(directory=str(tmp_path))
    assert sorted(map(examples.title_of, examples.files())) == ["generated ü: Room 1", "modelled: Room 1"]
    log = capfd.readouterr().out
    assert "Skipped broken.blend" in log and "Skipped empty.blend" in log
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == files


def test_a_style_is_learned_chosen_for_a_room_and_shared(bedroom, tmp_path):
    standard = exported().pieces
    ops.add_to_set()
    ops.learn_style(name="Atelier Ørsted", minutes=0.05)
    refused("already", ops.learn_style, name="atelier ørsted")
    ops.use_style(name="Atelier Ørsted")
    ops.generate(seed=1)
    styled = exported().pieces
    assert_usable(BOX, styled)
    assert styled != standard
    ops.export_style(name="Atelier Ørsted", filepath=str(tmp_path / "Gift.safetensors"))
    ops.delete_style(name="Atelier Ørsted")
    ops.import_style(filepath=str(tmp_path / "Gift.safetensors"))
    for name, pieces in (("Gift", styled), ("Standard", standard)):
        ops.use_style(name=name)
        ops.generate(seed=1)
        assert set(exported().pieces) == set(pieces)


def test_learning_in_the_background_can_be_cancelled_and_outlives_the_file(bedroom, children):
    ops.add_to_set()
    (old := user_folder() / "styles" / "Mine.safetensors").parent.mkdir()
    shutil.copy(WEIGHTS, old)
    ops.learn_style(name="Mine", minutes=0.4, overwrite=True, wait=False)
    refused("running already", ops.learn_style, name="Other")
    assert ops.generate(seed=2) == {"FINISHED"}
    bpy.ops.wm.read_homefile(use_empty=True)
    while not background.jobs["LEARN"].progress.share:
        assert background.tick()
    ops.cancel_task(task="LEARN")
    assert [child.process.poll() is not None for child in children] == [True]
    assert (list(old.parent.iterdir()), old.read_bytes()) == ([old], WEIGHTS.read_bytes())


@pytest.mark.parametrize("name", ["", "../up", "a\\b", "NUL", ".hidden", "standard", "x" * 61])
def test_a_name_is_never_a_path(bedroom, name):
    refused("style's name", ops.learn_style, name=name)


def test_a_file_cannot_point_at_a_model_outside_the_styles(bedroom):
    active().debara.style = str(WEIGHTS.with_suffix(""))
    refused("no style", ops.generate)
    assert not styles.available()


def test_closing_the_folder_browser_is_harmless(bedroom):
    before = everything()
    Modal().cancel(bpy.context)
    assert everything() == before
