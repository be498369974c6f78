"""The room format: one JSON object per room, in a .json file or one per line in a .jsonl file."""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import shapely

from ..catalogue.categories import OBSTACLE, find_category, name_key
from ..catalogue.room_types import ROOM_TYPES
from ..errors import DebaraError
from ..files import replacing, require_writable
from .room import DEFAULT_SILL, Answer, Ceiling, Hold, Opening, Piece, Point, Ring, Room

Record = dict[str, Any]

MAX_PIECES = 200  # with fixtures and obstacles
MAX_CORNERS = 2000
MAX_OPENINGS = 200
MAX_CEILINGS = 200
MAX_JUTS = 1000
MAX_SPAN = 100.0  # metres; a wider plan is in other units
MAX_COORDINATE = 1e8
MIN_AREA = 0.5
MAX_FILE_BYTES = 512 * 2**20
MAX_ROOM_BYTES = 32 * 2**20
MAX_NESTING = 64
OPENING_SLACK = 1.0  # how far off the outline an opening may sit


def read_records(path: Path, skip: Callable[[DebaraError], None] | None = None) -> list[Record]:
    """The rooms of a file as they were written, with keys that mean nothing here. Broken lines may go to `skip`."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise DebaraError(f"{path} is over {MAX_FILE_BYTES // 2**20} MB. Split it into several files")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise DebaraError(f"Cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise DebaraError(f"{path} is not UTF-8 text. Save it as UTF-8") from error
    records = []
    for line, chunk in enumerate(text.split("\n") if holds_several(path) else [text], 1):
        try:
            records += [_decoded(chunk, path, line)] if chunk.strip() else []
        except DebaraError as error:
            if not skip:
                raise
            skip(error)
    if not records:
        raise DebaraError(f"{path} holds no room")
    return records


def _decoded(text: str, path: Path, line: int) -> Record:
    if len(text) > MAX_ROOM_BYTES:
        raise DebaraError(f"{path}, line {line}: one room takes over {MAX_ROOM_BYTES // 2**20} MB")
    try:
        record = json.loads(text)
    except json.JSONDecodeError as error:
        raise DebaraError(f"{path}, line {line + error.lineno - 1}: broken JSON ({error.msg})") from error
    except RecursionError:
        record = None
    except ValueError as error:
        raise DebaraError(f"{path}, line {line}: a number is too long") from error
    else:
        if not isinstance(record, dict):
            raise DebaraError(f"{path}, line {line}: a room is a JSON object; use .jsonl for several")
    if record is None or _too_deep(record):
        raise DebaraError(f"{path}, line {line}: JSON nested more than {MAX_NESTING} deep")
    return record


def _too_deep(record: Record) -> bool:
    layer: list[Any] = [record]
    for _ in range(MAX_NESTING):
        inner = (item for each in layer for item in (each.values() if isinstance(each, dict) else each))
        if not (layer := [item for item in inner if isinstance(item, dict | list)]):
            return False
    return True


def room_name(path: Path, index: int, record: Record) -> str:
    return f"{path}, room {record.get('id', index + 1)!r:.80}"


def check_destination(path: Path, rooms: int) -> None:
    if rooms > 1 and not holds_several(path):
        raise DebaraError(f"{path} can hold one room, and there are {rooms}. Name a .jsonl file")
    require_writable(path)


def write_records(path: Path, records: Sequence[Record]) -> None:
    check_destination(path, len(records))
    indent = None if holds_several(path) else 1
    with replacing(path) as draft:
        draft.write_text("".join(json.dumps(record, indent=indent) + "\n" for record in records), "utf-8")


def holds_several(path: Path) -> bool:
    return path.suffix.lower() == ".jsonl"


def parse_room(record: Record) -> Room:
    """A checked room. Every refusal names the key at fault."""
    if record.get("floor") is None:
        raise DebaraError("'floor' is missing: give the outline as a list of [x, y] corners")
    floor = _ring(record["floor"], "floor")
    holes = tuple(_ring(hole, "holes") for hole in _items(record, "holes", MAX_CORNERS))
    outline = _checked_outline(floor, holes)
    height = None if record.get("height") is None else _number(record["height"], "height")
    if height is not None and not 1 <= height <= 30:
        raise DebaraError(f"'height' is {height:g}: a ceiling is 1 to 30 metres high")
    return Room(
        floor,
        holes,
        height,
        tuple(_opening(item, "doors", outline) for item in _items(record, "doors", MAX_OPENINGS)),
        tuple(_opening(item, "windows", outline) for item in _items(record, "windows", MAX_OPENINGS)),
        tuple(parse_piece(item, f"objects[{i}]") for i, item in enumerate(_items(record, "objects", MAX_PIECES))),
        _room_type(record.get("room_type")),
        tuple(_opening(item, "open_sides", outline) for item in _items(record, "open_sides", MAX_CORNERS)),
        tuple(map(_ceiling, _items(record, "ceilings", MAX_CEILINGS))),
        tuple(_jut(item, f"juts[{i}]") for i, item in enumerate(_items(record, "juts", MAX_JUTS))),
    )


def room_record(room: Room) -> Record:
    record = {
        "room_type": room.room_type,
        "floor": room.floor,
        "holes": room.holes,
        "height": room.height,
        "doors": [{"start": door.start, "end": door.end} for door in room.doors],
        "windows": [{"start": w.start, "end": w.end, "sill": w.sill} for w in room.windows],
        "objects": [piece_record(piece) for piece in room.pieces],
        "open_sides": [{"start": side.start, "end": side.end} for side in room.open_sides] or None,
        "ceilings": room.ceilings or None,
        "juts": [{"size": jut.size, "position": jut.position, "yaw": jut.yaw} for jut in room.juts] or None,
    }
    return {key: value for key, value in record.items() if value is not None}


def piece_record(piece: Piece) -> Record:
    record: Record = {"category": piece.category}
    if piece.size:
        record["size"] = piece.size
    if piece.position:
        record |= {"position": piece.position, "yaw": piece.yaw}
    if piece.locked:
        record["locked"] = True
    if piece.hold:
        record["hold"] = piece.hold.value
    return record


def answer_record(answer: Answer) -> Record:
    layouts = [[piece_record(piece) for piece in layout] for layout in (answer.pieces, *answer.alternatives)]
    return {
        "layouts": layouts,
        "problems": answer.problems,
        "list_scores": answer.list_scores,
        "notes": answer.notes,
        "seconds": answer.seconds,
    }


def parse_answer(record: Record) -> Answer:
    best, *others = (tuple(map(parse_piece, layout)) for layout in record["layouts"])
    problems, scores, notes = (tuple(record[key]) for key in ("problems", "list_scores", "notes"))
    return Answer(best, problems, tuple(others), scores, notes, record["seconds"])


def answered_record(record: Record, answer: Answer) -> Record:
    """The input record with the answer written over it, so that unknown keys survive."""
    given = record.get("objects") or []
    objects = []
    for index, piece in enumerate(answer.pieces):
        before = given[index] if index < len(given) else {}
        kept = {key: value for key, value in before.items() if piece.position or key not in ("position", "yaw", "hold")}
        objects.append(kept | piece_record(piece))
    return record | {"objects": objects, "seconds": round(answer.seconds, 4), "problems": list(answer.problems)}


def _items(record: Record, key: str, most: int) -> Sequence[Any]:
    items = [] if record.get(key) is None else record[key]
    if not isinstance(items, list | tuple):
        raise DebaraError(f"'{key}' must be a list")
    if len(items) > most:
        raise DebaraError(f"'{key}' has {len(items)} entries; the limit is {most}")
    return items


def _number(value: Any, where: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < MAX_COORDINATE:
        raise DebaraError(f"'{where}' needs finite numbers, not {value!r:.40}")
    return float(value)


def _numbers(value: Any, count: int, where: str) -> Any:
    if not isinstance(value, list | tuple) or len(value) != count:
        raise DebaraError(f"'{where}' needs {count} numbers, not {value!r:.40}")
    return tuple(_number(item, where) for item in value)


def _ring(value: Any, where: str) -> Ring:
    corners: list[Point] = [_numbers(item, 2, where) for item in _items({where: value}, where, MAX_CORNERS)]
    following = corners[1:] + corners[:1]
    ring = tuple(corner for corner, after in zip(corners, following, strict=True) if corner != after)
    if len(ring) < 3:
        raise DebaraError(f"'{where}' needs at least three different corners")
    return ring


def _checked_outline(floor: Ring, holes: tuple[Ring, ...]) -> shapely.Polygon:
    if len(floor) + sum(map(len, holes)) > MAX_CORNERS:
        raise DebaraError(f"'floor' and 'holes' have over {MAX_CORNERS} corners together")
    outline = shapely.Polygon(floor, holes)
    if not outline.is_valid:
        raise DebaraError(f"'floor' and 'holes' must not cross: {shapely.is_valid_reason(outline)}")
    left, low, right, high = outline.bounds
    if (span := max(right - left, high - low)) > MAX_SPAN:
        raise DebaraError(f"'floor' is {span:g} across; the limit is {MAX_SPAN:g}. Give it in metres")
    if outline.area < MIN_AREA:
        raise DebaraError(f"'floor' covers only {outline.area:.2g} m². Give it in metres")
    return outline


def _ceiling(value: Any) -> Ceiling:
    corners = tuple(_numbers(item, 3, "ceilings") for item in _items({"ceilings": value}, "ceilings", MAX_CORNERS))
    if len(corners) < 3 or not (outline := shapely.Polygon(corners)).is_valid or not outline.area:
        raise DebaraError("each of 'ceilings' needs three or more [x, y, height] corners, and must not cross itself")
    return corners


def _jut(item: Any, where: str) -> Piece:
    if not (isinstance(item, dict) and item.get("size") and item.get("position")):
        raise DebaraError(f"'{where}' needs a 'size' and a 'position'")
    return parse_piece(item | {"category": OBSTACLE.name}, where)


def _opening(item: Any, where: str, outline: shapely.Polygon) -> Opening:
    if not isinstance(item, dict):
        raise DebaraError(f"each of '{where}' needs a 'start' and an 'end'")
    start, end = (_numbers(item.get(key), 2, f"{where}.{key}") for key in ("start", "end"))
    if math.dist(start, end) < 0.01:
        raise DebaraError(f"one of '{where}' starts and ends at {start}")
    if (off := shapely.distance(outline.boundary, shapely.points([start, end])).max()) > OPENING_SLACK:
        raise DebaraError(f"one of '{where}', from {start}, is {off:.1f} m from any wall")
    if where != "windows":
        return Opening(start, end)
    return Opening(start, end, DEFAULT_SILL if item.get("sill") is None else _number(item["sill"], "sill"))


def parse_piece(item: Any, where: str = "piece") -> Piece:
    if not isinstance(item, dict) or not isinstance(item.get("category"), str):
        raise DebaraError(f"'{where}' needs a 'category'")
    category = find_category(item["category"])
    size, position = (
        None if item.get(key) is None else _numbers(item[key], 3, f"{where}.{key}") for key in ("size", "position")
    )
    if size and not 0 < min(size) <= max(size) <= MAX_SPAN / 4:
        raise DebaraError(f"'{where}.size' is {list(size)}: give three positive lengths in metres")
    locked = item.get("locked") or False
    if locked not in (True, False):
        raise DebaraError(f"'{where}.locked' must be true or false")
    if (hold := item.get("hold")) not in (None, *Hold):
        raise DebaraError(f"'{where}.hold' must be one of: {', '.join(Hold)}")
    if position is None and (locked or hold or category.fixture):
        raise DebaraError(f"'{where}' ({category.name}) stays where it is, so it needs a 'position'")
    yaw = _number(item.get("yaw") or 0, f"{where}.yaw")
    return Piece(category.name, size, position, yaw, bool(locked), Hold(hold) if hold else None)


def _room_type(value: Any) -> str | None:
    if value is None:
        return None
    for room_type in ROOM_TYPES:
        if name_key(room_type) == name_key(str(value)):
            return room_type
    raise DebaraError(f"Unknown room_type {value!r:.40}. Use one of: {', '.join(ROOM_TYPES)}")
