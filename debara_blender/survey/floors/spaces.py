"""Finding the rooms of a scene, on every storey, from where a person can stand."""

from dataclasses import replace

import numpy as np
import shapely

from ...geometry.boxes import Array, Boxes
from .columns import HEADROOM, SPOT_AREA, Hits
from .sections import KNEE
from .soup import Soup
from .storeys import EVEN, ROUGH, Space, Storey

LEAST_STANDING_ROOM = 0.25  # m², away from the edges
MOST_LEVELS = 200
THICKEST_CORE = 1.6
SMALLEST_SET = 6.0  # m²; a smaller open corner near a house is between two planes of a tree
LARGEST_SET = 100.0
SLENDER = 21  # the square of the outline over the area: 16 for a square, 21 for sides of 1 to 3
SMALLEST_GALLERY = 4.0  # m²; a smaller floor in a room's airspace is the top of a cupboard


def find_spaces(soup: Soup, hits: Hits, spots: Hits, openings: Boxes) -> list[Space]:
    """From the lowest storey up. `openings` are the boxes of the objects that are doors and windows."""
    spaces: list[Space] = []
    for level, tolerance in sorted([*_floor_levels(soup, spots), *_feet_of_walls(soup)]):
        if not _is_explained(soup, spots, level, tolerance, spaces):
            for space in Storey(soup, hits, spots, level, tolerance, openings).spaces():
                spaces = _admit(space, spaces)
    return _with_doubts(soup, spaces, openings)


def _floor_levels(soup: Soup, spots: Hits) -> list[tuple[float, float]]:
    """Each with how uneven it is, the widest first."""
    levels: list[tuple[float, float]] = []
    left = spots[np.argsort(spots.z)]
    for _ in range(3 * MOST_LEVELS):
        alike = np.searchsorted(left.z, left.z + EVEN, "right") - np.arange(len(left))
        if not len(left) or alike.max() * SPOT_AREA < 2 * LEAST_STANDING_ROOM or len(levels) == MOST_LEVELS:
            break
        core = left[alike.argmax() + np.arange(alike.max())]
        level = float(np.median(core.z))
        is_even = soup.is_flat[core.triangle].mean() > 0.8 and np.quantile(abs(core.z - level), 0.4) < 3e-4
        tolerance = EVEN if is_even else ROUGH
        here = abs(left.z - level) <= tolerance
        # A slope, or the fringe of a rough floor, has as much just above and below.
        is_a_peak = is_even or len(core) > 0.2 * len(spots.between(level - 3 * ROUGH, level + 3 * ROUGH))
        if is_a_peak and left[here].inland().area >= LEAST_STANDING_ROOM:
            levels.append((level, tolerance))
        left = left[~here]
    return levels


def _feet_of_walls(soup: Soup) -> list[tuple[float, float]]:
    """Heights at which several metres of wall begin and none ends. They may have no floor."""
    low, high = soup.low[soup.upright], soup.high[soup.upright]
    lengths = soup.side_area[soup.upright] / (high - low)
    bins, index = np.unique(np.round(np.concatenate([low, high]) / 0.02 + 0.27), return_inverse=True)
    net = np.bincount(index, np.concatenate([lengths, -lengths]), len(bins))
    beginning = np.bincount(index[: len(low)], lengths * (high - low > 1), len(bins))
    chosen = np.flatnonzero(
        (net > max(3.5, 0.2 * net.max(initial=0))) | (beginning > max(3.5, 0.3 * beginning.max(initial=0)))
    )
    return [(float(np.median(low[index[: len(low)] == number])), 0.0) for number in chosen[:MOST_LEVELS]]


