"""The process behind Learn My Style."""

import os
from functools import partial
from pathlib import Path

from ..child import Message, Parent
from ..layout.room import Room
from .sources import read_rooms


def learn(parent: Parent, rooms: str, output: str, minutes: float) -> Message:
    skipped: list[str] = []
    examples = list(read_rooms(Path(rooms), Room.furnished, lambda error: skipped.append(str(error))))
    from ..model.device import pick_device
    from ..model.storage import load_model
    from .fine_tuning import FINE_TUNING, fine_tune
    from .run import Budget, GpuError, checkpoint_of

    def report(share: float, loss: float) -> None:
        parent.tell(progress=share)

    def run(device: str | None) -> None:
        fine_tune(load_model(), examples, Path(output), Budget(minutes), FINE_TUNING, pick_device(device), report)

    notes = [f"Skipped {reason}." for reason in skipped]
    try:
        run(None)
    except GpuError as error:
        notes.append(f"{error.cause}, so the CPU did the work.")
        checkpoint_of(Path(output)).unlink(missing_ok=True)
        run("cpu")
    habits = load_model(Path(output)).style.habits
    return {"rooms": len(examples), "notes": notes, "habits": sorted({habit.category for habit in habits})}


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(5)  # the artist's clicks come first
    blender = Parent()
    blender.answer(partial(learn, blender))
    blender.wait()
