import numpy as np
import pytest
import shapely

from debara_blender.geometry.boxes import Boxes, as_xy, cast, escapes, penetration
from debara_blender.geometry.plan import Plan, walls_of
from debara_blender.training.corpus.plans import make_plan
from debara_blender.training.corpus.rooms import make_room


def random_boxes(seed, count=400):
    rng = np.random.default_rng(seed)
    centre = rng.normal(size=count) + 1j * rng.normal(size=count)
    return Boxes.of(centre, np.exp(7j * rng.random(count)), *rng.uniform(0.1, 2.5, (2, count)))


def test_penetration_agrees_with_shapely():
    a, b = random_boxes(0), random_boxes(1)
    touching = shapely.intersects(a.footprints(), b.footprints())
    assert 50 < touching.sum() < 350
    assert ((penetration(a, b) > 0) == touching).all()


def test_every_escape_separates():
    a, b = random_boxes(2), random_boxes(3)
    for depth, direction in zip(*escapes(a, b), strict=True):
        moved = a.moved((depth + 1e-6) * direction, 1)
        assert not shapely.intersects(moved.footprints(), b.footprints()).any()


def test_distance_agrees_with_shapely():
    boxes, points = random_boxes(4), random_boxes(5).centre
    assert boxes.distance(points) == pytest.approx(shapely.distance(boxes.footprints(), shapely.points(as_xy(points))))


@pytest.mark.parametrize("seed", range(10))
def test_walls_and_openings_face_the_room(seed):
    plan = Plan(make_plan("living_dining", np.random.default_rng(seed)))
    for boxes in (plan.walls[plan.walls.width > 0.1], plan.doors, plan.windows):
        assert plan.contains(boxes.centre + 0.005 * boxes.front).all()


def test_rays_stop_at_the_first_wall():
    walls = walls_of(shapely.box(0, 0, 4, 3).difference(shapely.box(2, 1, 3, 2)))
    assert cast(np.array([1 + 1.5j, 1 + 0.5j, 1 + 1j]), np.array([1, 1, 1j]), walls) == pytest.approx([1, 3, 2])


@pytest.mark.parametrize("index", range(6))
def test_pieces_survive_the_plan_frame(index):
    room = make_room(3, index)
    plan = Plan(room)
    for before, after in zip(room.pieces, plan.placed(room.pieces, plan.boxes_of(room.pieces)), strict=True):
        assert after.position == pytest.approx(before.position)
        assert after.yaw == pytest.approx(before.yaw)
