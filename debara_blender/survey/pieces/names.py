"""What an object's name says that it is. A name is about its head noun: a 'table fan' is a fan."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ...catalogue import vocabulary
from ...catalogue.categories import CATALOGUE
from ...catalogue.traits import Category, Mount
from ..shapes import Role

# Doubts. Each takes its share of the tolerance on a piece's size, so a doubtful name needs a close fit.
LESS_LIKELY = 0.05  # each further meaning of a vague word, and each further name of an object
UNKNOWN_WORD = 0.2  # follows the head noun, and may be the true one
AMBIGUOUS = 0.35
PART = 0.4  # a 'bed frame' may be the whole bed
MENTIONED = 0.6  # the 'bed' of 'bed lamp'
KIN = 0.85  # a 'dining table' that is low enough for a coffee table

SHORTEST_WORD = 3  # letters; shorter ones are mostly codes, as in 'SM_Chair_B'
_PLURALS = (("ves", "f"), ("s", ""), ("es", ""), ("x", ""), ("n", ""), ("en", ""), ("e", ""))
_IFC_OPENINGS = {"IfcDoor": Role.DOOR, "IfcWindow": Role.WINDOW}
_IFC_CONTENTS = ("IfcFurni", "IfcSystemFurni", "IfcFlow", "IfcSanitary", "IfcElectric", "IfcLight", "IfcSpaceHeater")
_IFC_ANYTHING = "IfcBuildingElementProxy"


class Sense(NamedTuple):
    category: Category
    doubt: float


@dataclass(frozen=True)
class Meaning:
    senses: tuple[Sense, ...] = ()  # the pieces that it may be, the likeliest first
    opening: Role | None = None
    part: bool = False  # of its piece or opening; with neither, of whatever it lies in
    several: bool = False
    fitted: bool = False  # it is a kitchen unit, if it stands among some
    other: bool = False  # it is known to be no furniture
    building: bool = False

    @property
    def likely(self) -> set[str]:
        """The categories that its head noun names."""
        return {sense.category.name for sense in self.senses if sense.doubt < self.senses[0].doubt + AMBIGUOUS}

    def __bool__(self) -> bool:
        return bool(self.senses or self.opening or self.part or self.other)


class _Sort(Enum):
    PIECE = auto()
    PART = auto()
    OTHER = auto()
    BUILDING = auto()
    DOOR = auto()
    WINDOW = auto()


class _Noun(NamedTuple):
    words: tuple[str, ...]
    sort: _Sort
    senses: tuple[Sense, ...] = ()


@lru_cache(1 << 16)
def words_of(name: str) -> tuple[str, ...]:
    """'SM_DoubleBed_02' is sm, double, bed."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.replace("ß", "ss")))  # without accents
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", plain))


def _phrases(listing: str) -> list[tuple[str, ...]]:
    """Each also with its umlauts spelt out."""
    spelt_out = listing.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    return list(dict.fromkeys(words_of(phrase) for phrase in f"{listing},{spelt_out}".split(",")))


def _joined(listing: str) -> set[str]:
    return {"".join(phrase) for phrase in _phrases(listing)}


_LINKS, _OF, _SEVERAL = _joined(vocabulary.LINKS), _joined(vocabulary.OF), _joined(vocabulary.SEVERAL)
_QUALITIES, _ROOMS, _FITTED = _joined(vocabulary.QUALITIES), _joined(vocabulary.ROOMS), _joined(vocabulary.FITTED)
_BARE = dict.fromkeys(_joined(vocabulary.BARE_DOORS), Role.DOOR)
_BARE |= dict.fromkeys(_joined(vocabulary.BARE_WINDOWS), Role.WINDOW)
_OPENINGS = {_Sort.DOOR: Role.DOOR, _Sort.WINDOW: Role.WINDOW}


def _nouns() -> dict[str, _Noun]:
    """By their letters, without the spaces."""
    listings = [(",".join(kind.names), kind.name) for kind in CATALOGUE.values()]
    listings += [(listing, kinds) for kinds, listing in vocabulary.PIECES.items()]
    ambiguous, nouns = _joined(vocabulary.AMBIGUOUS), []
    for listing, kinds in listings:
        meant = [CATALOGUE[name] for name in kinds.split()]
        kin = [kind for kind in CATALOGUE.values() if kind.family and kind.family == meant[0].family]
        senses = (*(Sense(kind, rank * LESS_LIKELY) for rank, kind in enumerate(meant)), *(Sense(k, KIN) for k in kin))
        for phrase in _phrases(listing):
            nouns.append(_Noun(phrase, _Sort.PIECE, _doubted(senses, AMBIGUOUS * ("".join(phrase) in ambiguous))))
    for sort, listing in (
        (_Sort.PART, vocabulary.PARTS),
        (_Sort.OTHER, vocabulary.OTHER_THINGS),
        (_Sort.BUILDING, vocabulary.BUILDING),
        (_Sort.DOOR, vocabulary.DOORS),
        (_Sort.WINDOW, vocabulary.WINDOWS),
    ):
        nouns += [_Noun(phrase, sort) for phrase in _phrases(listing)]
    return {"".join(noun.words): noun for noun in nouns}


