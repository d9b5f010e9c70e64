"""JSON that a page or a model wrote, which may be of any shape."""

from collections.abc import Mapping
from typing import Any, cast

Json = dict[str, Any]


def as_object(value: object) -> Mapping[str, Any]:
    """Metadata is the app's to fill with anything, so one of another shape counts as empty."""
    return cast(dict[str, Any], value) if type(value) is dict else {}


def whole_characters(text: str) -> str:
    """JavaScript cuts text by UTF-16 units, which can leave half an emoji that no provider accepts."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
