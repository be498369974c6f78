"""Generate, complete and rearrange."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import DebaraError
from ..layout.boxes import Array
from ..layout.lists import guess_room_type, missing_from, propose_list
from ..layout.plan import Plan
from ..layout.room import Answer, Piece, Room
from ..layout.roster import Roster
from ..model.device import pick_device
from ..model.replay import replaying
from ..model.sampler import SIGMA_MAX
from ..model.storage import load_model
from .prior import Prior
from .search import ROUNDS, STEPS, Search, batch_size
from .shortfall import excuse, hopeless

MAX_TO_PLACE = 100
FULLNESS = (1.2, 1.8, 2.8)  # of the lists proposed for one room
TIDY = 0.2  # the strength that only undoes small accidents,
TIDY_SIGMA = 0.3  # and its noise in metres
IN_ORDER = 0.05  # a sound room that settling moves less than this is as tidy as it gets


class Engine:
    def __init__(self, weights: Path | None = None, device: str | None = None) -> None:
        self.device = pick_device(device)
        self.model = load_model(weights).to(self.device)
        self._denoise = replaying(self.model)

    def generate(self, room: Room, seed: int = 0) -> Answer:
        """Place every piece that is not locked. With nothing but fixtures listed, propose the furniture too."""
        room = replace(room, pieces=tuple(p if p.pinned else p.unplaced() for p in room.pieces))
        job = _Job(self, room, seed)
        return job.suggest() if all(piece.kind.fixture for piece in room.pieces) else job.place()

    def complete(self, room: Room, seed: int = 0) -> Answer:
        """Keep the pieces that have a position and place the rest. If all have one, suggest what is missing."""
        job = _Job(self, room, seed)
        return job.suggest() if all(piece.position for piece in room.pieces) else job.place()

    def rearrange(self, room: Room, strength: float = 1.0, seed: int = 0) -> Answer:
        """Move the pieces that are not locked: a little at a low strength, afresh at 1."""
        if not 0 <= strength <= 1:
            raise DebaraError(f"The strength is {strength:g}; give one from 0 to 1")
        if not room.pieces:
            raise DebaraError("There is nothing to rearrange: list the room's 'objects', or use generate")
        return _Job(self, room, seed).place([not piece.pinned for piece in room.pieces], strength)

    def prior(self, plan: Plan, seed: int) -> Prior:
        return Prior(self.model, self._denoise, plan, seed)


class _Job:
    """One command on one room."""

    def __init__(self, engine: Engine, room: Room, seed: int) -> None:
        self._started = time.perf_counter()
        self.room, self.plan = room, Plan(room)
        self.rng = np.random.default_rng(seed % 2**63)
        self.prior = engine.prior(self.plan, seed % 2**63)

    def place(self, movable: Sequence[bool] | None = None, strength: float = 1.0) -> Answer:
        listed = Roster(self.room.pieces, movable)
        if listed.movable.sum() > MAX_TO_PLACE:
            raise DebaraError(
                f"{listed.movable.sum()} pieces are to be placed; the limit is {MAX_TO_PLACE} a room"
            )
        excuses = hopeless(self.plan, listed)
        kept = np.array([index not in excuses for index in range(len(listed))])
        roster, placed = listed.subset(kept), {}
        if roster.movable.any() or not roster.sized.all():
            sigma = TIDY_SIGMA * (SIGMA_MAX / TIDY_SIGMA) ** ((strength - TIDY) / (1 - TIDY))
            search = Search(self.prior, self.plan, roster, self.rng, pull=float(strength < 0.5))
            self._first_round(search, sigma)
            search.repair(ROUNDS, sigma)
            placed = self._usable(search, np.flatnonzero(kept), excuses)
        pieces = tuple(
            placed.get(i, p.unplaced() if i in excuses else p) for i, p in enumerate(listed.pieces)
        )
        return self._answer(
            pieces, tuple(f"{pieces[i].kind.label} {why}." for i, why in sorted(excuses.items()))
        )

    def _answer(self, pieces: tuple[Piece, ...], problems: tuple[str, ...] = ()) -> Answer:
        return Answer(pieces, problems, time.perf_counter() - self._started)

    def _first_round(self, search: Search, sigma: float) -> None:
        start, pieces = search.start(min(sigma, SIGMA_MAX)), search.roster.pieces
        if not all(piece.position for piece in pieces):
            if sigma < SIGMA_MAX and any(piece.position is None for piece in pieces):
                # Pieces that stand nowhere get a place first, so that there is a layout to start from.
                first = Search(self.prior, self.plan, Roster(pieces), self.rng)
                first.sample(first.start())
                start.boxes.data[...] = first.best.boxes.data
        elif search.pull and search.roster.sized.all():
            as_it_is = search.settled(search.given[None])
            search.admit(as_it_is if search.moves(as_it_is)[0] < IN_ORDER else search.given[None])
            if not search.best.cost:
                return
        search.sample(start)

    def suggest(self) -> Answer:
        """Propose a few lists, furnish the room with each, and go on with the one that scores best."""
        there = self.room.pieces
        room_type = self.room.room_type or guess_room_type(piece.category for piece in there)
        if room_type is None:
            raise DebaraError("Give a 'room_type', or list the 'objects' to place")
        searches = []
        for names in dict.fromkeys(self._missing(room_type, fullness) for fullness in FULLNESS):
            roster = Roster([*there, *map(Piece, names)])
            excuses = hopeless(self.plan, roster)
            roster = roster.subset(np.array([index not in excuses for index in range(len(roster))], bool))
            if roster.movable.any():
                searches.append(Search(self.prior, self.plan, roster, self.rng))
        if not searches:
            return self.place() if there else self._answer((), ("The room is too small for any furniture.",))

        starts = [
            search.start(count=max(1, batch_size(search.roster) // len(searches))) for search in searches
        ]
        for search, boxes in zip(searches, self.prior.sample(starts, STEPS), strict=True):
            search.admit(search.settled(boxes))
        search = searches[int(self._list_scores(searches).argmin())]
        search.repair(ROUNDS // 2)
        placed = self._usable(search, np.arange(len(search.roster)), {}, strict=True)
        return self._answer(tuple(piece for _, piece in sorted(placed.items())))

    def _missing(self, room_type: str, fullness: float) -> tuple[str, ...]:
        wanted = propose_list(room_type, self.plan.living_area, self.rng, fullness)
        return tuple(missing_from((piece.category for piece in self.room.pieces), wanted))

    def _list_scores(self, searches: Sequence[Search]) -> Array:
        """Self Score Evaluation, less credit for each piece that has a sound place: alone it would like a bare room."""
        scores = self.prior.self_scores([s.roster for s in searches], [s.best.boxes[None] for s in searches])
        furnished = [np.where(s.best.faults, 0.3, 1) @ s.roster.importance for s in searches]
        return np.log(scores) - 2 * np.log(furnished)

    def _usable(
        self, search: Search, indices: Array, excuses: dict[int, str], strict: bool = False
    ) -> dict[int, Piece]:
        """The chosen layout, less what stays at fault, by the pieces' indices. Adds an excuse for each one dropped.

        When strict, a minor piece also goes for breaking a convention: nobody asked for it.
        """
        while True:
            layout, roster = search.choose(), search.roster
            wrong = layout.unusable | strict & (layout.faults > 0) & (roster.importance < 8)
            if not wrong.any():
                break
            # Without the lesser half, the others may yet find room.
            dropped = wrong & (roster.importance <= np.median(roster.importance[wrong]))
            excuses |= {int(indices[i]): excuse(layout.faults[i]) for i in np.flatnonzero(dropped)}
            for _ in range(2):
                orphans = _orphans(roster, dropped)
                excuses |= {int(indices[i]): "has nothing left to go with" for i in np.flatnonzero(orphans)}
                dropped |= orphans
            indices = indices[~dropped]
            if not roster.movable[~dropped].any():
                return {int(i): p for i, p in zip(indices, roster.subset(~dropped).pieces, strict=True)}
            search = search.without(dropped, layout)
            search.repair(int(search.best.unusable.any()))
        moved = self.plan.placed(roster.pieces, layout.boxes)
        return {
            int(index): new if movable else replace(old, size=new.size)
            for index, old, new, movable in zip(indices, roster.pieces, moved, roster.movable, strict=True)
        }


def _orphans(roster: Roster, dropped: Array) -> Array:
    """The movable pieces all of whose partners and supports are dropped."""
    needs = roster.first_choice | roster.supports
    return roster.movable & ~dropped & needs.any(axis=1) & ~(needs & ~dropped).any(axis=1)
