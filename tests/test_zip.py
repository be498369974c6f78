"""The zip, as an artist gets it: installed into a Blender that has nothing else."""

import importlib.metadata
import json
import os
import subprocess
import sys
import venv
from pathlib import Path

from support import L_FLOOR, assert_usable

from debara_blender.layout.roomfile import parse_room

ROOT = Path(__file__).parents[1]
SESSION = """
import importlib.util, json, os, sys
import bpy
assert not any(map(importlib.util.find_spec, ["torch", "shapely", "safetensors", "debara_blender"]))
archive, floor = sys.argv[1], json.loads(sys.argv[2])
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
try:
    obj = bpy.data.objects.new("Plane", bpy.data.meshes.new("Plane"))
    obj.data.from_pydata([(x, y, 0) for x, y in floor], [], [range(len(floor))])
    bpy.context.scene.collection.objects.link(obj)
    obj.select_set(True)
    ops = bpy.ops.debara
    ops.generate(room_type="BEDROOM", seed=1)
    ops.export_room(filepath="generated.json")
    ops.add_piece(category="bookshelf")
    ops.complete(seed=1)
    ops.export_room(filepath="completed.json")
    ops.lock(object_name="Double Bed")
    bpy.ops.object.select_all(action="SELECT")
    ops.rearrange(strength=1, seed=2)
    ops.export_room(filepath="rearranged.json")
    assert "torch" not in sys.modules
finally:
    bpy.ops.preferences.addon_disable(module="bl_ext.user_default.debara")
"""


def test_the_zip_installs_and_furnishes_an_l_shaped_floor(tmp_path):
    def run(*command, **options):
        subprocess.run(list(map(str, command)), check=True, timeout=600, cwd=tmp_path, **options)

    run(sys.executable, ROOT / "build.py", "--output", tmp_path / "dist")
    (archive,) = (tmp_path / "dist").iterdir()
    venv.create(tmp_path / "blender", symlinks=os.name != "nt")
    python = tmp_path / "blender" / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--quiet",
        "--no-compile",
        f"bpy=={importlib.metadata.version('bpy')}",
    )
    profile = tmp_path / "pro file ü"
    profile.mkdir()
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(profile), "PYTHONPATH": ""}
    run(python, "-c", SESSION, archive, json.dumps(L_FLOOR), env=environment)

    generated, completed, rearranged = (
        parse_room(json.loads((tmp_path / f"{name}.json").read_text()))
        for name in ("generated", "completed", "rearranged")
    )
    for room in (generated, completed, rearranged):
        assert set(room.floor) == set(L_FLOOR)
        assert_usable(room, room.pieces)
    assert len(generated.pieces) > 5
    assert set(generated.pieces) < set(completed.pieces)
    assert len(rearranged.pieces) == len(completed.pieces)
    places = [
        {(piece.category, piece.position, piece.yaw) for piece in room.pieces} for room in (completed, rearranged)
    ]
    assert "double_bed" in {category for category, *_ in places[0] & places[1]}
    assert len(places[0] - places[1]) > 3
