"""Making pieces sound in the room as it is now, moving as few of them as it takes."""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np
from mathutils import Matrix, Vector

from ...arrangement.audit import BY_EYE
from ...arrangement.checks import Checker
from ...arrangement.groups import leaders
from ...catalogue.traits import Mount
from ...geometry.boxes import Array, Boxes, level, penetration
from ...geometry.plan import Plan, box_of
from ...geometry.resting import riding_on
from ...layout.room import Answer, Piece, Room
from ...rules.base.faults import HARD, Fault
from ...rules.base.roster import Roster
from ...survey.cuts import Solid
from ...survey.pieces.contents import Found, obstacle_in, piece_in
from ...survey.pieces.measure import box_along
from ..assets import styles
from ..jobs.client import worker
from ..native.objects import xyz
from ..scene.readings import LiveRoom

# Ever bolder tries: the strength, and whether all pieces may move or only the groups at fault.
TRIES = ((0.2, False), (0.2, True), (1.0, False))
MOST_LOADS = 100  # books, vases and the like that new pieces keep clear of
PULLS = np.linspace(0, 0.36, 13)  # metres by which a chair is drawn out from under a table
TOUCH = BY_EYE / 3  # an overlap that is none
MOST_CUTS = 3  # times that a try is repeated around what it cut


class Fitter:
    """For pieces among some things that stay. What a piece is found to cut is an obstacle from then on."""

    def __init__(self, live: LiveRoom, staying: Sequence[Found]) -> None:
        self.live, room = live, live.to_furnish(staying)
        self._furniture = [found for found in staying if found.item.kind]
        loads = sorted(
            (r.piece for f in staying for r in f.riders if not r.item.kind), key=lambda p: -math.prod(p.size)
        )
        locked = tuple(replace(piece, locked=True) for piece in room.pieces)
        self.room = replace(room, pieces=locked, juts=(*room.juts, *loads[:MOST_LOADS]))

    def faults(self, pieces: Sequence[Piece]) -> Array:
        """[N] of Fault flags."""
        if not pieces:
            return np.zeros(0, int)
        room = self._with(pieces)
        plan, movable = Plan(room), np.arange(len(room.pieces)) < len(pieces)
        faults = Checker(plan, Roster(room.pieces, movable), TOUCH).faults(plan.boxes_of(room.pieces)[None])
        return faults[0, movable] | Fault.OUTSIDE * self.cuts(pieces)

    def cuts(self, pieces: Sequence[Piece]) -> Array:
        """[N]: which pieces cut the scene's triangles."""
        struck = [self._cut_by(piece) if piece.position else None for piece in pieces]
        self.room = replace(
            self.room, juts=(*self.room.juts, *(obstacle_in(box, 0) for box in struck if box is not None))
        )
        return np.array([box is not None for box in struck], bool)

    def _cut_by(self, piece: Piece) -> Boxes | None:
        """The rules let a chair be under a table's box, but a new table's legs could be anywhere in that."""
        box, reading = box_of(piece), self.live.reading
        chairs = [f for f in self._furniture if piece.category in f.piece.kind.tucks_under and not piece.locked]
        solids = [reading.solid, *(f.solid(reading.level) for f in chairs if penetration(box, box_of(f.piece)) > 0)]
        return next((struck for solid in solids if (struck := solid.cut_by(box)) is not None), None)

    def mend(self, pieces: Sequence[Piece], at_fault: Array, seed: int = 0) -> list[Piece]:
        """The pieces at fault are inpainted again with their groups. One that finds no place has no position."""
        return self.untucked(self._inpainted(pieces, at_fault, seed) if at_fault.any() else pieces)

    def untucked(self, pieces: Sequence[Piece]) -> list[Piece]:
        """A chair at one of the room's own tables is drawn out until it clears that table's legs and drawers."""
        result = list(pieces)
        for index, chair in enumerate(pieces):
            tables = [f for f in self._furniture if f.piece.category in chair.kind.tucks_under]
            for table in tables if chair.position and not (chair.locked or chair.hold) else ():
                if penetration(box_of(chair), box_of(table.piece)) > 0:
                    result[index] = drawn_out(result[index], table.solid(self.live.reading.level))
        drawn = np.array([new != old for new, old in zip(result, pieces, strict=True)], bool)
        if drawn.any() and all(piece.position for piece in pieces):
            stuck = drawn & (self.faults(result) & ~self.faults(pieces) & (Fault.OUTSIDE | Fault.OVERLAP) > 0)
            return [piece.unplaced() if gone else piece for piece, gone in zip(result, stuck, strict=True)]
        return result

    def _inpainted(self, pieces: Sequence[Piece], at_fault: Array, seed: int) -> list[Piece]:
        head = leaders(Roster(pieces), Plan(self.room).boxes_of(pieces))
        with_followers = at_fault | np.isin(head, np.flatnonzero(at_fault)) | riding_on(pieces, at_fault)
        results = []
        for strength, everything in TRIES:
            loose = with_followers | everything
            asked = [replace(piece, locked=piece.locked or not free) for piece, free in zip(pieces, loose, strict=True)]
            answer = self.rearranged(asked, strength, seed)
            result = [replace(new, locked=old.locked) for old, new in zip(pieces, answer.pieces, strict=True)]
            lost = sum(piece.kind.importance for piece in result if not piece.position)
            astray = (
                0 if lost else np.count_nonzero(self.faults(result)[with_followers] & (Fault.ASTRAY | Fault.CRAMPED))
            )
            results.append(((lost, astray), result))
            if not (lost or astray):
                break
        return min(results, key=lambda each: each[0])[1]

    def clear_of_loads(self, pieces: Sequence[Piece], loads: Sequence[Sequence[Piece]], seed: int = 0) -> list[Piece]:
        """What a piece carries keeps its place on it, so a chair gives way to the monitor on its desk.

        If the chair is one that stays, the desk does.
        """
        placed = self._backed_off(pieces, loads, seed)
        if not all(piece.position for piece in placed):
            return placed
        return self._made_way(placed, list(map(carried, loads, pieces, placed)), seed)

    def _backed_off(self, pieces: Sequence[Piece], loads: Sequence[Sequence[Piece]], seed: int) -> list[Piece]:
        """A piece whose load strikes something that stays is placed again, with no chair that stays tucked under it."""
        staying = Boxes.join(box_of(piece) for piece in self.room.pieces if piece.kind.mount is not Mount.FLAT)
        striking = np.array([any(_strikes(box_of(thing), staying) for thing in load) for load in loads], bool)
        if not striking.any() or not all(piece.position for piece in pieces):
            return list(pieces)
        around = copy(self)
        chairs = (piece for piece in self.room.pieces if piece.kind.tucks_under)
        around.room = replace(self.room, juts=(*self.room.juts, *chairs))
        outlines = [widened(piece, load) for piece, load in zip(pieces, loads, strict=True)]
        mended = around.mend(outlines, striking, seed)
        return [
            carried([piece], old, new)[0] if new.position else piece.unplaced()
            for piece, old, new in zip(pieces, outlines, mended, strict=True)
        ]

    def _made_way(self, pieces: Sequence[Piece], loads: Sequence[Sequence[Piece]], seed: int) -> list[Piece]:
        """Chairs, and pieces that carry nothing, are placed again if they overlap the load of another."""
        bare = [index for index, load in enumerate(loads) if not load or pieces[index].kind.tucks_under]
        if len(bare) in (0, len(pieces)):
            return list(pieces)
        laden = (thing for index, load in enumerate(loads) if index not in bare for thing in (pieces[index], *load))
        around = copy(self)
        around.room = self._with([replace(thing, locked=True) for thing in laden])
        others = [pieces[index] for index in bare]
        overlapping = around.faults(others) & ~self.faults(pieces)[bare] & Fault.OVERLAP > 0
        mended = dict(zip(bare, around.mend(others, overlapping, seed), strict=True))
        return [mended.get(index, piece) for index, piece in enumerate(pieces)]

    def rearranged(self, pieces: Sequence[Piece], strength: float, seed: int) -> Answer:
        """Of these pieces only. One that cuts the building is tried again, and in the end left out."""
        weights, free = styles.weights_for(self.live.collection), np.array([not piece.locked for piece in pieces])
        for _ in range(MOST_CUTS):
            answer = worker.call("rearrange", self._with(pieces), weights, strength=strength, seed=seed)
            result = answer.pieces[: len(pieces)]
            if not (cutting := self.cuts(result) & free).any():
                return replace(answer, pieces=result)
        lost = cutting | riding_on(result, cutting)
        result = tuple(piece.unplaced() if gone else piece for piece, gone in zip(result, lost, strict=True))
        problems = (
            f"{pieces[index].kind.label} found no place clear of the building." for index in np.flatnonzero(lost)
        )
        return Answer(result, (*answer.problems, *problems))

    def _with(self, pieces: Sequence[Piece]) -> Room:
        return replace(self.room, pieces=(*pieces, *self.room.pieces))


