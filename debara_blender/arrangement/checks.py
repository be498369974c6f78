"""Judging a batch of layouts by all the rules."""

from collections.abc import Iterable

import numpy as np

from ..geometry.boxes import Array, Boxes
from ..rules.base.faults import HARD
from ..rules.base.rule import Check
from ..rules.base.setting import Setting
from .rulebook import CHECKS, SLOW_CHECKS, TASTES


class Checker(Setting):
    def faults(self, boxes: Boxes, thorough: bool = False) -> Array:
        """[B, N] of Fault flags. Fixed pieces are never blamed.

        Unless `thorough`, the slow checks are only made of layouts that are otherwise usable.
        """
        faults = self._found_by(CHECKS, boxes)
        worth_it = thorough | ~(faults & HARD).any(axis=1)
        if worth_it.any():
            faults[worth_it] |= self._found_by(SLOW_CHECKS, boxes[worth_it])
        return faults

    def blemishes(self, boxes: Boxes) -> Array:
        """[B], zero at best. Tastes are few, so that a model's own habits prevail."""
        return np.sum([taste(self, boxes) for taste in TASTES], axis=0)

    def _found_by(self, checks: Iterable[Check], boxes: Boxes) -> Array:
        return np.bitwise_or.reduce([check(self, boxes) for check in checks]) * self.roster.movable
