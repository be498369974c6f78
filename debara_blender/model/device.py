"""Where the denoiser runs."""

import torch

from ..errors import DebaraError


def pick_device(name: str | None = None) -> torch.device:
    """The named device, or else the first of CUDA, MPS and the CPU that is there."""
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    usable = [kind for kind, there in available.items() if there]
    usable += [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name is not None and name not in usable:
        raise DebaraError(f"The device {name!r} is not available. Use one of: {', '.join(usable)}")
    return torch.device(name or usable[0])


def gpu_failure(error: RuntimeError, device: torch.device) -> str:
    """What went wrong, in words. On the CPU the error is a bug, and is raised again."""
    if device.type == "cpu":
        raise error
    if "out of memory" in str(error) or "ALLOC_FAILED" in str(error):
        return "The GPU ran out of memory"
    return f"The GPU failed ({str(error).splitlines()[0]:.120})"
