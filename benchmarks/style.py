"""Whether fine-tuning teaches a habit: python -m benchmarks.style SHARED [--only HABIT ...]

Each habit gets 24 generated rooms that have it, and one `debara train --from`, timed whole. The habits are judged
by the plain geometry here, which shares nothing with the product's.
"""

import argparse
import cmath
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from debara_blender.arrangement.habits import Style
from debara_blender.engine.engine import Engine
from debara_blender.layout.room import Opening, Piece, Room
from debara_blender.layout.roomfile import parse_room, read_records, room_record, write_records
from debara_blender.training.corpus.rooms import make_room

from .yardsticks import load_scorer, print_table, share

EXAMPLES, NEW_ROOMS = 24, 100
EXAMPLE_SEED, NEW_SEED = 2001, 2002


def _seen_from(piece: Piece, opening: Opening) -> complex:
    """The piece's front is -1j."""
    assert piece.position
    middle = (complex(*opening.start) + complex(*opening.end)) / 2
    return (middle - complex(*piece.position[:2])) / cmath.rect(1, math.radians(piece.yaw))


def _faces_a_door(desk: Piece, room: Room) -> bool:
    """Whoever sits at it has a door within 60° of straight ahead, and over a metre beyond the desk."""
    return any((at := _seen_from(desk, door)).imag > max(1, abs(at) / 2) for door in room.doors)


def _on_the_window_wall(bed: Piece, room: Room) -> bool:
    assert bed.size
    return any(abs(_seen_from(bed, window).imag - bed.size[1] / 2) < 0.35 for window in room.windows)


def _faces_a_window(sofa: Piece, room: Room) -> bool:
    return any(-(at := _seen_from(sofa, window)).imag > abs(at.real) for window in room.windows)


class Habit(NamedTuple):
    words: str
    room_type: str
    category: str
    holds: Callable[[Piece, Room], bool]

    def applies(self, room: Room) -> bool:
        return bool(room.doors and room.windows) and [p.category for p in room.pieces].count(self.category) == 1

    def kept(self, room: Room) -> bool:
        return any(p.category == self.category and p.position and self.holds(p, room) for p in room.pieces)

    def rooms(self, seed: int) -> Iterator[Room]:
        return filter(self.applies, (make_room(seed, index, self.room_type) for index in count()))

    def share_by(self, engine: Engine, rooms: Sequence[Room]) -> str:
        return share(self.kept(replace(r, pieces=engine.generate(r, seed).pieces)) for seed, r in enumerate(rooms))


HABITS = {
    "desk": Habit("the desk faces the door", "office", "desk", _faces_a_door),
    "bed": Habit("the bed's head is on the window wall", "bedroom", "double_bed", _on_the_window_wall),
    "sofa": Habit("the sofa faces a window", "living_room", "sofa", _faces_a_window),
}


def measure(habit: Habit, bench: Path, minutes: float) -> tuple[str, ...]:
    scorer, briefs = load_scorer(bench), [parse_room(record) for record in read_records(bench / "briefs.jsonl")]
    anywhere = list(islice(habit.rooms(NEW_SEED), NEW_ROOMS))
    possible = list(islice(filter(habit.kept, habit.rooms(NEW_SEED)), NEW_ROOMS))
    real = list(filter(habit.applies, briefs))
    with tempfile.TemporaryDirectory() as scratch:
        rooms, model = Path(scratch, "rooms.jsonl"), Path(scratch, "model.safetensors")
        write_records(rooms, [room_record(r) for r in islice(filter(habit.kept, habit.rooms(EXAMPLE_SEED)), EXAMPLES)])
        started = time.perf_counter()
        command = ["train", str(rooms), "-o", str(model), "--minutes", str(minutes), "--from"]
        subprocess.run([sys.executable, "-m", "debara_blender.cli", *command], check=True, capture_output=True)
        seconds, shipped, tuned, unranked = time.perf_counter() - started, Engine(), Engine(model), Engine(model)
    unranked.model.style = Style()
    answers = [tuned.generate(room) for room in briefs]
    sensible = share(
        not scorer.faults(room_record(replace(room, pieces=answer.pieces)), room_record(room))
        for room, answer in zip(briefs, answers, strict=True)
    )
    return (
        habit.words,
        f"{seconds:.0f} s",
        *(f"{habit.share_by(shipped, new)} → {habit.share_by(tuned, new)}" for new in (real, anywhere, possible)),
        habit.share_by(unranked, possible),
        f"{sensible}, in {median(answer.seconds for answer in answers):.2f} s",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds bench/")
    parser.add_argument("--only", nargs="*", choices=HABITS, default=list(HABITS))
    parser.add_argument("--minutes", type=float, default=2)
    options = parser.parse_args()
    heading = (
        "habit",
        "took",
        "real plans",
        "generated plans",
        "those that allow it",
        "weights alone",
        "briefs sensible",
    )
    print_table(heading, (measure(HABITS[name], options.shared / "bench", options.minutes) for name in options.only))


if __name__ == "__main__":
    main()
