"""Each mishap ends with a clear message, an unchanged scene, and a next click that works."""

import os
import signal
import threading
from types import SimpleNamespace

import bpy
import pytest
from safetensors.numpy import save_file
from scene_support import active, everything, ops, refused, select
from support import BOX, WEIGHTS

import debara_blender
from debara_blender.blender.commands import exchange, furnish, variations
from debara_blender.blender.folders import user_folder
from debara_blender.blender.jobs import client, processes, torch_install
from debara_blender.blender.jobs.client import worker
from debara_blender.blender.jobs.diagnostics import diagnostics
from debara_blender.blender.jobs.job import Job
from debara_blender.blender.scene import pieces, posing
from debara_blender.blender.store import ownership
from debara_blender.blender.ui.actions import LayoutAction
from debara_blender.blender.ui.operators.layouts import DEBARA_OT_furnish_all
from debara_blender.errors import DebaraError
from debara_blender.layout.roomfile import room_record, write_records
from debara_blender.training.corpus.rooms import make_room
from samples.demo import add_flat
from samples.modelling import add_room

needs_signals = pytest.mark.skipif(os.name == "nt", reason="stops a process with a signal")
WINDOWS_WITHOUT_RUNTIME = """
import types
from debara_blender import system
system.sys, system.RUNTIME_LIBRARIES = types.SimpleNamespace(platform="win32"), ["absent.dll"]
"""


@pytest.fixture(autouse=True)
def the_next_click_works(empty_scene):
    yield
    assert ops.generate(seed=9) == {"FINISHED"}


@pytest.fixture
def planted(tmp_path):
    """Put a module first on the next worker's path."""

    def plant(name, source):
        (tmp_path / f"{name}.py").write_text(source)
        patch.setattr(client, "search_paths", lambda _: [tmp_path])
        worker.reset()

    with pytest.MonkeyPatch.context() as patch:
        yield plant
    worker.reset()


@needs_signals
def test_a_worker_killed_in_mid_call(bedroom):
    worker.child.process.send_signal(signal.SIGSTOP)
    threading.Timer(0.5, worker.child.process.kill).start()
    refused("layout process stopped", ops.generate)


def test_a_worker_that_died_between_clicks_is_replaced_without_a_word(bedroom):
    worker.child.process.kill()
    worker.child.process.wait()
    assert ops.generate(seed=2) == {"FINISHED"}


@needs_signals
def test_a_hung_worker(bedroom):
    process = worker.child.process
    process.send_signal(signal.SIGSTOP)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "CALL_SECONDS", 0.2)
        refused("did not answer", ops.generate)
        assert process.poll() is not None
        patch.setattr(processes, "SEND_SECONDS", 0.2)
        with processes.Child("helper", "language") as child, pytest.raises(DebaraError, match="did not answer"):
            child.process.send_signal(signal.SIGSTOP)
            child.send(words="more than a pipe holds" * 10**5)


def test_a_worker_that_never_starts(planted):
    add_room(BOX)
    planted("torch", "import time; time.sleep(999)")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "START_SECONDS", 1)
        refused("did not start in time", ops.generate)


def test_a_worker_that_prints_noise(planted):
    noise = """
import os, threading, time
os.write(1, b'{"device": broken\\n\\xff\\xfe no newline')
def chatter():
    while True:
        os.write(1, b'{"error": "noise"}\\n'); os.write(2, b"x" * 9999); time.sleep(0.02)
threading.Thread(target=chatter, daemon=True).start()
"""
    add_room(BOX)
    planted("sitecustomize", noise)
    assert ops.generate(seed=1) == {"FINISHED"}


@pytest.mark.parametrize(
    ("module", "source", "cause"),
    [
        ("sitecustomize", "import sys; sys.modules['torch'] = None", "PyTorch is not installed. Click Install"),
        ("torch", "raise OSError('WinError 1114: c10.dll')", r"could not be loaded \(WinError 1114"),
        ("torch", "import os; os.write(2, b'Illegal instruction'); os._exit(132)", r"stopped \(Illegal instruction"),
    ],
    ids=["missing", "failing", "crashing"],
)
def test_torch_that_does_not_load(planted, module, source, cause):
    add_room(BOX)
    planted(module, source)
    refused(cause, ops.generate)
    assert worker.facts["lacks_torch"]
    assert worker.facts["error"] in diagnostics()


