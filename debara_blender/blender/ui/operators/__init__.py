"""The buttons. Each reads the scene, makes one call, and writes the scene."""

from . import corrections, layouts, lists, looks, reading, styles, upkeep

CLASSES = [cls for module in (reading, layouts, lists, looks, corrections, styles, upkeep) for cls in module.CLASSES]
