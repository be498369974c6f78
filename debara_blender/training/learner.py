"""The process behind Learn My Style."""

import os
from functools import partial
from pathlib import Path

from ..child import Message, Parent
from ..errors import DebaraError
from ..layout.room import Room
from .sources import read_rooms


def learn(parent: Parent, rooms: str, output: str, minutes: float, device: str | None) -> Message:
    """It tells whether it is on a GPU, so that Blender can start again without one, however this process ends."""
    skipped: list[str] = []
    examples = list(read_rooms(Path(rooms), Room.furnished, lambda error: skipped.append(str(error))))
    from ..model.device import CPU, GpuError, blaming_the_gpu, may_use_gpu, pick_device
    from ..model.storage import load_model
    from .fine_tuning import FINE_TUNING, fine_tune
    from .run import Budget

    def report(share: float, loss: float) -> None:
        parent.tell(progress=share)

    parent.tell(progress=0, on_gpu=may_use_gpu(device))
    try:
        chosen = pick_device(device)
        parent.tell(progress=0, on_gpu=chosen != CPU)
        with blaming_the_gpu(chosen != CPU):
            fine_tune(load_model(), examples, Path(output), Budget(minutes), FINE_TUNING, chosen, report)
    except GpuError as error:
        raise DebaraError(error.cause) from error
    notes = [f"Skipped {reason}." for reason in skipped]
    habits = load_model(Path(output)).style.habits
    return {"rooms": len(examples), "notes": notes, "habits": sorted({habit.category for habit in habits})}


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(5)  # the artist's clicks come first
    blender = Parent()
    blender.answer(partial(learn, blender))
    blender.wait()
