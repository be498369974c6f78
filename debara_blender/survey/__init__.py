"""Reading rooms and furniture from triangles, in numpy and shapely."""
