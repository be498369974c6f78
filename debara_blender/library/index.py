"""What is known of a library's models, with the artist's corrections. Nothing here needs Blender."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..files import write_json
from ..layout.catalogue import CATALOGUE, Size
from ..survey.names import meaning_of, named_categories
from ..survey.sizes import best_fit, misfit

VERSION = 1  # of the cache; one of another version is built again
SUFFIXES = (".blend", ".glb", ".gltf", ".fbx", ".obj")
UNITS = (1.0, 2.0, 0.01, 0.001, 0.0254, 0.1, 0.5, 100.0)  # metres in a model's unit


@dataclass(frozen=True)
class Asset:
    key: str  # its file's path, and its name in that file
    names: tuple[str, ...]
    cache: str  # the .blend that holds it as one mesh, standing on the origin and facing -Y
    extent: Size  # of that mesh
    category: str | None = None
    scale: float = 1.0
    quarter_turns: int = 0  # from that mesh to its true front

    @property
    def size(self) -> Size:
        width, depth, height = (side * self.scale for side in self.extent)
        return (depth, width, height) if self.quarter_turns % 2 else (width, depth, height)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def classified(assets: list[Asset]) -> list[Asset]:
    """With scales and categories. A library is mostly in one unit, so a model leaves it only if it must."""

    def strain(asset: Asset, unit: float) -> float:
        return min(misfit(kind, replace(asset, scale=unit).size) for kind in named_categories(asset.names))

    named = [asset for asset in assets if named_categories(asset.names)]
    usual = min(UNITS, key=lambda unit: sum(min(strain(asset, unit), 3) for asset in named) * (1 if unit == 1 else 1.1))
    result = []
    for asset in assets:
        unit = usual
        if named_categories(asset.names) and strain(asset, usual) > 6:
            unit = min(UNITS, key=lambda other: strain(asset, other))
        kind = best_fit(meaning_of(asset.names).senses, replace(asset, scale=unit).size)[1]
        result.append(replace(asset, scale=unit, category=kind.name if kind else None))
    return result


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
    assets = (asset_from(record | changes.get(record["key"], {})) for record in _read(index, index_stamp) or [])
    return {asset.key: asset if asset.category in CATALOGUE else replace(asset, category=None) for asset in assets}


def asset_from(record: dict[str, Any]) -> Asset:
    return replace(Asset(**record), names=tuple(record["names"]), extent=tuple(record["extent"]))


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_ino) if path.exists() else None


def _read(path: Path, stamp: object) -> Any:
    return json.loads(path.read_text("utf-8")) if stamp else None
