"""The paper's measures and ablations on our corpus: python -m benchmarks.paper FOLDER [--only PART ...]"""

import argparse
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from debara_blender.engine.engine import TIDY, Engine
from debara_blender.engine.search import STEPS
from debara_blender.evaluation.paper import Judge, distance_moved, scattered, unfurnished
from debara_blender.evaluation.realism import Viewer
from debara_blender.evaluation.soundness import raw_sample, search_for, settled_sample
from debara_blender.layout.room import Room
from debara_blender.model.device import pick_device
from debara_blender.model.network import Config
from debara_blender.training.corpus.rooms import make_room
from debara_blender.training.dataset import Example
from debara_blender.training.run import Budget, new_model, train
from debara_blender.training.trainer import Recipe

from .yardsticks import print_table, share

Rows = Iterator[tuple[str, ...]]
MEASURES = ("FID", "KID", "SCA %", "OBA m²")
ABLATIONS = (("mse", 0.0), ("chamfer", 0.0), ("category-aware", 0.0), ("category-aware", 0.2))
TRAINING_ROOMS, TRAINING_SEED, TEST_SEED, OTHER_SEED = 8000, 1001, 1002, 1003
CANDIDATES, TRIALS = 6, 8


def corpus(seed: int, count: int) -> list[Room]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(make_room, seed), range(count), chunksize=16))


class Study:
    def __init__(self, folder: Path, rooms: int, steps: int) -> None:
        self.folder, self.steps, self.device = folder, steps, pick_device()
        self.threads = torch.get_num_threads()  # an Engine takes them down to one
        self.references, self.others = corpus(TEST_SEED, rooms), corpus(OTHER_SEED, rooms)
        self.judge = Judge(self.references, Viewer(self.device))
        self.rng = np.random.default_rng(0)

    def cells(self, rooms: Sequence[Room]) -> list[str]:
        torch.set_num_threads(self.threads)
        return [f"{value:g}" for value in self.judge(rooms).values()]

    def measures(self) -> Rows:
        """Other rooms of the corpus should score well, and the same rooms scattered badly."""
        yield "against the references", *MEASURES, "moved by Tidy, m"
        engine = Engine()
        for name, rooms in (
            ("other rooms", self.others),
            ("those, scattered", [scattered(r, self.rng) for r in self.others]),
        ):
            some = rooms[: len(rooms) // 4]
            tidied = [replace(room, pieces=engine.rearrange(room, TIDY).pieces) for room in some]
            yield name, *self.cells(rooms), f"{distance_moved(some, tidied):.3f}"

    def objectives(self) -> Rows:
        """Models that are in the folder already are not trained again."""
        yield "objective", "dropout", *MEASURES, "usable once settled"
        examples: list[Example] = []
        for objective, dropout in ABLATIONS:
            if not (path := self.folder / f"{objective}-{dropout}-{self.steps}.safetensors").exists():
                examples = examples or [Example.of(room) for room in corpus(TRAINING_SEED, TRAINING_ROOMS)]
                recipe = Recipe(objective=objective, dropout=dropout, inpainting=False)
                torch.set_num_threads(self.threads)
                train(new_model(Config(), 0), [examples], path, Budget(steps=self.steps), recipe, self.device)
            engine, asked = Engine(path), list(map(unfurnished, self.references))
            samples = [raw_sample(engine, room, seed) for seed, room in enumerate(asked)]
            yield objective, f"{dropout:g}", *self.cells(samples), _usable(engine, samples, asked)

    def lists(self) -> Rows:
        """The candidates for a plan are the lists of other rooms of its type, whatever their size."""
        yield "list chosen", *MEASURES, "usable once settled", "pieces"
        engine = Engine()
        picks: dict[str, list[Room]] = {"at random": [], "by Self Score Evaluation": []}
        for seed, room in enumerate(self.references):
            fellows = [other for other in self.others if other.room_type == room.room_type]
            fixtures = [piece for piece in room.pieces if piece.kind.fixture]
            searches = [
                search_for(
                    engine, replace(room, pieces=(*fixtures, *(p for p in other.pieces if not p.kind.fixture))), seed
                )
                for other in (unfurnished(fellows[index]) for index in self.rng.integers(len(fellows), size=CANDIDATES))
            ]
            prior, plan = searches[0].prior, searches[0].plan
            layouts = prior.sample([search.start(count=1) for search in searches], STEPS)
            scores = prior.self_scores([search.roster for search in searches], layouts, TRIALS)
            for chosen, index in zip(picks.values(), (0, int(scores.argmin())), strict=True):
                chosen.append(
                    replace(room, pieces=tuple(plan.placed(searches[index].roster.pieces, layouts[index][0])))
                )
        for name, rooms in picks.items():
            usable = _usable(engine, rooms, list(map(unfurnished, rooms)))
            yield name, *self.cells(rooms), usable, f"{fmean(len(room.pieces) for room in rooms):.1f}"
        yield "(the references)", *[""] * 5, f"{fmean(len(room.pieces) for room in self.references):.1f}"


def _usable(engine: Engine, samples: Sequence[Room], asked: Sequence[Room]) -> str:
    searches = (settled_sample(engine, raw, room) for raw, room in zip(samples, asked, strict=True))
    return share(not search.best.unusable.any() for search in searches)


def main() -> None:
    parts = ["measures", "objectives", "lists"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the models that are trained")
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    parser.add_argument("--rooms", type=int, default=400, help="reference rooms")
    parser.add_argument("--steps", type=int, default=600, help="of training, for each objective")
    options = parser.parse_args()
    study = Study(options.folder, options.rooms, options.steps)
    for part in options.only:
        rows = getattr(study, part)()
        print_table(next(rows), rows)
        print()


if __name__ == "__main__":
    main()
