"""What a GPU is asked to do, checked on the CPU."""

import contextlib
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from support import BEDROOM, BOX
from torch.overrides import TorchFunctionMode

from debara_blender.catalogue.room_types import CORPUS_TYPES
from debara_blender.engine.engine import Engine
from debara_blender.model import replay
from debara_blender.model.condition import Condition
from debara_blender.model.device import pick_device
from debara_blender.model.padding import padded
from debara_blender.model.storage import load_model
from debara_blender.training.corpus.plans import make_plan
from debara_blender.training.corpus.rooms import make_room
from debara_blender.training.dataset import Dataset, Example
from debara_blender.training.trainer import Recipe, Trainer

ROOM = replace(BOX, pieces=BEDROOM)


@pytest.mark.parametrize(
    ("cuda", "mps", "training", "layouts"),
    [(True, True, "cuda", "cuda"), (False, True, "mps", "cpu"), (False, False, "cpu", "cpu")],
)
def test_the_default_device(monkeypatch, cuda, mps, training, layouts):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert (pick_device().type, pick_device(for_layouts=True).type) == (training, layouts)
    if cuda or mps:
        assert pick_device("gpu", for_layouts=True).type == training


def test_a_driver_that_fails_when_it_is_asked_hands_over_to_the_cpu(monkeypatch):
    def failing():
        raise OSError("nvcuda.dll is damaged")

    monkeypatch.setattr(torch.cuda, "is_available", failing)
    assert "nvcuda.dll" in Engine().generate(ROOM).notes[0]
    assert not Engine(device="cpu").notes


class WithoutFloat64(TorchFunctionMode):
    """As on MPS: no tensor of doubles is made on a device, or sent to one."""

    transfers = 0

    def __torch_function__(self, function, types, arguments=(), options=None):
        options = options or {}
        result = function(*arguments, **options)
        if any(isinstance(value, torch.device) for value in (*arguments, *options.values())):
            self.transfers += 1
            if getattr(result, "dtype", None) == torch.float64:
                raise TypeError(f"{function.__name__} puts float64 on the device")
        return result


def test_layouts_and_training_send_no_float64_to_the_device(engine):
    model = load_model()
    trainer = Trainer(model, [Dataset([Example.of(make_room(1, 1, "bedroom"))], model)], Recipe(pieces=30, batches=1))
    for work in (
        lambda: engine.generate(replace(BOX, room_type="bedroom")),  # which scores lists too
        lambda: trainer.step(0, SimpleNamespace(map=map)),  # the mode holds for this thread only
    ):
        with WithoutFloat64() as mode:
            work()
        assert mode.transfers


@pytest.fixture(scope="module")
def calls():
    """All that the denoiser is asked in furnishing a room of each type."""
    engine, calls = Engine(device="cpu"), []
    engine._denoise = lambda *inputs: calls.append(inputs) or engine.model(*inputs)
    for index, room_type in enumerate(CORPUS_TYPES):
        engine.generate(make_plan(room_type, np.random.default_rng([5, index])))
    return calls


def shape_of(noisy, sigma, condition):
    return (*noisy.shape[:2], condition.plan.shape[1])


@torch.inference_mode()
def test_padding_changes_no_estimate(engine, calls):
    for inputs in {shape_of(*inputs): inputs for inputs in calls}.values():
        present = inputs[2].present
        expected = engine.model(*inputs)[present]
        torch.testing.assert_close(padded(engine.model)(*inputs)[present], expected, atol=1e-3, rtol=0)


@torch.inference_mode()
def test_padding_leaves_few_shapes(calls):
    shapes = set()
    for inputs in calls:
        padded(lambda *wider: shapes.add(shape_of(*wider)) or wider[0])(*inputs)
    assert len(shapes) <= 4
    assert len({shape_of(*inputs) for inputs in calls}) > 15


def test_no_graph_is_replayed_once_one_that_lived_beside_it_is_gone(monkeypatch):
    counts = {"made": 0, "destroyed": 0, "replayed": 0}

    class Graph:
        def __init__(self):
            counts["made"] += 1
            self.destroyed_before = counts["destroyed"]

        def replay(self):
            counts["replayed"] += 1
            assert counts["destroyed"] == self.destroyed_before

        def __del__(self):
            counts["destroyed"] += 1

    monkeypatch.setattr(torch.cuda, "CUDAGraph", Graph)
    for name in ("graph", "device", "synchronize"):
        monkeypatch.setattr(torch.cuda, name, lambda *_: contextlib.nullcontext())
    models = [lambda noisy, *_: noisy + 1, lambda noisy, *_: noisy + 2]
    rng = np.random.default_rng(0)
    for model, size in zip(rng.integers(2, size=500), rng.integers(replay.MOST_GRAPHS, size=500), strict=True):
        zeros = torch.zeros(size + 1)
        assert torch.equal(replay.replay(models[model], zeros, zeros, Condition(*[zeros] * 4)), zeros + 1 + model)
        assert counts["made"] - counts["destroyed"] <= replay.MOST_GRAPHS
    assert counts["replayed"] > counts["made"] > counts["destroyed"] > 0
    replay.forget_graphs()
