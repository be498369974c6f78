"""Settling: the last few centimetres between a sampled layout and a tidy one. It decides no piece's place."""

import numpy as np

from ..geometry.boxes import SIZE, Boxes
from ..rules.base.roster import Roster
from ..rules.base.rule import Stage
from ..rules.base.setting import Setting
from ..rules.base.settling import Settling
from .rulebook import STEPS


def settle(setting: Setting, sampled: Boxes) -> Boxes:
    """Layouts [B, N], squared, flush, evenly spaced and pushed apart. Fixed pieces stay as they are."""
    sampled = sampled.copy()
    sampled.axis[...] = np.exp(1j * np.angle(sampled.axis))
    _choose_sizes(sampled, setting.roster)
    settling = Settling(setting, sampled)
    for step in STEPS:
        step.apply(settling)
    settling.rein_in()
    if setting.plan.ceilings:  # a piece may have been pushed under another part of it
        for step in STEPS:
            if step.stage is Stage.HEIGHTS:
                step.apply(settling)
    return settling.boxes


def _choose_sizes(boxes: Boxes, roster: Roster) -> None:
    """Keep free sizes within the catalogue's range, and equal within a set."""
    for name in set(roster.names[~roster.sized]):
        fellows = roster.names == name
        kind = roster.kinds[fellows.argmax()]
        free = np.flatnonzero(fellows & ~roster.sized)
        sizes = boxes.data[:, free][..., SIZE].clip(kind.smallest, kind.largest)
        if kind.in_sets:
            given = np.flatnonzero(fellows & roster.sized)[:1]
            sizes = boxes.data[:, given][..., SIZE] if len(given) else sizes.mean(axis=1, keepdims=True)
        boxes.data[:, free[:, None], SIZE] = sizes.round(2)
