"""A whole training run: seeded, resumable, and leaving a usable model at every checkpoint."""

import hashlib
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path

import torch

from ..errors import DebaraError
from ..files import replacing
from ..layout.catalogue import CATALOGUE
from ..model.denoiser import Denoiser
from ..model.network import Config
from ..model.storage import load_model, save_model
from .dataset import Dataset, Example
from .trainer import Recipe, Trainer

CHECKPOINT_SECONDS = 60


@dataclass(frozen=True)
class Budget:
    """A run ends at whichever comes first. Only a count of steps gives the same model every time."""

    minutes: float = float("inf")
    steps: float = float("inf")

    def spent(self, seconds: float, steps: int) -> float:
        return max(seconds / (60 * self.minutes), steps / self.steps)


def checkpoint_of(output: Path) -> Path:
    return output.with_name(output.name + ".checkpoint")


def train(
    examples: Sequence[Example],
    output: Path,
    budget: Budget,
    recipe: Recipe,
    device: torch.device,
    base: Path | None = None,
    report: Callable[[float, float], None] = lambda progress, loss: None,
) -> list[float]:
    """Train a new model, or fine-tune `base`, and return the loss of every step.

    A run that was cut short goes on from its checkpoint when it is started again in the same way.
    """
    if not examples:
        raise DebaraError("There is no furnished room to train on")
    torch.manual_seed(recipe.seed)
    model = (load_model(base) if base else Denoiser(Config(), list(CATALOGUE))).to(device)
    trainer = Trainer(model, Dataset(examples, model), recipe)
    checkpoint, identity = checkpoint_of(output), _identity(examples, recipe, base)
    seconds, losses = 0.0, []
    if checkpoint.exists():
        state = _read_checkpoint(checkpoint, identity, device)
        trainer.restore(state["trainer"])
        seconds, losses = state["seconds"], state["losses"]

    def save() -> None:
        facts = {
            "steps": trainer.steps,
            "rooms_seen": trainer.rooms,
            "rooms": len(examples),
            "minutes": seconds / 60,
        }
        with replacing(checkpoint) as draft:
            torch.save(
                {"identity": identity, "trainer": trainer.state(), "seconds": seconds, "losses": losses},
                draft,
            )
        save_model(trainer.average, output, facts)

    threads, saved = torch.get_num_threads(), seconds
    workers = min(threads, recipe.batches) if device.type == "cpu" else 1
    torch.set_num_threads(threads // workers)
    try:
        with ThreadPoolExecutor(workers) as pool:
            while (progress := budget.spent(seconds, trainer.steps)) < 1:
                started = time.perf_counter()
                losses.append(trainer.step(progress, pool))
                seconds += time.perf_counter() - started
                report(progress, losses[-1])
                if seconds - saved > CHECKPOINT_SECONDS:
                    save()
                    saved = seconds
    finally:
        torch.set_num_threads(threads)
    save()
    checkpoint.unlink()
    return losses


def _identity(examples: Sequence[Example], recipe: Recipe, base: Path | None) -> str:
    digest = hashlib.sha256(repr((astuple(recipe), base and base.name)).encode())
    for example in examples:
        digest.update(example.boxes.tobytes())
    return digest.hexdigest()


def _read_checkpoint(path: Path, identity: str, device: torch.device) -> dict:
    try:
        state = torch.load(path, map_location=device, weights_only=True)
    except Exception as error:  # unpickling fails in many ways
        raise DebaraError(f"The checkpoint {path} is damaged. Delete it to start again") from error
    if state["identity"] != identity:
        raise DebaraError(f"{path} is from a run with other rooms or settings. Delete it, or name another output")
    return state
