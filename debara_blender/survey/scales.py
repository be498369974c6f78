"""The scale at which a scene was modelled. Every clue votes: storeys, doors, sills, furniture, the size of rooms."""

import math
from collections.abc import Callable, Iterator
from statistics import median
from typing import NamedTuple

import numpy as np

from ..layout.roomfile import MAX_SPAN
from .floors.storeys import Space
from .pieces.scale_clues import furniture_clues
from .shapes import Role, Shape
from .shell.building import Building

# Metres in a unit, each with the nats in its favour before any clue: real units, then common mistakes.
UNITS = {0.01: 2.5, 0.001: 2.5, 0.0254: 2.0, 1.0: 2.0, 0.3048: 0.5, 0.1: 0.7, 10.0: 0.7, 100.0: 1.5, 2.0: 0.3, 0.5: 0.3}
FOR_THE_CLAIMED = 2.6
NOT_WORTH_ASKING = 0.27  # the log of a factor that is within the variety of real rooms
CONVINCING = -0.45  # a fit beyond which no other guess is tried
WALLED = 0.2  # the share of its outline by which a space is more than a floor
HIGHEST = 8.0  # metres; a guess that makes a room higher is too far off to read it by
FLATTEST = 3.5  # how many times wider than high a room with no door may be
MOST_ROOMS = 4


class Vote(NamedTuple):
    log_scale: float
    deviation: float
    weight: float = 1.0


def likely_scale(shapes: list[Shape], claimed: float, building_at: Callable[[float], Building]) -> float:
    """Rooms are found at a few guesses, since the finder copes with a scale that is wrong by some factor."""
    named = _shared_out([Vote(*clue) for clue in furniture_clues(shapes)], 8)
    best, best_score, is_possible = None, -math.inf, False  # the claimed scale is possible if it shows a room
    for guess in _guesses(building_at(claimed), named):
        building = building_at(guess)
        rooms = [space for space in building.spaces if space.walled > WALLED and not space.doubtful]
        rooms = [room for room in rooms if guess == claimed or _could_be_a_room(building, room)]
        if not rooms:
            continue
        is_possible |= guess == claimed
        scale, fit = _elected([*named, *_votes_of(building, rooms)], claimed if is_possible else None)
        error = abs(math.log(scale / guess))
        enclosed = [room for room in rooms if room.enclosed]
        if guess == claimed == scale and (len(enclosed) > 1 or any(building.shell(room).gaps for room in enclosed)):
            return scale
        is_well_attested = len(named) > 1 or max(room.walled for room in rooms) > 0.9
        if error < 0.3 and fit > CONVINCING and (guess == claimed or is_well_attested):
            return scale
        # At a wrong guess the insides of cupboards pass for rooms, and those are small.
        volume = sum(room.floor.area * room.height * room.walled**3 for room in rooms) / guess**3
        if (score := math.log(volume + 1e-12) + 1.5 * fit - 0.5 * error) > best_score:
            best, best_score = scale, score
    return best or (_elected(named, claimed)[0] if named else _scale_of_a_bare_floor(building_at(claimed)))


def _could_be_a_room(building: Building, space: Space) -> bool:
    """Enlarged, the inside of a slab or a cupboard has a room's height."""
    if space.height > HIGHEST:
        return False
    if any(gap.role is Role.DOOR and gap.is_sure for gap in building.shell(space).gaps):
        return True
    left, low, right, high = building.soup.bounds
    is_a_box = space.enclosed and space.floor.area < 0.2 * (right - left) * (high - low)
    is_a_box &= not building.shell(space).gaps
    return not is_a_box and space.height > 1.5 and math.sqrt(space.floor.area) < FLATTEST * space.height


