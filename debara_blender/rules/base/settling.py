"""A batch of layouts while the rules settle it, and the bounds that they must keep to."""

import numpy as np

from ...geometry.boxes import Array, Boxes, agreement
from .setting import Setting

MAX_SHIFT = 0.3
MAX_TURN = np.radians(15)
UNTURNED = 0.9999  # a cosine


class Settling:
    def __init__(self, setting: Setting, sampled: Boxes) -> None:
        self.setting, self.plan, self.roster = setting, setting.plan, setting.roster
        self.sampled, self.boxes = sampled, sampled.copy()
        self.everyone = np.arange(len(self.roster))
        # Each [B, N].
        self.leader = np.tile(self.everyone, (len(sampled), 1))  # whom each piece moves with
        self.backed = np.zeros(self.leader.shape, bool)  # was put against a wall
        self.resting = np.zeros(self.leader.shape, bool)  # was put on another piece

    def move(self, rows: Array, centre: Array, axis: Array, wanted: Array | bool = True) -> Array:
        """Give these pieces the poses that are close enough to how they were sampled, and say which were."""
        boxes, sampled = self.boxes, self.sampled
        shifts, turns = self.roster.shifts[rows], self.roster.turns[rows]
        turn = agreement(axis, sampled.axis[:, rows])
        near = abs(centre - sampled.centre[:, rows]) <= MAX_SHIFT
        may_turn_so = (turn >= np.cos(MAX_TURN)) & (turns | (turn > UNTURNED))
        moved = wanted & near & may_turn_so
        boxes.centre[:, rows] = np.where(moved & shifts, centre, boxes.centre[:, rows])
        boxes.axis[:, rows] = np.where(moved & turns, axis, boxes.axis[:, rows])
        return moved & shifts

    def follow(self, rows: Array, leader: Array, following: Array) -> None:
        """From now on these pieces are pushed as one with their leaders."""
        following = following & self.roster.shifts[leader]
        self.leader[:, rows] = np.where(following, leader, self.leader[:, rows])

    def rein_in(self) -> None:
        """Draw back what has been pushed too far from where it was sampled."""
        shift = self.boxes.centre - self.sampled.centre
        self.boxes.centre[...] = self.sampled.centre + shift * MAX_SHIFT / np.maximum(abs(shift), MAX_SHIFT)
