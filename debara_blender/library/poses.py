"""The ways that a model may be meant to stand, each with the evidence for it and for its front."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..catalogue.traits import Mount, Size
from ..geometry.boxes import Array
from ..survey.pieces.measure import box_along, front_evidence, measure, size_of
from ..survey.pieces.names import Sense, meaning_of
from ..survey.pieces.sizes import best_fit, estimate_scale, scaled
from ..survey.shapes import Shape
from .frames import reference_axis

NOMINAL_LENGTH = 1.5  # metres, while its unit is unknown
NEARLY_TIGHT = 1.15  # a box along the file's axes with no more than this times the least area is kept
SOLE = 0.03  # of its height: what it stands on
ON_THE_GROUND = 0.01  # of its height, from the file's zero
DETAIL_WEIGHT = 0.25  # a TV has more triangles at the back, so detail alone does not overrule the file
# As it was imported; Z-up data read as Y-up; and the reverse.
_TIPS = (np.eye(3), np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]), np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]))

# Evidence for standing, as logs of odds.
PROPORTIONS_WEIGHT, FOOTING_WEIGHT, GROUND_WEIGHT = 0.8, 0.8, 2.0
LEAST_FOOTING, FULL_FOOTING = 0.02, 0.4  # shares of its footprint


@dataclass(frozen=True)
class Pose:
    matrix: list[list[float]]  # stands the file's mesh on the origin
    extent: Size
    standing: float  # the evidence that this side is up
    fronts: list[float]  # the evidence for each number of quarter turns
    drawn_front: int | None  # the turns at which it faces as in its file, unless it stands askew there


def poses_of(shape: Shape, names: tuple[str, ...]) -> list[Pose]:
    """The first is as imported. Only furniture has more, since nothing tells which way up another thing goes."""
    senses, scale = meaning_of(names).senses, NOMINAL_LENGTH / float(np.ptp(shape.bounds, axis=0).max())
    reference = reference_axis(shape, names, scale)
    return [_pose(shape, tip, senses, scale, reference) for tip in (_TIPS if senses else _TIPS[:1])]


def _pose(imported: Shape, tip: Array, senses: tuple[Sense, ...], scale: float, reference: complex) -> Pose:
    shape = Shape("", vertices=imported.vertices @ tip.T, triangles=imported.triangles)
    points, heights = (shape.vertices[:, 0] + 1j * shape.vertices[:, 1]) * scale, shape.bounds[:, 2] * scale
    tight, drawn = measure(shape, [shape], scale), box_along(points, 1, *heights)
    is_square = drawn.width * drawn.depth < NEARLY_TIGHT * tight.width * tight.depth
    axes = (1 if is_square else complex(tight.axis)) * 1j ** np.arange(4)
    turns = int((axes * np.conj(reference)).real.argmax())
    box = box_along(points, axes[turns], *heights)
    extent = scaled(size_of(box), 1 / scale)

    standing, fronts = 0.0, np.zeros(4)
    if senses:
        estimate = estimate_scale(senses, extent)
        kind = best_fit(senses, scaled(extent, np.exp(estimate.log_scale)))[1] or senses[0].category
        _, form, detail = front_evidence([shape], scale, box, kind)
        fronts = (form + detail * (DETAIL_WEIGHT if is_square else 1))[:4]
        standing = PROPORTIONS_WEIGHT * estimate.evidence
        standing += GROUND_WEIGHT * (abs(box.bottom) < ON_THE_GROUND * box.height)
        standing += FOOTING_WEIGHT * np.log(_footing(shape) if kind.mount is Mount.FLOOR else FULL_FOOTING)

    (cos, sin), matrix = (box.axis.real, box.axis.imag), np.eye(4)
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    matrix[:3, :3], matrix[:3, 3] = turn @ tip, -turn @ (box.centre.real, box.centre.imag, box.bottom) / scale
    return Pose(matrix.tolist(), extent, float(standing), fronts.tolist(), -turns % 4 if is_square else None)


def _footing(shape: Shape) -> float:
    """The share of its footprint that lies between its lowest points."""
    width, depth, height = np.ptp(shape.bounds, axis=0)
    sole = shape.vertices[shape.vertices[:, 2] <= shape.bounds[0, 2] + SOLE * height, :2]
    area = shapely.convex_hull(shapely.linestrings(np.concatenate([sole, sole[:1]]))).area
    return float(np.clip(area / (width * depth or 1), LEAST_FOOTING, FULL_FOOTING))
