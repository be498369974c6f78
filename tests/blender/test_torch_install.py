"""The install button with the real pip, against an index on the loopback address.

The wheels there are tiny. The one that works only marks its presence, so that the worker still finds the real torch.
"""

import functools
import os
import sys
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import bpy
import pytest
from scene_support import ops, refused

from debara_blender.blender.folders import torch_folder, torch_paths, user_folder
from debara_blender.blender.jobs import background, torch_install
from debara_blender.blender.jobs.client import worker
from debara_blender.blender.jobs.diagnostics import diagnostics
from debara_blender.errors import DebaraError
from debara_blender.torch_builds import Build, builds_for, nvidia_gpu


class Index(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.set()
        if "stalled" in self.path:
            self.server.done.wait(30)
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def offer(tmp_path, monkeypatch, online):
    modules = {
        "working": ("sitecustomize", f"open({str(tmp_path / 'used')!r}, 'a').write('x')"),
        "broken": ("torch", "raise ImportError('libcudart is missing')"),
    }
    for name, (module, source) in modules.items():
        (tmp_path / name).mkdir()
        with zipfile.ZipFile(tmp_path / name / f"{name}-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{module}.py", source)
            wheel.writestr(f"{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
            wheel.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{name}-1.dist-info/RECORD", "")
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Index, directory=tmp_path))
    server.asked, server.done = threading.Event(), threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.delenv("PIP_EXTRA_INDEX_URL", raising=False)

    def offer(*names, size=0.001):
        builds = [Build("CUDA", f"http://127.0.0.1:{server.server_port}/", size, size, name) for name in names]
        monkeypatch.setattr(torch_install, "builds_for", lambda *_: builds)
        return server

    yield offer
    server.done.set()
    server.shutdown()
    server.server_close()
    ops.remove_torch()


def installed():
    return sorted(path.name for path in torch_folder().iterdir())


def test_an_install_is_used_at_once_and_a_failed_one_leaves_it(bedroom, offer, tmp_path, children):
    offer("absent", "working")
    ops.install_torch()
    (tmp_path / "used").unlink()
    ops.generate(seed=2)
    assert (tmp_path / "used").exists()
    assert "(downloaded)" in diagnostics()
    good, process = (torch_paths(), installed()), worker.child.process
    assert len(installed()) == 2

    for name, size, cause in (
        ("absent", 0.001, "installation failed.*No matching distribution"),
        ("broken", 0.001, "does not work here.*libcudart"),
        ("working", 1e9, "GB free"),
    ):
        offer(name, size=size)
        refused(cause, ops.install_torch)
        assert (torch_paths(), installed()) == good

    for interrupt in (
        lambda: ops.cancel_task(task="INSTALL"),
        lambda: children[-1].process.kill(),
        lambda: children[-1].process.stdin.close(),  # as when Blender dies
        lambda: setattr(bpy.context.preferences.system, "use_online_access", False),
    ):
        (server := offer("stalled")).asked.clear()
        ops.install_torch(wait=False)
        assert server.asked.wait(60)
        interrupt()
        while background.is_running("INSTALL"):
            background.tick()
        assert children[-1].process.poll() is not None
        assert (torch_paths(), installed()) == good
    ops.generate(seed=3)
    assert worker.child.process is process
    ops.remove_torch()
    assert (torch_paths(), installed()) == ([], [])


def test_a_torch_that_version_0_2_downloaded_is_used_until_it_is_replaced_or_removed(bedroom, offer, tmp_path):
    home = user_folder() / f"torch-{sys.implementation.cache_tag}"
    (site := home / "0a1b2c3d" / "site").mkdir(parents=True)
    (site / "sitecustomize.py").write_text(f"open({str(tmp_path / 'old')!r}, 'w')")
    (home / "current").write_text("0a1b2c3d")
    worker.reset()
    ops.generate(seed=2)
    assert (tmp_path / "old").exists()
    offer("working")
    ops.install_torch()
    assert torch_paths()[0].exists() and not site.exists()
    ops.remove_torch()
    assert (torch_paths(), list(home.iterdir())) == ([], [])


def test_nothing_is_downloaded_while_blender_is_offline(offer):
    server = offer("working")
    bpy.context.preferences.system.use_online_access = False
    refused("Online access is off", ops.install_torch)
    assert not server.asked.is_set()


@pytest.mark.parametrize(
    ("platform", "gpu", "labels"),
    [
        ("win32", (8.6, 581), ["CUDA 13.0"]),
        ("win32", (6.1, 581), ["CUDA 12.6"]),
        ("linux", (8.9, 550), ["CUDA 12.6"]),
        ("linux", None, ["CPU", "CUDA 13.0"]),
        ("darwin", None, ["CPU"]),
    ],
)
def test_the_build_suits_the_gpu_and_its_driver(platform, gpu, labels):
    assert [build.label for build in builds_for(platform, gpu)] == labels


def test_a_gpu_that_no_build_suits_is_explained():
    with pytest.raises(DebaraError, match="Update its driver"):
        builds_for("win32", (12.0, 572))


@pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
def test_the_button_is_offered_on_an_nvidia_machine_with_a_cpu_torch(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(worker, "facts", {"torch": "2.13.0+cpu", "cuda": None})
    assert not torch_install.would_help()
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho '8.6, 580.82.07'")
    (tmp_path / "nvidia-smi").chmod(0o755)
    assert torch_install.would_help()
    assert nvidia_gpu() == (8.6, 580)
    worker.facts["cuda"] = "13.0"
    assert not torch_install.would_help()
