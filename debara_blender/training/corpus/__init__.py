"""Furnished rooms made from design practice. They are training data and never an answer."""
