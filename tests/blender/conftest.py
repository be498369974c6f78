import os
import tempfile

os.environ["BLENDER_USER_RESOURCES"] = tempfile.mkdtemp()  # before bpy reads it

import bpy
import pytest

import debara_blender


@pytest.fixture(scope="session", autouse=True)
def extension():
    debara_blender.register()
    yield
    debara_blender.unregister()  # or bpy hangs at exit


@pytest.fixture(autouse=True)
def empty_scene(extension):
    bpy.ops.wm.read_homefile(use_empty=True)
