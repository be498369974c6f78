"""What is kept in the .blend: the properties, whose objects are whose, and the journal of a click."""
