"""Generate, complete and rearrange."""

import functools
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Concatenate, ParamSpec

import numpy as np
import torch

from ..catalogue.categories import find_category
from ..catalogue.lists import missing_from, propose_list
from ..catalogue.room_types import guess_room_type
from ..catalogue.traits import ESSENTIAL
from ..errors import DebaraError
from ..geometry.boxes import Array
from ..geometry.plan import Plan
from ..layout.room import VARIATIONS, Answer, Piece, Room
from ..model.denoiser import Denoiser
from ..model.device import CPU, GpuError, blaming_the_gpu, pick_device
from ..model.replay import denoiser_for_device, forget_graphs
from ..model.sampler import SIGMA_MAX
from ..model.storage import load_model
from ..rules.base.roster import Roster
from .costs import AFRESH, PROPOSED, TIDYING, Candidate, moves
from .prior import Prior
from .search import ROUNDS, STEPS, Search, batch_size
from .shortfall import excuse, orphaned, worth_trying

MAX_TO_PLACE = 100
FULLNESS = (1.2, 1.8, 2.8)  # of the lists proposed for one room
TIDY = 0.2  # the strength that only undoes small accidents,
TIDY_SIGMA = 0.3  # and its noise in metres
IN_ORDER = 0.05  # a sound room that settling moves less than this is as tidy as it gets
PULLING = 0.5  # below this strength, the best layout is the closest
CREDIT_AT_FAULT = 0.3  # the share of its importance that a piece with a fault earns its list
FULLNESS_WEIGHT = 2  # against Self Score Evaluation


Given = ParamSpec("Given")


def _or_on_the_cpu(
    command: Callable[Concatenate["Engine", Given], Answer],
) -> Callable[Concatenate["Engine", Given], Answer]:
    """A GPU that is busy with a render may have no memory to spare."""

    @functools.wraps(command)
    def guarded(engine: "Engine", /, *arguments: Given.args, **settings: Given.kwargs) -> Answer:
        try:
            with blaming_the_gpu(engine.device != CPU):
                answer = command(engine, *arguments, **settings)
        except GpuError as error:
            engine.leave_gpu(error)
            answer = command(engine, *arguments, **settings)
        notes, engine.notes = tuple(engine.notes), []
        return replace(answer, notes=notes)

    return guarded


@functools.cache
def _shipped_on(device: torch.device) -> Denoiser:
    return load_model().to(device)


