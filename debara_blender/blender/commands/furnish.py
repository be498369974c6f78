"""Generate and Complete: from the room's list to layouts, and from those to objects."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bpy.types import Context, Object

from ...catalogue.categories import CATALOGUE, find_category
from ...errors import DebaraError
from ...layout.room import VARIATIONS, Answer, Piece, Room
from ...survey.pieces.contents import Found
from ..assets import styles
from ..jobs.client import worker
from ..jobs.reports import Outcome, counted
from ..scene.pieces import Maker, Placed, stand_ins
from ..scene.readings import LiveRoom, doubts_of
from ..store.settings import MOST_OF_A_KIND, RoomSettings, room_settings
from . import variations
from .fitting import Fitter

REFIT = 0.25  # the strength at which a layout is denoised again for the true sizes of its models


@dataclass(frozen=True)
class Proposal:
    """What a click would add to a room. It holds nothing of Blender's, so it can wait to be written."""

    layouts: list[list[Placed]]
    problems: tuple[str, ...]
    new_list: bool
    room_type: str | None = None
    list_scores: tuple[float, ...] = ()


def propose(
    context: Context, live: LiveRoom, seed: int, room_type: str | None = None, lists: Sequence[Sequence[str]] = ()
) -> Proposal:
    """Layouts to replace the untouched generated pieces. A new room type, like a list never edited, gets a new list."""
    settings = room_settings(live.collection)
    new_list = bool(lists) or settings.suggested or not settings.entries or room_type not in (None, settings.room_type)
    wanted = [] if new_list else _to_add(live, live.artists)
    if not (new_list or wanted):
        raise DebaraError("Every piece on the list is yours already. Add to the list, or select pieces and Rearrange")
    return _ask(context, live, live.artists, wanted, seed, room_type, lists)


def generate(context: Context, live: LiveRoom, proposal: Proposal) -> Outcome:
    settings, pieces = room_settings(live.collection), [placed.piece for placed in proposal.layouts[0]]
    made = variations.offer_pieces(context, live, live.ours, proposal.layouts)
    settings.room_type = proposal.room_type or settings.room_type
    if proposal.new_list:
        write_list(settings, [*(found.piece for found in live.artists), *pieces], suggested=True)
    return _outcome(context, "Placed", live, made, proposal)


def complete(context: Context, live: LiveRoom, seed: int) -> Outcome:
    """Add what the list still lacks or, if it lacks nothing, what suits the room."""
    there = live.reading.found
    proposal = _ask(context, live, there, _to_add(live, there), seed)
    if not (pieces := [placed.piece for placed in proposal.layouts[0]]):
        return Outcome("The room lacks nothing that would fit")
    made = variations.offer_pieces(context, live, [], proposal.layouts)
    if proposal.new_list:
        settings = room_settings(live.collection)
        write_list(settings, [*(found.piece for found in there), *pieces], settings.suggested)
    return _outcome(context, "Added", live, made, proposal)


def _outcome(context: Context, verb: str, live: LiveRoom, made: list[Object], proposal: Proposal) -> Outcome:
    sentences = f"{verb} {counted(len(made), 'piece')}", stand_ins(context.scene, live.collection, made)
    return Outcome(". ".join(filter(None, sentences)), (*proposal.problems, *doubts_of(live.collection)))


def _to_add(live: LiveRoom, there: list[Found]) -> list[Piece]:
    have, wanted = Counter(found.piece.category for found in there), []
    for entry in room_settings(live.collection).entries:
        name = find_category(entry.category).name
        width, depth, height = (round(side, 4) for side in entry.size)
        size = (width, depth, height) if entry.fixed_size and min(entry.size) > 0 else None
        wanted += [Piece(name, size)] * (entry.count - have[name])
        have[name] = max(0, have[name] - entry.count)
    return wanted


