"""Boxes, plans, headroom and walkways, in numpy and shapely."""
