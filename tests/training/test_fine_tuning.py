from dataclasses import replace

import numpy as np
import pytest
import shapely
import torch
from support import BOX, assert_usable, footprint

from debara_blender.engine.engine import Engine
from debara_blender.evaluation.soundness import raw_sample
from debara_blender.layout.room import Piece, Room
from debara_blender.model.storage import load_model
from debara_blender.training import run
from debara_blender.training.corpus.rooms import make_room
from debara_blender.training.fine_tuning import FINE_TUNING, fine_tune
from debara_blender.training.run import Budget
from debara_blender.training.variants import variant_of


@pytest.mark.parametrize("index", range(12))
def test_a_variant_keeps_the_main_pieces_inside_and_facing_as_they_were(index):
    room, rng = make_room(6, index), np.random.default_rng(index)
    variants = [variant_of(room, rng) for _ in range(3)]  # in a full room, one may find nothing to change
    for variant in variants:
        main, kept = ([p for p in each.pieces if p.kind.importance >= 7] for each in (room, variant))
        assert [(p.category, p.size, p.yaw) for p in kept] == [(p.category, p.size, p.yaw) for p in main]
        floor = shapely.Polygon(variant.floor, variant.holes)
        assert all(floor.intersection(footprint(piece)).area > 0.8 * footprint(piece).area for piece in kept)
    assert any(variant != room for variant in variants)


def test_the_denoiser_itself_learns_a_habit_and_still_furnishes_other_rooms(engine, tmp_path):
    def room_with_a_central_plant(width, depth):
        plant = Piece("plant", (0.5, 0.5, 1.2), (width / 2, depth / 2, 0))
        return Room(((0, 0), (width, 0), (width, depth), (0, depth)), pieces=(plant,))

    def off_centre(each):
        samples = (raw_sample(each, replace(BOX, pieces=(Piece("plant"),)), seed) for seed in range(8))
        return np.median([np.hypot(*np.subtract(room.pieces[0].position[:2], (2.25, 2))) for room in samples])

    rooms = [room_with_a_central_plant(*sides) for sides in np.random.default_rng(0).uniform(3, 6, (12, 2))]
    recipe = replace(FINE_TUNING, pieces=40)
    fine_tune(load_model(), rooms, tmp_path / "model", Budget(steps=80), recipe, torch.device("cpu"), lambda *_: None)
    tuned = Engine(tmp_path / "model", "cpu")
    assert off_centre(tuned) < 0.7 < off_centre(engine)
    assert_usable(BOX, tuned.generate(replace(BOX, room_type="bedroom")).pieces)


def test_an_interrupted_fine_tuning_goes_on_with_another_length(tmp_path, monkeypatch):
    def tune(steps, report):
        rooms, recipe = [make_room(6, 0, "bathroom")], replace(FINE_TUNING, pieces=20)
        return fine_tune(
            load_model(), rooms, tmp_path / "model", Budget(steps=steps), recipe, torch.device("cpu"), report
        )

    def interrupt(share, loss):
        raise KeyboardInterrupt

    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        tune(20, interrupt)
    shares = []
    assert len(tune(2, lambda share, loss: shares.append(share))) == 2
    assert shares == [0.5]
