from dataclasses import replace
from itertools import compress

from benchmarks.soak import Soak
from debara_blender.blender.commands import variations
from debara_blender.blender.store import ownership


def test_random_clicks_edits_and_undo_spare_the_artists_objects():
    soak = Soak(seed=1)
    list(soak.run(80))
    assert soak.breaches == []
    assert soak.tally["done"] > 50 and soak.tally["redo"] > 3


def test_the_soak_notices_a_breach(monkeypatch):
    monkeypatch.setattr(ownership, "untouched", lambda room: [obj for obj in room.objects if obj.debara.token])
    soak = Soak(seed=1)
    assert any(soak.breaches for _ in soak.run(80))


def test_the_soak_notices_an_overlap(monkeypatch):
    def heaped(fitter, layout, free, _):
        return [replace(piece, position=layout[0].position) for piece in compress(layout, free)]

    monkeypatch.setattr(variations, "_refitted", heaped)
    soak = Soak(seed=1)
    assert any("overlap" in "".join(soak.breaches) for _ in soak.run(80))
