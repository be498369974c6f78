"""A recognisable model for every category, at any size."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..catalogue.traits import Size
from .parts import Model, Span, about, divided


def built_in(category: str, size: Size) -> Model:
    model = Model(size)
    _BUILDERS[category](model)
    return model


def proxy_box(category: str, size: Size) -> Model:
    """A box whose front, and an arrow on its top, are darker."""
    model = Model(size)
    corners = [(x, y, z) for z in (0, 1) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    vertices = np.array([*corners, (0, -1, 1), (1, -0.2, 1), (-1, -0.2, 1)], float)
    walls = [(3, 2, 1, 0), (1, 2, 6, 9, 5), (2, 3, 7, 6), (3, 0, 4, 10, 7), (0, 1, 5, 8, 4)]
    model.add(category, vertices, [*walls[:4], (4, 8, 10), (8, 5, 9), (10, 9, 6, 7)])
    model.add(f"{category} front", vertices[[*walls[4], 9, 10]], [range(5), (3, 5, 6)])
    return model


def _inset(span: Span, by: float) -> Span:
    by = min(by, 0.4 * (span[1] - span[0]))
    return span[0] + by, span[1] - by


def _bedding(m: Model, base: float, top: float) -> None:
    x, head = _inset(m.x, 0.03), m.back - 0.08
    m.soft("linen", x, (m.front + 0.03, head), (base, top - 0.03), 0.05)
    m.soft("fabric", m.x, (m.front, head - 0.28 * m.depth), (base + 0.03, top), 0.06)
    m.soft("accent", _inset(m.x, -0.004), (m.front + 0.1 * m.depth, m.front + 0.3 * m.depth), (base, top + 0.012), 0.06)
    for span in divided(_inset(m.x, 0.12), 1 + (m.width > 1.3), 0.08):
        m.soft("linen", span, (head - 0.21 * m.depth, head - 0.03), (top - 0.05, top + 0.09), 0.07)


def _bed(m: Model) -> None:
    top = min(0.54, 0.7 * m.height)
    m.legs("wood", 0.3 * top, 0.07)
    m.box("wood", _inset(m.x, 0.015), _inset(m.y, 0.015), (0.25 * top, 0.55 * top))
    m.soft("wood", m.x, (m.back - 0.07, m.back), (0.25 * top, m.height), 0.02)
    _bedding(m, 0.5 * top, top)


def _posts(m: Model, thickness: float) -> None:
    for x in ((m.left, m.left + thickness), (m.right - thickness, m.right)):
        for y in ((m.front, m.front + thickness), (m.back - thickness, m.back)):
            m.box("wood", x, y, m.z)


def _bunk_bed(m: Model) -> None:
    _posts(m, 0.06)
    for base in (0.12 * m.height, 0.7 * m.height):
        m.box("wood", _inset(m.x, 0.01), _inset(m.y, 0.01), (base, base + 0.08))
        _bedding(m, base + 0.07, base + 0.25)
    for x in ((m.left + 0.01, m.left + 0.04), (m.right - 0.04, m.right - 0.01)):
        m.box("wood", x, _inset(m.y, 0.02), (0.94 * m.height, 0.99 * m.height))
    for z in np.linspace(0.3, 0.97, 5) * m.height:
        m.box("wood", _inset(m.x, 0.02), (m.front + 0.01, m.front + 0.04), about(z, 0.04))


def _crib(m: Model) -> None:
    _posts(m, 0.04)
    m.soft("linen", _inset(m.x, 0.03), _inset(m.y, 0.03), (0.3 * m.height, 0.45 * m.height))
    for x in ((m.left + 0.01, m.left + 0.03), (m.right - 0.03, m.right - 0.01)):
        m.box("paint", x, _inset(m.y, 0.02), (0.25 * m.height, 0.97 * m.height))
    for y in (about(m.front + 0.02, 0.02), about(m.back - 0.02, 0.02)):
        for z in (0.27, 0.95):
            m.box("wood", _inset(m.x, 0.02), _inset(y, -0.004), about(z * m.height, 0.04))
        for x in divided(_inset(m.x, 0.1), round(m.width / 0.1), 0.065):
            m.box("paint", x, y, (0.27 * m.height, 0.95 * m.height))


def _chest(m: Model, column: float, row: float, feet: float = 0.12, face: str = "wood", top: float = 0) -> None:
    """A case with doors or drawers of about this width and height."""
    top = top or m.height
    feet = min(feet, 0.25 * top)
    m.legs("metal" if feet > 0.08 else "dark", feet, 0.035)
    m.box("wood", m.x, (m.front + 0.035, m.back), (feet, top))
    columns = divided(_inset(m.x, 0.02), round(m.width / column), 0.008)
    for index, x in enumerate(columns):
        for z in divided(_inset((feet, top), 0.02), round(top / row), 0.008):
            m.box(face, x, (m.front + 0.018, m.front + 0.036), z)
            if z[1] - z[0] > x[1] - x[0]:
                grip = about(x[0] + 0.05 if index % 2 else x[1] - 0.05, 0.014), about(min(1.05, sum(z) / 2), 0.2)
            else:
                grip = about(sum(x) / 2, 0.13), about(z[0] + 0.7 * (z[1] - z[0]), 0.014)
            m.box("metal", grip[0], (m.front, m.front + 0.02), grip[1])


def _table(m: Model, leg: str = "wood", thickness: float = 0.06) -> None:
    m.legs(leg, m.height - 0.02, thickness)
    m.soft("wood", m.x, m.y, (m.height - min(0.035, 0.3 * m.height), m.height), 0.008)


def _desk(m: Model) -> None:
    _table(m, "metal", 0.04)
    x, z = (m.right - 0.3 * m.width, m.right - 0.09), (0.8 * m.height, m.height - 0.03)
    m.box("paint", x, _inset(m.y, 0.04), z)
    m.box("metal", about(sum(x) / 2, 0.1), (m.front + 0.025, m.front + 0.045), about(sum(z) / 2, 0.012))


def _round_table(m: Model, top: str = "wood") -> None:
    radius = m.width / 2
    m.turned("metal", 0, [(0.65 * radius, 0), (0.65 * radius, 0.012), (0.02, 0.03), (0.02, m.height - 0.02)])
    m.turned(
        top,
        0,
        [
            (radius - 0.008, m.height - 0.03),
            (radius, m.height - 0.02),
            (radius, m.height - 0.002),
            (radius - 0.002, m.height),
        ],
    )


def _sofa(m: Model, cover: str = "fabric") -> None:
    arm, seat, back = min(0.17, 0.16 * m.width), min(0.45, 0.55 * m.height), 0.2 * m.depth
    m.legs("wood", 0.3 * seat, 0.05)
    m.soft(cover, _inset(m.x, 0.01), (m.front + 0.03, m.back - 0.01), (0.27 * seat, 0.68 * seat), 0.02)
    m.soft(cover, _inset(m.x, 0.01), (m.back - back, m.back), (0.27 * seat, 0.9 * m.height))
    for x in ((m.left, m.left + arm), (m.right - arm, m.right)):
        m.soft(cover, x, (m.front + 0.02, m.back - 0.005), (0.27 * seat, seat + 0.4 * (m.height - seat)))
    for x in divided(_inset(m.x, arm), round(m.width / 0.85), 0.008):
        m.soft(cover, x, (m.front, m.back - back), (0.64 * seat, seat), 0.05)
        m.soft(cover, x, (m.back - 1.75 * back, m.back - 0.7 * back), (seat - 0.02, m.height), 0.07)
    for side in (-1, 1) if m.width > 1.4 else ():
        y = m.back - 2.3 * back, m.back - 1.6 * back
        m.soft(
            "accent", about(side * (m.right - arm - 0.23), 0.4), y, (seat - 0.01, seat + 0.8 * (m.height - seat)), 0.07
        )


def _chair(m: Model) -> None:
    seat = min(0.46, 0.55 * m.height)
    m.legs("wood", seat - 0.03, 0.038, 0.01)
    m.soft("fabric", m.x, (m.front, m.back - 0.02), (seat - 0.05, seat), 0.02)
    for side in (-1, 1):
        m.box(
            "wood",
            about(side * (m.right - 0.03), 0.03),
            (m.back - 0.045, m.back - 0.012),
            (seat - 0.04, m.height - 0.02),
        )
    m.soft("wood", m.x, (m.back - 0.025, m.back), (seat + 0.55 * (m.height - seat), m.height), 0.01)


def _office_chair(m: Model) -> None:
    seat = min(0.48, 0.52 * m.height)
    for spoke in 1j * np.exp(2j * np.pi * np.arange(5) / 5):
        ring = spoke * (np.array([0, 0.46, 0.46, 0]) * min(m.width, m.depth) + np.array([-1j, -1j, 1j, 1j]) * 0.018)
        m.loft("metal", np.stack([ring, ring]), (0.05, 0.08), smooth=False)
        m.turned("dark", spoke * 0.42 * min(m.width, m.depth), [(0.025, 0), (0.025, 0.05)])
    m.turned("metal", 0, [(0.028, 0.06), (0.028, seat - 0.05)])
    m.soft("fabric", _inset(m.x, 0.05), (m.front, m.back - 0.08), (seat - 0.08, seat))
    m.soft("fabric", _inset(m.x, 0.07), (m.back - 0.08, m.back - 0.01), (seat + 0.08, m.height))
    m.box("dark", about(0, 0.06), (m.back - 0.09, m.back), (seat - 0.07, seat + 0.15))
    for side in (-1, 1):
        m.box("dark", about(side * (m.right - 0.035), 0.03), about(0.05, 0.04), (seat - 0.05, seat + 0.17))
        m.soft("dark", about(side * (m.right - 0.025), 0.05), about(0, 0.26), (seat + 0.16, seat + 0.19))


def _pad(m: Model, legs: float, cover: str = "accent") -> None:
    m.legs("wood", legs * m.height + 0.01, 0.04)
    m.soft(cover, m.x, m.y, (legs * m.height, m.height), 0.05)


def _books(m: Model, x: Span, floor: float, room: float, rng: np.random.Generator) -> None:
    start = x[0] + rng.choice([0, 0.35]) * (x[1] - x[0])
    for span in divided((start, start + rng.uniform(0.35, 0.62) * (x[1] - x[0])), 7, 0.003):
        cover = str(rng.choice(["accent", "fabric", "linen", "paint"]))
        m.box(cover, span, (m.front + 0.15 * m.depth, m.back - 0.025), (floor, floor + room * rng.uniform(0.6, 0.88)))


def _bookshelf(m: Model) -> None:
    rng, bays = np.random.default_rng(0), divided(_inset(m.x, 0.025), round(m.width / 0.7), 0.025)
    m.box("wood", _inset(m.x, 0.005), (m.back - 0.015, m.back - 0.002), _inset(m.z, 0.005))
    for x in (m.left, *(bay[1] for bay in bays)):
        m.box("wood", (x, x + 0.025), m.y, m.z)
    m.box("wood", _inset(m.x, 0.004), _inset(m.y, 0.003), (m.height - 0.026, m.height - 0.001))
    for low, high in divided((0.07, m.height - 0.026), round(m.height / 0.37), 0.025):
        m.box("wood", _inset(m.x, 0.004), _inset(m.y, 0.003), (low - 0.025, low))
        for bay in bays:
            _books(m, bay, low, high - low, rng)


def _wall_shelf(m: Model) -> None:
    m.box("wood", m.x, m.y, (0, min(0.03, m.height)))
    if m.height > 0.1:
        _books(m, _inset(m.x, 0.03), 0.03, (m.height - 0.03) / 0.88, np.random.default_rng(1))


def _screen(m: Model) -> None:
    lift, y = 0.12 * m.height * (m.depth > 0.09), about(0, min(m.depth, 0.035))
    m.soft("dark", m.x, y, (lift, m.height), 0.006)
    if lift:
        m.box("metal", about(0, 0.35 * m.width), m.y, (0, 0.012))
        m.box("metal", about(0, 0.06), (y[1], y[1] + 0.015), (0, 0.5 * m.height))


def _piano(m: Model) -> None:
    keys = min(0.72, 0.7 * m.height)
    m.soft("dark", m.x, (-0.1 * m.depth, m.back), m.z, 0.01)
    m.box("dark", _inset(m.x, 0.002), (m.front, 0), (keys - 0.1, keys - 0.02))
    m.box("ceramic", _inset(m.x, 0.07), (m.front + 0.01, -0.1 * m.depth), (keys - 0.02, keys))
    for index, x in enumerate(divided(_inset(m.x, 0.09), 35, 0.02)):
        if index % 7 not in (2, 6):
            m.box("dark", x, (0.7 * m.front, -0.1 * m.depth), (keys, keys + 0.012))
    m.legs("dark", keys - 0.1, 0.06, 0.01)


def _toy_box(m: Model) -> None:
    m.box("paint", _inset(m.x, 0.012), _inset(m.y, 0.012), (0, 0.88 * m.height))
    m.soft("accent", m.x, m.y, (0.88 * m.height, m.height), 0.015)


def _lamp(m: Model, shade: float) -> None:
    radius, hem = m.width / 2, (1 - shade) * m.height
    m.turned("metal", 0, [(0.6 * radius, 0), (0.6 * radius, 0.015), (0.012, 0.03), (0.012, hem + 0.01)])
    m.turned(
        "shade",
        0,
        [(radius - 0.002, hem), (radius, hem + 0.002), (0.72 * radius, m.height - 0.002), (0.71 * radius, m.height)],
    )


def _pendant(m: Model) -> None:
    radius, shade = m.width / 2, min(0.55 * m.width, 0.6 * m.height)
    m.turned("shade", 0, [(0.5 * radius, 0), (0.95 * radius, 0.01)])
    m.turned("metal", 0, [(radius * np.cos(t), 0.01 + shade * np.sin(t)) for t in np.linspace(0, 1.5, 6)])
    m.turned("dark", 0, [(0.004, shade), (0.004, m.height - 0.025), (0.05, m.height - 0.02), (0.05, m.height)])


def _ceiling_lamp(m: Model) -> None:
    m.turned(
        "shade", 0, [(m.width / 2 * np.sin(t), m.height * (1 - np.cos(t))) for t in np.linspace(0.15, np.pi / 2, 6)]
    )


def _coat_rack(m: Model) -> None:
    m.turned("wood", 0, [(0.4 * m.width, 0), (0.4 * m.width, 0.025), (0.022, 0.05), (0.018, m.height)])
    m.box("wood", m.x, about(0, 0.02), about(0.93 * m.height, 0.02))
    m.box("wood", about(0, 0.02), m.y, about(0.86 * m.height, 0.02))
    m.soft("accent", (0.04, m.right - 0.01), about(0, 0.6 * m.depth), (0.45 * m.height, 0.92 * m.height), 0.08)


def _pot(m: Model, material: str = "metal", share: float = 1.0, top: float = 0) -> None:
    radius, top = share * m.width / 2, top or m.height
    m.turned(
        material,
        0,
        [(0.72 * radius, 0), (0.74 * radius, 0.004), (radius, top), (0.92 * radius, top), (0.85 * radius, 0.85 * top)],
    )


def _plant(m: Model) -> None:
    rim = min(0.34, 0.32 * m.height)
    _pot(m, "paint", 0.62, rim)
    m.turned("wood", 0, [(0.012, 0.8 * rim), (0.006, 0.85 * m.height)])
    for index, share in enumerate(np.linspace(0, 1, 34)):
        outward, foot = np.exp(2.4j * index), rim + 0.76 * share * (m.height - rim)  # the golden angle
        reach, rise = m.width / 2 * (1 - 0.6 * share**2), 0.24 * (m.height - rim)
        blade = outward * reach * np.array([0, 0.55 - 0.22j, 1, 0.55 + 0.22j, 0.55])
        heights = foot + rise * np.array([0, 0.8, 0.75 + 0.25 * share, 0.8, 0.7])
        m.add("leaf", np.column_stack([blade.real, blade.imag, heights]), [(0, 1, 2, 4), (0, 4, 2, 3)])


def _rug(m: Model) -> None:
    m.box("fabric", m.x, m.y, (0, 0.8 * m.height))
    m.box("rug", _inset(m.x, 0.05), _inset(m.y, 0.05), (0.1 * m.height, m.height))


def _framed(m: Model, inside: str) -> None:
    m.box("wood", m.x, (0.6 * m.front, m.back), m.z)
    m.box(inside, _inset(m.x, 0.025), (0.8 * m.front, 0), _inset(m.z, 0.025))
    if inside == "linen":
        m.box("accent", (-0.3 * m.width, 0.08 * m.width), (0.9 * m.front, 0), (0.38 * m.height, 0.78 * m.height))
        m.box("fabric", (-0.06 * m.width, 0.3 * m.width), (m.front, 0), (0.22 * m.height, 0.56 * m.height))


def _toilet(m: Model) -> None:
    seat, tank = min(0.41, 0.93 * m.height), m.back - 0.27 * m.depth
    m.soft("ceramic", _inset(m.x, 0.07), (m.front + 0.12, m.back), (0, 0.6 * seat), 0.06)
    m.bowl("ceramic", m.x, (m.front, tank + 0.03), (0.45 * seat, seat), 0.05, 0.14, m.width / 2)
    m.soft("ceramic", m.x, (tank, m.back), (0.5 * seat, m.height), 0.025)


def _tap(m: Model, x: float, low: float) -> None:
    m.turned("metal", complex(x, m.back - 0.04), [(0.016, low), (0.016, m.height)])
    m.box("metal", about(x, 0.024), (m.back - 0.16, m.back - 0.04), (m.height - 0.025, m.height - 0.005))


def _basin(m: Model) -> None:
    _chest(m, 0.9, 0.35, 0.16, "paint", 0.74 * m.height)
    m.bowl(
        "ceramic",
        about(0, min(m.width, 0.6)),
        (m.front + 0.01, m.back - 0.07),
        (0.74 * m.height, 0.89 * m.height),
        0.025,
        0.1 * m.height,
        0.1,
    )
    _tap(m, 0, 0.74 * m.height)


def _bathtub(m: Model) -> None:
    m.bowl("ceramic", m.x, m.y, (0, 0.88 * m.height), 0.075, 0.7 * m.height, 0.13)
    _tap(m, 0, 0.87 * m.height)


def _shower(m: Model) -> None:
    m.bowl("ceramic", m.x, m.y, (0, 0.07), 0.03, 0.03, 0.05)
    for x, y in (
        (m.x, about(m.front + 0.015, 0.008)),
        *((about(side - 0.015 * np.sign(side), 0.008), m.y) for side in m.x),
    ):
        m.box("glass", _inset(x, 0.002), _inset(y, 0.002), (0.07, m.height - 0.02))
        m.box("metal", x, y, (m.height - 0.02, m.height))
    m.turned("metal", 1j * (m.back - 0.03), [(0.012, 0.5 * m.height), (0.012, 0.98 * m.height)])
    m.box("metal", about(0, 0.2), (m.back - 0.32, m.back - 0.02), about(0.975 * m.height, 0.012))


def _washer(m: Model) -> None:
    m.soft("ceramic", m.x, (m.front + 0.02, m.back), m.z, 0.012)
    m.box("dark", (0, m.right - 0.05), (m.front + 0.015, 0), (0.88 * m.height, 0.95 * m.height))
    for material, radius, y in (("metal", 0.36, 0.008), ("dark", 0.29, 0)):
        disc = radius * m.width * np.exp(2j * np.pi * np.arange(20) / 20)
        m.add(
            material, np.column_stack([disc.real, np.full(20, m.front + y), disc.imag + 0.47 * m.height]), [range(20)]
        )


def _towel_rail(m: Model) -> None:
    for x in ((m.left, m.left + 0.025), (m.right - 0.025, m.right)):
        m.box("metal", x, (0, m.back), m.z)
    for z in np.linspace(0.08, 0.92, 5) * m.height:
        m.box("metal", _inset(m.x, 0.01), about(0, 0.015), about(z, 0.018))
    m.soft("accent", about(0, 0.6 * m.width), (m.front, 0.4 * m.back), (0.2 * m.height, 0.95 * m.height))


def _radiator(m: Model) -> None:
    for x in divided(m.x, round(m.width / 0.06), 0.015):
        m.box("ceramic", x, m.y, m.z)
    m.box("ceramic", _inset(m.x, 0.01), about(0, 0.3 * m.depth), _inset(m.z, 0.04))


def _fireplace(m: Model) -> None:
    m.box("dark", _inset(m.x, 0.05), (0, m.back - 0.002), (0, 0.7 * m.height))
    for x in ((m.left + 0.03, -0.28 * m.width), (0.28 * m.width, m.right - 0.03)):
        m.box("paint", x, (m.front + 0.03, m.back), (0, 0.65 * m.height))
    m.box("paint", _inset(m.x, 0.03), (m.front + 0.03, m.back), (0.65 * m.height, 0.95 * m.height))
    m.box("wood", m.x, m.y, (0.95 * m.height, m.height))


_BUILDERS: dict[str, Callable[[Model], None]] = {
    "double_bed": _bed,
    "single_bed": _bed,
    "bunk_bed": _bunk_bed,
    "crib": _crib,
    "nightstand": partial(_chest, column=1, row=0.26, feet=0.15, face="paint"),
    "wardrobe": partial(_chest, column=0.52, row=9, feet=0.05, face="paint"),
    "dresser": partial(_chest, column=0.7, row=0.27),
    "dressing_table": _desk,
    "desk": _desk,
    "office_chair": _office_chair,
    "filing_cabinet": partial(_chest, column=1, row=0.33, feet=0.03, face="paint"),
    "sofa": _sofa,
    "armchair": partial(_sofa, cover="accent"),
    "coffee_table": partial(_table, thickness=0.05),
    "side_table": _round_table,
    "console_table": partial(_table, leg="metal", thickness=0.03),
    "tv_stand": partial(_chest, column=0.6, row=9, face="paint"),
    "tv": _screen,
    "bookshelf": _bookshelf,
    "cabinet": partial(_chest, column=0.45, row=0.9, face="paint"),
    "dining_table": partial(_table, thickness=0.07),
    "dining_chair": _chair,
    "sideboard": partial(_chest, column=0.45, row=9, feet=0.17),
    "stool": partial(_pad, legs=0.85),
    "ottoman": partial(_pad, legs=0.12),
    "bench": partial(_pad, legs=0.75, cover="fabric"),
    "piano": _piano,
    "toy_box": _toy_box,
    "coat_rack": _coat_rack,
    "bin": _pot,
    "floor_lamp": partial(_lamp, shade=0.2),
    "plant": _plant,
    "rug": _rug,
    "table_lamp": partial(_lamp, shade=0.45),
    "monitor": _screen,
    "pendant_lamp": _pendant,
    "ceiling_lamp": _ceiling_lamp,
    "picture": partial(_framed, inside="linen"),
    "mirror": partial(_framed, inside="mirror"),
    "wall_shelf": _wall_shelf,
    "toilet": _toilet,
    "basin": _basin,
    "bathtub": _bathtub,
    "shower": _shower,
    "washing_machine": _washer,
    "towel_rail": _towel_rail,
    "kitchen_unit": partial(_chest, column=0.6, row=0.8, feet=0.08, face="paint"),
    "radiator": _radiator,
    "fireplace": _fireplace,
    "obstacle": lambda m: m.box("paint", m.x, m.y, m.z),
}
