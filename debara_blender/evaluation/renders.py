"""Top-down semantic renders, for a network to look at."""

import colorsys

import numpy as np
import shapely
from PIL import Image, ImageDraw

from ..catalogue.categories import CATALOGUE
from ..catalogue.traits import Mount
from ..geometry.boxes import Array, as_complex
from ..geometry.plan import Plan
from ..layout.room import Room

SIDE = 168  # pixels
OVERSAMPLING = 3
FRONT = 0.25  # the share of a piece's depth that is drawn darker, so that its direction shows
_HUES = {name: number * 0.618034 % 1 for number, name in enumerate(CATALOGUE)}


def render(room: Room) -> Array:
    """[SIDE, SIDE, 3] bytes: the floor, square to the picture and filling it, and a colour for each category."""
    plan, pieces = Plan(room), [piece for piece in room.pieces if piece.position and piece.size]
    left, low, right, high = plan.floor.bounds
    middle, side = complex(left + right, low + high) / 2, SIDE * OVERSAMPLING
    image = Image.new("RGB", (side, side), "white")

    def fill(points: Array, colour: str | tuple[int, ...]) -> None:
        pixels = (points - middle).conj() * side / (1.15 * max(right - left, high - low)) + side * (0.5 + 0.5j)
        ImageDraw.Draw(image).polygon([(point.real, point.imag) for point in pixels.tolist()], colour)

    for number, ring in enumerate(shapely.get_rings(plan.floor)):
        fill(as_complex(shapely.get_coordinates(ring)), "white" if number else "lightgrey")
    for opening, colour in ((plan.doors, "black"), (plan.windows, "grey")):
        marks = opening.copy()
        marks.depth[:] = 0.12
        for corners in marks.corners():
            fill(corners, colour)
    boxes = plan.boxes_of(pieces)
    for index in np.argsort(boxes.top * [piece.kind.mount is not Mount.FLAT for piece in pieces], kind="stable"):
        corners = boxes[index].corners()
        front = np.concatenate([corners[:2], corners[1::-1] + FRONT * (corners[2:] - corners[1::-1])])
        for points, value in ((corners, 240), (front, 130)):
            fill(points, tuple(map(int, colorsys.hsv_to_rgb(_HUES[pieces[index].category], 0.85, value))))
    return np.asarray(image.reduce(OVERSAMPLING))
