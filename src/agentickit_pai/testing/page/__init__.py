"""A page in Python. What it tells the model is what the React package's hooks would, word for word."""

from .connection import PageError
from .pages import AsyncPage, Page
from .replies import Reply

__all__ = ["AsyncPage", "Page", "PageError", "Reply"]
