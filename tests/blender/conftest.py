import os
import tempfile

os.environ["BLENDER_USER_RESOURCES"] = tempfile.mkdtemp()  # before bpy reads it

import bpy
import pytest
from scene_support import ops, want
from support import BOX

import debara_blender
from debara_blender.blender.jobs.processes import Child
from samples.modelling import add_room


@pytest.fixture(scope="session", autouse=True)
def extension():
    debara_blender.register()
    yield
    debara_blender.unregister()  # or bpy hangs at exit


@pytest.fixture(autouse=True)
def empty_scene(extension):
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture
def bedroom(empty_scene):
    add_room(BOX)
    want(double_bed=1, nightstand=2, wardrobe=1, plant=1)
    ops.generate(seed=1)


@pytest.fixture
def children(monkeypatch):
    """The helper processes that are started from now on."""
    started, start = [], Child.__init__
    monkeypatch.setattr(Child, "__init__", lambda *given, **more: started.append(given[0]) or start(*given, **more))
    return started


@pytest.fixture
def online():
    bpy.context.preferences.system.use_online_access = True
    yield
    bpy.context.preferences.system.use_online_access = False
