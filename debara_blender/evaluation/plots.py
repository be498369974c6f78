"""Rooms drawn from above, and loss curves."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..catalogue.categories import CATALOGUE
from ..catalogue.traits import Mount
from ..files import replacing
from ..geometry.boxes import Boxes
from ..layout.room import Piece, Room

SHEET = 24  # rooms; more are too small to judge


def draw_sheet(rooms: Sequence[Room], path: Path, titles: Sequence[str] = ()) -> None:
    """Draw up to 24 of the rooms, evenly spread over the list."""
    shown = np.unique(np.linspace(0, len(rooms) - 1, SHEET).round().astype(int))
    columns = min(len(shown), 6)
    rows = math.ceil(len(shown) / columns)
    side = max(3.0, 8 / columns)
    figure = Figure(figsize=(side * columns, side * rows), layout="tight")
    for place, index in enumerate(shown, 1):
        axes = figure.add_subplot(rows, columns, place, aspect=1)
        axes.set_title(titles[index] if titles else "", size=8, parse_math=False)
        _draw_room(axes, rooms[index])
    with replacing(path) as draft:
        figure.savefig(draft, dpi=100, format="png")


def draw_losses(losses: Sequence[float], path: Path) -> None:
    figure = Figure(figsize=(8, 4.5), layout="tight")
    axes = figure.add_subplot(xlabel="step", ylabel="loss")
    steps, span = np.arange(1, len(losses) + 1), max(1, len(losses) // 30)
    axes.plot(steps, losses, color="#4dabf7", alpha=0.3, lw=0.6)
    axes.plot(*(np.convolve(values, np.ones(span) / span, "valid") for values in (steps, losses)), color="#1864ab")
    with replacing(path) as draft:
        figure.savefig(draft, dpi=100, format="png")


def _draw_room(axes: Axes, room: Room) -> None:
    axes.axis("off")
    axes.fill(*zip(*room.floor, strict=True), fc="#f6f3ee", ec="#222", lw=1.5)
    for hole in room.holes:
        axes.fill(*zip(*hole, strict=True), fc="#222")
    for openings, colour in ((room.doors, "#d9480f"), (room.windows, "#4dabf7")):
        for opening in openings:
            axes.plot(*zip(opening.start, opening.end, strict=True), color=colour, lw=4, solid_capstyle="butt")
    for piece in room.pieces:
        _draw_piece(axes, piece)


def _draw_piece(axes: Axes, piece: Piece) -> None:
    if not (piece.position and piece.size):
        return
    (x, y, z), (width, depth, height) = piece.position, piece.size
    corners = Boxes.of(complex(x, y), np.exp(1j * math.radians(piece.yaw)), width, depth).corners()
    mount, order = piece.kind.mount, 2 + z + (0 if piece.kind.bond else height) / 10
    colour = "#999" if piece.kind.fixture else colormaps["Set3"](list(CATALOGUE).index(piece.category) % 12)
    alpha = {Mount.FLAT: 0.3, Mount.CEILING: 0.25}.get(mount, 1.0)
    axes.fill(corners.real, corners.imag, fc=colour, ec="#333", lw=0.5, alpha=alpha, zorder=order)
    if z < 0.1 and mount is Mount.FLOOR:
        axes.plot(corners.real[:2], corners.imag[:2], color="#333", lw=1.4, zorder=order)
        label = piece.kind.label.lower().replace("dining ", "").replace(" ", "\n")
        axes.text(x, y, label, size=5, ha="center", va="center", zorder=9)
