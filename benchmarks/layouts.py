"""Quality and speed of layouts: python -m benchmarks.layouts SHARED [--sheets FOLDER] [--only PART ...]"""

import argparse
import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import fmean, median

import numpy as np
import shapely

from debara_blender.catalogue.lists import propose_list, stands_on_floor
from debara_blender.catalogue.room_types import CORPUS_TYPES
from debara_blender.engine.engine import Engine
from debara_blender.evaluation.paper import distance_moved, shaken
from debara_blender.evaluation.plots import SHEET, draw_sheet
from debara_blender.evaluation.soundness import raw_sample, settled_sample
from debara_blender.geometry.boxes import Boxes, level, penetration
from debara_blender.geometry.plan import Plan
from debara_blender.layout.room import Answer, Opening, Piece, Room
from debara_blender.layout.roomfile import parse_room, read_records, room_record
from debara_blender.rules.base.roster import Roster
from debara_blender.training.corpus.plans import make_plan
from samples.modelling import leave

from .in_blender import operator_overhead, showing_time, worker_memory
from .yardsticks import load_scorer, print_table, reference_seconds, share

Rows = Iterator[tuple[str, str, str]]
MAIN_PIECES = ("double_bed", "single_bed", "sofa", "dining_table", "desk", "wardrobe")
OPEN_PLAN = Room(
    ((0, 0), (14, 0), (14, 6), (9, 6), (9, 10), (0, 10)),
    doors=(Opening((1, 0), (2, 0)), Opening((14, 2), (14, 2.9))),
    windows=(Opening((1, 10), (4, 10), 0.9), Opening((5, 10), (8, 10), 0.9), Opening((0, 3), (0, 6), 0.9)),
    pieces=tuple(
        Piece(name)
        for name, count in {
            **dict.fromkeys(("sofa", "coffee_table", "desk", "office_chair", "sideboard", "floor_lamp"), 2),
            **dict.fromkeys(("armchair", "side_table", "bookshelf", "plant"), 4),
            **dict.fromkeys(("tv_stand", "tv", "dining_table", "rug"), 1),
            "dining_chair": 8,
        }.items()
        for _ in range(count)
    ),
)


