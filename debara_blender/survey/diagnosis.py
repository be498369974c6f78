"""Why a scene shows no room, and what would mend that."""

import numpy as np

from ..layout.roomfile import MAX_SPAN
from .floors.columns import HEADROOM
from .floors.walls import NARROWEST_ROOM
from .shell.building import Building

_OR_DRAW = "select its faces in Edit Mode or a closed curve around it"


def why_no_room(building: Building) -> str:
    soup = building.soup
    if not len(soup.low):
        return f"No room found: nothing in sight could be a floor or a wall. Select a floor mesh, or {_OR_DRAW}"
    if len(building.spots.inland()):
        cause = f"no floor is both {NARROWEST_ROOM:g} m wide and under {MAX_SPAN:g} m across"
        return f"No room found: {cause}. Select a floor, or {_OR_DRAW}"
    if np.any(soup.high[soup.upright] - soup.low[soup.upright] > 1):
        cure = f"Close their widest gap or give them a floor. Or {_OR_DRAW}"
        return f"No room found: the walls enclose no floor with {HEADROOM:g} m of headroom. {cure}"
    return "No room found: nothing is level enough to stand on. Select a floor, and turn the model so that Z is up"
