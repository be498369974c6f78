"""What there is to furnish with, and the types of room."""
