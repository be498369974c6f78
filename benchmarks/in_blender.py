"""What going through Blender costs: the operator's own time, and the worker's memory."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import bpy

import debara_blender
from debara_blender.blender.commands import furnish
from debara_blender.blender.jobs.client import worker
from debara_blender.blender.scene import rooms
from debara_blender.blender.store.settings import room_settings
from debara_blender.layout.room import Answer, Room
from samples.modelling import add_room, floor_of


def operator_overhead(briefs: Sequence[Room]) -> str:
    """A whole warm click on a modelled room with walls, less the time that the engine took in the worker."""
    call, overheads = worker.call, []
    answers: list[Answer] = []

    def recorded(*arguments: Any, **settings: Any) -> Answer:
        answers.append(call(*arguments, **settings))
        return answers[-1]

    debara_blender.register()
    try:
        for brief in briefs[::3]:
            bpy.ops.wm.read_homefile(use_empty=True)
            add_room(replace(brief, height=2.6))
            bpy.context.scene.cursor.location = (*floor_of(brief).point_on_surface().coords[0], 0)
            furnish.write_list(room_settings(rooms.read_here(bpy.context).collection), brief.pieces, suggested=False)
            bpy.ops.debara.generate(seed=0)
            with patch.object(worker, "call", recorded):
                started = time.perf_counter()
                bpy.ops.debara.generate(seed=1)
                overheads.append(1000 * (time.perf_counter() - started - answers[-1].seconds))
    finally:
        debara_blender.unregister()
    return f"median {median(overheads):.0f} ms, at most {max(overheads):.0f} ms"


def showing_time(room: Room, reference: float) -> str:
    def seconds(operator: Callable[..., object], **options: object) -> float:
        started = time.perf_counter()
        operator(**options)
        return time.perf_counter() - started

    debara_blender.register()
    try:
        bpy.ops.wm.read_homefile(use_empty=True)
        add_room(room)
        furnish.write_list(room_settings(rooms.read_here(bpy.context).collection), room.pieces[:40:2], suggested=False)
        ops = bpy.ops.debara
        ops.generate(seed=0)
        ops.generate(seed=1)
        shows = [(seconds(ops.display, display="BOXES"), seconds(ops.display, display="BUILT_IN"))[1] for _ in range(7)]
        steps = [seconds(ops.variation, step=1) for _ in range(7)]
    finally:
        debara_blender.unregister()
    return f"{median(shows) / reference:.3f}; {median(steps) / reference:.3f} of the reference"


def worker_memory(briefs: Sequence[Room]) -> str:
    """Resident memory, as Linux reports it."""

    def megabytes(field: str) -> int:
        assert worker.child
        lines = Path(f"/proc/{worker.child.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) // 1024 for line in lines if line.startswith(field))

    readings = []
    try:
        for count, brief in enumerate(islice(cycle(briefs), 1000), 1):
            worker.call("generate", brief, seed=count)
            if count in (200, 600, 1000):
                readings.append(f"{megabytes('VmRSS')} MB after {count}")
        return f"{', '.join(readings)} calls; peak {megabytes('VmHWM')} MB"
    finally:
        worker.stop()
