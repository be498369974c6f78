"""Where the denoiser runs, and what it means when that fails."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ..errors import DebaraError

CPU = torch.device("cpu")


class GpuError(DebaraError):
    """The same work may still succeed on the CPU."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}. Start again, or use --device cpu")
        self.cause = cause


def pick_device(name: str | None = None, for_layouts: bool = False) -> torch.device:
    """The named device, where 'gpu' is CUDA or MPS; or else the first of CUDA, MPS and the CPU that is there.

    Layouts take MPS only when asked: it compiles anew for each shape, which their small tensors are unlikely to repay.
    """
    if name == "cpu":
        return CPU  # without a question to the driver, which may be what has failed
    with blaming_the_gpu():
        available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        numbered = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    gpus = [kind for kind, there in available.items() if there]
    if name == "gpu":
        if not gpus:
            raise GpuError("This PyTorch finds no GPU")
        return torch.device(gpus[0])
    if name is None:
        return torch.device(next((kind for kind in gpus if not (for_layouts and kind == "mps")), "cpu"))
    if name not in gpus + numbered:
        raise DebaraError(f"The device {name!r} is not available. Use one of: {', '.join([*gpus, 'cpu', *numbered])}")
    return torch.device(name)


def may_use_gpu(name: str | None) -> bool:
    """Known before `pick_device` asks a driver, which can crash or hang."""
    return name != "cpu" if name else torch.backends.cuda.is_built() or torch.backends.mps.is_built()


@contextmanager
def blaming_the_gpu(in_use: bool = True) -> Iterator[None]:
    """Drivers fail with errors of every type. On the CPU such an error is a bug, and is left as it is."""
    try:
        yield
    except Exception as error:
        if isinstance(error, DebaraError) or not in_use:
            raise
        words = str(error).strip() or type(error).__name__
        if "out of memory" in words or "ALLOC_FAILED" in words:
            raise GpuError("The GPU ran out of memory") from error
        raise GpuError(f"The GPU failed ({words.splitlines()[0]:.120})") from error