class Bench:
    def __init__(self, shared: Path, engine: Engine, seed: int) -> None:
        self.folder, self.engine, self.seed = shared / "bench", engine, seed
        self.scorer = load_scorer(self.folder)
        self.briefs, self.ithor = (
            list(map(parse_room, read_records(self.folder / f"{n}.jsonl"))) for n in ("briefs", "ithor")
        )
        self.rng = np.random.default_rng(seed)

    def faults(self, asked: Room, pieces: Sequence[Piece]) -> set[str]:
        return self.scorer.faults(room_record(replace(asked, pieces=tuple(pieces))), room_record(asked))

    def verdict(self, asked: Sequence[Room], answers: Sequence[Answer]) -> str:
        faults = [self.faults(room, answer.pieces) for room, answer in zip(asked, answers, strict=True)]
        return f"{share(f.isdisjoint(self.scorer.HARD) for f in faults)} clean, {share(not f for f in faults)} sensible"

    @cached_property
    def generated(self) -> list[Answer]:
        return [self.engine.generate(room, self.seed) for room in self.briefs]

    @cached_property
    def good(self) -> list[Room]:
        pairs = zip(self.briefs, self.generated, strict=True)
        return [replace(room, pieces=answer.pieces) for room, answer in pairs if not self.faults(room, answer.pieces)]

    def generate(self) -> Rows:
        yield "generate, on the briefs", "99% clean, 95% sensible", self.verdict(self.briefs, self.generated)
        offered = fmean(1 + len(answer.alternatives) for answer in self.generated)
        yield "different layouts in an answer", "up to 8", f"{offered:.1f} on average"
        for which, seeds in (
            ("the next", [self.seed + 1] * len(self.briefs)),
            ("any other", self.rng.integers(9, 999, 999)),
        ):
            again = [self.engine.generate(room, int(seed)) for room, seed in zip(self.briefs, seeds, strict=False)]
            moved = (_main_piece_moved(a.pieces, b.pieces) for a, b in zip(self.generated, again, strict=True))
            yield f"{which} seed moves a main piece over 0.5 m", "75%", share(moved)

    def own(self) -> Rows:
        rooms, answers = self.briefs * 3, []
        for index, room in enumerate(rooms):
            search = settled_sample(self.engine, raw_sample(self.engine, room, self.seed + index), room)
            answers.append(Answer(tuple(search.plan.placed(room.pieces, search.best.boxes))))
        yield "one sample, settled, no retry", "60% sensible", self.verdict(rooms, answers)

    def no_list(self) -> Rows:
        rooms = [replace(room, pieces=()) for room in self.briefs]
        answers = [self.engine.generate(room, self.seed + index) for index, room in enumerate(rooms)]
        yield "generate with no list", "99% clean", self.verdict(rooms, answers)
        ours, theirs = (_fullness(rooms, [holder.pieces for holder in lists]) for lists in (answers, self.briefs))
        yield "its floor-standing pieces, and the floor they cover", f"the briefs: {theirs}", ours

    def lists(self) -> Rows:
        """Three lists of different lengths for each plan; chance would pick each a third of the time."""
        picks = []
        for index, room in enumerate(self.briefs):
            area = Plan(room).living_area
            drawn = [propose_list(room.room_type or "", area, self.rng, fullness) for fullness in (0.4, 1.2, 2.8)]
            if len(set(map(len, drawn))) == len(drawn):
                answer = self.engine.choose(replace(room, pieces=()), sorted(drawn, key=len), self.seed + index)
                picks.append(int(np.argmin(answer.list_scores)))
        result = ", ".join(
            f"{name} {share(p == i for p in picks)}" for i, name in enumerate(("shortest", "middle", "longest"))
        )
        yield "which of three lists is chosen", "not simply the shortest", result

    def complete(self) -> Rows:
        halves = [self.rng.permutation(len(room.pieces)) % 2 for room in self.good]
        rooms = [
            replace(
                room,
                pieces=tuple(piece.unplaced() if out else piece for piece, out in zip(room.pieces, half, strict=True)),
            )
            for room, half in zip(self.good, halves, strict=True)
        ]
        answers = [self.engine.complete(room, self.seed + 1) for room in rooms]
        kept = (
            a == b
            for r, x in zip(rooms, answers, strict=True)
            for a, b in zip(r.pieces, x.pieces, strict=True)
            if a.position
        )
        yield (
            "complete, with a random half given",
            "95% sensible",
            f"{self.verdict(rooms, answers)}; {share(kept)} kept exactly",
        )

    def tidy(self) -> Rows:
        def tidied(rooms: list[Room]) -> str:
            answers = [self.engine.rearrange(room, 0.2, self.seed) for room in rooms]
            move = distance_moved(rooms, (replace(r, pieces=x.pieces) for r, x in zip(rooms, answers, strict=True)))
            return f"{self.verdict(rooms, answers)}; mean move {move:.3f} m"

        noisy = [shaken(room, self.rng) for room in self.good]
        yield "tidy after noise of 0.25 m an axis and 15°", "95% sensible; 0.4 m", tidied(noisy)
        yield "tidy of a good room", "under 0.05 m", tidied(self.good)

    def artists(self) -> Rows:
        answers = [self.engine.rearrange(room, 1.0, self.seed) for room in self.ithor]
        yield "artists' lists, rearranged afresh", "90% clean", self.verdict(self.ithor, answers)
        wins = []
        for room in self.ithor * 3:
            plan = Plan(room)
            theirs = plan.boxes_of(room.pieces)
            both = Boxes(np.stack([theirs.data, _scattered(plan, theirs, self.rng).data]))
            scores = self.engine.prior(plan, self.seed).self_scores([Roster(room.pieces)], [both])
            wins.append(scores[0] < scores[1])
        yield "Self Score Evaluation prefers the artist's layout to a scatter", "90%", share(wins)

    def speed(self) -> Rows:
        reference = reference_seconds(self.folder)

        def timed(rooms: Sequence[Room]) -> list[float]:
            return [_seconds(self.engine.generate, room, seed) / reference for seed, room in enumerate(rooms)]

        yield ("reference.py", "", f"{reference:.3f} s on {os.cpu_count()} cores; the engine on {self.engine.device}")
        for name, rooms in (
            ("the briefs", self.briefs),
            ("their plans, no list", [replace(r, pieces=()) for r in self.briefs]),
        ):
            middle, slow = np.percentile(timed(rooms), [50, 95])
            yield (f"warm time, {name}", "0.2; 1", f"median {middle:.3f}, 95th percentile {slow:.2f} of the reference")
        answers = [self.engine.generate(OPEN_PLAN, seed) for seed in range(7)]
        yield (
            "40 pieces in 120 m²",
            "3",
            f"{median(timed([OPEN_PLAN] * 7)):.2f} of the reference; {self.verdict([OPEN_PLAN] * 7, answers)}",
        )
        crammed = replace(self.briefs[0], pieces=(OPEN_PLAN.pieces * 2)[:60])
        yield "60 pieces in a bedroom", "promptly", f"{median(timed([crammed] * 5)):.2f} of the reference"

    def blender(self) -> Rows:
        yield "the Blender operator adds", "30 ms", operator_overhead(self.briefs)
        yield (
            "showing 20 built-in pieces; the next variation",
            "0.2",
            showing_time(OPEN_PLAN, reference_seconds(self.folder)),
        )
        yield "the worker's memory", "600 MB, flat", worker_memory(self.briefs)

    def sheets(self, folder: Path) -> None:
        """Generated plans, so that the pictures are free to show."""
        for number, room_type in enumerate(CORPUS_TYPES):
            plans = [
                make_plan(room_type, np.random.default_rng([10**9, number, index]), turned=False)
                for index in range(SHEET)
            ]
            rooms = [replace(plan, pieces=self.engine.generate(plan, seed).pieces) for seed, plan in enumerate(plans)]
            draw_sheet(rooms, folder / f"{room_type}.png")


