"""A whole training run: seeded and resumable."""

import hashlib
import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path

import torch

from ..catalogue.categories import CATALOGUE
from ..errors import DebaraError
from ..files import replacing
from ..model.denoiser import Denoiser
from ..model.device import CPU, blaming_the_gpu
from ..model.network import Config
from ..model.storage import save_model
from .dataset import Dataset, Example
from .trainer import Recipe, Trainer

CHECKPOINT_SECONDS = 60
Report = Callable[[float, float], None]  # takes the share that is done, and the last loss


@dataclass(frozen=True)
class Budget:
    """A run ends at whichever comes first. Only a count of steps gives the same model every time."""

    minutes: float = float("inf")
    steps: float = float("inf")

    def spent(self, seconds: float, steps: int) -> float:
        return max(seconds / (60 * self.minutes), steps / self.steps)


def checkpoint_of(output: Path) -> Path:
    return output.with_name(output.name + ".checkpoint")


def new_model(config: Config, seed: int) -> Denoiser:
    torch.manual_seed(seed)
    return Denoiser(config, list(CATALOGUE))


def train(
    model: Denoiser,
    sets: Sequence[Sequence[Example]],
    output: Path,
    budget: Budget,
    recipe: Recipe,
    device: torch.device,
    report: Report = lambda progress, loss: None,
    originals: Sequence[Example] = (),
) -> list[float]:
    """Train on the sets in equal shares, write the model, and return the loss of every step.

    A run that was cut short goes on from its checkpoint when it is started again in the same way, whatever its
    budget. It is known by its examples, or by the `originals` that those were made from.
    """
    checkpoint, identity = checkpoint_of(output), _identity(model, [originals] if originals else sets, recipe)
    with blaming_the_gpu(device != CPU):
        trainer = Trainer(model.to(device), [Dataset(examples, model) for examples in sets], recipe)
    seconds, losses = 0.0, []
    if checkpoint.exists():
        state = _read_checkpoint(checkpoint, identity, device)
        trainer.restore(state["trainer"])
        seconds, losses = state["seconds"], state["losses"]

    def save() -> None:
        state = {"identity": identity, "trainer": trainer.state(), "seconds": seconds, "losses": losses}
        with replacing(checkpoint) as draft, draft.open("wb") as file:
            torch.save(state, file)

    threads, saved = torch.get_num_threads(), seconds
    workers = min(threads, recipe.batches) if device.type == "cpu" else 1
    torch.set_num_threads(threads // workers)
    try:
        with blaming_the_gpu(device != CPU), ThreadPoolExecutor(workers) as pool:
            while (progress := budget.spent(seconds, trainer.steps)) < 1:
                started = time.perf_counter()
                losses.append(trainer.step(progress, pool))
                seconds += time.perf_counter() - started
                if not math.isfinite(losses[-1]):
                    raise DebaraError(f"The loss is not a number after step {trainer.steps}. Try a lower rate")
                if seconds - saved > CHECKPOINT_SECONDS:
                    save()
                    saved = seconds
                report(progress, losses[-1])
    finally:
        torch.set_num_threads(threads)
    facts = {"steps": trainer.steps, "rooms_seen": trainer.rooms, "rooms": sum(map(len, sets)), "minutes": seconds / 60}
    save_model(trainer.average, output, facts)
    checkpoint.unlink(missing_ok=True)
    return losses


def _identity(model: Denoiser, sets: Sequence[Sequence[Example]], recipe: Recipe) -> str:
    digest = hashlib.sha256(repr(astuple(recipe)).encode())
    for array in (*(p.detach().cpu().numpy() for p in model.parameters()), *(e.boxes for each in sets for e in each)):
        digest.update(array.tobytes())
    return digest.hexdigest()


def _read_checkpoint(path: Path, identity: str, device: torch.device) -> dict:
    try:
        state = torch.load(path, map_location=device, weights_only=True)
        same = state["identity"] == identity
    except Exception as error:  # unpickling fails in many ways
        raise DebaraError(f"The checkpoint {path} is damaged. Delete it to start again") from error
    if not same:
        raise DebaraError(f"{path} is from a run with other rooms or settings. Delete it, or name another output")
    return state
