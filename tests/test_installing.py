"""The product as people get it: the zip in a Blender that has nothing else, the wheel, and a git URL."""

import importlib.metadata
import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import time
import venv
import zipfile
from pathlib import Path

import psutil
import pytest
from support import L_FLOOR, assert_usable

import build
from debara_blender.layout.roomfile import parse_room

ROOT = Path(__file__).parents[1]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
INSTALL = """
assert not any(map(importlib.util.find_spec, ["torch", "shapely", "safetensors", "debara_blender"]))
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
if sys.argv[1].endswith("slim.zip"):
    bpy.context.preferences.system.use_online_access = True
    bpy.ops.debara.install_torch()
"""
# This full zip can be built only where PyTorch's own index is in reach, so the slim one and its button stand in.
SLIM = ["--slim"] * (sys.platform == "linux" and sys.version_info >= (3, 13))
FLOOR = f"""
bpy.ops.preferences.addon_enable(module="bl_ext.user_default.debara")
obj = bpy.data.objects.new("Plane", bpy.data.meshes.new("Plane"))
obj.data.from_pydata([(x, y, 0) for x, y in {L_FLOOR}], [], [range({len(L_FLOOR)})])
bpy.context.scene.collection.objects.link(obj)
obj.select_set(True)
ops = bpy.ops.debara
ops.generate(room_type="BEDROOM", seed=1)
"""
NEIGHBOUR = """
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
import torch
assert torch.OWNER == "neighbour"
del sys.modules["torch"]
"""
FURNISH = """
ops.export_room(filepath="generated.json")
ops.add_piece(category="bookshelf")
ops.complete(seed=1)
ops.export_room(filepath="completed.json")
ops.lock(object_name="Double Bed")
bpy.ops.object.select_all(action="SELECT")
ops.rearrange(strength=1, seed=2)
ops.export_room(filepath="rearranged.json")
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("furnished.blend"))
assert "torch" not in sys.modules
"""
# A run saves its first checkpoint after a minute, which is too long to wait for.
RESUME = """
import subprocess
folders = sys.modules["bl_ext.user_default.debara.blender.folders"]
paths = os.pathsep.join(map(str, [*folders.search_paths(), folders.CARRIED.parents[2], *sys.path]))
subprocess.run([sys.executable, "-c", sys.argv[1]], env=os.environ | {"PYTHONPATH": paths}, check=True)
"""
RESUMING = """
import contextlib, pathlib, torch
from debara.model.storage import load_model
from debara.training import fine_tuning, run
from debara.training.corpus.rooms import make_room
run.CHECKPOINT_SECONDS, output = 0, pathlib.Path("resumed.safetensors")
def tune(report):
    settings = run.Budget(steps=2), fine_tuning.FINE_TUNING, torch.device("cpu"), report
    fine_tuning.fine_tune(load_model(), [make_room(1, 1, "bedroom")], output, *settings)
with contextlib.suppress(SystemExit):
    tune(lambda *_: exit())
steps = []
tune(lambda *step: steps.append(step))
assert len(steps) == 1 and output.exists()
"""
RENDER = """
bpy.ops.wm.open_mainfile(filepath=os.path.abspath("furnished.blend"))
assert not hasattr(bpy.types.Object, "debara") and not bpy.data.libraries
scene = bpy.context.scene
scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
scene.collection.objects.link(scene.camera)
scene.camera.location = 3, 2.7, 10
bpy.data.objects["Plane"].hide_render = scene.render.film_transparent = True
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
scene.render.resolution_x = scene.render.resolution_y = 48
scene.render.filepath = os.path.abspath("render.png")
bpy.ops.render.render(write_still=True)
alpha = bpy.data.images.load(scene.render.filepath).pixels[:][3::4]
assert 0.06 < sum(alpha) / len(alpha) < 0.5
"""


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, timeout=600, **options)


