"""Each model's way up, front, unit and category. Models of one folder are mostly made alike, so they vote."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath
from typing import Any, TypeVar

import numpy as np

from ..geometry.boxes import Array
from ..survey.pieces.names import AMBIGUOUS, Sense, meaning_of
from ..survey.pieces.sizes import TOLERANCE, Estimate, best_fit, estimate_scale, scaled
from .index import Asset
from .poses import Pose

T = TypeVar("T")

QUORUM = 5  # named models; a file or folder with fewer goes by the folder above it

TIPPING = 2.0  # the evidence that it takes to lay a model on another side
TIPPING_BY_PEERS = (-1.0, 4.0)  # the least and the most that its folder adds
HABIT = 1.6  # the evidence that it takes to turn a model from the way that its folder faces

UNITS = (1.0, 0.01, 0.001, 0.0254, 0.1, 0.3048, 2.0, 10.0, 100.0)  # metres in a unit, the commonest first
COMMON_UNITS = UNITS[:4]
SNAP = 0.14  # in logs: a library this near to a usual unit is in it
STRAY = 0.03  # the odds of a model that is not in its library's unit
AGREEMENT = 0.6  # of a folder's models, for it to have a unit
AGREES, OFF_SCALE, SNAPS = 2.0, 4.0, 2.0  # deviations from a model's own estimate
STYLE = 0.1  # in logs: how much further a kit's proportions stray than real ones
USUAL_UNIT_ODDS = 2.0  # as a log, against a unit of a kit's own
MINIATURE = 5.0  # times too small, up to which a model is meant to be
RESCALED_FIT = 1.6  # the misfit with its doubt, at a scale that only the model's name suggests


@dataclass(frozen=True, eq=False)
class Reading:
    """What one model says for itself."""

    key: str
    names: tuple[str, ...]
    cache: str
    poses: list[Pose]

    @classmethod
    def of(cls, record: dict[str, Any]) -> "Reading":
        poses = [Pose(**pose | {"extent": tuple(pose["extent"])}) for pose in record["poses"]]
        return cls(record["key"], tuple(record["names"]), record["cache"], poses)

    @property
    def senses(self) -> tuple[Sense, ...]:
        return meaning_of(self.names).senses


def classified(readings: list[Reading]) -> list[Asset]:
    named = [reading for reading in readings if reading.senses]
    voters = [reading for reading in named if reading.senses[0].doubt < AMBIGUOUS] or named
    usual_side = _by_folder(voters, _usual_side)
    poses = {reading: _upright(reading, usual_side) for reading in readings}
    estimates = {reading: estimate_scale(reading.senses, poses[reading].extent) for reading in named}
    usual_front = _by_folder(voters, lambda peers: _usual_front([poses[peer] for peer in peers]))
    usual_unit = _by_folder(voters, lambda peers: _shared_unit([estimates[peer] for peer in peers]))
    assets = []
    for reading, pose in poses.items():
        unit = usual_unit(reading)
        scale = _scale(reading, pose, estimates[reading], unit) if reading.senses else unit or 1.0
        kind = best_fit(reading.senses, scaled(pose.extent, scale))[1]
        turns, matrix = _turns(pose, usual_front(reading)), tuple(map(tuple, pose.matrix))
        category = kind.name if kind else None
        assets.append(Asset(reading.key, reading.names, reading.cache, pose.extent, category, scale, turns, matrix))
    return assets


def _by_folder(voters: list[Reading], vote: Callable[[list[Reading]], T]) -> Callable[[Reading], T]:
    """The vote of the nearest file or folder around a model that has a quorum, or else of the whole library."""
    within: dict[PurePath, list[Reading]] = defaultdict(list)
    for voter in voters:
        for place in _places(voter):
            within[place].append(voter)
    outcome = cache(lambda place: vote(within.get(place, voters)))
    return lambda reading: outcome(next((p for p in _places(reading) if len(within.get(p, ())) >= QUORUM), None))


def _places(reading: Reading) -> list[PurePath]:
    file = PurePath(reading.key.rpartition("#")[0])
    return [file, *file.parents]


def _standing(reading: Reading) -> Array:
    return np.array([pose.standing - reading.poses[0].standing for pose in reading.poses])


def _usual_side(peers: list[Reading]) -> Array:
    """A model is among its own peers, so one alone gets no support."""
    return np.median([_standing(peer) for peer in peers], axis=0) * (1 - 1 / len(peers))


def _upright(reading: Reading, usual_side: Callable[[Reading], Array]) -> Pose:
    if not reading.senses:
        return reading.poses[0]
    evidence = _standing(reading) + np.clip(usual_side(reading), *TIPPING_BY_PEERS) - TIPPING
    return reading.poses[1 + evidence[1:].argmax() if evidence[1:].max() > 0 else 0]


def _usual_front(poses: list[Pose]) -> int:
    """In quarter turns from -Y, which holds unless most of the models that show a front agree on another."""
    votes = np.zeros(4)
    for pose in poses:
        if pose.drawn_front is not None and max(pose.fronts) - sorted(pose.fronts)[-2] > HABIT:
            votes[(np.argmax(pose.fronts) - pose.drawn_front) % 4] += 1
    return int(votes.argmax()) if votes.max() > max(1, AGREEMENT * votes.sum()) else 0


def _turns(pose: Pose, usual: int) -> int:
    evidence = np.array(pose.fronts)
    if pose.drawn_front is not None:
        evidence[(pose.drawn_front + usual) % 4] += HABIT
    return int(evidence.argmax())


def _shared_unit(estimates: list[Estimate]) -> float | None:
    """The unit that most of these models are in, if there is one: a usual one, or a kit's own."""
    if not (shaped := [estimate for estimate in estimates if estimate.misfit <= TOLERANCE]):
        return None
    logs = np.array([estimate.log_scale for estimate in shaped])
    deviations = np.hypot([estimate.deviation for estimate in shaped], STYLE)

    def support(log_unit: float) -> float:
        return float(np.log(STRAY + np.exp(-(((logs - log_unit) / deviations) ** 2) / 2)).sum())

    own = max(np.unique(logs.round(2)), key=support)
    # Kits exaggerate lamps and ornaments, so what must fit a body, and is surest, counts far above its share.
    sureness = np.array([estimate.deviation for estimate in shaped]) ** -4
    own = np.average(logs, weights=sureness * (abs(logs - own) < OFF_SCALE * deviations))
    usual = min(UNITS, key=lambda unit: abs(math.log(unit) - own) + SNAP * (unit not in COMMON_UNITS) / 2)
    is_usual = abs(math.log(usual) - own) < SNAP or support(own) - support(math.log(usual)) < USUAL_UNIT_ODDS
    unit = usual if is_usual else _rounded(math.exp(own))
    return unit if np.mean(abs(logs - math.log(unit)) < AGREES * deviations) >= AGREEMENT else None


def _scale(reading: Reading, pose: Pose, estimate: Estimate, shared: float | None) -> float:
    """Its library's unit, unless that is far off. Only a plain name with the right proportions earns another."""

    def deviations(unit: float) -> float:
        return abs(math.log(unit) - estimate.log_scale) / estimate.deviation

    def strain(unit: float) -> float:
        return best_fit(reading.senses, scaled(pose.extent, unit))[0]

    if shared and (strain(shared) <= TOLERANCE or deviations(shared) < OFF_SCALE):
        return shared
    # In a library that has a unit, what is a few times too small is a toy or an ornament.
    is_a_miniature = shared and 0 < estimate.log_scale - math.log(shared) < math.log(MINIATURE)
    is_plain = reading.senses[0].doubt < AMBIGUOUS
    if shared and (is_a_miniature or not is_plain):
        return shared
    common = min(COMMON_UNITS, key=deviations)
    if deviations(common) < SNAPS and strain(common) <= TOLERANCE:
        return common
    if is_plain and estimate.misfit <= RESCALED_FIT:
        return _rounded(math.exp(estimate.log_scale))
    return shared or 1.0


def _rounded(scale: float) -> float:
    return float(f"{scale:.3g}")
