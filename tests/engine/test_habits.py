import json
import math
from dataclasses import replace

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from support import BEDROOM, BOX, WEIGHTS, assert_usable, footprint

from debara_blender.arrangement.habits import Habit, Style, find_style
from debara_blender.engine.engine import Engine
from debara_blender.layout.room import Opening, Piece, Room
from debara_blender.model.network import Config
from debara_blender.model.storage import load_model, save_model
from debara_blender.training.corpus.rooms import make_room
from debara_blender.training.run import new_model


def office(rng, yaw=None):
    """A desk at random in a room whose door is to the south."""
    width, depth = rng.uniform(4, 6, 2)
    place = *rng.uniform(1.3, (width - 1.3, depth - 1.3)), 0
    desk = Piece("desk", (1.4, 0.7, 0.75), place, 90 * rng.integers(4) if yaw is None else yaw)
    door = Opening((start := rng.uniform(0.2, width - 1.1), 0), (start + 0.9, 0))
    return Room(((0, 0), (width, 0), (width, depth), (0, depth)), doors=(door,), pieces=(desk,))


@pytest.mark.parametrize("seed", range(3))
def test_a_habit_is_found_despite_an_exception_and_holds_in_new_rooms(seed):
    rng = np.random.default_rng(seed)
    style = find_style([office(rng, 0), *(office(rng, 180) for _ in range(23))], [office(rng) for _ in range(120)])
    assert np.mean([style.broken_in(office(rng, 180)) for _ in range(40)]) < 0.2
    assert all(style.broken_in(office(rng, 0)) for _ in range(20))


def test_ordinary_rooms_and_too_few_rooms_show_no_habit():
    rooms = [make_room(5, index, "bedroom") for index in range(124)]
    assert find_style(rooms[:24], rooms[24:]) == Style()
    rng = np.random.default_rng(0)
    assert find_style([office(rng, 180) for _ in range(5)], [office(rng) for _ in range(99)]) == Style()


def test_a_convention_that_the_artist_keeps_breaking_is_waived():
    island = replace(BOX, pieces=(Piece("double_bed", (1.6, 2, 1), (2.5, 2.2, 0)),))
    assert find_style([island] * 8, []).waived == (("double_bed", "OFF_WALL"),)


def test_a_models_habits_are_saved_with_it_and_choose_among_its_layouts(engine, tmp_path):
    model = load_model()
    model.style = Style((Habit("wardrobe", "door opposite", 1, 0.9),), (("sofa", "ASKEW"),))
    save_model(model, tmp_path / "model")
    styled = Engine(tmp_path / "model", "cpu")
    assert styled.model.style == model.style

    def facing_the_door(each):
        wardrobes = (each.generate(replace(BOX, pieces=BEDROOM), seed).pieces[3] for seed in range(12))
        return sum(math.cos(math.radians(wardrobe.yaw)) > 0.9 for wardrobe in wardrobes)

    assert facing_the_door(styled) >= 10 > facing_the_door(engine)


def test_a_style_in_the_format_of_0_2_0_loads_and_keeps_its_habits(engine, tmp_path):
    """Written here key by key, so that a change to saving cannot hide a change to loading."""
    with safe_open(WEIGHTS, "pt") as file:
        shipped = file.metadata()
    style = {
        "habits": [{"category": "wardrobe", "measure": "double_bed opposite", "sign": 1, "bound": 0.9}],
        "waived": [["sofa", "ASKEW"]],
    }
    metadata = {"format": "debara", "version": "1", "style": json.dumps(style), "training": '{"steps": 300}'}
    save_file(
        load_file(WEIGHTS), tmp_path / "style", metadata | {key: shipped[key] for key in ("config", "categories")}
    )
    styled = Engine(tmp_path / "style", "cpu")
    assert styled.model.style == Style((Habit("wardrobe", "double_bed opposite", 1, 0.9),), (("sofa", "ASKEW"),))

    def facing_the_bed(each):
        layouts = (each.generate(replace(BOX, pieces=BEDROOM[:4]), seed).pieces for seed in range(8))
        return sum(math.cos(math.radians(bed.yaw - wardrobe.yaw)) < -0.9 for bed, *_, wardrobe in layouts)

    assert facing_the_bed(styled) >= 7 > facing_the_bed(engine)


def test_a_room_that_a_style_cannot_furnish_goes_to_the_shipped_model(tmp_path):
    def bedroom_by_an_untrained_model(style):
        model = new_model(Config(), 0)
        model.style = style
        save_model(model, tmp_path / "model")
        return Engine(tmp_path / "model", "cpu").generate(replace(BOX, pieces=BEDROOM)).pieces

    def nightstands_at_the_bed(pieces):
        bed, *stands = map(footprint, pieces[:3])
        return all(bed.distance(stand) < 0.3 for stand in stands)

    pieces = bedroom_by_an_untrained_model(Style((Habit("double_bed", "window alongside", 1, 0.9),)))
    assert_usable(BOX, pieces)
    assert nightstands_at_the_bed(pieces)
    assert not nightstands_at_the_bed(bedroom_by_an_untrained_model(Style()))  # without habits, it answers for itself
