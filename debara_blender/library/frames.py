"""What stored corrections count their turns from. A change here would turn the models that artists have corrected."""

from ..catalogue.categories import CATALOGUE
from ..catalogue.traits import Category
from ..geometry.boxes import Boxes
from ..survey.pieces.measure import face_front, measure
from ..survey.pieces.names import words_of
from ..survey.shapes import Shape

_PHRASES = [(words_of(name), category) for category in CATALOGUE.values() for name in category.names]


def catalogued(names: tuple[str, ...]) -> Category | None:
    """By the catalogue's own words alone: the longest phrase, and then the last, of the first name that has any."""
    for words in map(words_of, names):
        found = []
        for phrase, category in _PHRASES:
            places = [at for at, word in enumerate(words) if word in phrase or word == "".join(phrase)]
            if "".join(phrase) in words or all(word in words for word in phrase):
                found.append(((len(phrase), max(places)), category))
        if found:
            return max(found, key=lambda match: match[0])[1]
    return None


def reference_axis(shape: Shape, names: tuple[str, ...], scale: float) -> complex:
    """The model's width runs this way when it is turned by no quarter."""
    box = measure(shape, [shape], scale)
    if kind := catalogued(names[:2]):
        box = face_front(shape, [shape], scale, box, kind, Boxes.join([]))
    return complex(box.axis)
