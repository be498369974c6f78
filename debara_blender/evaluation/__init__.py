"""Measuring models, and drawing their rooms. Only the command line needs this."""
