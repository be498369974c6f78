"""Reading rooms from the scene's objects, and making and moving pieces in it."""
