import numpy as np
import pytest
import torch
from support import assert_usable

from debara_blender.errors import DebaraError
from debara_blender.layout.room import ROOM_TYPES
from debara_blender.model.condition import NO_CATEGORY
from debara_blender.model.storage import load_model
from debara_blender.training import run
from debara_blender.training.corpus.rooms import make_room
from debara_blender.training.dataset import Dataset, Example
from debara_blender.training.muon import orthogonalised
from debara_blender.training.trainer import CATEGORY_DROPOUT, Recipe, denoising_loss

SMALL, CPU = Recipe(batches=2, pieces=60), torch.device("cpu")


@pytest.fixture(scope="module")
def examples():
    return [Example.of(make_room(1, index, "bedroom")) for index in range(24)]


@pytest.mark.parametrize("room_type", ROOM_TYPES)
def test_corpus_rooms_are_usable_and_seeded(room_type):
    for index in range(12):
        room = make_room(2, index, room_type)
        assert_usable(room, room.pieces)
    assert room == make_room(2, index, room_type) != make_room(3, index, room_type)


def test_training_lowers_the_loss(examples, tmp_path):
    losses = run.train(examples, tmp_path / "model", run.Budget(steps=70), SMALL, CPU)
    assert np.mean(losses[-15:]) < 0.9 * np.mean(losses[:15])


def test_an_interrupted_run_ends_with_the_same_model(examples, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", 0)
    budget, seen = run.Budget(steps=6), []

    def interrupt(progress, loss):
        if progress > 0.6:
            raise KeyboardInterrupt

    run.train(examples, tmp_path / "whole", budget, SMALL, CPU)
    with pytest.raises(KeyboardInterrupt):
        run.train(examples, tmp_path / "cut", budget, SMALL, CPU, report=interrupt)
    with pytest.raises(DebaraError, match="other rooms or settings"):
        run.train(examples[1:], tmp_path / "cut", budget, SMALL, CPU)
    run.train(examples, tmp_path / "cut", budget, SMALL, CPU, report=lambda progress, loss: seen.append(progress))
    assert len(seen) == 2
    torch.testing.assert_close(load_model(tmp_path / "cut").state_dict(), load_model(tmp_path / "whole").state_dict())
    assert {path.name for path in tmp_path.iterdir()} == {"whole", "cut"}


def test_categories_are_dropped_from_a_fifth_of_the_rooms(engine, examples, monkeypatch):
    told, estimates, rng = [], engine.model.estimates, np.random.default_rng(0)
    monkeypatch.setattr(engine.model, "estimates", lambda *given: told.append(given[2]) or estimates(*given))
    with torch.no_grad():
        denoising_loss(engine.model, *Dataset(examples, engine.model).batch(3000, rng), rng)
    assert (told[0].categories[:, 0] == NO_CATEGORY).float().mean().item() == pytest.approx(CATEGORY_DROPOUT, abs=0.07)


@pytest.mark.parametrize("shape", [(32, 96), (96, 32)])
def test_muon_evens_out_singular_values(shape):
    values = torch.linalg.svdvals(orthogonalised(torch.randn(3, *shape, generator=torch.Generator().manual_seed(0))))
    assert 0.6 < values.min() < values.max() < 1.3
