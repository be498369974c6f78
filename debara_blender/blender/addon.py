"""Registration. All that lasts between clicks is started here, and stopped in the reverse order."""

from contextlib import ExitStack

from .jobs import background, client, job
from .native.app import register_classes
from .scene import meshes
from .store import settings
from .ui import live, operators, overlay, panels, preferences

_at_stop = ExitStack()


def register() -> None:
    settings.start(_at_stop)
    register_classes((*operators.CLASSES, preferences.Preferences), _at_stop)
    for owner in (panels, meshes, overlay, client, live, background, job):
        owner.start(_at_stop)


def unregister() -> None:
    _at_stop.close()
