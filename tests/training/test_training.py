from dataclasses import replace

import numpy as np
import pytest
import torch
from support import assert_usable

from debara_blender.catalogue.room_types import CORPUS_TYPES
from debara_blender.errors import DebaraError
from debara_blender.model.condition import NO_CATEGORY, Condition
from debara_blender.model.network import CONFIGS, Config
from debara_blender.model.objective import OBJECTIVES, chamfer
from debara_blender.model.storage import load_model, save_model
from debara_blender.training import run
from debara_blender.training.corpus.rooms import make_room
from debara_blender.training.dataset import Dataset, Example
from debara_blender.training.muon import orthogonalised
from debara_blender.training.trainer import Recipe, denoising_loss

SMALL, CPU = Recipe(batches=2, pieces=60), torch.device("cpu")


def train(examples, output, budget, **options):
    return run.train(run.new_model(Config(), 0), [examples], output, budget, SMALL, CPU, **options)


@pytest.fixture(scope="module")
def examples():
    return [Example.of(make_room(1, index, "bedroom")) for index in range(24)]


@pytest.mark.parametrize("room_type", CORPUS_TYPES)
def test_corpus_rooms_are_usable_and_seeded(room_type):
    for index in range(12):
        room = make_room(2, index, room_type)
        assert_usable(room, room.pieces)
    assert room == make_room(2, index, room_type) != make_room(3, index, room_type)


def test_training_lowers_the_loss(examples, tmp_path):
    losses = train(examples, tmp_path / "model", run.Budget(steps=70))
    assert np.mean(losses[-15:]) < 0.9 * np.mean(losses[:15])


def test_an_interrupted_run_ends_with_the_same_model(examples, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", 0)
    budget, seen = run.Budget(steps=6), []

    def interrupt(progress, loss):
        if progress > 0.6:
            raise KeyboardInterrupt

    train(examples, tmp_path / "whole", budget)
    with pytest.raises(KeyboardInterrupt):
        train(examples, tmp_path / "cut", budget, report=interrupt)
    assert not (tmp_path / "cut").exists()
    with pytest.raises(DebaraError, match="other rooms or settings"):
        train(examples[1:], tmp_path / "cut", budget)
    train(examples, tmp_path / "cut", budget, report=lambda progress, loss: seen.append(progress))
    assert len(seen) == 1
    torch.testing.assert_close(load_model(tmp_path / "cut").state_dict(), load_model(tmp_path / "whole").state_dict())
    assert {path.name for path in tmp_path.iterdir()} == {"whole", "cut"}


def test_categories_are_dropped_from_a_fifth_of_the_rooms(engine, examples, monkeypatch):
    told, estimates, rng = [], engine.model.estimates, np.random.default_rng(0)
    monkeypatch.setattr(engine.model, "estimates", lambda *given: told.append(given[2]) or estimates(*given))
    with torch.no_grad():
        denoising_loss(engine.model, *Dataset(examples, engine.model).batch(3000, rng), Recipe(), rng)
    assert (told[0].categories[:, 0] == NO_CATEGORY).float().mean().item() == pytest.approx(0.2, abs=0.07)


@pytest.mark.parametrize("shape", [(32, 96), (96, 32)])
def test_muon_evens_out_singular_values(shape):
    values = torch.linalg.svdvals(orthogonalised(torch.randn(3, *shape, generator=torch.Generator().manual_seed(0))))
    assert 0.6 < values.min() < values.max() < 1.3


def test_the_papers_size_has_twelve_million_parameters_and_survives_saving(tmp_path):
    save_model(run.new_model(CONFIGS["paper"], 0), tmp_path / "model")
    assert sum(p.numel() for p in load_model(tmp_path / "model").parameters()) == pytest.approx(12.2e6, rel=0.03)


@pytest.mark.parametrize(
    ("objective", "forgiven"), [("mse", []), ("category-aware", ["chairs"]), ("chamfer", ["chairs", "chair and table"])]
)
def test_each_objective_forgives_only_its_own_swaps(objective, forgiven):
    clean = torch.randn(1, 3, 8, generator=torch.Generator().manual_seed(0))
    condition = Condition(torch.empty(0), torch.empty(0), torch.tensor([[5, 5, 6]]), torch.zeros(1, 3, 8, dtype=bool))
    alike = OBJECTIVES[objective](clean, condition)
    swaps = {"chairs": [1, 0, 2], "chair and table": [2, 1, 0]}
    assert [
        k for k, order in swaps.items() if chamfer(clean[:, order], clean, alike, condition.present) == 0
    ] == forgiven


def test_a_run_that_diverges_leaves_the_old_model(examples, tmp_path):
    (tmp_path / "model").write_text("precious")
    with pytest.raises(DebaraError, match="lower rate"):
        recipe = replace(SMALL, rate=1e30)
        run.train(run.new_model(Config(), 0), [examples], tmp_path / "model", run.Budget(steps=9), recipe, CPU)
    assert (tmp_path / "model").read_text() == "precious"
