"""The design rules."""
