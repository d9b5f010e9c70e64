"""Test a copilot with no browser: a page in Python, and cassettes of the provider's traffic."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .page import AsyncPage, Page, PageError, Reply

__all__ = ["AsyncPage", "Page", "PageError", "Reply"]


if not TYPE_CHECKING:
    # pytest imports this package for its plugin in every suite, whether or not the suite has a copilot.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".page", __name__), name)

    def __dir__() -> list[str]:
        return __all__
