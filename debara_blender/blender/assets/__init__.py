"""What the artist keeps outside the .blend: the library, styles, their example rooms and presets."""
