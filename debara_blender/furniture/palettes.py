"""Sets of materials that go together."""

import colorsys
import zlib
from typing import NamedTuple


class Finish(NamedTuple):
    colour: tuple[float, float, float]  # linear
    roughness: float = 0.8
    metallic: float = 0.0
    glow: float = 0.0
    alpha: float = 1.0


def _linear(code: str) -> tuple[float, float, float]:
    red, green, blue = ((value / 255) ** 2.2 for value in bytes.fromhex(code))
    return red, green, blue


_ROLES = {"wood": 0.5, "paint": 0.45, "fabric": 0.95, "accent": 0.9, "linen": 0.9, "rug": 1.0, "metal": 0.35}
PALETTES = {
    "NORDIC": "c9a273 ece8e0 8d99a3 c98f4e f3f0ea d9cfbd 2b2b2d",
    "WALNUT": "6e4a31 3f5148 cfc3ae 9c4a2f efe9dc 8f7f6c b8955a",
    "SLATE": "4a423d 5c6570 37485c d0a845 e2e3e5 9ea1a3 b9bcc0",
}
_IN_EVERY_PALETTE = {
    "ceramic": Finish(_linear("f4f4f2"), 0.15),
    "dark": Finish(_linear("141517"), 0.25),
    "leaf": Finish(_linear("4c7a3f"), 0.55),
    "shade": Finish(_linear("fbeed5"), 0.9, glow=0.8),
    "mirror": Finish(_linear("dfe6e8"), 0.03, metallic=1.0),
    "glass": Finish(_linear("cfe3e6"), 0.05, alpha=0.2),
}


def finish_of(palette: str, role: str) -> Finish:
    """A role that no palette has is a box's: its category, with ' front' for the darker side."""
    if role in _ROLES:
        return Finish(
            _linear(PALETTES[palette].split()[list(_ROLES).index(role)]), _ROLES[role], float(role == "metal")
        )
    if role in _IN_EVERY_PALETTE:
        return _IN_EVERY_PALETTE[role]
    hue = zlib.crc32(role.removesuffix(" front").encode()) % 360 / 360
    return Finish(
        colorsys.hsv_to_rgb(hue, 0.7, 0.35) if role.endswith(" front") else colorsys.hsv_to_rgb(hue, 0.42, 0.72)
    )


def material_name(palette: str, role: str) -> str:
    return (
        f"DeBaRA {palette * (role in _ROLES)} {role.replace('_', ' ')}".title()
        .replace("  ", " ")
        .replace("Debara", "DeBaRA")
    )
