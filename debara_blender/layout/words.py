"""A furniture list from plain words: 'double bed, 2 nightstands and a desk'."""

import re
from collections import Counter
from typing import NamedTuple

from ..catalogue.categories import BY_NAME_KEY, chair_for, name_key
from ..catalogue.traits import Category

_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {word: value for value, word in enumerate(_NUMBERS)} | {"without": 0, "pair": 2, "couple": 2, "dozen": 12}
_FILLERS = {"a", "an", "the", "of", "x", "some", "i", "we", "want", "need", "please", "also", "for"}
_BREAKS = re.compile(r"[,;+&\n]|\.(?!\d)|\b(?:and|with|plus|but)\b|(?=\bwithout\b)")
_LONGEST_NAME = 4  # words


class Brief(NamedTuple):
    counts: Counter[str]
    unknown: list[str]


def parse_brief(text: str) -> Brief:
    brief = Brief(Counter(), [])
    for clause in _BREAKS.split(text.casefold()):
        _read_clause(re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+", clause), brief)
    return Brief(+brief.counts, list(dict.fromkeys(brief.unknown)))


def _read_clause(words: list[str], brief: Brief) -> None:
    count: int | None = None
    last: Category | None = None
    while words:
        kind, length = _category_at(words)
        if kind and not kind.fixture:
            brief.counts[kind.name] += 1 + _is_plural(words[:length]) if count is None else count
            last, count = kind, None
        elif ((number := _number(words[0])) is not None and _counts_something(words[1:])) or (
            number is not None and last and len(words) == 1
        ):
            count = number
        elif words[0] == "for" and last and last.dined_at and len(words) > 1 and (seats := _number(words[1])):
            brief.counts[chair_for(last).name] += seats
            length = 2 + (words[2:3] == ["people"])
        elif words[0] not in _FILLERS:
            brief.unknown.append(" ".join(words[:length]))
        words = words[length:]
    if count is not None and last:  # 'nightstand x2'
        brief.counts[last.name] = count


def _counts_something(following: list[str]) -> bool:
    """The 3 of '3 seater sofa' and the 160 of '160 cm bed' are no counts."""
    return bool(following) and following[0] not in ("seater", "seat", "door", "drawer", "cm", "m", "inch", "ft")


def _number(word: str) -> int | None:
    return int(word) if word.isdecimal() and len(word) < 3 else _COUNTS.get(word)


def _is_plural(words: list[str]) -> bool:
    """'Nightstands' with no number are two."""
    return name_key("".join(words)) not in BY_NAME_KEY


def _category_at(words: list[str]) -> tuple[Category | None, int]:
    """The category that the first words name, in the singular or the plural, and how many words that takes."""
    for length in range(min(_LONGEST_NAME, len(words)), 0, -1):
        key = name_key("".join(words[:length]))
        for singular in (key, key.removesuffix("s"), key.removesuffix("es"), re.sub("ves$", "f", key)):
            if singular in BY_NAME_KEY:
                return BY_NAME_KEY[singular], length
    return None, 1
