from dataclasses import replace

import numpy as np
import pytest
from rule_support import at, checker_of
from support import BEDROOM, BOX

from debara_blender.arrangement.habits import Habit, Style
from debara_blender.engine.costs import AFRESH, PROPOSED, TIDYING, Task, Verdict, judged
from debara_blender.engine.search import Search
from debara_blender.geometry.boxes import Boxes
from debara_blender.geometry.plan import Plan
from debara_blender.layout.room import Hold
from debara_blender.rules.base.roster import Roster

EVERY_LIST = pytest.mark.parametrize("terms", [AFRESH, PROPOSED, TIDYING])
FRESH_LISTS = pytest.mark.parametrize("terms", [AFRESH, PROPOSED])


def judge(terms, given, *layouts, style=Style(), seed=0):  # noqa: B008
    checker, boxes = checker_of(replace(BOX, pieces=given))
    batch = Boxes(np.stack([checker.plan.boxes_of(layout).data for layout in layouts]))
    return judged(Task(checker, boxes[0], style, seed), terms, batch)


@EVERY_LIST
def test_a_hard_fault_costs_more_than_a_convention(terms):
    layouts = [(at("wardrobe", 2.5, y),) for y in (3.694, 3, 3.9)]
    sound, off_wall, in_wall = judge(terms, layouts[0], *layouts)
    assert 0 == sound.cost < off_wall.cost < in_wall.cost / 10


@EVERY_LIST
def test_a_waived_convention_costs_nothing(terms):
    island = (at("wardrobe", 2.5, 3),)
    assert judge(terms, island, island, style=Style(waived=(("wardrobe", "OFF_WALL"),)))[0].cost == 0


@EVERY_LIST
def test_a_hinted_piece_stays_near_its_hint(terms):
    hint, near, far = ((at("plant", x, 3, hold=Hold.ROUGHLY),) for x in (2, 2.5, 3))
    assert [candidate.cost > 0 for candidate in judge(terms, hint, near, far)] == [False, True]


def test_a_habit_counts_for_more_in_a_proposed_list_and_not_at_all_in_tidying():
    style = Style((Habit("wardrobe", "door opposite", 1, 0.9),))
    kept, broken, off_wall = (at("wardrobe", 2.5, 3.694),), (at("wardrobe", 4.194, 2, 270),), (at("wardrobe", 2.5, 3),)
    own, proposed, tidied = (
        [candidate.cost for candidate in judge(terms, kept, kept, broken, off_wall, style=style)]
        for terms in (AFRESH, PROPOSED, TIDYING)
    )
    assert 0 == own[0] == tidied[1] < own[1] < proposed[1] < proposed[2]


@FRESH_LISTS
def test_taste_tells_equally_sound_layouts_apart(terms):
    facing, away = ((at("fireplace", 2.25, 3.85), at("sofa", 2.25, 2, yaw)) for yaw in (180, 0))
    better, worse = judge(terms, facing, facing, away)
    assert better.cost == worse.cost
    assert better.blemish < worse.blemish


@FRESH_LISTS
def test_seeds_favour_different_sides_of_the_room(terms):
    west, east = ((at("sideboard", x, 3.794),) for x in (1, 3.5))
    pairs = (judge(terms, west, west, east, seed=seed) for seed in range(8))
    assert 3 <= sum(one.blemish < other.blemish - 0.01 for one, other in pairs) <= 5


def test_tidying_prefers_the_least_change():
    given, near, far, turned = ((at("plant", x, 3, yaw),) for x, yaw in ((2, 0), (2.1, 0), (3, 0), (2.1, 90)))
    least, *others = judge(TIDYING, given, near, far, turned)
    assert all(least.blemish < other.blemish for other in others)


@pytest.mark.parametrize("side", [-1, 1])
def test_the_search_follows_a_term_that_it_is_given(engine, side):
    def bed_to_one_side(_, boxes):
        return Verdict(blemish=-100 * side * boxes.centre[:, 0].real)

    plan = Plan(BOX)
    search = Search(engine.prior(plan, 0), plan, Roster(BEDROOM[:1]), np.random.default_rng(0), [bed_to_one_side])
    search.sample(search.start())
    assert side * search.best.boxes.centre[0].real == max(side * each.boxes.centre[0].real for each in search.pool) > 0


def test_self_score_evaluation_ranks_layouts_that_the_terms_find_equal(engine):
    beds = [at("double_bed", 2.5, 2.994), at("double_bed", 1.6, 2, 40)]
    plan = Plan(BOX)
    for order in (beds, beds[::-1]):
        search = Search(engine.prior(plan, 0), plan, Roster(beds[:1], [True]), np.random.default_rng(0), [])
        search.admit(plan.boxes_of(order)[:, None])
        assert plan.placed(beds[:1], search.ranked()[0].boxes) == beds[:1]
