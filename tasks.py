"""Set up .venv if need be, then run a task in it. Needs only Python 3.11 or 3.13.

python tasks.py demo     furnish a room in Blender; leaves out/demo.blend and out/demo.png
python tasks.py test     run the tests; further arguments go to pytest
python tasks.py lint     ruff, mypy and the import rules
python tasks.py build    build the zip; further arguments go to build.py
"""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SCRIPTS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")
BPY = {(3, 11): "bpy==4.5.18", (3, 13): "bpy>=5.2,<5.3"}
# What the bpy wheel links to, and a server does not have.
LIBRARIES = "libx11-6 libxi6 libxxf86vm1 libxfixes3 libxrender1 libxkbcommon0 libsm6 libgl1 libegl1"
TASKS = {
    "demo": [[PYTHON, "-m", "samples.demo"]],
    "test": [[PYTHON, "-m", "pytest"]],
    "build": [[PYTHON, "build.py"]],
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
    if sys.version_info[:2] not in BPY:
        sys.exit("Blender's bpy wheel needs Python 3.11 or 3.13. Run this with one of them.")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [
        "torch==2.13.0",
        BPY[sys.version_info[:2]],
        *project["dependencies"],
        *project["optional-dependencies"]["dev"],
    ]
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
