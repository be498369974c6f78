"""Parametric furniture as plain vertices and faces. Nothing here needs Blender."""
