"""What PyTorch needs of the operating system, which no download of PyTorch can supply."""

import ctypes
import platform
import sys

OLDEST_MACOS = 14
RUNTIME_LIBRARIES = ("msvcp140.dll", "msvcp140_atomic_wait.dll", "vcruntime140_1.dll")


def system_lack() -> str | None:
    """The cause and the cure. Ask in a helper process: Blender's own has a private copy of the runtime."""
    release = platform.mac_ver()[0]
    if release and int(release.split(".")[0]) < OLDEST_MACOS:
        return f"DeBaRA needs macOS {OLDEST_MACOS} or later, and this is macOS {release}. Update macOS"
    if sys.platform == "win32":
        for library in RUNTIME_LIBRARIES:
            try:
                ctypes.CDLL(library)
            except OSError:
                return (
                    f"DeBaRA needs the Microsoft Visual C++ Redistributable, and this Windows lacks its {library}. "
                    "Install it from aka.ms/vs/17/release/vc_redist.x64.exe"
                )
    return None