def _guesses(building: Building, named: list[Vote]) -> Iterator[float]:
    soup, claimed = building.soup, building.scale
    guesses = [_elected(named, claimed)[0]] if named else []
    height = 0.0
    if len(soup.upright):
        area = soup.side_area[soup.upright]
        low, high = (_quantile(z[soup.upright], area, share) for z, share in ((soup.low, 0.1), (soup.high, 0.85)))
        height = (high - low) / claimed
        guesses += [metres / height for metres in (3.0, 6.5, 13.0)]
    tried = [claimed] if 0.8 < height * claimed < 120 else []
    yield from tried
    for guess in guesses:
        if all(abs(math.log(guess / other)) > 0.3 for other in tried):
            tried.append(guess)
            yield guess


def _quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    order = values.argsort()
    return float(values[order[np.searchsorted(weights[order].cumsum(), share * weights.sum())]])


def _votes_of(building: Building, rooms: list[Space]) -> list[Vote]:
    rooms = sorted(rooms, key=lambda room: -room.floor.area)[:MOST_ROOMS]

    def vote(usual: float, read: float, deviation: float) -> Vote:
        return Vote(math.log(building.scale * usual / read), deviation)

    gaps = [gap for room in rooms for gap in building.shell(room).gaps]
    doors = [gap for gap in gaps if gap.role is Role.DOOR and gap.end - gap.start < 1.2 * (gap.head or math.inf)]
    heads = [vote(2.07, door.head, 0.07) for door in doors if door.head and door.is_sure]
    leaves = [vote(2.07, door.head, 0.2) for door in doors if not door.is_sure]  # only a door's size made it one
    sills = [vote(0.9, gap.sill, 0.3) for gap in gaps if gap.role is Role.WINDOW and gap.sill > 0.25 and gap.is_sure]
    largest = rooms[0]
    may_be_cut_away = largest.enclosed and not largest.covered and len(rooms) > 1
    is_uneven = largest.covered and bool(building.shell(largest).ceilings)
    height = max(median(room.height for room in rooms), largest.height * (len(rooms) < 3), 0.1)
    return [
        vote(2.7, height, 0.3 if may_be_cut_away or is_uneven else 0.17)._replace(weight=1.5),
        *(each._replace(weight=2.5 / len(heads)) for each in heads),
        *_shared_out(leaves, 1),
        *_shared_out([vote(0.88, door.end - door.start, 0.2) for door in doors if door.is_sure], 1.5),
        *_shared_out(sills, 0.7),
        vote(math.sqrt(18 if len(rooms) == 1 else 28), math.sqrt(largest.floor.area), 0.45),
    ]


def _shared_out(votes: list[Vote], most: float) -> list[Vote]:
    """Ten doors of one make are not ten witnesses."""
    return [vote._replace(weight=min(1, most / len(votes))) for vote in votes]


def _elected(votes: list[Vote], claimed: float | None) -> tuple[float, float]:
    """The scale that suits the votes best, and how well. The tails are heavy: any clue may be mistaken."""
    middle, deviation, weight = np.array(votes).T
    free = np.exp(middle[:, None] + np.linspace(-0.3, 0.3, 13)).ravel()
    favours = dict.fromkeys((float(f"{scale:.2g}") for scale in free), 0.0) | UNITS
    favours |= {claimed: FOR_THE_CLAIMED} if claimed else {}
    scales = np.array(list(favours))
    fits = -2.5 * np.log1p(((np.log(scales)[:, None] - middle) / deviation) ** 2 / 4) @ weight
    best = int((fits + list(favours.values())).argmax())
    is_close = claimed and abs(math.log(scales[best] / claimed)) < NOT_WORTH_ASKING
    return claimed if claimed and is_close else float(scales[best]), float(fits[best] / weight.sum())


def _scale_of_a_bare_floor(building: Building) -> float:
    """With no walls to go by, only a floor that is absurdly large or small is rescaled."""
    soup, claimed = building.soup, building.scale
    corners = soup.xy[:, soup.is_flat]
    span = max(np.ptp(corners.real), np.ptp(corners.imag)) if corners.size else 1
    if 1 <= span <= MAX_SPAN:
        return claimed
    return next((unit for unit in UNITS if 1.5 <= span / claimed * unit <= 25), claimed)
