"""What an object's name says that it is, checked against its size."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from ..layout.catalogue import CATALOGUE, Category, Size
from .shapes import Role

_OPENINGS = {
    Role.DOOR: {"door", "doors", "doorway", "doorframe", "tur", "tuer", "porte", "puerta"},
    Role.WINDOW: {"window", "windows", "fenster", "fenetre", "ventana"},
}
# With one of these, a name is about a part of the building that is near an opening or a piece, not the thing itself.
_BUILDING = {"wall", "walls", "floor", "ceiling", "slab", "roof"}
_NOT_THE_OPENING = _BUILDING | {"curtain", "curtains", "blind", "blinds", "light", "mat", "seat"}
_VAGUE = {*(kind.family for kind in CATALOGUE.values()), "bett", "lit", "cama", "tisch", "mesa", "lampe", "lampara"}
_L_SHAPED = {"corner", "sectional"}  # the box of such a piece is far deeper than its seat or top
TOLERANCE = 1.95  # how many times smaller or larger than the catalogue's range a piece may be


@lru_cache(1 << 16)
def words_of(name: str) -> tuple[str, ...]:
    """'SM_DoubleBed_02' is sm, double, bed."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))  # without accents
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", plain))


_PHRASES = [(words_of(name), category) for category in CATALOGUE.values() for name in category.names]
_KNOWN_WORDS = {word for phrase, _ in _PHRASES for word in (*phrase, "".join(phrase))}


def _matches(name: str) -> tuple[tuple[tuple[str, ...], Category], ...]:
    """The catalogue's phrases that a name holds, in any order of words: the longest first, then the last."""
    return _matches_among(tuple(word for word in words_of(name) if word in _KNOWN_WORDS))


@lru_cache(4096)
def _matches_among(words: tuple[str, ...]) -> tuple[tuple[tuple[str, ...], Category], ...]:
    matches = []
    for phrase, category in _PHRASES:
        joined = "".join(phrase)
        if joined in words or all(word in words for word in phrase):
            last = max(index for index, word in enumerate(words) if word == joined or word in phrase)
            matches.append(((len(phrase), last), phrase, category))
    return tuple(match[1:] for match in sorted(matches, key=lambda match: match[0], reverse=True))


def named_categories(names: tuple[str, ...]) -> tuple[Category, ...]:
    return tuple(category for name in names for _, category in _matches(name))


def misfit(category: Category, size: Size) -> float:
    """How many times too small or too large the worst side is; 1 within the range. Width and depth may be swapped."""
    low, high = np.array(category.smallest), np.array(category.largest)
    sizes = np.array([size, (size[1], size[0], size[2])])
    # Thin sides differ by centimetres, not by ratios.
    return float(np.maximum((low + 0.1) / (sizes + 0.1), (sizes + 0.1) / (high + 0.1)).max(axis=1).clip(1).min())


def recognise(names: tuple[str, ...], size: Size) -> Category | None:
    """The named category that the size fits best. A vague word names a family: a low 'table' is a coffee table."""
    if _L_SHAPED.intersection(words_of(names[0])):
        size = max(size[:2]), min(*size[:2], 1.0), size[2]
    for matches in map(_matches, names):
        options = []
        for rank, (phrase, category) in enumerate(matches):
            # What the name only mentions, such as the 'bed' of 'bed lamp', must fit closely.
            meant = len(phrase) == len(matches[0][0]) and (rank == 0 or len(phrase) > 1)
            options.append((misfit(category, size) + 0.05 * rank + (0 if meant else 0.6), category))
            doubt = 0.1 if category.family and len(phrase) == 1 and phrase[0] in _VAGUE else 0.85
            kin = [other for other in CATALOGUE.values() if category.family and other.family == category.family]
            options += [(misfit(other, size) + 0.05 * rank + doubt + (0 if meant else 0.4), other) for other in kin]
        if options and (best := min(options, key=lambda option: option[0]))[0] <= TOLERANCE:
            return best[1]
    return None


def named_opening(names: tuple[str, ...]) -> Role | None:
    for name in names:
        words = set(words_of(name.split("/")[0]))  # Bonsai puts the kind before a slash
        for role, signs in _OPENINGS.items():
            if words & signs and not words & _NOT_THE_OPENING:
                return role
    return None


def names_the_building(names: tuple[str, ...]) -> bool:
    """'Kitchen_Floor' and 'bed room wall' are no furniture, but a 'floor lamp' is."""
    name = names[0] if names else ""
    spoken_for = {word for phrase, _ in _matches(name) for word in phrase}
    return bool(_BUILDING.intersection(words_of(name)) - spoken_for)