def _ask(
    context: Context,
    live: LiveRoom,
    there: list[Found],
    wanted: list[Piece],
    seed: int,
    room_type: str | None = None,
    lists: Sequence[Sequence[str]] = (),
) -> Proposal:
    live.require_scale()
    fitter, weights = Fitter(live, there), styles.weights_for(live.collection)
    room = fitter.room
    room = replace(room, room_type=(room_type or "").lower() or room.room_type)
    if lists:
        answer = worker.call("choose", room, weights, lists=lists, seed=seed)
    else:
        answer = worker.call("complete", replace(room, pieces=(*room.pieces, *wanted)), weights, seed=seed)
    layouts, problems = [list(map(Placed, layout)) for layout in _added(room, answer)], answer.problems
    if room_settings(live.collection).display == "LIBRARY" and layouts[0]:
        layouts, more = _with_true_sizes(Maker(context.scene, live.collection), room, layouts[0], seed)
        problems += more if wanted else ()
    layouts[0], left_out = _clear_of_the_building(fitter, layouts[0], seed)
    problems += tuple(f"{piece.kind.label} found no place clear of what is there." for piece in left_out if wanted)
    if problems and not layouts[0]:
        raise DebaraError(" ".join(dict.fromkeys(problems)))
    return Proposal(layouts, tuple(dict.fromkeys(problems)), not wanted, room_type, answer.list_scores)


def _clear_of_the_building(fitter: Fitter, layout: list[Placed], seed: int) -> tuple[list[Placed], list[Piece]]:
    """The plan may have been misread, so the real triangles have the last word. Also returns what is left out."""
    pieces = [placed.piece for placed in layout]
    pieces = fitter.mend(pieces, fitter.cuts(pieces), seed)
    kept = [replace(placed, piece=piece) for placed, piece in zip(layout, pieces, strict=True) if piece.position]
    return kept, [piece for piece in pieces if not piece.position]


def _added(room: Room, answer: Answer) -> list[list[Piece]]:
    """For each layout, the new pieces that found a place."""
    return [[p for p in layout[len(room.pieces) :] if p.position] for layout in (answer.pieces, *answer.alternatives)]


def _with_true_sizes(
    maker: Maker, room: Room, layout: list[Placed], seed: int
) -> tuple[list[list[Placed]], tuple[str, ...]]:
    """Choose models for a layout and refit it to them. Its variations are sampled with those sizes from the start."""
    assets = [maker.asset_for(placed.piece.category, placed.piece.size or (1, 1, 1)) for placed in layout]
    pieces = [
        replace(p.piece, size=asset.size if asset else p.piece.size) for p, asset in zip(layout, assets, strict=True)
    ]
    keys = {(piece.category, piece.size): asset.key for piece, asset in zip(pieces, assets, strict=True) if asset}
    fixed = [replace(piece, locked=True) for piece in room.pieces]
    answers = [
        worker.call(
            "rearrange",
            replace(room, pieces=(*fixed, *pieces)),
            styles.weights_for(maker.room),
            strength=strength,
            seed=seed,
        )
        for strength in (REFIT, 1)
    ]
    best, other = sorted(answers, key=lambda answer: len(answer.problems))
    layouts = _added(room, best)
    if len(other.problems) == len(best.problems):  # then `best` is the refit, whose own variations barely differ
        layouts = layouts[:1] + _added(room, other)
    dressed = [[Placed(p, asset=keys.get((p.category, p.size), "")) for p in each] for each in layouts[:VARIATIONS]]
    return dressed, best.problems


def write_list(settings: RoomSettings, pieces: Iterable[Piece], suggested: bool) -> None:
    counts = Counter(piece.category for piece in pieces if not piece.kind.fixture)
    sizes = {entry.category: entry.size[:] for entry in settings.entries if entry.fixed_size}
    settings.entries.clear()
    for name in sorted(counts, key=lambda name: -CATALOGUE[name].importance):
        entry = settings.entries.add()
        entry.category, entry.count = name, min(counts[name], MOST_OF_A_KIND)
        if name in sizes:
            entry.size, entry.fixed_size = sizes[name], True
    settings.suggested = suggested