class Engine:
    def __init__(self, weights: Path | None = None, device: str | None = None) -> None:
        # The tensors are small: a second thread gains nothing, and on a busy machine waiting for it costs seconds.
        torch.set_num_threads(1)
        self.notes: list[str] = []  # for the next answer
        self._weights = weights
        try:
            self.device = pick_device(device, for_layouts=True)
        except GpuError as error:
            self.leave_gpu(error)
        else:
            self.load(weights)

    def load(self, weights: Path | None) -> None:
        """Use this model from now on, or else the shipped one."""
        self.model, self._weights = load_model(weights), weights
        forget_graphs()
        try:
            with blaming_the_gpu(self.device != CPU):
                self._denoise = denoiser_for_device(self.model.to(self.device))
        except GpuError as error:
            self.leave_gpu(error)

    def leave_gpu(self, error: GpuError) -> None:
        self.notes.append(f"{error.cause}, so the CPU does the work from now on.")
        self.device = CPU
        self.load(self._weights)

    @_or_on_the_cpu
    def generate(self, room: Room, seed: int = 0) -> Answer:
        """Place every piece that is not locked. With nothing but fixtures listed, propose the furniture too."""
        room = replace(room, pieces=tuple(p if p.pinned or p.hold else p.unplaced() for p in room.pieces))
        job = _Job(self, room, seed)
        if all(piece.kind.fixture for piece in room.pieces):
            return job.suggest()
        return job.place([not piece.pinned for piece in room.pieces])

    @_or_on_the_cpu
    def complete(self, room: Room, seed: int = 0) -> Answer:
        """Keep the pieces that have a position and place the rest. If all have one, suggest what is missing."""
        job = _Job(self, room, seed)
        return job.suggest() if all(piece.position for piece in room.pieces) else job.place()

    @_or_on_the_cpu
    def rearrange(self, room: Room, strength: float = 1.0, seed: int = 0) -> Answer:
        """Move the pieces that are not locked: a little at a low strength, afresh at 1."""
        if not 0 <= strength <= 1:
            raise DebaraError(f"The strength is {strength:g}; give one from 0 to 1")
        if not room.pieces:
            raise DebaraError("There is nothing to rearrange: list the room's 'objects', or use generate")
        return _Job(self, room, seed).place([not piece.pinned for piece in room.pieces], strength)

    @_or_on_the_cpu
    def choose(self, room: Room, lists: Sequence[Sequence[str]], seed: int = 0) -> Answer:
        """Complete the room from the one of these lists that Self Score Evaluation likes best."""
        return _Job(self, room, seed).choose_among([[find_category(name).name for name in names] for names in lists])

    def prior(self, plan: Plan, seed: int) -> Prior:
        prior = Prior(self.model, self._denoise, plan, seed)
        if prior.style.habits:
            shipped = _shipped_on(self.device)
            prior.usual = Prior(shipped, denoiser_for_device(shipped), plan, seed)
            prior.usual.style = prior.style
        return prior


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
            raise DebaraError(f"{listed.movable.sum()} pieces are to be placed; the limit is {MAX_TO_PLACE} a room")
        roster, excuses = worth_trying(self.plan, listed)
        layouts: list[dict[int, Piece]] = [{}]
        if roster.movable.any() or not roster.sized.all():
            sigma = TIDY_SIGMA * (SIGMA_MAX / TIDY_SIGMA) ** ((strength - TIDY) / (1 - TIDY))
            pull = strength < PULLING
            search = Search(self.prior, self.plan, roster, self.rng, TIDYING if pull else AFRESH, pull)
            self._first_round(search, min(sigma, SIGMA_MAX))
            search.repair(ROUNDS, sigma)
            layouts = self._usable(search, np.delete(np.arange(len(listed)), list(excuses)), excuses)
        otherwise = [piece.unplaced() if index in excuses else piece for index, piece in enumerate(listed.pieces)]
        problems = [f"{otherwise[index].kind.label} {why}." for index, why in sorted(excuses.items())]
        return self._answer(
            [[layout.get(i, piece) for i, piece in enumerate(otherwise)] for layout in layouts], problems
        )

    def _first_round(self, search: Search, sigma: float) -> None:
        start, pieces = search.start(sigma), search.roster.pieces
        if sigma < SIGMA_MAX and not all(piece.position for piece in pieces):
            # Pieces that stand nowhere get a place first, so that there is a layout to start from.
            first = Search(self.prior, self.plan, Roster(pieces), self.rng)
            first.sample(first.start())
            start.boxes.data[...] = first.best.boxes.data
        elif search.pull and search.roster.sized.all():
            as_it_is = search.settled(search.given[None])
            search.admit(as_it_is if moves(search.task, as_it_is)[0] < IN_ORDER else search.given[None])
            if not search.best.cost:
                return
        search.sample(start)

    def suggest(self) -> Answer:
        room_type = self.room.room_type or guess_room_type(piece.category for piece in self.room.pieces)
        if room_type is None:
            raise DebaraError("Give a 'room_type', or list the 'objects' to place")
        area, width = self.plan.living_area, self.plan.width
        return self.choose_among([propose_list(room_type, area, self.rng, fullness, width) for fullness in FULLNESS])

    def choose_among(self, lists: Sequence[Sequence[str]]) -> Answer:
        """Furnish the room from each list, and go on with the one that scores best. What does not fit just goes."""
        there = self.room.pieces
        additions = [tuple(missing_from((piece.category for piece in there), names)) for names in lists]
        searches = {}
        for names in dict.fromkeys(additions):
            roster, _ = worth_trying(self.plan, Roster([*there, *map(Piece, names[:MAX_TO_PLACE])]))
            if roster.movable.any():
                searches[names] = Search(self.prior, self.plan, roster, self.rng, PROPOSED)
        if not searches:
            return self.place() if there else self._answer([[]], ["The room is too small for any furniture."])

        starts = [s.start(count=max(1, batch_size(s.roster) // len(searches))) for s in searches.values()]
        for search, boxes in zip(searches.values(), self.prior.sample(starts, STEPS), strict=True):
            search.admit(search.settled(boxes))
        scores = dict(zip(searches, self._list_scores(list(searches.values())).tolist(), strict=True))
        search = searches[min(scores, key=scores.__getitem__)]
        search.sample(search.start(count=batch_size(search.roster) * 2 // 3))
        search.repair(ROUNDS // 4)
        layouts = self._usable(search, np.arange(len(search.roster)), {}, strict=True)
        answer = self._answer([list(layout.values()) for layout in layouts], [])
        return replace(answer, list_scores=tuple(round(scores.get(names, math.inf), 3) for names in additions))

    def _list_scores(self, searches: Sequence[Search]) -> Array:
        """Self Score Evaluation, less credit for the pieces with a sound place: alone it would like a bare room."""
        scores = self.prior.self_scores([s.roster for s in searches], [s.best.boxes[None] for s in searches])
        furnished = np.array([np.where(s.best.faults, CREDIT_AT_FAULT, 1) @ s.roster.importance for s in searches])
        return np.log(scores) - FULLNESS_WEIGHT * np.log(furnished / furnished.max())

    def _usable(
        self, search: Search, indices: Array, excuses: dict[int, str], strict: bool = False
    ) -> list[dict[int, Piece]]:
        """The ranked layouts, less what stays at fault, by the pieces' indices. Adds an excuse for each one dropped.

        When strict, a minor piece also goes for breaking a convention: nobody asked for it.
        """
        while True:
            layout, roster = search.best, search.roster
            wrong = layout.unusable | strict & (layout.faults > 0) & (roster.importance < ESSENTIAL)
            if not wrong.any():
                break
            # Without the lesser half, the others may yet find room.
            dropped = wrong & (roster.importance <= np.median(roster.importance[wrong]))
            excuses |= {int(indices[i]): excuse(layout.faults[i]) for i in np.flatnonzero(dropped)}
            for _ in range(2):
                orphans = orphaned(roster, dropped)
                excuses |= {int(indices[i]): "has nothing left to go with" for i in np.flatnonzero(orphans)}
                dropped |= orphans
            indices = indices[~dropped]
            if not roster.movable[~dropped].any():
                return [dict(zip(indices.tolist(), self._pieces(search, layout, ~dropped), strict=True))]
            search = search.without(dropped, search.pool[:VARIATIONS])
            search.repair(int(search.best.unusable.any()))
        whole = np.ones(len(roster), bool)
        layouts = [(each, whole) for each in search.ranked()]
        if strict:
            layouts += search.near_misses([each for each, _ in layouts])
        return [
            dict(zip(indices[kept].tolist(), self._pieces(search, each, kept), strict=True)) for each, kept in layouts
        ]

    def _pieces(self, search: Search, layout: Candidate, kept: Array) -> list[Piece]:
        """What was not free to change keeps its very numbers."""
        roster = search.roster
        pieces = []
        for index, new in enumerate(self.plan.placed(roster.pieces, layout.boxes)):
            old = roster.pieces[index]
            position = new.position if roster.shifts[index] else old.position
            yaw = new.yaw if roster.turns[index] else old.yaw
            if kept[index]:
                pieces.append(replace(new, position=position, yaw=yaw))
        return pieces

    def _answer(self, layouts: list[list[Piece]], problems: list[str]) -> Answer:
        best, *others = map(tuple, layouts)
        return Answer(best, tuple(problems), tuple(others), seconds=time.perf_counter() - self._started)
