"""corpus, train and evaluate."""

import json
from argparse import Namespace
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from ..errors import DebaraError
from ..files import require_writable
from ..layout import roomfile
from ..layout.room import Room
from ..training import sources
from ..training.corpus.rooms import make_room
from .terminal import FINE, progress, say

if TYPE_CHECKING:
    import torch

    from ..evaluation.realism import Viewer


def corpus(options: Namespace) -> int:
    roomfile.check_destination(options.output, options.count)
    with ProcessPoolExecutor() as pool:
        make = partial(make_room, options.seed, room_type=options.room_type)
        rooms = progress(pool.map(make, range(options.count), chunksize=16), options.count)
        records = [roomfile.room_record(room) for room in rooms]
    roomfile.write_records(options.output, records)
    return FINE


def _read(options: Namespace, check: Callable[[Room], Room], parts: Collection[str]) -> list[Room]:
    rooms = sources.read_rooms(options.rooms, check, lambda error: say(f"Skipped {error}"), options.split, parts)
    return list(progress(rooms))


def train(options: Namespace) -> int:
    if options.base is not None and options.size:
        raise DebaraError("A model keeps its size, so give --from or --size, not both")
    if options.alone and options.base is None:
        raise DebaraError("--alone goes with --from")
    require_writable(options.output)
    rooms = _read(options, Room.furnished, sources.TRAINING)
    from ..model.device import pick_device
    from ..model.network import CONFIGS
    from ..model.storage import load_model
    from ..training import run
    from ..training.dataset import Example
    from ..training.fine_tuning import ALONE_RATE, FINE_TUNING, fine_tune
    from ..training.trainer import Recipe

    device, budget = pick_device(options.device), run.Budget(options.minutes, options.steps)
    if options.base is None:
        model = run.new_model(CONFIGS[options.size or "small"], options.seed)
    else:
        model = load_model(Path(options.base) if options.base else None)
    rehearsing = options.base is not None and not options.alone
    recipe = FINE_TUNING if rehearsing else Recipe()
    recipe = replace(recipe, seed=options.seed, rate=options.rate or (ALONE_RATE if options.alone else recipe.rate))
    examples = [] if rehearsing else [Example.of(room) for room in progress(rooms)]
    with tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}", mininterval=1) as bar:

        def report(share: float, loss: float) -> None:
            bar.set_postfix_str(f"loss {loss:.3f}", refresh=False)
            bar.update(share - bar.n)

        if rehearsing:
            losses = fine_tune(model, rooms, options.output, budget, recipe, device, report)
        else:
            losses = run.train(model, [examples], options.output, budget, recipe, device, report)
        bar.update(1 - bar.n)
    _illustrate(options, losses, rooms)
    return FINE


def _illustrate(options: Namespace, losses: Sequence[float], rooms: Sequence[Room]) -> None:
    from ..engine.engine import Engine
    from ..evaluation.paper import unfurnished
    from ..evaluation.plots import SHEET, draw_losses, draw_sheet
    from ..evaluation.soundness import raw_sample

    curve, sheet = (options.output.with_name(f"{options.output.stem}.{name}.png") for name in ("loss", "samples"))
    draw_losses(losses, curve)
    engine, shown = Engine(options.output, options.device), rooms[:: max(1, len(rooms) // SHEET)][:SHEET]
    draw_sheet([raw_sample(engine, unfurnished(room), seed) for seed, room in enumerate(shown)], sheet)
    say(f"Wrote {options.output}, {curve.name} and {sheet.name}")


def evaluate(options: Namespace) -> int:
    from ..engine.engine import Engine
    from ..evaluation.paper import FEWEST_TO_COMPARE, paper_measures
    from ..evaluation.soundness import measurable, soundness

    rooms = _read(options, measurable, sources.TEST)
    engine = Engine(options.weights, options.device)
    references = [room for room in rooms if all(piece.position and piece.size for piece in room.pieces)]
    viewer = _viewer(engine.device) if len(references) >= FEWEST_TO_COMPARE else None
    if len(references) < FEWEST_TO_COMPARE:
        say(f"FID, KID and SCA need {FEWEST_TO_COMPARE} furnished rooms, and there are {len(references)}")
    table: dict[str, Any] = soundness(engine, progress(rooms), options.seed)
    if references:
        table |= {"feature_network": viewer and viewer.name}
        table |= paper_measures(engine, references, viewer, options.seed, progress)
    print(json.dumps(table, indent=1))
    return FINE


def _viewer(device: "torch.device") -> "Viewer | None":
    try:
        from ..evaluation.realism import Viewer

        return Viewer(device)
    except ImportError:
        say('FID, KID and SCA are left out. For them, install the extra: pip install ".[evaluate]"')
    except DebaraError as error:
        say(f"FID, KID and SCA are left out. {error}")
    return None
