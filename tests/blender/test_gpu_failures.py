"""However a GPU fails, the CPU does the work. The GPU is played by a module planted in the helper process."""

import shutil

import bpy
import pytest
from scene_support import exported, ops
from support import BOX, assert_usable

from debara_blender.blender.assets import examples, styles
from debara_blender.blender.jobs import client
from debara_blender.blender.jobs.client import worker
from samples.modelling import add_room

GPU = """
import os, time, torch
from debara_blender.model.denoiser import Denoiser
def fail(*_):
    {failure}
def moved(module, device, move=torch.nn.Module.to):
    if device.type == "cpu":
        return move(module, device)
    {on_moving}
    return module
torch.backends.cuda.is_built = torch.cuda.is_available = lambda: True
torch.nn.Module.to = moved
{more}
"""
WHEN = {
    "probed": {"on_moving": "", "more": "torch.cuda.is_available = fail"},
    "loading": {"on_moving": "fail()", "more": ""},
    # The worker's own trial has no bed.
    "working": {
        "on_moving": "Denoiser.numbers = lambda self, names, numbers=Denoiser.numbers: "
        "fail() if 'double_bed' in names else numbers(self, names)",
        "more": "",
    },
}
CRASH, HANG = "os._exit(139)", "time.sleep(999)"


@pytest.fixture
def gpu(tmp_path, monkeypatch):
    def plant(owner, when, failure):
        (tmp_path / "sitecustomize.py").write_text(GPU.format(failure=failure, **WHEN[when]))
        monkeypatch.setattr(owner, "search_paths", lambda *_: [tmp_path])
        if owner is client:
            worker.reset()

    yield plant
    if worker.device == "cpu" or client.search_paths() == [tmp_path]:
        worker.reset()


@pytest.fixture
def preferences():
    addons = bpy.context.preferences.addons
    addon = addons.new()
    addon.module = "debara_blender"
    yield addon.preferences
    addons.remove(addon)
    worker.reset()


@pytest.mark.parametrize(
    ("when", "failure", "limit", "cause"),
    [
        ("loading", "raise torch.OutOfMemoryError('CUDA out of memory')", None, "ran out of memory"),
        ("probed", CRASH, None, "crashed or hung"),
        ("loading", HANG, "GPU_START_SECONDS", "crashed or hung"),
        ("working", CRASH, None, "crashed or hung"),
        ("working", HANG, "CALL_SECONDS", "crashed or hung"),
    ],
)
def test_the_same_click_is_answered_by_the_cpu(gpu, monkeypatch, capfd, when, failure, limit, cause):
    add_room(BOX)
    ops.add_piece(category="double_bed")
    gpu(client, when, failure)
    if limit:
        monkeypatch.setattr(client, limit, 3)
    ops.generate(seed=1)
    assert f"The GPU {cause}, so the CPU does the work" in capfd.readouterr().out
    assert worker.facts["device"] == "cpu"
    assert_usable(BOX, exported().pieces)
    ops.generate(seed=2)
    assert "GPU" not in capfd.readouterr().out


@pytest.mark.parametrize(
    ("when", "failure", "cause"),
    [
        ("loading", "raise TypeError('no float64')", "failed (no float64)"),
        ("probed", CRASH, "crashed or hung"),
        ("loading", HANG, "crashed or hung"),
    ],
)
def test_a_style_is_learned_by_the_cpu(bedroom, gpu, monkeypatch, capfd, when, failure, cause):
    ops.add_to_set()
    gpu(styles, when, failure)
    if failure == HANG:
        monkeypatch.setattr(styles, "QUIET_SECONDS", 1)
    ops.learn_style(name="Fallen", minutes=0.01)
    assert f"The GPU {cause}, so the CPU did the work" in capfd.readouterr().out
    ops.use_style(name="Fallen")
    ops.generate(seed=2)
    ops.delete_style(name="Fallen")
    shutil.rmtree(examples.folder())


def test_the_preference_chooses_the_device_at_once(preferences, gpu, capfd):
    add_room(BOX)
    gpu(client, "working", CRASH)
    ops.add_piece(category="sofa")
    for choice, device in (("CPU", "cpu"), ("GPU", "cuda")):
        preferences.device = choice
        ops.generate(seed=1)
        assert worker.facts["device"] == device
    assert "GPU" not in capfd.readouterr().out
