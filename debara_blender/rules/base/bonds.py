"""What the rules about a piece and its partner share."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...catalogue.traits import Bond
from ...geometry.boxes import Array, Boxes, agreement
from .faults import Fault
from .roster import pick
from .rule import Check, Stage, Step
from .setting import Setting
from .settling import Settling

PARALLEL = 0.9995  # a cosine
NEARLY_IN_LINE = 0.22  # metres off a partner's centre line


class Couples(NamedTuple):
    """The K pieces that have some bond, each with its nearest partner."""

    rows: Array  # [K]
    leader: Array  # [B, K]: the partners' rows
    pieces: Boxes  # [B, K]
    partners: Boxes  # [B, K]


def bond_check(bond: Bond, keeps: Callable[[Setting, Boxes, Boxes], Array]) -> Check:
    """A piece is astray unless it keeps its bond with a partner.

    `keeps` takes the pieces [B, K, 1] and whole layouts [B, 1, N], and says which pairs do.
    """

    def check(setting: Setting, boxes: Boxes) -> Array:
        faults = np.zeros(boxes.centre.shape, int)
        if len(rows := setting.roster.bonded[bond]):
            kept = keeps(setting, boxes[:, rows, None], boxes[:, None]) & setting.roster.partners[rows]
            faults[:, rows] = Fault.ASTRAY * ~kept.any(axis=2)
        return faults

    return check


def bond_step(bond: Bond, arrange: Callable[[Settling, Couples], None]) -> Step:
    def apply(settling: Settling) -> None:
        roster, boxes = settling.roster, settling.boxes
        if len(rows := roster.bonded[bond]):
            leader = roster.nearest(boxes, rows, roster.partners)
            arrange(settling, Couples(rows, leader, boxes[:, rows], pick(boxes, leader)))

    return Step(Stage.PARTNERS, apply)


def line_up(settling: Settling, couples: Couples) -> None:
    """Slide each piece sideways on to its partner's centre line."""
    rows, _, pieces, partners = couples
    aside = partners.local(pieces.centre).real
    parallel = abs(agreement(pieces.axis, partners.axis)) > PARALLEL
    settling.move(rows, pieces.centre - aside * partners.axis, pieces.axis, parallel & (abs(aside) < NEARLY_IN_LINE))


def even_share(place: Array | int, count: Array | int) -> Array | float:
    """From -0.5 to 0.5: where one of several pieces goes along a side."""
    return (place + 0.5) / count - 0.5


def even_shares(along: Array, group: Array) -> Array | float:
    """[B, K]: even places for the pieces of each group, in the order that they have along it."""
    together = group[:, :, None] == group[:, None]
    place = (together & (along[:, :, None] > along[:, None])).sum(axis=2)
    return even_share(place, together.sum(axis=2))
