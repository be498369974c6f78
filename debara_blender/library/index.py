"""What is known of a library's models, with the artist's corrections. Nothing here needs Blender."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..catalogue.categories import CATALOGUE
from ..catalogue.traits import Size
from ..files import write_json

VERSION = 1  # of an index; a library with one of another version is empty until it is indexed again
READER_VERSION = 2  # of what is noted of each file; Index Library reads a file again after a change
SUFFIXES = (".blend", ".glb", ".gltf", ".fbx", ".obj")
_UNMOVED = tuple(tuple(float(row == column) for column in range(4)) for row in range(4))


@dataclass(frozen=True)
class Asset:
    key: str  # its file's path, and its name in that file
    names: tuple[str, ...]
    cache: str  # the .blend that holds it as one mesh
    extent: Size  # of that mesh in its pose
    category: str | None = None
    scale: float = 1.0
    quarter_turns: int = 0  # from that pose to its true front
    # Stands the mesh on the origin. Meshes in artists' files are known by the other fields, so it is not in the repr.
    pose: tuple[tuple[float, ...], ...] = field(default=_UNMOVED, repr=False)

    @property
    def size(self) -> Size:
        width, depth, height = (side * self.scale for side in self.extent)
        return (depth, width, height) if self.quarter_turns % 2 else (width, depth, height)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


class Library:
    """One source of models, cached under the user's folder."""

    def __init__(self, home: Path, source: str) -> None:
        self.cache = home / "library"
        self.index = self.cache / f"{digest(VERSION, source)}.json"
        self._corrections = home / "corrections.json"

    def save(self, assets: list[Asset]) -> None:
        write_json(self.index, [asdict(asset) for asset in assets])

    def correct(self, key: str, **changes: Any) -> None:
        known = _read(self._corrections, _stamp(self._corrections)) or {}
        write_json(self._corrections, known | {key: known.get(key, {}) | changes})

    @property
    def assets(self) -> dict[str, Asset]:
        return _assets(self.index, self._corrections, _stamp(self.index), _stamp(self._corrections))

    def fitting(self, category: str, size: Size) -> list[Asset]:
        """The models of a category, the closest to a size first."""

        def difference(asset: Asset) -> float:
            width, depth, height = (abs(math.log((a + 0.1) / (b + 0.1))) for a, b in zip(asset.size, size, strict=True))
            return width + depth + 0.4 * height

        return sorted((asset for asset in self.assets.values() if asset.category == category), key=difference)


@lru_cache(4)
def _assets(index: Path, corrections: Path, index_stamp: object, corrections_stamp: object) -> dict[str, Asset]:
    changes = _read(corrections, corrections_stamp) or {}
    assets = (_asset_from(record | changes.get(record["key"], {})) for record in _read(index, index_stamp) or [])
    return {asset.key: asset if asset.category in CATALOGUE else replace(asset, category=None) for asset in assets}


def _asset_from(record: dict[str, Any]) -> Asset:
    asset = Asset(**record)
    return replace(asset, names=tuple(asset.names), extent=tuple(record["extent"]), pose=tuple(map(tuple, asset.pose)))


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_ino) if path.exists() else None


def _read(path: Path, stamp: object) -> Any:
    return json.loads(path.read_text("utf-8")) if stamp else None
