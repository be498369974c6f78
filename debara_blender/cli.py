"""The `debara` command. Heavy imports wait until the input is known to be good."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn, TypeVar

from tqdm import tqdm

from .errors import DebaraError
from .layout import roomfile
from .layout.room import ROOM_TYPES, Room

Item = TypeVar("Item")
FINE, PROBLEMS, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DebaraError(f"{message}. See '{self.prog} --help'")


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments)
        return options.run(options)
    except DebaraError as error:
        print(f"debara: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser() -> _Parser:
    parser = _Parser(prog="debara", description="Lay out furniture with a denoiser.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, run: object, summary: str, reads: bool = True, writes: str = "") -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(run=run)
        if reads:
            sub.add_argument("rooms", type=Path, help="a .json file, or a .jsonl file with one room a line")
            sub.add_argument("--device", help="cuda, mps or cpu (default: the first that is there)")
        if writes:
            sub.add_argument("-o", "--output", type=Path, required=True, help=writes)
        sub.add_argument("--seed", type=_whole_number, default=0)
        return sub

    for name, summary in (
        ("generate", "place every piece that is not locked; with no objects, propose them"),
        ("complete", "keep the pieces that have a position and place the rest, or suggest what is missing"),
        ("rearrange", "move the pieces that are not locked"),
    ):
        sub = command(name, _furnish, summary, writes="the furnished rooms")
        sub.add_argument("--weights", type=Path, help="a model of your own")
        sub.add_argument("--plot", type=Path, metavar="FILE.png", help="draw up to 24 of the rooms")
        if name == "rearrange":
            sub.add_argument("--strength", type=float, default=1.0, help="0.2 tidies, 1 (default) starts afresh")

    sub = command("corpus", _corpus, "make furnished rooms to train on", reads=False, writes="a .jsonl file")
    sub.add_argument("--count", type=_whole_number, required=True)
    sub.add_argument("--room-type", choices=ROOM_TYPES)

    sub = command("train", _train, "train or fine-tune on a file or a folder of rooms", writes="the model")
    length = sub.add_mutually_exclusive_group(required=True)
    length.add_argument("--minutes", type=_positive, default=float("inf"))
    length.add_argument("--steps", type=_positive, default=float("inf"), help="instead of minutes, to repeat a run")
    sub.add_argument("--from", type=Path, dest="base", metavar="MODEL", help="start from this model")
    sub.add_argument("--rate", type=_positive, help="the peak learning rate")

    sub = command("evaluate", _evaluate, "measure a model on the plans and lists of these rooms")
    sub.add_argument("--weights", type=Path, help="a model of your own")
    return parser


def _whole_number(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**63):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)


def _positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return float(text)


def _progress(items: Iterable[Item], total: int) -> Iterable[Item]:
    return tqdm(items, total=total, unit="room", disable=None, delay=1, leave=False)


def _name(path: Path, index: int, record: roomfile.Record) -> str:
    return f"{path}, room {record.get('id', index + 1)!r}"


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except DebaraError as error:
        raise DebaraError(f"{name}: {error}") from error


def _read_rooms(path: Path) -> tuple[list[roomfile.Record], list[Room]]:
    records, rooms = roomfile.read_records(path), []
    for index, record in enumerate(records):
        with _about(_name(path, index, record)):
            rooms.append(roomfile.parse_room(record))
    return records, rooms


def _furnish(options: argparse.Namespace) -> int:
    records, rooms = _read_rooms(options.rooms)
    roomfile.check_destination(options.output, len(rooms))
    from .engine.engine import Engine

    run = getattr(Engine(options.weights, options.device), options.command)
    settings = {name: getattr(options, name) for name in ("seed", "strength") if name in options}
    for index, record in enumerate(_progress(records, len(records))):
        name = _name(options.rooms, index, record)
        with _about(name):
            answer = run(rooms[index], **settings)
        records[index] = roomfile.answered_record(record, answer)
        rooms[index] = replace(rooms[index], pieces=answer.pieces)
        if answer.problems:
            tqdm.write(f"{name}: {' '.join(answer.problems)}", sys.stderr)
    if options.plot:
        from .training.plots import draw_sheet

        draw_sheet(rooms, options.plot, [str(record.get("id", "")) for record in records])
    roomfile.write_records(options.output, records)
    return PROBLEMS if any(record["problems"] for record in records) else FINE


def _corpus(options: argparse.Namespace) -> int:
    from .training.corpus.rooms import make_room

    roomfile.check_destination(options.output, options.count)
    with ProcessPoolExecutor() as pool:
        rooms = pool.map(
            partial(make_room, options.seed, room_type=options.room_type), range(options.count), chunksize=16
        )
        records = [roomfile.room_record(room) for room in _progress(rooms, options.count)]
    roomfile.write_records(options.output, records)
    return FINE


def _train(options: argparse.Namespace) -> int:
    from .model.device import pick_device
    from .training.dataset import Example
    from .training.run import Budget, train
    from .training.trainer import FINE_TUNING_RATE, Recipe

    device, examples = pick_device(options.device), []
    for path in sorted(options.rooms.glob("*.json*")) if options.rooms.is_dir() else [options.rooms]:
        records = roomfile.read_records(path)
        for index, record in enumerate(_progress(records, len(records))):
            try:
                examples.append(Example.of(roomfile.parse_room(record)))
            except DebaraError as error:
                tqdm.write(f"Skipped {_name(path, index, record)}: {error}", sys.stderr)

    recipe = Recipe(options.seed, options.rate or (FINE_TUNING_RATE if options.base else Recipe.rate))
    with tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}", mininterval=1) as bar:

        def report(progress: float, loss: float) -> None:
            bar.set_postfix_str(f"loss {loss:.3f}", refresh=False)
            bar.update(progress - bar.n)

        train(
            examples,
            options.output,
            Budget(options.minutes, options.steps),
            recipe,
            device,
            options.base,
            report,
        )
        bar.update(1 - bar.n)
    return FINE


def _evaluate(options: argparse.Namespace) -> int:
    _, rooms = _read_rooms(options.rooms)
    from .engine.engine import Engine
    from .training.evaluation import evaluate

    engine = Engine(options.weights, options.device)
    print(json.dumps(evaluate(engine, _progress(rooms, len(rooms)), options.seed), indent=1))
    return FINE


if __name__ == "__main__":
    sys.exit(main())
