"""Keeps Logfire's scrubber off our own attributes, which are redacted already.

It replaces any value with a word such as "auth" or "session" in it. The names that it spares are a private list, and
the app's spans use `user.id` and `gen_ai.tool.*` too, so ours are told apart by their type.
"""

import sys


class OwnAttribute(str):
    """The name of an attribute that this package writes."""

    __slots__ = ()


class _SafeKeys(set[str]):
    def __contains__(self, key: object) -> bool:
        return isinstance(key, OwnAttribute) or super().__contains__(key)


def spare_own_attributes() -> None:
    """Called for each traced request, since an app may import Logfire at any time, or never."""
    scrubber = getattr(sys.modules.get("logfire._internal.scrubbing"), "BaseScrubber", None)
    if scrubber and type(getattr(scrubber, "SAFE_KEYS", None)) is set:
        scrubber.SAFE_KEYS = _SafeKeys(scrubber.SAFE_KEYS)
