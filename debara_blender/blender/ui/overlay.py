"""The active room as it was read, drawn over the viewport."""

from contextlib import ExitStack
from functools import lru_cache

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...geometry.boxes import Array, Boxes
from ...geometry.plan import Plan
from ..native.app import view_3d, viewport_size
from ..store import stored
from ..store.settings import room_settings, scene_settings

Colour = tuple[float, float, float, float]
OUTLINE, DOOR, WINDOW = (0.3, 0.9, 0.45, 0.9), (1.0, 0.45, 0.1, 0.9), (0.25, 0.65, 1.0, 0.9)
PIECE, OBSTACLE, FAULT = (1.0, 1.0, 1.0, 0.6), (1.0, 0.85, 0.2, 0.8), (1.0, 0.1, 0.15, 1.0)


@lru_cache(4)
def plan_lines(record: str, level: float, scale: float, at_fault: tuple[int, ...] = ()) -> dict[Colour, Array]:
    """The ends of the lines to draw in each colour, in scene units."""
    room = stored.stored_plan(record)
    plan = Plan(room)
    pieces, unknown = (plan.boxes_of(room.pieces), np.array([p.kind.is_unknown for p in room.pieces], bool))

    def lines(boxes: Boxes, path: list[complex]) -> Array:
        """A path through each box, whose corners are at plus or minus 1 and 1j."""
        each, steps = boxes.moved(plan.origin, plan.turn)[:, None], np.repeat(path, 2)[1:-1]
        points = each.world((steps.real * each.width + 1j * steps.imag * each.depth) / 2)
        heights = np.broadcast_to(level + each.bottom.clip(0), points.shape)
        return (np.stack([points.real, points.imag, heights], axis=-1).reshape(-1, 3) / scale).astype(np.float32)

    frame = [-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j]
    culprits = pieces[list(at_fault)]
    culprits.bottom[:] = culprits.top
    windows = plan.windows.copy()
    windows.depth[:] = 0.16
    return {
        OUTLINE: lines(plan.walls, [-1, 1]),
        PIECE: np.concatenate(
            [lines(pieces[~unknown], frame), lines(pieces[~unknown], [-0.5 - 0.4j, -1j, 0.5 - 0.4j])]
        ),
        OBSTACLE: lines(pieces[unknown], [*frame, 1 + 1j]),
        DOOR: lines(plan.door_zones, [-1, -1 - 1j, 1 - 1j, 1, -1]),
        WINDOW: lines(windows, frame),
        FAULT: lines(culprits, [*frame, 1 + 1j, 1 - 1j, -1 + 1j]),
    }


def _draw() -> None:
    context = bpy.context
    room, view = stored.active_room(context.scene), view_3d(context)
    if not (room and scene_settings(context.scene).show_plan and view.overlay.show_overlays and view.show_region_ui):
        return
    settings = room_settings(room)
    if not settings.plan:
        return
    at_fault = tuple(finding.piece for finding in settings.findings if settings.checking)
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", viewport_size())
    shader.uniform_float("lineWidth", 2.0 * context.preferences.system.ui_scale)
    gpu.state.blend_set("ALPHA")
    for colour, ends in plan_lines(settings.plan, settings.level, settings.read_scale, at_fault).items():
        if len(ends):
            shader.uniform_float("color", colour)
            batch_for_shader(shader, "LINES", {"pos": ends.tolist()}).draw(shader)
    gpu.state.blend_set("NONE")


def start(at_stop: ExitStack) -> None:
    handle = bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW")
    at_stop.callback(bpy.types.SpaceView3D.draw_handler_remove, handle, "WINDOW")
