"""Windows stops at 260 characters. Both ways of installing are measured here, on the real wheels for Windows."""

import zipfile
from pathlib import Path, PureWindowsPath

import bpy
import pytest

import build
from debara_blender.blender import folders
from debara_blender.blender.jobs import torch_install
from debara_blender.blender.jobs.processes import Child
from debara_blender.torch_builds import Build

LIMIT = 260
EXTENSIONS = PureWindowsPath("C:/Users", "u" * 20, "AppData/Roaming/Blender Foundation/Blender/4.5/extensions")
# Python writes the compiled file under a name that ends in an address, and then renames it.
COMPILED = "__pycache__/{}.cpython-311.pyc." + "9" * 14
# Notes every path that the process makes, however soon it is deleted.
SPY = """
import os, sys
log = open({log!r}, "w", buffering=1)
def note(event, arguments):
    if event in ("open", "os.mkdir", "os.rename"):
        for path in arguments[:2]:
            if isinstance(path, (str, os.PathLike)):
                print(path, file=log)
sys.addaudithook(note)
"""


def longest(root, paths):
    compiled = [path.parent / COMPILED.format(path.stem) for path in paths if path.suffix == ".py"]
    return max((str(root / path) for path in (*paths, *compiled)), key=len)


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    build.fetch_wheels([build.TORCH, build.SAFETENSORS, build.SHAPELY], build.PLATFORMS["windows-x64"], "3.11", folder)
    return folder


@pytest.fixture
def only_those_wheels(wheels, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", wheels.as_uri())


def test_the_zip(only_those_wheels, wheels, tmp_path):
    build.assemble(["windows-x64"], "3.11", False, stage := tmp_path / "stage")
    own = [path.relative_to(stage) for path in stage.rglob("*")]
    shared = [Path(name) for wheel in stage.glob("wheels/*") for name in zipfile.ZipFile(wheel).namelist()]
    assert Path("site/win32/torch/lib/torch_cpu.dll") in own
    for path in (
        longest(EXTENSIONS / "user_default/debara@", own),  # as Blender names it while it unpacks
        longest(EXTENSIONS / ".local/lib/python3.11/site-packages", shared),
    ):
        print(len(path), path)
        assert len(path) < LIMIT

    carried = {path.parent.name.split("-")[0]: path.read_bytes() for path in stage.glob("site/win32/*/LICENSES.txt")}
    assert carried.keys() == {"mpmath", "safetensors", "sympy", "torch", "typing_extensions"}
    assert all(carried.values())
    with zipfile.ZipFile(next(wheels.glob("torch-*"))) as torch:
        licences = [name for name in torch.namelist() if "/licenses/" in name]
        assert licences and all(torch.read(name) in carried["torch"] for name in licences)


def test_install_pytorch(only_those_wheels, wheels, tmp_path, monkeypatch, online):
    home, log = tmp_path / "home", tmp_path / "paths.txt"
    monkeypatch.setattr(folders, "EXTENSION", "bl_ext.user_default.debara")
    monkeypatch.setattr(bpy.utils, "extension_path_user", lambda _: home)
    (tmp_path / "sitecustomize.py").write_text(SPY.format(log=str(log)))
    monkeypatch.setattr(torch_install, "Child", lambda title, module: Child(title, module, [tmp_path]))
    # pip would judge torch's needs by this machine, so they are listed for it.
    (needs := tmp_path / "needs.txt").write_text("\n".join(wheel.as_uri() for wheel in wheels.iterdir()))
    for name, value in {"PLATFORM": "win_amd64", "PYTHON_VERSION": "3.11", "NO_DEPS": 1, "REQUIREMENT": needs}.items():
        monkeypatch.setenv(f"PIP_{name}", str(value))

    steps = torch_install.install([Build("CPU", None, 0.15, 0.6)])
    while not next(steps)[0].startswith("Trying"):
        pass
    steps.close()
    made = [Path(line).relative_to(home) for line in log.read_text().splitlines() if line.startswith(str(home))]
    assert {"scratch", "torch_cpu.dll", "sympy"} <= {part for path in made for part in path.parts}
    path = longest(EXTENSIONS / ".user/user_default/debara", made)
    print(len(path), path)
    assert len(path) < LIMIT
