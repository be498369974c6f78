"""The upright box around some shapes, and which of its sides is the front."""

import numpy as np

from ...catalogue.traits import Category, Size, Stance
from ...geometry.boxes import Array, Boxes
from ..shapes import Shape

_COMPASS = np.exp(1j * np.linspace(0, 2 * np.pi, 48, endpoint=False))
MOST_SAMPLES = 4000  # of a dense mesh's triangles, which tell its front as well as all would


def box_along(points: Array, axis: complex, low: float = 0.0, high: float = 1.0) -> Boxes:
    local = points * np.conj(axis)
    left, right, near, far = local.real.min(), local.real.max(), local.imag.min(), local.imag.max()
    sides = np.maximum([right - left, far - near, high - low], 0.005)
    return Boxes.of(complex(left + right, near + far) / 2 * axis, axis, sides[0], sides[1], low, sides[2])


def tightest_axis(points: Array, preferred: complex) -> complex:
    """The direction of the smallest rectangle around the points; `preferred` if that is nearly as small."""
    hull = points[
        (_COMPASS.conj()[:, None] * points[:: len(points) // 20000 + 1]).real.argmax(axis=1)
        * (len(points) // 20000 + 1)
    ]
    edges = np.roll(hull, 1) - hull
    axes = np.concatenate([[preferred], edges[edges != 0] / abs(edges[edges != 0])])
    local = hull * axes.conj()[:, None]
    areas = np.ptp(local.real, axis=1) * np.ptp(local.imag, axis=1)
    areas[0] = 0.97 * areas[0] - 1e-6
    return complex(axes[areas.argmin()])


def measure(root: Shape, members: list[Shape], scale: float) -> Boxes:
    """In metres. Its front is right only if the root knows its turn."""
    vertices = np.concatenate([shape.vertices for shape in members]) * scale
    points = vertices[:, 0] + 1j * vertices[:, 1]
    axis = tightest_axis(points, root.heading) if root.turn is None else root.heading * np.exp(1j * root.turn)
    return box_along(points, axis, vertices[:, 2].min(), vertices[:, 2].max())


def size_of(box: Boxes) -> Size:
    return float(box.width), float(box.depth), float(box.height)


def face_front(root: Shape, members: list[Shape], scale: float, box: Boxes, kind: Category, walls: Boxes) -> Boxes:
    """The box, turned so that its front is the piece's: away from the backrest and the wall, towards the detail."""
    if root.turn is not None or not any(len(shape.triangles) for shape in members):
        return box
    options, form, detail = front_evidence(members, scale, box, kind)
    scores = form + detail + 0.15 * (options.axis * np.conj(root.heading)).real
    if kind.stance is not Stance.FREE:
        scores += 0.9 * (walls.distance(options.world(0.5j * options.depth)[:, None]).min(axis=1, initial=1) < 0.15)
    return options[scores.argmax()]


def front_evidence(members: list[Shape], scale: float, box: Boxes, kind: Category) -> tuple[Boxes, Array, Array]:
    """The box at each quarter turn, with the scores of the piece's form and of its detail for that front."""
    corners = (
        np.concatenate([s.vertices[s.triangles[:: len(s.triangles) // MOST_SAMPLES + 1]] for s in members]) * scale
    )
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) + 1e-12
    middles = corners.mean(axis=1)
    places = middles[:, 0] + 1j * middles[:, 1] - box.centre
    upper = areas * ((corners[..., 2] - box.bottom) / box.height - 0.6).clip(0).mean(axis=1) ** 2 + 1e-15
    backrest = complex(np.average(places, weights=upper))

    axes = box.axis * 1j ** np.arange(4)
    if kind.swivels and abs(backrest) > 0.05:  # on a star base, the tightest box says nothing
        axes = np.append(axes, -1j * backrest / abs(backrest))
    vertices = np.concatenate([shape.vertices for shape in members]) * scale
    options = Boxes.join(
        box_along(vertices[:, 0] + 1j * vertices[:, 1], axis, float(box.bottom), float(box.top)) for axis in axes
    )

    def forwards(offset: complex) -> Array:
        return (offset * options.front.conj()).real / (options.depth / 2)

    proportion = np.log(np.divide(*np.add(kind.smallest, kind.largest)[:2]))
    form = 1.5 * np.tanh(3 * proportion) * np.tanh(2 * np.log(options.width / options.depth))
    form += 0.2 * (np.arange(len(axes)) == 4)
    if kind.has_backrest:
        return options, form - 4 * forwards(backrest), np.zeros(len(axes))
    return options, form, 1.2 * forwards(complex(places.mean()))  # handles take more triangles than a back panel