def _phrases_by_first_word() -> dict[str, list[_Noun]]:
    """Without 'round table', which says no more than 'table' and would outweigh the lamp of 'lampRoundTable'."""
    phrases = defaultdict(list)
    for noun in _NOUNS.values():
        head = _NOUNS.get(noun.words[-1])
        says_no_more = noun.words[0] in _QUALITIES and head and head.senses and head.senses == noun.senses
        if len(noun.words) > 1 and not says_no_more:
            phrases[noun.words[0]].append(noun)
    return phrases


def _doubted(senses: tuple[Sense, ...], doubt: float) -> tuple[Sense, ...]:
    return tuple(Sense(sense.category, sense.doubt + doubt) for sense in senses)


_NOUNS = _nouns()
_KNOWN = {*_NOUNS, *(word for noun in _NOUNS.values() for word in noun.words), *_QUALITIES, *_LINKS, *_OF, *_SEVERAL}
_KNOWN |= {*_BARE}
_PHRASES_WITH = _phrases_by_first_word()
# German's plurals would make a 'plane' of a 'plan', so only its own nouns take them.
_GERMAN_ENDINGS = ("stuhl", "tisch", "bett", "schrank", "regal", "lampe", "leuchte", "tur", "tuer", "pflanze", "wand")
# These end too many words to be taken for the last half of an unknown one: 'portable', 'eggplant', 'Armatur'.
_MERE_ENDINGS = {"table", "plant", "range", "basin", "stand", "board", "trunk", "chest", "piano", "porte", "cover"}
_SHORTEST_ENDING, _SHORT_ENDINGS = 5, {"sofa", "desk", "lamp", "door", "bett", "bank", "herd", "tuer"}


def _singular(word: str) -> str | None:
    """The known word that this is, or is the plural of."""
    if word in _KNOWN:
        return word
    for ending, stem_ending in _PLURALS:
        stem = word.removesuffix(ending) + stem_ending
        if stem in _KNOWN and len(stem) > 1 and (ending[-1] in "sx" or stem.endswith(_GERMAN_ENDINGS)):
            return stem
    return None


@lru_cache(1 << 14)
def _split(word: str) -> tuple[str, ...]:
    """Joined words apart: 'dustbin', 'oakchairs', 'Ledersofa'. Plurals stay as they are."""
    if _singular(word):
        return (word,)
    cuts = [(word[:at], word[at:]) for at in range(2, min(len(word), 30) - SHORTEST_WORD + 1)]
    for first, rest in reversed(cuts):
        is_word = _singular(first) and (len(first) >= SHORTEST_WORD or first in _NOUNS)
        if is_word and all(map(_singular, _split(rest))):
            return first, *_split(rest)
    for first, rest in cuts[1:]:
        head = _singular(rest) or ""
        is_distinct = len(head) >= _SHORTEST_ENDING or head in _SHORT_ENDINGS
        if head in _NOUNS and is_distinct and head not in _MERE_ENDINGS:
            return first, rest
    return (word,)


def _terms(words: tuple[str, ...]) -> list[str]:
    """Known words as the vocabulary has them, whether the name joins them ('oakchair') or parts them ('bed room')."""
    apart = [part for word in words for part in _split(word)]
    terms: list[str] = []
    while apart:
        length = next((n for n in (4, 3, 2) if n <= len(apart) and _is_one_word("".join(apart[:n]))), 1)
        term, apart = "".join(apart[:length]), apart[length:]
        noun = _NOUNS.get(_singular(term) or "")
        terms += noun.words if noun and len(noun.words) > 1 else [term]
    return terms


def _is_one_word(letters: str) -> bool:
    word = _singular(letters)
    return word in _QUALITIES or word in _NOUNS


class _Match(NamedTuple):
    noun: _Noun
    places: frozenset[int]

    @property
    def end(self) -> int:
        return max(self.places)


def _matches(terms: list[str]) -> list[_Match]:
    """Every noun among the terms. The words of a phrase may come in any order, as in 'lamp_floor'."""
    places = {singular or term: at for at, term in enumerate(terms) for singular in [_singular(term)]}
    matches = [_Match(_NOUNS[word], frozenset([at])) for word, at in places.items() if word in _NOUNS]
    for noun in (noun for word in places for noun in _PHRASES_WITH.get(word, ())):
        needed = [word for word in noun.words if word not in _OF and word != "a"]
        if all(word in places for word in needed):
            matches.append(_Match(noun, frozenset(places[word] for word in needed)))
    return matches


def _main_clause(terms: list[str]) -> list[str]:
    """'Table with lamp' is about a table, but 'walk in closet' about a closet."""
    matches = _matches(terms)
    for at, term in enumerate(terms):
        follows_a_noun = any(match.end < at for match in matches)
        within_a_phrase = any(at in match.places for match in matches)
        if term in _LINKS and follows_a_noun and not within_a_phrase:
            return terms[:at]
    return terms