def new_python(folder, *packages):
    venv.create(folder, symlinks=os.name != "nt")
    run(
        sys.executable, "-m", "pip", "--python", folder / SCRIPTS / "python", "install", "-q", "--no-compile", *packages
    )
    return folder / SCRIPTS / "python"


@pytest.fixture(scope="module")
def blender(tmp_path_factory):
    """Starts a script in a Blender whose profile has the zip, in a folder with an odd name that cannot be written."""
    home = tmp_path_factory.mktemp("zip")
    run(sys.executable, ROOT / "build.py", *SLIM, "--output", home / "dist")
    python = new_python(home / "blender", f"bpy=={importlib.metadata.version('bpy')}")
    (profile := home / "pro file ü 部屋 комната").mkdir()

    def start(script, *arguments, cwd=home, profile=profile, **pipes):
        opening = "import importlib.util, os, sys, bpy\nbpy.ops.wm.read_homefile(use_empty=True)"
        # bpy can hang at exit, after a failure too.
        hook = "sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))"
        environment = os.environ | {"BLENDER_USER_RESOURCES": str(profile), "PYTHONPATH": ""}
        command = [python, "-c", "\n".join([opening, hook, script, "os._exit(0)"]), *arguments]
        return subprocess.Popen(command, cwd=cwd, env=environment, **pipes)

    assert start(INSTALL, *(home / "dist").iterdir()).wait(600) == 0
    extension = profile / "extensions" / "user_default" / "debara"
    contents = {path: path.stat().st_mtime_ns for path in extension.rglob("*") if path.is_file()}
    for path in (extension, *extension.rglob("*")):
        path.chmod(path.stat().st_mode & ~stat.S_IWUSR)
    yield start
    for path in (extension, *extension.rglob("*")):
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
    # Permissions do not bind root, so it is also checked that nothing was written.
    now = {path: path.stat().st_mtime_ns for path in extension.rglob("*") if path.is_file()}
    assert {path for path, _ in now.items() ^ contents.items() if path.suffix != ".pyc"} == set()


def test_a_style_is_learned_and_used_with_only_what_is_carried(blender):
    learning = """
ops.add_to_set()
ops.learn_style(name="Mine", minutes=0.01)
ops.use_style(name="Mine")
ops.generate(seed=2)
"""
    assert blender(FLOOR + learning + RESUME, RESUMING).wait(600) == 0


def test_two_blenders_furnish_at_once_and_the_file_renders_without_the_extension(blender, tmp_path):
    for folder in (folders := [tmp_path / "one", tmp_path / "два 二"]):
        folder.mkdir()
    assert [each.wait(600) for each in [blender(FLOOR + FURNISH, cwd=folder) for folder in folders]] == [0, 0]
    generated, completed, rearranged = (
        parse_room(json.loads((folders[0] / f"{name}.json").read_text()))
        for name in ("generated", "completed", "rearranged")
    )
    assert rearranged == parse_room(json.loads((folders[1] / "rearranged.json").read_text()))
    for room in (generated, completed, rearranged):
        assert set(room.floor) == set(L_FLOOR)
        assert_usable(room, room.pieces)
    assert len(generated.pieces) > 5
    assert set(generated.pieces) < set(completed.pieces)
    assert len(rearranged.pieces) == len(completed.pieces)
    before, after = ({(p.category, p.position, p.yaw) for p in room.pieces} for room in (completed, rearranged))
    assert "double_bed" in {category for category, *_ in before & after}
    assert len(before - after) > 3
    assert blender(RENDER, cwd=folders[1], profile=tmp_path).wait(600) == 0