def drawn_out(chair: Piece, table: Solid) -> Piece:
    """Only its seat is under the table, and that is a little over half as high as its back."""
    assert chair.position
    seat = box_of(chair)
    seat.height[...] = min(0.62 * seat.height, 0.55)
    pull = next((pull for pull in PULLS if table.cut_by(seat.moved(-pull * seat.front, 1)) is None), PULLS[-1])
    place = complex(seat.centre - pull * seat.front)
    return replace(chair, position=(round(place.real, 4), round(place.imag, 4), chair.position[2])) if pull else chair


def _strikes(box: Boxes, others: Boxes) -> bool:
    return bool((level(box, others) & (penetration(box, others) > TOUCH)).any())


def widened(piece: Piece, things: Sequence[Piece]) -> Piece:
    """The piece, with a footprint that holds these things too."""
    if not things:
        return piece
    box = box_of(piece)
    corners = Boxes.join(map(box_of, [piece, *things])).corners().ravel()
    whole = piece_in(box_along(corners, complex(box.axis), float(box.bottom), float(box.top)), piece.category, 0)
    return replace(piece, size=whole.size, position=whole.position)


def new_faults(now: Array, before: Array, counted: int = HARD | Fault.CRAMPED) -> Array:
    """[N]: which pieces have a fault that Check Room would list, and did not have it before."""
    return now & ~before & counted > 0


def move_between(before: Piece, after: Piece, scale: float) -> Matrix:
    """In scene units."""
    return _pose(after, scale) @ _pose(before, scale).inverted()


def moved(piece: Piece, move: Matrix, scale: float) -> Piece:
    pose = move @ _pose(piece, scale)
    x, y, z = (round(value * scale, 4) for value in xyz(pose.translation))
    return replace(piece, position=(x, y, z), yaw=math.degrees(pose.to_euler().z) % 360)


def carried(things: Sequence[Piece], before: Piece, after: Piece) -> list[Piece]:
    return [moved(thing, move_between(before, after, 1), 1) for thing in things]


def _pose(piece: Piece, scale: float) -> Matrix:
    return Matrix.Translation(Vector(piece.position) / scale) @ Matrix.Rotation(math.radians(piece.yaw), 4, "Z")
