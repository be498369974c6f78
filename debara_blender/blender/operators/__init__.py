"""The buttons. Each reads the scene, makes one call, and writes the scene."""

from . import corrections, layouts, lists, looks, reading

CLASSES = (*reading.CLASSES, *layouts.CLASSES, *lists.CLASSES, *looks.CLASSES, *corrections.CLASSES)
