"""The artist's own models: indexing them once, and choosing among them."""
