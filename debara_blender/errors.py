"""The error whose message is written for the user."""


class DebaraError(Exception):
    """Something the user can put right; the message names the cause and, where it can, the cure."""
