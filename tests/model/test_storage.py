import pytest
import torch
from safetensors import safe_open
from safetensors.torch import save_file

from debara_blender.catalogue.categories import CATALOGUE
from debara_blender.errors import DebaraError
from debara_blender.model.storage import load_model, save_model, shipped_weights


def test_the_shipped_model_describes_itself(engine):
    with safe_open(shipped_weights(), "pt") as file:
        assert {"format", "version", "config", "categories"} <= file.metadata().keys()
    assert set(engine.model.categories) <= set(CATALOGUE)  # styles store these names, so none may go
    assert shipped_weights().stat().st_size < 16e6


def test_a_model_survives_saving(engine, tmp_path):
    save_model(engine.model, tmp_path / "model")
    torch.testing.assert_close(load_model(tmp_path / "model").state_dict(), engine.model.state_dict(), atol=0, rtol=0)


def test_unusable_weights_are_named(tmp_path):
    (tmp_path / "short").write_bytes(shipped_weights().read_bytes()[:90_000])
    save_file({"w": torch.zeros(1)}, tmp_path / "foreign")
    save_file({"w": torch.zeros(1)}, tmp_path / "newer", {"format": "debara", "version": "99"})
    with safe_open(shipped_weights(), "pt") as file:
        greedy = file.metadata() | {"config": '{"width": 1000000, "stages": 1000}'}
    save_file({"w": torch.zeros(1)}, tmp_path / "greedy", greedy)
    for name, cause in {
        "greedy": "damaged",
        "short": "cut short",
        "foreign": "not a DeBaRA",
        "newer": "newer",
        "absent": "no such",
    }.items():
        with pytest.raises(DebaraError, match=cause):
            load_model(tmp_path / name)
