"""The Python entry points and their arguments."""
