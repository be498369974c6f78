"""The denoiser as a CUDA graph. A step is hundreds of tiny kernels, so on a GPU launching them is most of its time."""

from collections import Counter
from dataclasses import fields

import torch
from torch import Tensor

from .condition import Condition
from .denoiser import Denoiser
from .sampler import Denoise

EAGER_CALLS = 2  # of a shape, before it is captured; they are the warm-up that capturing needs
MOST_GRAPHS = 8


def replaying(model: Denoiser) -> Denoise:
    return _Replay(model) if model.mean.is_cuda else model


class _Replay:
    def __init__(self, model: Denoiser) -> None:
        self._model = model
        self._calls: Counter[tuple[torch.Size, ...]] = Counter()
        self._graphs: dict[tuple[torch.Size, ...], tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor]] = {}

    def __call__(self, noisy: Tensor, sigma: Tensor, condition: Condition) -> Tensor:
        inputs = [noisy, sigma, *(getattr(condition, field.name) for field in fields(condition))]
        shapes = tuple(tensor.shape for tensor in inputs)
        with torch.cuda.device(noisy.device):
            if shapes not in self._graphs:
                self._calls[shapes] += 1
                if self._calls[shapes] <= EAGER_CALLS:
                    return self._model(noisy, sigma, condition)
                self._capture(shapes, [tensor.clone() for tensor in inputs])
            graph, slots, output = self._graphs[shapes]
            for slot, tensor in zip(slots, inputs, strict=True):
                slot.copy_(tensor)
            graph.replay()
            return output.clone()

    def _capture(self, shapes: tuple[torch.Size, ...], slots: list[Tensor]) -> None:
        if len(self._graphs) == MOST_GRAPHS:
            del self._graphs[next(iter(self._graphs))]
        self._calls.clear()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            output = self._model(slots[0], slots[1], Condition(*slots[2:]))
        self._graphs[shapes] = graph, slots, output
