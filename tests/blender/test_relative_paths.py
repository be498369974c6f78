import warnings

import bpy
from scene_support import ops
from support import WEIGHTS


def test_operators_take_paths_relative_to_the_blend_file_without_a_warning(bedroom, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    (tmp_path / "Sent.safetensors").write_bytes(WEIGHTS.read_bytes())
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ops.export_room(filepath="//room.json")
        ops.import_room(filepath="//room.json")
        ops.import_style(filepath="//Sent.safetensors")
        ops.export_style(name="Sent", filepath="//back.safetensors")
        ops.add_folder_to_set(directory="//")
    ops.delete_style(name="Sent")
    ops.clear_set()
    assert [str(each.message) for each in caught if "relative" in str(each.message)] == []
    assert (tmp_path / "back.safetensors").exists()
