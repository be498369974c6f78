"""Generate and Complete: from the room's list to new objects."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from bpy.types import Collection, Object

from ..errors import DebaraError
from ..layout.catalogue import CATALOGUE, find_category
from ..layout.room import Piece
from ..survey.contents import Found
from .client import worker
from .properties import MOST_OF_A_KIND
from .proxies import make_proxy, remove_proxies
from .rooms import LiveRoom


@dataclass(frozen=True)
class Outcome:
    summary: str
    problems: tuple[str, ...] = ()


def require_scale(live: LiveRoom) -> None:
    if live.collection.debara.scale_in_doubt:
        raise DebaraError(
            f"This room seems to be modelled at {live.reading.scale:g} m a unit. Click Set Scale in the DeBaRA tab first"
        )


def generate(live: LiveRoom, seed: int, room_type: str | None = None) -> Outcome:
    """Replace the untouched generated pieces. A new room type, like a list never edited, gets a new list."""
    settings = live.collection.debara
    propose = settings.suggested or not settings.entries or room_type not in (None, settings.room_type)
    wanted = [] if propose else _to_add(live, live.artists)
    if not (propose or wanted):
        raise DebaraError(
            "Every piece on the list is yours already. Add to the list, or select pieces and Rearrange"
        )
    pieces, problems = _ask(live, live.artists, wanted, seed, room_type)
    _write(live, pieces, live.ours)
    settings.room_type = room_type or settings.room_type
    if propose:
        write_list(live.collection, [*(found.piece for found in live.artists), *pieces], suggested=True)
    return Outcome(f"Placed {_counted(pieces)}", problems)


def complete(live: LiveRoom, seed: int) -> Outcome:
    """Add what the list still lacks or, if it lacks nothing, what suits the room."""
    settings, there = live.collection.debara, live.reading.found
    wanted = _to_add(live, there)
    pieces, problems = _ask(live, there, wanted, seed)
    _write(live, pieces, [])
    if not wanted:
        write_list(live.collection, [*(found.piece for found in there), *pieces], settings.suggested)
    return Outcome(
        f"Added {_counted(pieces)}" if pieces else "The room lacks nothing that would fit", problems
    )


def _counted(pieces: list[Piece]) -> str:
    return f"{len(pieces)} piece{'s' * (len(pieces) != 1)}"


def _to_add(live: LiveRoom, there: list[Found]) -> list[Piece]:
    totals: Counter[str] = Counter()
    for entry in live.collection.debara.entries:
        totals[find_category(entry.category).name] += entry.count
    return [Piece(name) for name in (totals - Counter(found.piece.category for found in there)).elements()]


def _ask(
    live: LiveRoom, there: list[Found], wanted: list[Piece], seed: int, room_type: str | None = None
) -> tuple[list[Piece], tuple[str, ...]]:
    """The new pieces that found a place, and why the others did not."""
    require_scale(live)
    room = live.holding(there)
    request = replace(
        room, pieces=(*room.pieces, *wanted), room_type=(room_type or "").lower() or room.room_type
    )
    answer = worker.call("complete", request, seed=seed)
    placed = [piece for piece in answer.pieces[len(room.pieces) :] if piece.position]
    if answer.problems and not placed:
        raise DebaraError(" ".join(dict.fromkeys(answer.problems)))
    return placed, tuple(dict.fromkeys(answer.problems))


def _write(live: LiveRoom, pieces: list[Piece], replaced: list[Object]) -> None:
    """The old pieces go only once all the new ones are there."""
    made: list[Object] = []
    try:
        for piece in pieces:
            made.append(make_proxy(live.collection, piece, live.reading.level, live.reading.scale))
    except Exception:
        remove_proxies(made)
        raise
    remove_proxies(replaced)
    for obj, piece in zip(made, pieces, strict=True):
        obj.name = obj.data.name = piece.kind.label  # the plain names are free again


def write_list(room: Collection, pieces: Iterable[Piece], suggested: bool) -> None:
    counts = Counter(piece.category for piece in pieces if not piece.kind.fixture)
    room.debara.entries.clear()
    for name in sorted(counts, key=lambda name: -CATALOGUE[name].importance):
        entry = room.debara.entries.add()
        entry.category, entry.count = name, min(counts[name], MOST_OF_A_KIND)
    room.debara.suggested = suggested
