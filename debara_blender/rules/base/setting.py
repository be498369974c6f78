"""What the layouts of a batch have in common."""

from collections.abc import Callable
from typing import Any, TypeVar

from ...geometry.plan import Plan
from .roster import Roster

TOUCH = 0.002  # metres of overlap that are rounding

Prepared = TypeVar("Prepared")


class Setting:
    """One list of pieces in one plan."""

    def __init__(self, plan: Plan, roster: Roster, touch: float = TOUCH) -> None:
        self.plan, self.roster, self.touch = plan, roster, touch
        self._prepared: dict[object, Any] = {}

    def once(self, prepare: Callable[["Setting"], Prepared]) -> Prepared:
        """What a rule works out from the plan and the list alone, kept for the next batch."""
        if prepare not in self._prepared:
            self._prepared[prepare] = prepare(self)
        return self._prepared[prepare]
