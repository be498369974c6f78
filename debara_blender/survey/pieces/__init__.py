"""Which objects are furniture, doors and windows, by their names and sizes."""
