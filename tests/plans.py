"""Random plans that could be built."""

from dataclasses import replace

import shapely
from shapely import LineString

from debara_blender.catalogue.room_types import CORPUS_TYPES
from debara_blender.training.corpus.plans import make_plan
from samples.faces import floor_of, reveal


def random_plan(rng):
    """Openings keep a little wall between them and from corners, and lead outside. A window has a sill."""
    while True:
        room = make_plan(str(rng.choice(list(CORPUS_TYPES))), rng)
        lines = [LineString([o.start, o.end]) for o in (*room.doors, *room.windows)]
        corners = shapely.MultiPoint(room.floor)
        apart = all(a.distance(b) > 0.1 for i, a in enumerate(lines) for b in lines[:i])
        floor = floor_of(room)
        opens_outwards = all(
            reveal(o, 0.7).intersection(floor).area < 0.72 * line.length
            for o, line in zip((*room.doors, *room.windows), lines, strict=True)
        )
        walkable = floor.buffer(-0.25, join_style="mitre").buffer(0.26, join_style="mitre").contains(floor)
        if (
            room.doors
            and apart
            and opens_outwards
            and walkable
            and all(line.distance(corners) > 0.04 for line in lines)
        ):
            return replace(room, windows=tuple(replace(w, sill=max(w.sill, 0.3)) for w in room.windows))
