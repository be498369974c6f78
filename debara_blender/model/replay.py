"""The denoiser as a CUDA graph. A step is hundreds of tiny kernels, so on a GPU launching them is most of its time."""

from collections import Counter
from dataclasses import dataclass, fields
from functools import partial

import torch
from torch import Tensor

from .condition import Condition
from .denoiser import Denoiser
from .padding import padded
from .sampler import Denoise

EAGER_CALLS = 2  # of a shape, before it is captured; they are the warm-up that capturing needs
MOST_GRAPHS = 12


@dataclass(frozen=True)
class _Recording:
    graph: torch.cuda.CUDAGraph
    inputs: list[Tensor]
    output: Tensor


# Graphs share a cuBLAS workspace that goes with the first to be destroyed (pytorch issue 193402). So those of all
# models are held here, where no garbage collection reaches them, and they only ever go together.
_Key = tuple[Denoiser, tuple[torch.Size, ...]]
_recordings: dict[_Key, _Recording] = {}
_eager_calls: Counter[_Key] = Counter()


def denoiser_for_device(model: Denoiser) -> Denoise:
    """The model, called in the way that suits the device that it is on."""
    if model.mean.is_cuda:
        return padded(partial(replay, model))
    return padded(model) if model.mean.is_mps else model


def forget_graphs() -> None:
    _recordings.clear()
    _eager_calls.clear()


def replay(model: Denoiser, noisy: Tensor, sigma: Tensor, condition: Condition) -> Tensor:
    inputs = [noisy, sigma, *(getattr(condition, field.name) for field in fields(condition))]
    key = model, tuple(tensor.shape for tensor in inputs)
    with torch.cuda.device(noisy.device):
        if key not in _recordings:
            _eager_calls[key] += 1
            if _eager_calls[key] <= EAGER_CALLS:
                return model(noisy, sigma, condition)
            if len(_recordings) == MOST_GRAPHS:
                torch.cuda.synchronize()
                forget_graphs()
            _recordings[key] = _record(model, [tensor.clone() for tensor in inputs])
        recording = _recordings[key]
        for slot, tensor in zip(recording.inputs, inputs, strict=True):
            slot.copy_(tensor)
        recording.graph.replay()
        return recording.output.clone()


def _record(model: Denoiser, inputs: list[Tensor]) -> _Recording:
    noisy, sigma, *condition = inputs
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        output = model(noisy, sigma, Condition(*condition))
    return _Recording(graph, inputs, output)
