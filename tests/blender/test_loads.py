"""What rides on a piece moves with it rigidly, and must still be clear of everything."""

import pytest
from mathutils import Vector
from scene_support import exported, named, ops, select, want
from support import BOX

from debara_blender.geometry.boxes import penetration
from debara_blender.geometry.plan import box_of
from samples.modelling import add_room


def shift_along(name, desk, y):
    """To this far behind the desk's middle."""
    obj, frame = named(name), desk.matrix_basis
    x, _, z = frame.inverted() @ obj.location
    obj.location = frame @ Vector((x, y, z))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("selected", "click"),
    [("Office Chair", "follow"), ("Desk", "rearrange"), ("Desk", "follow")],
    ids=["the desk follows the chair", "the desk moves alone", "the chair follows the desk"],
)
def test_no_chair_is_tucked_into_a_monitor_at_the_front_of_its_desk(selected, click, seed):
    add_room(BOX)
    want(desk=1, office_chair=1, monitor=1)
    ops.generate(seed=seed)
    desk = named("Desk")
    front = -desk.dimensions.y / 2
    shift_along("Monitor", desk, front + named("Monitor").dimensions.y / 2)
    shift_along("Office Chair", desk, front - named("Office Chair").dimensions.y / 2 - 0.02)
    select(named(selected))
    getattr(ops, click)(seed=seed)
    for _ in range(3):
        boxes = {piece.category: box_of(piece) for piece in exported().pieces}
        assert penetration(boxes["office_chair"], boxes["monitor"]) < 0.01
        assert boxes["desk"].distance(boxes["monitor"].centre) == 0
        ops.variation(step=1)