def _is_explained(soup: Soup, spots: Hits, level: float, tolerance: float, spaces: list[Space]) -> bool:
    """Whether all that is at a level lies in rooms that are known: the tops of beds and tables, or lintels."""
    if tolerance:
        places = spots.between(level - tolerance, level + tolerance).inland().place
    else:
        feet = soup.upright[abs(soup.low[soup.upright] - level) < 0.02]
        places = soup.xy[:, feet].mean(axis=0)
    for space in spaces:
        reach = HEADROOM if tolerance else max(HEADROOM, space.height - 0.1)
        if space.walled > 0.4 and space.has_a_floor and 0 < level - space.level < reach:
            places = places[~shapely.contains_xy(space.floor.buffer(0 if tolerance else 0.6), places.real, places.imag)]
    return len(places) * SPOT_AREA < LEAST_STANDING_ROOM if tolerance else not len(places)


def _standing(space: Space) -> float:
    """How surely it is a room."""
    return space.walled * (1 if space.height >= HEADROOM else 0.5) - 0.3 * (not space.has_a_floor)


def _admit(new: Space, spaces: list[Space]) -> list[Space]:
    """Add a space, given those below it. Two that a person could not be in at once are one too many."""
    ousted = []
    for old in spaces:
        rise = new.level - old.level
        if rise > max(HEADROOM, old.height - 0.1) or not old.floor.intersects(new.floor):
            continue
        if old.floor.intersection(new.floor).area < 0.3 * min(old.floor.area, new.floor.area):
            continue
        if rise >= HEADROOM and new.has_a_floor and new.floor.area > SMALLEST_GALLERY:
            continue
        is_its_top = new.floor.area > 0.7 * old.floor.area and new.has_a_floor and _standing(new) > _standing(old) - 0.1
        is_on_the_ground = old.floor.area > 2.5 * new.floor.area > 10 and _standing(new) > _standing(old) + 0.2
        if not (is_its_top or is_on_the_ground or (new.has_a_floor and not old.has_a_floor and new.walled > 0.4)):
            return spaces
        ousted.append(old)
    return [*(space for space in spaces if space not in ousted), new]


def _with_doubts(soup: Soup, spaces: list[Space], openings: Boxes) -> list[Space]:
    """Beside real rooms, open ground is a garden or a roof, and a narrow cell with no door is a wall's inside."""
    cores = [space for space in spaces if space.enclosed and _is_a_core(soup, space, openings)]
    cores = cores * (len(cores) < len([space for space in spaces if space.walled > 0.3]))
    real = [space for space in spaces if space not in cores and space.height >= HEADROOM]
    enclosed = [space for space in real if space.enclosed and space.walled > 0.6]
    best = max((_standing(space) for space in spaces if space not in cores), default=0)

    def is_doubtful(space: Space) -> bool:
        beside = [
            room for room in enclosed if abs(room.level - space.level) < 0.5 and room.floor.dwithin(space.floor, 1)
        ]
        if space.outdoors:
            return not beside
        if space.enclosed:
            return space in cores or (bool(enclosed) and space.height < HEADROOM)
        if enclosed and not space.covered and space.floor.area < SMALLEST_SET:
            return True
        if beside:
            is_the_main_room = max(room.floor.area for room in beside) < space.floor.area < LARGEST_SET
            return space.walled < (0.4 if space.covered and is_the_main_room else 0.7)
        stands_apart = space.walls.is_empty or not space.floor.dwithin(space.walls, 0.3)
        is_bare = stands_apart and any(abs(room.level - space.level) < EVEN for room in real if room.walled > 0.45)
        return best > 0.2 and _standing(space) < min(0.45, best - 0.1) and not is_bare

    return [replace(space, doubtful=is_doubtful(space)) for space in spaces]


def _is_a_core(soup: Soup, space: Space, openings: Boxes) -> bool:
    floor = space.floor
    if not floor.buffer(-THICKEST_CORE / 2).is_empty or soup.faced(floor.exterior, space.level + KNEE) < 0.97:
        return False
    if space.has_a_floor and floor.length**2 < SLENDER * floor.area and not floor.buffer(-0.5).is_empty:
        return False  # a closet behind a closed door
    doors: Array = openings[abs(openings.bottom - space.level) < 0.3].footprints()
    return not shapely.dwithin(floor, doors, 0.3).any()
