"""The parts of a design rule."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from ...geometry.boxes import Array, Boxes
from .setting import Setting
from .settling import Settling

Check = Callable[[Setting, Boxes], Array]  # [B, N] of Fault flags
Taste = Callable[[Setting, Boxes], Array]  # [B]: zero at best, and about 1 for a plain blemish


class Stage(IntEnum):
    """The order of settling. Within a stage, rules must not depend on each other."""

    WALLS = auto()
    PARTNERS = auto()
    SUPPORTS = auto()
    HEIGHTS = auto()
    LOADS = auto()
    APART = auto()
    FINISH = auto()


class Step(NamedTuple):
    stage: Stage
    apply: Callable[[Settling], None]


@dataclass(frozen=True)
class Rule:
    checks: tuple[Check, ...] = ()
    slow_checks: tuple[Check, ...] = ()  # the search spends these only on layouts that are otherwise usable
    steps: tuple[Step, ...] = ()
    tastes: tuple[Taste, ...] = ()  # choose among layouts that are equally sound
