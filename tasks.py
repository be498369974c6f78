"""Set up .venv if need be, then run a task in it. Needs only Python 3.11 or 3.13.

python tasks.py demo     furnish a room in Blender; leaves out/demo.blend and out/demo.png
python tasks.py test     run the tests; further arguments go to pytest
python tasks.py lint     ruff, mypy and the import rules
python tasks.py build    build the zip; further arguments go to build.py
python tasks.py weights  train the shipped model from nothing; leaves out/debara.safetensors

Set DEBARA_BPY to 4.2, 4.5 or 5.2 to use that Blender, in an environment of its own.
"""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
from itertools import chain
from pathlib import Path

from debara_blender.torch_builds import TORCH

ROOT = Path(__file__).resolve().parent
# Each Blender's packages and Python. The bpy wheel of 4.2 does not ask for the numpy that this Blender has.
BPY = {"4.2": ("bpy==4.2.* numpy==1.24.*", (3, 11)), "4.5": ("bpy==4.5.18", (3, 11)), "5.2": ("bpy==5.2.*", (3, 13))}
CHOSEN = os.environ.get("DEBARA_BPY")
SCRIPTS = ROOT / (f".venv-{CHOSEN}" if CHOSEN else ".venv") / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")
DEBARA = [PYTHON, "-m", "debara_blender.cli"]
# What the bpy wheel links to, and a server does not have.
LIBRARIES = "libx11-6 libxi6 libxxf86vm1 libxfixes3 libxrender1 libxkbcommon0 libsm6 libgl1 libegl1"
TASKS = {
    "demo": [[PYTHON, "-m", "samples.demo"]],
    "test": [[PYTHON, "-m", "pytest"]],
    "build": [[PYTHON, "build.py"]],
    "weights": [
        [*DEBARA, "corpus", "-o", "out/corpus.jsonl", "--count", "60000"],
        [*DEBARA, "train", "out/corpus.jsonl", "-o", "out/debara.safetensors", "--steps", "12000"],
    ],
    "lint": [
        [PYTHON, "-m", "ruff", "check"],
        [PYTHON, "-m", "ruff", "format", "--check"],
        [PYTHON, "-m", "mypy"],
        [str(SCRIPTS / "lint-imports")],
    ],
}


def run(command: list[str]) -> None:
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def set_up() -> None:
    bpy, python = BPY.get(CHOSEN or ("5.2" if sys.version_info >= (3, 13) else "4.5"), ("", ()))
    if sys.version_info[:2] != python:
        sys.exit("Blender's bpy wheel needs Python 3.11 (bpy 4.2 and 4.5) or 3.13 (bpy 5.2).")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [TORCH, *bpy.split(), *project["dependencies"], *chain(*project["optional-dependencies"].values())]
    receipt = SCRIPTS.parent / "installed.txt"
    if not (receipt.exists() and receipt.read_text().splitlines() == wanted):
        venv.create(SCRIPTS.parent, with_pip=True, symlinks=os.name != "nt")
        run([PYTHON, "-m", "pip", "install", *wanted, "--editable", "."])
        receipt.write_text("\n".join(wanted))
    if subprocess.run([PYTHON, "-c", "import bpy"], timeout=300).returncode:
        if not (shutil.which("apt-get") and os.geteuid() == 0):
            sys.exit(f"bpy does not load. On Debian or Ubuntu, run: sudo apt-get install {LIBRARIES}")
        run(["apt-get", "update"])
        run(["apt-get", "install", "--yes", *LIBRARIES.split()])


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    set_up()
    for step in TASKS[sys.argv[1]]:
        run([*step, *sys.argv[2:]])
