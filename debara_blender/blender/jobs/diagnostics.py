"""What a bug report needs. It holds no key and no address."""

import platform
import re
import sys
import tomllib
from pathlib import Path

import bpy
import numpy as np
import shapely

from ...torch_builds import nvidia_gpu
from ..folders import torch_paths
from .client import preferred_device, worker
from .processes import PACKAGE, Child


def diagnostics() -> str:
    manifest, gpu = PACKAGE / "blender_manifest.toml", nvidia_gpu()
    facts = {
        "DeBaRA": tomllib.loads(manifest.read_text("utf-8"))["version"] if manifest.exists() else "from source",
        "Blender": bpy.app.version_string,
        "System": platform.platform(),
        "Python": f"{sys.version.split()[0]}, numpy {np.__version__}, shapely {shapely.__version__}",
        "PyTorch": worker.facts.get("torch", "not loaded") + " (downloaded)" * bool(torch_paths()),
        "Device": f"{worker.facts.get('device', 'none')} (preferred: {preferred_device() or 'automatic'})",
        "NVIDIA GPU": f"compute capability {gpu[0]}, driver {gpu[1]}" if gpu else "none",
        "Online access": bpy.app.online_access,
        "Start error": worker.facts.get("error", "none"),
        "Last failure": f"\n{Child.last_log}" if Child.last_log else "none",
    }
    text = "\n".join(f"{name}: {value}" for name, value in facts.items())
    return re.sub(r"\w+://\S+", "<address>", text.replace(str(Path.home()), "~"))  # a mirror's may hold a token