@pytest.mark.parametrize(
    ("system", "cause"),
    [
        ("import platform; platform.mac_ver = lambda: ('13.6.1', (), 'arm64')", "needs macOS 14.*is macOS 13.6.1"),
        (WINDOWS_WITHOUT_RUNTIME, r"Visual C\+\+ Redistributable.*absent.dll"),
    ],
    ids=["macos", "windows"],
)
@pytest.mark.parametrize(
    "torch", ["raise OSError('cannot load')", "import os; os._exit(134)"], ids=["fails", "crashes"]
)
def test_a_system_that_torch_cannot_run_on_is_named_and_offered_no_download(planted, online, system, cause, torch):
    add_room(BOX)
    planted("sitecustomize", system)
    planted("torch", torch)
    refused(cause, ops.generate)
    assert "Install PyTorch" not in worker.facts["error"]
    assert not torch_install.would_help()
    refused(cause, ops.install_torch)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: path.write_bytes(WEIGHTS.read_bytes()[:99_999]), "cut short"),
        (lambda path: save_file({}, path, {"format": "pt"}), "not a DeBaRA model"),
        (lambda path: save_file({}, path, {"format": "debara", "version": "2"}), "newer DeBaRA"),
    ],
    ids=["short", "foreign", "newer"],
)
def test_unusable_weights(bedroom, tmp_path, write, cause):
    write(tmp_path / "Bad.safetensors")
    refused(cause, ops.import_style, filepath=str(tmp_path / "Bad.safetensors"))
    (user_folder() / "styles").mkdir(parents=True, exist_ok=True)
    write(placed := user_folder() / "styles" / "Bad.safetensors")
    ops.use_style(name="Bad")
    refused(cause, ops.generate)
    placed.unlink()
    refused("no style 'Bad' on this computer", ops.generate)
    ops.use_style()


def half_done():
    """Furnish All as a click runs it, stopped between two of its steps."""
    job = Job(DEBARA_OT_furnish_all.steps(SimpleNamespace(seed=0), bpy.context), bpy.context.scene)
    while "3 of 3" not in job.progress.text:
        assert job.advance()
    return job


def test_esc_during_a_job():
    add_flat()
    before = everything()
    half_done().abandon()
    assert everything() == before


@pytest.mark.parametrize("upheaval", ["undo", "redo", "open", "delete"])
def test_the_scene_changes_under_a_job(tmp_path, upheaval):
    add_flat()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "other.blend"), copy=True)
    bpy.ops.ed.undo_push()
    ops.find_rooms("EXEC_DEFAULT", True)
    if upheaval == "redo":
        bpy.ops.ed.undo()
    job = half_done()
    at_work = job.progress.text.rpartition(": ")[2]
    {
        "undo": bpy.ops.ed.undo,
        "redo": bpy.ops.ed.redo,
        "open": lambda: bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "other.blend")),
        "delete": lambda: bpy.data.collections.remove(bpy.data.collections[at_work]),
    }[upheaval]()
    before = everything()
    with pytest.raises(DebaraError, match=f"no room '{at_work}'" if upheaval == "delete" else "undone or replaced"):
        job.advance()
    assert everything() == before


def test_the_room_is_deleted_while_the_worker_starts(bedroom):
    worker.stop()
    job = Job(LayoutAction().steps(bpy.context), bpy.context.scene)
    assert job.advance()
    assert "starting" in job.progress.text
    bpy.data.batch_remove([*active().objects, active()])
    before = everything()
    with pytest.raises(DebaraError, match="room was deleted"):
        job.advance()
    assert everything() == before


def test_disabling_ends_the_job_and_the_worker_and_enabling_finds_the_rooms():
    add_flat()
    ops.generate(seed=1)
    before, process = everything(), worker.child.process
    job = Job(DEBARA_OT_furnish_all.steps(SimpleNamespace(seed=0), bpy.context), bpy.context.scene)
    job.advance()
    job.at_end.callback((status := ["Furnishing"]).clear)
    debara_blender.unregister()
    assert process.poll() is not None
    assert not status
    debara_blender.register()
    with pytest.raises(DebaraError, match="stopped"):
        job.advance()
    assert everything() == before


@pytest.mark.parametrize(
    ("owner", "function", "calls", "click"),
    [
        (pieces.Maker, "make", 3, lambda: ops.generate(seed=2)),
        (ownership, "stamp", 0, lambda: ops.generate(seed=2)),
        (furnish, "write_list", 0, lambda: ops.generate(seed=2, room_type="OFFICE")),
        (variations, "_keep", 0, lambda: ops.complete(seed=2)),
        (pieces.Maker, "make", 2, lambda: ops.variation(step=1)),
        (posing, "_set_pose", 2, lambda: ops.rearrange(seed=2)),
        (variations, "_keep", 0, lambda: ops.rearrange(seed=2)),
        (ownership, "stamp", 0, lambda: ops.display(display="BOXES", palette="SLATE")),
    ],
)
def test_an_error_halfway_through_writing(bedroom, owner, function, calls, click):
    select(*active().objects)
    ops.read_room()
    real, budget = getattr(owner, function), [True] * calls
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, function, lambda *given, **more: budget.pop() and real(*given, **more))
        refused("IndexError.*changed nothing", click)
    assert len(ownership.untouched(active())) == 5
    assert "IndexError" in diagnostics()


def test_an_error_in_the_last_room_or_late_in_an_import(tmp_path):
    add_flat()
    write_records(tmp_path / "room.json", [room_record(make_room(8, 1))])
    real, budget = furnish.generate, [True] * 2
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(furnish, "generate", lambda *given: budget.pop() and real(*given))
        patch.setattr(exchange, "write_list", None)
        refused("changed nothing", ops.furnish_all)
        refused("changed nothing", ops.import_room, filepath=str(tmp_path / "room.json"))
