"""What the building says of one room: its openings, its ceilings and what juts into it."""
