"""Panels, the overlay, the preferences and the operators."""
