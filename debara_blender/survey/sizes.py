"""Whether a size suits what a name says, and the scale at which it would."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ..catalogue.categories import CATALOGUE
from ..catalogue.traits import Category, Size
from ..geometry.boxes import Array
from .names import Sense

TOLERANCE = 1.95  # how many times smaller or larger than its range a piece may be
SLACK = 0.1  # metres added to each side before comparing: thin sides differ by centimetres, not by ratios
UNUSUAL = 0.2  # the doubt of a form that the catalogue does not make

# The smallest and largest of the forms that are met with besides the catalogue's.
_FORMS: dict[str, list[tuple[Size, Size]]] = {
    "double_bed": [((1.35, 1.95, 0.3), (2.3, 2.4, 0.7)), ((1.5, 2.0, 1.9), (2.1, 2.3, 2.3))],  # platform, four-poster
    "single_bed": [((0.8, 1.8, 0.3), (1.2, 2.1, 0.6))],  # with no headboard
    "wardrobe": [((2.5, 0.55, 2.0), (4.0, 0.7, 2.6))],  # fitted
    "dressing_table": [((0.8, 0.4, 1.2), (1.3, 0.5, 1.7))],  # with its mirror
    "desk": [((1.4, 1.2, 0.72), (2.4, 2.0, 0.8)), ((1.0, 0.55, 1.0), (2.2, 0.85, 1.7))],  # L-shaped, with a hutch
    "sofa": [((2.0, 1.4, 0.7), (3.6, 2.8, 0.95))],  # L-shaped
    "coffee_table": [((0.7, 0.7, 0.28), (1.9, 1.2, 0.58))],
    "cabinet": [((0.4, 0.3, 0.7), (1.0, 0.5, 1.2)), ((0.6, 0.45, 1.2), (1.2, 0.7, 1.8))],  # low, deep
    "dining_table": [((0.6, 0.6, 0.72), (1.4, 0.8, 1.1)), ((1.2, 1.2, 0.72), (4.0, 1.6, 0.78))],  # bar, banquet
    "tv_stand": [((1.2, 0.35, 1.0), (3.0, 0.6, 2.0))],  # around its TV
    "tv": [((0.4, 0.3, 0.35), (0.8, 0.55, 0.65)), ((1.5, 0.05, 0.85), (2.0, 0.3, 1.2))],  # a tube, a large screen
    "bookshelf": [((0.4, 0.25, 0.7), (1.8, 0.42, 1.1)), ((1.9, 0.3, 1.5), (4.0, 0.6, 2.7))],  # low, a whole wall
    "stool": [((0.35, 0.35, 0.7), (0.52, 0.55, 1.1))],  # at a bar
    "bench": [((0.9, 0.4, 0.7), (2.0, 0.65, 0.95))],  # with a back
    "piano": [((1.4, 1.5, 1.0), (1.6, 2.3, 1.8))],  # grand
    "bin": [((0.3, 0.3, 0.45), (0.5, 0.5, 0.85))],
    "plant": [((0.2, 0.2, 0.35), (0.7, 0.7, 0.6)), ((0.6, 0.6, 0.7), (1.2, 1.2, 2.2))],
    "rug": [((3.0, 2.5, 0.01), (4.5, 3.5, 0.05))],
    "table_lamp": [((0.15, 0.3, 0.35), (0.45, 0.55, 0.8))],
    "floor_lamp": [((0.3, 0.5, 1.4), (0.7, 1.6, 2.2))],  # an arc
    "pendant_lamp": [((0.6, 0.15, 0.5), (1.3, 1.2, 1.7))],
    "ceiling_lamp": [((0.6, 0.12, 0.06), (1.3, 1.3, 0.45))],  # a tube, a fan
    "picture": [((0.2, 0.02, 0.2), (0.45, 0.12, 0.5)), ((0.7, 0.03, 0.85), (1.8, 0.08, 1.4))],
    "mirror": [((0.4, 0.03, 0.9), (1.6, 0.1, 1.8))],
    "wall_shelf": [((0.5, 0.18, 0.3), (1.4, 0.35, 0.6))],  # with things on it
    "toilet": [((0.35, 0.5, 0.3), (0.42, 0.6, 0.45))],  # hung on the wall
    "basin": [((0.45, 0.35, 0.2), (1.2, 0.6, 0.55)), ((0.6, 0.4, 1.6), (1.8, 0.65, 2.2))],  # hung, with its mirror
    "bathtub": [((1.3, 0.8, 0.55), (1.9, 1.6, 0.9))],  # for a corner, or with its taps
    "washing_machine": [((0.6, 0.55, 1.65), (0.7, 0.7, 1.9))],  # stacked
    "towel_rail": [((0.4, 0.06, 0.05), (0.8, 0.15, 0.5))],
    "kitchen_unit": [
        ((0.3, 0.3, 0.35), (3.6, 0.65, 1.0)),  # on the wall, or built in
        ((0.8, 0.7, 0.85), (4.5, 3.0, 2.3)),  # an island, or around a corner
    ],
    "radiator": [((0.4, 0.06, 0.7), (0.7, 0.15, 1.8)), ((1.6, 0.08, 0.3), (2.6, 0.25, 0.9))],
    "fireplace": [((0.5, 0.4, 0.7), (2.0, 0.8, 2.7))],  # a stove, or with its breast
}

# For telling a scale. A range is taken for this many standard deviations, and each side strays further.
_DEVIATIONS_IN_A_RANGE = 3.0
_SIDE_SPREAD = np.array([0.16, 0.16, 0.07])
_SURE_AT_BEST = 0.06  # of the log of a scale: a piece's sides are large or small together
_DOUBT_AS_ODDS = 8.0  # the log of the odds against a sense, for each unit of its doubt
_RARITY = 0.4  # how much of an unusual form's doubt counts there
_LOG_SCALES = np.linspace(-1.5, 1.5, 101)  # around the one that matches the longest sides


class Estimate(NamedTuple):
    log_scale: float
    deviation: float
    misfit: float  # at that scale, with the name's doubt: whether the proportions suit the name at all
    evidence: float  # how well they do, as a log of odds


@cache
def _forms(name: str) -> tuple[Array, Array, Array]:
    """The smallest and the largest [forms, 3], each form both ways round, and their doubts."""
    kind = CATALOGUE[name]
    ranges = np.array([(kind.smallest, kind.largest), *_FORMS.get(name, ())])
    doubts = UNUSUAL * (np.arange(len(ranges)) > 0)
    ranges = np.concatenate([ranges, ranges[..., [1, 0, 2]]])
    return ranges[:, 0], ranges[:, 1], np.tile(doubts, 2)


def misfit(category: Category, size: Size) -> float:
    """How many times too small or too large the worst side is; 1 within the range. Width and depth may be swapped."""
    return _misfits(category, size)[0]


def _misfits(category: Category, size: Size) -> tuple[float, float]:
    """Of the worst side, and of the height, in the form that fits best."""
    low, high, doubts = _forms(category.name)
    sides = np.add(size, SLACK)
    ratios = np.maximum((low + SLACK) / sides, sides / (high + SLACK)).clip(1)
    worst = ratios.max(axis=1) + doubts
    return float(worst.min()), float(ratios[worst.argmin(), 2])


def best_fit(senses: tuple[Sense, ...], size: Size) -> tuple[float, Category | None]:
    """The least misfit with its doubt, and the likeliest category within the tolerance."""
    least, options = math.inf, []
    for category, doubt in senses:
        worst, height = _misfits(category, size)
        least = min(least, worst + doubt)
        if worst + doubt <= TOLERANCE:
            options.append((worst + doubt + height, category))  # height tells kin apart best, so it counts again
    return least, min(options, key=lambda option: option[0])[1] if options else None


def scaled(size: Size, scale: float) -> Size:
    return size[0] * scale, size[1] * scale, size[2] * scale


def estimate_scale(senses: tuple[Sense, ...], size: Size) -> Estimate:
    """The metres in a unit that a piece of this size suggests. Each sense and form counts as far as it suits."""
    forms = [_forms(sense.category.name) for sense in senses]
    low, high = (np.log(np.concatenate([form[end] for form in forms]) + SLACK) for end in (0, 1))
    doubts = np.concatenate([form[2] * _RARITY + sense.doubt for form, sense in zip(forms, senses, strict=True)])
    usual, spread = (low + high) / 2, np.hypot((high - low) / _DEVIATIONS_IN_A_RANGE, _SIDE_SPREAD)

    log_scales = usual[0].max() - math.log(max(size)) + _LOG_SCALES
    sides = np.log(np.exp(log_scales)[:, None, None] * size + SLACK)
    # Student's t: one odd side, such as a bed's tall headboard, does not outvote the other two.
    surprise = (2.5 * np.log1p(((sides - usual) / spread) ** 2 / 4) + np.log(spread)).sum(axis=2)
    odds = np.exp(-surprise - _DOUBT_AS_ODDS * doubts).sum(axis=1)
    log_scale = float(np.average(log_scales, weights=odds))
    deviation = math.sqrt(np.average((log_scales - log_scale) ** 2, weights=odds) + _SURE_AT_BEST**2)
    strain = best_fit(senses, scaled(size, math.exp(log_scale)))[0]
    return Estimate(log_scale, deviation, strain, math.log(odds.sum()))
