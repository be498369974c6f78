"""Where the rooms are: standing room, levels, walls, and the floors that they enclose."""
