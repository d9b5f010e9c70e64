"""A stored chat as a pytest file, which plays the user's side on a `Page`."""

from .source import as_test_file

__all__ = ["as_test_file"]
