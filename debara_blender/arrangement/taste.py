"""A few preferences among layouts that are equally sound. They are few so that a model's own habits prevail."""

import numpy as np

from ..catalogue.categories import SEATS
from ..catalogue.traits import MINOR
from ..geometry.boxes import Array, Boxes
from .checks import Checker


def blemishes(checker: Checker, boxes: Boxes) -> Array:
    """[B], zero at best.

    A double bed that one sleeper cannot reach, a bare part of the room, a seat far from company,
    a fireplace that no sofa looks at, and a bath or shower in the middle of a wall each add to it.
    """
    roster, spots = checker.roster, checker.plan.open_spots
    one_sided = ((checker.open_sides(boxes) < 2) & (roster.names == "double_bed")).sum(axis=1)

    standing = roster.in_the_way(boxes) & (roster.importance > MINOR)
    to_furniture = np.where(standing[:, None], boxes[:, None].distance(spots.centre[:, None]), 5).min(axis=2)
    bare = np.average((to_furniture - 0.7).clip(0, 3), axis=1, weights=spots.width**2)

    seats, tables = np.isin(roster.names, SEATS), roster.names == "coffee_table"
    gaze = boxes[:, seats].world(-1.1j)
    to_table = abs(gaze[..., None] - boxes.centre[:, None, tables]).min(axis=2, initial=2)
    aloof = (to_table - 0.8).clip(0, 1).sum(axis=1) * tables.any()
    plumbed = boxes[:, roster.cornered & (roster.clearance < 0.5), None]
    beside = plumbed.world(np.array([-0.5, 0.5]) * plumbed.width)
    adrift = (checker.plan.walls.distance(beside[..., None]).min(axis=(2, 3)) > 0.08).sum(axis=1)
    towards = boxes[:, roster.names == "sofa", None].local(boxes.centre[:, None, roster.names == "fireplace"])
    # Zero with a sofa that faces the fire, one with the fire beside it, two with the fire behind.
    turned_away = (1 + np.sin(np.angle(towards))).min(axis=(1, 2), initial=2 * bool(towards.size))
    return 0.7 * turned_away + 0.5 * adrift + 0.6 * one_sided + 0.5 * bare + 0.2 * aloof
