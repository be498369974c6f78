"""Find Rooms and Furnish All: every room in one click, and each floor once."""

from bpy.types import Collection, Context

from ...errors import DebaraError
from ..jobs.job import Progress, Steps
from ..jobs.reports import Outcome, ScaleInDoubt, counted, first_few
from ..scene import rooms, sharing
from ..scene.gather import Inventory
from ..scene.readings import LiveRoom
from ..store import stored
from ..store.settings import room_settings, scene_settings
from . import furnish


def find_rooms(context: Context) -> Steps[list[Collection]]:
    found = []
    for room in rooms.find_all(context):
        found.append(room)
        yield Progress(f"Found {counted(len(found), 'room')}")
    return found


def furnish_all(context: Context, seed: int) -> Steps[Outcome | None]:
    """Changing the scene makes Blender evaluate it again, so rooms are written only once all are laid out.

    A zone must see the new furniture of the room that it lies in, so it waits for a second round.
    """
    scene, problems = context.scene, list[DebaraError]()
    names = [room.name for room in stored.rooms_of(scene) or (yield from find_rooms(context))]
    problems += [
        DebaraError(f"{n} is hidden, and was left") for n in names if not stored.is_in_sight(_named(context, n))
    ]
    waiting, done = [name for name in names if stored.is_in_sight(_named(context, name))], 0
    seeds = {name: seed + number for number, name in enumerate(names)}
    while waiting:
        lives = yield from _read(context, waiting, problems)
        now = _apart([live.collection for live in lives.values()])
        waiting = [name for name, live in lives.items() if live.collection not in now]
        proposals: dict[str, furnish.Proposal] = {}
        for name in (name for name in lives if name not in waiting):
            yield Progress(f"Furnishing {done + len(proposals) + 1} of {len(names)}: {name}")
            _named(context, name)
            try:
                proposals[name] = furnish.propose(context, lives[name], seeds[name])
            except DebaraError as error:
                problems.append(type(error)(f"{name}: {error}"))
        for name, proposal in proposals.items():
            yield Progress(f"Placing the furniture of {name}")
            _named(context, name)
            problems += [DebaraError(f"{name}: {p}") for p in furnish.generate(context, lives[name], proposal).problems]
        done += len(proposals)
    sentences = first_few(f"{str(problem).removesuffix('.')}." for problem in problems)
    if not done:
        doubt = any(isinstance(problem, ScaleInDoubt) for problem in problems)
        raise (ScaleInDoubt if doubt else DebaraError)(" ".join(sentences))
    scene_settings(scene).next_seed = (seed + len(names)) % 2**31
    return Outcome(f"Furnished {counted(done, 'room')}", sentences)


def _named(context: Context, name: str) -> Collection:
    """A script may delete a room between two steps."""
    return stored.room_named(context.scene, name)


def _read(context: Context, names: list[str], problems: list[DebaraError]) -> Steps[dict[str, LiveRoom]]:
    """A room that turns out to have the same floor as an earlier one is merged into that."""
    lives: dict[str, LiveRoom] = {}
    inventory = Inventory(context)
    for name in names:
        yield Progress(f"Reading {name}")
        room = _named(context, name)
        try:
            live = rooms.refresh(context, room, inventory)
        except DebaraError as error:
            problems.append(DebaraError(f"{name}: {error}"))
            continue
        if twin := sharing.twin_of(context.scene, room, [other.collection for other in lives.values()]):
            room_settings(room).merged = True
            if scene_settings(context.scene).room == room:
                scene_settings(context.scene).room = twin
            lives[twin.name] = rooms.refresh(context, twin, inventory)
        else:
            lives[name] = live
    return lives


def _apart(candidates: list[Collection]) -> set[Collection]:
    """Rooms that share no floor, the larger ones by preference."""
    chosen: set[Collection] = set()
    for room in sorted(candidates, key=lambda room: -room_settings(room).area):
        if not sharing.share_floor(room, chosen):
            chosen.add(room)
    return chosen
