"""Whether a size suits what a name says, and the scale at which it would."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ...catalogue.categories import CATALOGUE
from ...catalogue.traits import Category, Size
from ...geometry.boxes import Array
from .names import Sense

TOLERANCE = 1.95  # how many times smaller or larger than its range a piece may be
SLACK = 0.1  # metres added to each side before comparing: thin sides differ by centimetres, not by ratios
UNUSUAL = 0.2  # the doubt of a form that the catalogue does not make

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
    ranges = np.array([(kind.smallest, kind.largest), *CATALOGUE[name].other_forms])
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
