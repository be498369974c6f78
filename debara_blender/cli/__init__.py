"""The `debara` command. Heavy imports wait until the input is known to be good."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ..catalogue.room_types import CORPUS_TYPES
from ..errors import DebaraError
from .furnishing import furnish
from .learning import corpus, evaluate, train
from .terminal import BAD_INPUT, INTERRUPTED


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
            sub.add_argument("--device", help="cuda, mps or cpu (default: the first that is there; mps only to train)")
        if writes:
            sub.add_argument("-o", "--output", type=Path, required=True, help=writes)
        sub.add_argument("--seed", type=_whole_number, default=0)
        return sub

    for name, summary in (
        ("generate", "place every piece that is not locked; with no objects, propose them"),
        ("complete", "keep the pieces that have a position and place the rest, or suggest what is missing"),
        ("rearrange", "move the pieces that are not locked"),
    ):
        sub = command(name, furnish, summary, writes="the furnished rooms")
        sub.add_argument("--weights", type=Path, help="a model of your own")
        sub.add_argument("--plot", type=Path, metavar="FILE.png", help="draw up to 24 of the rooms")
        if name == "rearrange":
            sub.add_argument("--strength", type=float, default=1.0, help="0.2 tidies, 1 (default) starts afresh")

    sub = command("corpus", corpus, "make furnished rooms to train on", reads=False, writes="a .jsonl file")
    sub.add_argument("--count", type=_whole_number, required=True)
    sub.add_argument("--room-type", choices=CORPUS_TYPES)

    sub = command("train", train, "train or fine-tune on a file or a folder of rooms", writes="the model")
    length = sub.add_mutually_exclusive_group(required=True)
    length.add_argument("--minutes", type=_positive, default=float("inf"))
    length.add_argument("--steps", type=_positive, default=float("inf"), help="instead of minutes, to repeat a run")
    sub.add_argument(
        "--from", dest="base", nargs="?", const="", metavar="MODEL", help="fine-tune this model, or the shipped one"
    )
    sub.add_argument("--alone", action="store_true", help="with --from: go on with these rooms, and rehearse no others")
    sub.add_argument("--size", choices=("small", "paper"), help="of a new model: 1 (default) or 12 million parameters")
    sub.add_argument("--rate", type=_positive, help="the peak learning rate")
    sub.add_argument("--split", type=Path, metavar="FILE.csv", help="of a 3D-FRONT folder; train and val are used")

    sub = command("evaluate", evaluate, "measure a model against these rooms")
    sub.add_argument("--split", type=Path, metavar="FILE.csv", help="of a 3D-FRONT folder; test is used")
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
