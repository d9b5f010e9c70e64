"""JSON that a page or a model wrote, which may be of any shape."""

import json
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, cast

Json = dict[str, Any]

_LARGEST_EXACT = 2**53 - 1


def as_object(value: object) -> Mapping[str, Any]:
    """Metadata is the app's to fill with anything, so one of another shape counts as empty."""
    return cast(dict[str, Any], value) if type(value) is dict else {}


def whole_characters(text: str) -> str:
    """JavaScript cuts text by UTF-16 units, which can leave half an emoji that no provider accepts."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def is_same(one: Any, other: Any) -> bool:
    """As JSON has it: `10.0` is `10`, and `true` is not `1`."""
    kinds: set[object] = {type(one), type(other)}
    if kinds == {dict}:
        first, second = as_object(one), as_object(other)
        return first.keys() == second.keys() and all(is_same(value, second[key]) for key, value in first.items())
    if kinds == {list}:
        return len(one) == len(other) and all(map(is_same, one, other))
    return one == other and (bool not in kinds or kinds == {bool})


def changes(before: object, after: object) -> Json:
    """The members of `after` that are new or differ. A large integer that a page got as text does not."""
    old = as_object(before)
    return {
        key: value
        for key, value in as_object(after).items()
        if key not in old or not is_same(with_exact_integers(value), with_exact_integers(old[key]))
    }


def with_exact_integers(value: Any) -> Any:
    """JavaScript would round a very large integer, and so show one id for another. Such a one becomes its digits."""
    if type(value) is dict:
        return {key: with_exact_integers(item) for key, item in cast(Json, value).items()}
    if type(value) is list:
        return list(map(with_exact_integers, cast(list[Any], value)))
    return str(value) if type(value) is int and abs(value) > _LARGEST_EXACT else value


def through_javascript(value: object) -> Any:
    def rounded(digits: str) -> int | None:
        return int(Decimal(repr(number))) if math.isfinite(number := float(digits)) else None

    return json.loads(json.dumps(value), parse_int=rounded)
