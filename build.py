"""Build the extension's zip, with its libraries, into dist/. Needs `pip install . bpy`."""

import argparse
import email
import importlib.util
import json
import platform
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from debara_blender.torch_builds import PYTORCH_INDEX, TORCH
from debara_blender.wheels import UNUSED_PACKAGES, unpack

ROOT = Path(__file__).resolve().parent
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
# shapely 2.1 is the last to accept the numpy 1.24 of Blender 4.2. numpy itself always comes from Blender.
SHAPELY = "shapely==2.1.2"
SAFETENSORS = "safetensors==0.8.0"
# The first Blender with each Python, and the first that no longer has it.
BLENDERS = {"3.11": ("4.2.0", "5.1.0"), "3.13": ("5.1.0", None)}
COMMAND_LINE_ONLY = ("cli", "evaluation")


@dataclass(frozen=True)
class Platform:
    system: str
    machine: str
    sys_platform: str
    wheel_tags: tuple[str, ...]


PLATFORMS = {
    "linux-x64": Platform("Linux", "x86_64", "linux", ("manylinux_2_28_x86_64", "manylinux2014_x86_64")),
    "windows-x64": Platform("Windows", "AMD64", "win32", ("win_amd64",)),
    "macos-arm64": Platform("Darwin", "arm64", "darwin", ("macosx_14_0_arm64",)),
}


class BuildError(Exception):
    """One zip cannot be made."""


def build(targets: list[str], python: str, slim: bool, folder: Path) -> Path:
    systems = targets[0] if len(targets) == 1 else "any"
    archive = folder / f"debara-{VERSION}-{systems}-py{python}{'-slim' * slim}.zip"
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch, "debara")
        assemble(targets, python, slim, stage)
        # Blender's builder would write the same files, at a compression that takes minutes over torch.
        draft = shutil.make_archive(str(stage), "zip", stage)
        blender_ext("validate", draft)
        folder.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, archive)
    return archive


def assemble(targets: list[str], python: str, slim: bool, stage: Path) -> None:
    """What the zip holds. Blender's own process needs shapely, so only that is left to Blender as a wheel."""
    unwanted = shutil.ignore_patterns("__pycache__", ".*", "*.checkpoint", *COMMAND_LINE_ONLY)
    shutil.copytree(ROOT / "debara_blender", stage, ignore=unwanted)
    shutil.copytree(ROOT / "weights", stage / "weights", ignore=unwanted)
    shutil.copy(ROOT / "LICENSE", stage)
    for target in (PLATFORMS[name] for name in targets):
        fetch_wheels([SHAPELY], target, python, stage / "wheels")
        # On Linux, plain torch is the CUDA build, which is gigabytes.
        torch = [] if slim else [TORCH + "+cpu" * (target.system == "Linux")]
        with tempfile.TemporaryDirectory() as downloads:
            fetch_wheels([SAFETENSORS, *torch], target, python, Path(downloads))
            for wheel in Path(downloads).iterdir():
                unpack(wheel, stage / "site" / target.sys_platform)
    wheels = sorted((stage / "wheels").iterdir())
    (stage / "blender_manifest.toml").write_text(manifest(targets, python, slim, wheels), "utf-8")


def manifest(targets: list[str], python: str, slim: bool, wheels: list[Path]) -> str:
    fields = tomllib.loads((ROOT / "addon_manifest.toml").read_text("utf-8"))
    permissions = fields.pop("permissions")
    fields |= {"version": VERSION, "platforms": targets, "wheels": [f"./wheels/{wheel.name}" for wheel in wheels]}
    first, beyond = BLENDERS[python]
    if not slim:  # Linux distributions pair older Blenders with newer Pythons, and those take the slim zip
        fields["blender_version_min"] = first
    if beyond:
        fields["blender_version_max"] = beyond

    def table(entries: dict[str, object]) -> str:
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in entries.items())

    return f"{table(fields)}\n[permissions]\n{table(permissions)}"


def fetch_wheels(requirements: list[str], target: Platform, python: str, folder: Path) -> None:
    """The wheels and all that they need. pip would judge their conditions by this machine, so it only downloads."""
    markers = {
        "platform_system": target.system,
        "platform_machine": target.machine,
        "sys_platform": target.sys_platform,
        "os_name": "nt" if target.system == "Windows" else "posix",
        "python_version": python,
        "python_full_version": f"{python}.0",
        "extra": "",
    }
    known = {"numpy", *UNUSED_PACKAGES, *(canonicalize_name(Requirement(line).name) for line in requirements)}
    while requirements:
        download(requirements, target, python, folder)
        needs = [need for wheel in sorted(folder.glob("*.whl")) for need in needs_of(wheel)]
        new = {canonicalize_name(n.name): n for n in needs if not n.marker or n.marker.evaluate(markers)}
        requirements = [f"{name}{need.specifier}" for name, need in new.items() if name not in known]
        known |= new.keys()


def download(requirements: list[str], target: Platform, python: str, folder: Path) -> None:
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    command += [f"--dest={folder}", f"--python-version={python}", *(f"--platform={tag}" for tag in target.wheel_tags)]
    result = subprocess.run([*command, *requirements], capture_output=True, text=True)
    if result.returncode and any(line.endswith("+cpu") for line in requirements):
        index = [f"--extra-index-url={PYTORCH_INDEX}cpu", "--retries=1"]
        result = subprocess.run([*command, *requirements, *index], capture_output=True, text=True)
    if result.returncode:
        what = f"{', '.join(requirements)} for {target.system}, Python {python}"
        raise BuildError(f"Cannot get {what}:\n{result.stderr[-900:]}")


def needs_of(wheel: Path) -> list[Requirement]:
    with zipfile.ZipFile(wheel) as archive:
        name = next(n for n in archive.namelist() if n.endswith(".dist-info/METADATA") and n.count("/") == 1)
        return [Requirement(line) for line in email.message_from_bytes(archive.read(name)).get_all("Requires-Dist", [])]


def blender_ext(*arguments: str) -> None:
    """Run Blender's own tool for extensions, which the bpy wheel carries."""
    spec = importlib.util.find_spec("bpy")
    if not (spec and spec.origin):
        sys.exit("build.py needs Blender's validator. Run: pip install bpy")
    tool = next(Path(spec.origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))
    result = subprocess.run([sys.executable, str(tool), *arguments], capture_output=True, text=True)
    if result.returncode:
        raise BuildError(f"Blender could not {arguments[0]} the extension:\n{result.stdout}{result.stderr}")


def main() -> None:
    here = next(
        (n for n, p in PLATFORMS.items() if (p.system, p.machine) == (platform.system(), platform.machine())), None
    )
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", choices=PLATFORMS, default=here)
    parser.add_argument("--python", choices=BLENDERS, default="3.13" if sys.version_info >= (3, 13) else "3.11")
    parser.add_argument("--slim", action="store_true", help="leave torch out; the extension can download it")
    parser.add_argument("--all", action="store_true", help="every system and Python, and a slim zip for each Python")
    parser.add_argument("--output", type=Path, default=ROOT / "dist", metavar="FOLDER")
    options = parser.parse_args()
    if options.all:
        zips = [(list(PLATFORMS), python, True) for python in BLENDERS]
        zips += [([target], python, False) for target in PLATFORMS for python in BLENDERS]
    elif options.platform:
        zips = [([options.platform], options.python, options.slim)]
    else:
        parser.error("there is no zip for this machine; give --platform or --all")
    failures = []
    for targets, python, slim in zips:
        try:
            print(build(targets, python, slim, options.output), flush=True)
        except BuildError as error:
            failures.append(str(error))
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
