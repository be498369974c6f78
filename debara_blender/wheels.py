"""Unpacking wheels into a folder of the extension's own, less what the worker and the learner never load.

pip would unpack headers and licences whose paths Windows cannot hold, and Blender shares its wheels among extensions.
"""

import re
import zipfile
from fnmatch import fnmatchcase
from pathlib import Path

# torch asks for these in order to compile, export or run on many machines.
UNUSED_PACKAGES = {"filelock", "fsspec", "jinja2", "markupsafe", "networkx", "setuptools", "triton"}
UNUSED_FILES = (
    "*.a",
    "*.data/*",
    "*.dist-info/*",
    "*.lib",
    "*.pyi",
    "*/include/*",
    "mpmath/tests/*",
    "sympy/*/benchmarks/*",
    "sympy/*/tests/*",
    "torch/_functorch/_activation_checkpointing/remat_*",
    "torch/_inductor/codegen/*",
    "torch/_inductor/kernel/*",
    "torch/ao/pruning/*",
    "torch/bin/*",
    "torch/lib/*_test.so",
    "torch/share/*",
    "torch/test/*",
    "torch/testing/_internal/distributed/*/*",
    "torchgen/packaged/*",
)
USED_AFTER_ALL = ("*.dist-info/METADATA", "torch/bin/*.dll", "torch/bin/torch_shm_manager")
_LICENCE = re.compile(r"\.dist-info/licenses/|(^|/)(licen[cs]e|copying|notice)[^/]*$", re.IGNORECASE)


def unpack(wheel: Path, site: Path) -> None:
    """Its licences, however deep they lay, become one file beside its metadata."""
    package, version = wheel.name.split("-")[:2]
    if package.lower() in UNUSED_PACKAGES:
        return
    with zipfile.ZipFile(wheel) as archive:
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
        archive.extractall(site, [name for name in names if _is_used(name)])
        licences = [f"==> {name} <==\n".encode() + archive.read(name) for name in names if _LICENCE.search(name)]
    metadata = site / f"{package}-{version}.dist-info"
    metadata.mkdir(exist_ok=True)
    (metadata / "LICENSES.txt").write_bytes(b"\n\n".join(licences))


def _is_used(name: str) -> bool:
    def among(patterns: tuple[str, ...]) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in patterns)

    return among(USED_AFTER_ALL) or not among(UNUSED_FILES)