def _seconds(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def _main_piece_moved(first: Sequence[Piece], second: Sequence[Piece]) -> bool:
    return any(
        all(math.dist(a.position, b.position) > 0.5 for b in second if b.position and b.category == a.category)
        for a in first
        if a.position and a.category in MAIN_PIECES
    )


def _fullness(rooms: Sequence[Room], lists: Sequence[Sequence[Piece]]) -> str:
    sizes = [[piece.size for piece in pieces if piece.size and stands_on_floor(piece.category)] for pieces in lists]
    cover = (
        sum(w * d for w, d, _ in each) / shapely.Polygon(room.floor).area
        for room, each in zip(rooms, sizes, strict=True)
    )
    return f"{fmean(map(len, sizes)):.1f} pieces, {100 * fmean(cover):.0f}%"


def _scattered(plan: Plan, boxes: Boxes, rng: np.random.Generator) -> Boxes:
    """Square to the walls, inside them and apart, but otherwise anywhere. A piece with no free place stays."""
    result, (left, low, right, high) = boxes.copy(), plan.floor.bounds
    order = np.argsort(-boxes.width * boxes.depth)
    for rank, index in enumerate(order):
        box, others = boxes[index], Boxes.join([plan.walls, result[order[:rank]]])
        centre = rng.uniform(left, right, 500) + 1j * rng.uniform(low, high, 500)
        tries = Boxes.of(centre, 1j ** rng.integers(4, size=500), box.width, box.depth, box.bottom, box.height)
        free = ~((penetration(tries[:, None], others) > 0) & level(tries[:, None], others)).any(axis=1)
        if free.any():
            result.data[index] = tries.data[free.argmax()]
    return result


def main() -> None:
    parts = ["generate", "own", "no_list", "lists", "complete", "tidy", "artists", "speed", "blender"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds bench/")
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    parser.add_argument("--sheets", type=Path, metavar="FOLDER", help="also draw 24 rooms of each type")
    parser.add_argument("--weights", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    bench = Bench(options.shared, Engine(options.weights, options.device), options.seed)
    print_table(("measure", "target", "result"), (row for part in options.only for row in getattr(bench, part)()))
    if options.sheets:
        bench.sheets(options.sheets)


if __name__ == "__main__":
    main()
    leave()
