"""Rooms and their geometry, in numpy and shapely."""