@pytest.mark.parametrize("ending", ["quit", "kill"])
def test_no_process_outlives_blender_even_while_it_trains(blender, ending):
    learning = f"""
ops.add_to_set()
ops.learn_style(name="{ending}", minutes=0.3, wait=False)
background = sys.modules["bl_ext.user_default.debara.blender.jobs.background"]
while not background.jobs["LEARN"].progress.share:
    assert background.tick(), background.failures
print("training", os.getpid(), flush=True)
input()
"""
    with blender(FLOOR + learning, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        parent = psutil.Process(int(next(line for line in process.stdout if line.startswith("training")).split()[1]))
        helpers = parent.children(recursive=True)
        assert {"engine.worker", "training.learner"} == {
            each.cmdline()[-1].split(".", 1)[1] for each in helpers if "-m" in each.cmdline()
        }
        parent.kill() if ending == "kill" else process.communicate("\n", 60)
    deadline = time.monotonic() + 8
    while helpers and time.monotonic() < deadline:
        helpers = [each for each in psutil.wait_procs(helpers, 0.1)[1] if each.status() != psutil.STATUS_ZOMBIE]
    assert not helpers


@pytest.mark.parametrize("version", ["1.0", "99.0"])
def test_another_extension_keeps_its_torch_and_we_keep_ours(blender, tmp_path, version):
    """Of the wheels that it is given, Blender keeps the highest version for all extensions."""
    wheel = tmp_path / f"torch-{version}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("torch/__init__.py", "OWNER = 'neighbour'")
        archive.writestr(f"torch-{version}.dist-info/RECORD", "torch/__init__.py,,")
    manifest = (ROOT / "addon_manifest.toml").read_text("utf-8").replace('"debara"', '"neighbour"')
    with zipfile.ZipFile(tmp_path / "neighbour.zip", "w") as archive:
        archive.write(wheel, wheel.name)
        archive.writestr("__init__.py", "def register(): pass\ndef unregister(): pass")
        archive.writestr("blender_manifest.toml", f'version = "1.0.0"\nwheels = ["./{wheel.name}"]\n{manifest}')
    removal = """
repository = bpy.context.preferences.extensions.repos["User Default"].directory
bpy.ops.extensions.package_uninstall(repo_directory=repository, pkg_id="neighbour")
"""
    enabling = 'bpy.ops.preferences.addon_enable(module="bl_ext.user_default.debara")'
    assert blender(enabling + NEIGHBOUR + FLOOR + removal, tmp_path / "neighbour.zip").wait(600) == 0


def test_the_slim_zip_is_small_and_has_the_libraries_of_each_system(tmp_path):
    archive = build.build(list(build.PLATFORMS), "3.13", True, tmp_path)
    names = zipfile.ZipFile(archive).namelist()
    wheels = [name for name in names if name.endswith(".whl")]
    assert len(wheels) == 3 and all(name.startswith("wheels/shapely-2.1.2-cp313") for name in wheels)
    for system, magic in {"linux": b"\x7fELF", "win32": b"MZ", "darwin": b"\xcf\xfa\xed\xfe"}.items():
        (library,) = (name for name in names if name.startswith(f"site/{system}/safetensors/_safetensors_rust"))
        assert zipfile.ZipFile(archive).read(library).startswith(magic)
    assert archive.stat().st_size < 30e6


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_command_works_outside_the_checkout(tmp_path, source):
    copy = tmp_path / "source"
    for name in ("debara_blender", "weights"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    if source == "git":
        for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -q -m test"):
            run("git", *command.split(), cwd=copy)
        package = f"git+{copy.as_uri()}"
    else:
        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path / "dist", copy)
        (package,) = (tmp_path / "dist").iterdir()
    python = new_python(tmp_path / "env", "--no-deps", package)
    shutil.rmtree(copy / "weights")
    # The libraries are borrowed, which saves a second torch. The checkout's editable install does not come along.
    (next((tmp_path / "env").rglob("site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (tmp_path / "in.json").write_text(json.dumps({"floor": L_FLOOR, "room_type": "living_room"}))
    run(python.with_name("debara"), "generate", "in.json", "-o", "out.json", "--plot", "out.png", cwd=tmp_path)
    room = parse_room(json.loads((tmp_path / "out.json").read_text()))
    assert_usable(room, room.pieces)
