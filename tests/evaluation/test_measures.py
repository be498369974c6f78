import json
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from support import BOX

from debara_blender.cli import main
from debara_blender.engine.engine import TIDY
from debara_blender.evaluation.paper import Judge, distance_moved, scattered
from debara_blender.evaluation.realism import Viewer
from debara_blender.evaluation.renders import render
from debara_blender.evaluation.soundness import out_of_bounds
from debara_blender.layout.room import Piece
from debara_blender.layout.roomfile import room_record, write_records
from debara_blender.training.corpus.rooms import make_room


def with_sofa(x, yaw=0.0, category="sofa"):
    return replace(BOX, pieces=(Piece(category, (2, 1, 0.8), (x, 2, 0), yaw),))


def test_area_and_distance_are_exact():
    assert [out_of_bounds(with_sofa(x)) for x in (2, 0.25, -5)] == pytest.approx([0, 0.75, 2])
    assert distance_moved([with_sofa(1), with_sofa(2)], [with_sofa(2), with_sofa(2)]) == 0.5


def test_a_render_shows_place_direction_and_category():
    rooms = with_sofa(2), with_sofa(3), with_sofa(2, yaw=180), with_sofa(2, category="desk")
    assert len({render(room).tobytes() for room in rooms}) == 4


def test_every_measure_tells_reference_rooms_from_scattered_ones(engine):
    references, others = ([make_room(seed, index, "bedroom") for index in range(50)] for seed in (11, 12))
    rng, judge = np.random.default_rng(0), Judge(references, Viewer(torch.device("cpu")))
    messy = [scattered(room, rng) for room in others]
    good, bad = judge(others), judge(messy)
    assert [name for name in ("fid", "kid", "sca_percent", "oba_m2") if not good[name] < bad[name]] == []
    assert good["sca_percent"] < 68 < 78 < bad["sca_percent"]
    tidy, untidy = (
        distance_moved(rooms, [replace(room, pieces=engine.rearrange(room, TIDY).pieces) for room in rooms])
        for rooms in (others[:5], messy[:5])
    )
    assert tidy < 0.15 < 0.5 < untidy


@pytest.mark.parametrize("extra", [True, False])
def test_evaluate_reports_raw_and_final_figures(tmp_path, capsys, monkeypatch, extra):
    if not extra:
        monkeypatch.setitem(sys.modules, "debara_blender.evaluation.realism", None)
    write_records(tmp_path / "rooms.jsonl", [room_record(make_room(1, index, "bathroom")) for index in range(10)])
    assert main(["evaluate", str(tmp_path / "rooms.jsonl")]) == 0
    output, log = capsys.readouterr()
    table = json.loads(output)
    assert (table["feature_network"] == Viewer.name) == ("[evaluate]" not in log) == extra
    for task in ("generation", "rearrangement"):
        assert ({"fid", "kid", "sca_percent"} <= table[task]["raw"].keys() & table[task]["final"].keys()) == extra
        assert table[task]["final"]["oba_m2"] <= table[task]["raw"]["oba_m2"] < table["controls"]["scattered"]["oba_m2"]
    assert 0.1 < table["rearrangement"]["final"]["distance_moved_m"] < 1
