"""What each click does to a room."""
