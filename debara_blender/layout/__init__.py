"""A room as data: its pieces, its file, and the words that ask for furniture."""