@lru_cache(1 << 14)
def _meaning_of_words(words: tuple[str, ...]) -> Meaning:
    terms = _main_clause(_terms(words))
    matches = _matches(terms)
    if not matches:
        telling = [term for term in terms if len(term) >= SHORTEST_WORD and term not in _QUALITIES]
        return Meaning(opening=_BARE.get(telling[0]) if len(telling) == 1 else None)
    whole = [match for match in matches if not any(match.places < other.places for other in matches)]
    if of := next((at for at, term in enumerate(terms) if term in _OF and term != "d" and 0 < at < len(terms) - 1), 0):
        heads = [match for match in whole if min(match.places) < of]
        if not heads:
            says_nothing = all(term in _QUALITIES or term in _SEVERAL for term in terms[:of])  # 'set of chairs'
            return _meaning_of_words(tuple(terms[of + 1 :])) if says_nothing else Meaning(other=True)
        if all(match.noun.sort is _Sort.PART for match in heads):  # 'pied de table'
            return replace(_meaning_of_words(tuple(terms[of + 1 :])), part=True)
        whole = heads
    return _meaning_around_head(terms, sorted(whole, key=lambda match: (match.end, len(match.places))), matches)


def _meaning_around_head(terms: list[str], whole: list[_Match], matches: list[_Match]) -> Meaning:
    """`whole` are the matches that no longer one holds, in the name's order."""
    sorts = [match.noun.sort for match in whole]
    pieces = [match for match in whole if match.noun.sort is _Sort.PIECE]
    things = [match for match in pieces if "".join(match.noun.words) not in _ROOMS]
    opening = next((_OPENINGS[sort] for sort in reversed(sorts) if sort in _OPENINGS), None)
    if _Sort.BUILDING in sorts and not _is_fixed_to_the_building(whole, things):
        return Meaning(other=True, building=True)
    last = next((sort for sort in reversed(sorts) if sort is not _Sort.PART), None)
    if last is _Sort.OTHER or any(m.noun.sort is _Sort.OTHER and len(m.places) > 1 for m in whole):
        return Meaning(other=True)
    if opening and not things:
        is_a_fitting = _Sort.OTHER in sorts or bool({"light", "seat"}.intersection(terms))
        return Meaning(other=True) if is_a_fitting else Meaning(opening=opening, part=sorts[-1] is _Sort.PART)
    if not pieces:
        return Meaning(part=True)

    head = max(things or pieces, key=lambda match: (len(match.places), match.end))
    after = terms[head.end + 1 :]
    part = any(match.end > head.end and match.noun.sort is not _Sort.PIECE for match in whole)
    is_followed = any(len(term) >= SHORTEST_WORD and not _singular(term) for term in after)
    doubt = PART * part + UNKNOWN_WORD * is_followed + AMBIGUOUS * (_Sort.BUILDING in sorts)
    senses = _doubted(head.noun.senses, doubt)
    for match in matches:
        if match is not head and (match in things or match.places < head.places):
            is_rival = len(match.places) == len(head.places) > 1
            senses += _doubted(match.noun.senses, doubt + (LESS_LIKELY if is_rival else MENTIONED))
    several = _singular(terms[head.end]) != terms[head.end] or bool(_SEVERAL.intersection(terms))
    return Meaning(senses, part=part, several=several, fitted="".join(head.noun.words) in _FITTED)


def _is_fixed_to_the_building(whole: list[_Match], things: list[_Match]) -> bool:
    """A 'wall TV' is a TV. A 'TV wall' is a wall, and a 'floor carpet' the floor."""
    last = max(match.end for match in whole if match.noun.sort is _Sort.BUILDING)
    return any(match.end > last and match.noun.senses[0].category.mount is not Mount.FLAT for match in things)


@lru_cache(1 << 16)
def _meaning_of_name(name: str) -> Meaning:
    if ifc_class := re.match(r"Ifc[A-Z][A-Za-z]+", name):
        for start, role in _IFC_OPENINGS.items():
            if name.startswith(start):
                return Meaning(opening=role)
        if not name.startswith((*_IFC_CONTENTS, _IFC_ANYTHING)):
            return Meaning(other=True, building=True)
        name = name[ifc_class.end() :]
    # Revit writes 'family:type:number', and the family says most.
    return next(filter(None, (_meaning_of_words(words_of(field)) for field in re.split("[/:|]", name))), Meaning())


@lru_cache(1 << 16)
def meaning_of(names: tuple[str, ...]) -> Meaning:
    """The first name that says anything decides. The later ones may offer further pieces."""
    telling = [(rank, meaning) for rank, name in enumerate(names) if (meaning := _meaning_of_name(name))]
    if not telling:
        return Meaning()
    first = telling[0][1]
    if not first.senses:
        return first
    senses = (sense for rank, meaning in telling for sense in _doubted(meaning.senses, rank * LESS_LIKELY))
    return replace(first, senses=tuple(sorted(senses, key=lambda sense: sense.doubt)))


def named_categories(names: tuple[str, ...]) -> tuple[Category, ...]:
    """The likeliest first."""
    return tuple(dict.fromkeys(sense.category for sense in meaning_of(names).senses))
