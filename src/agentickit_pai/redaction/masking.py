"""Masks the keys and tokens in a result, which would otherwise reach the page, the provider and the stored chat."""

from collections import deque
from collections.abc import Collection, Container, Mapping
from dataclasses import is_dataclass
from functools import lru_cache
from operator import is_
from typing import Any, cast

from pydantic import BaseModel, ConfigDict, TypeAdapter
from pydantic_ai.messages import is_multi_modal_content

from ..json_values import as_object
from .patterns import is_distinctive, is_secret_name

MASK = "••••••"
MASK_IS_NO_VALUE = f"{MASK} stands for a secret that you are not shown. Leave that field out."

_is_secret = lru_cache(1_024)(is_secret_name)
_ANY = TypeAdapter[Any](Any, config=ConfigDict(ser_json_bytes="base64"))


def masked(value: Any, ids: Container[str] = (), name: str = "") -> Any:
    """`value` is JSON. `ids` names an API's path parameters, since the model needs a `token` that looks records up."""
    if isinstance(value, str):
        return MASK if is_distinctive(value) and name not in ids and _is_secret(name) else value
    if isinstance(value, list):
        return [masked(item, ids, name) for item in cast(list[Any], value)]
    return {key: masked(item, ids, key) for key, item in as_object(value).items()} or value


def with_objects_masked(value: object) -> Any:
    """An object brings all its fields, while plain values were chosen. With no secret, the value itself is returned."""
    if isinstance(value, str | bytes | int | float | None) or is_multi_modal_content(value):
        return value
    if isinstance(value, BaseModel) or is_dataclass(value):
        fields = _ANY.dump_python(value, mode="json", by_alias=True, warnings=False, fallback=lambda _: "…")
        return value if (shown := masked(fields)) == fields else shown
    if isinstance(value, Mapping):
        mapping = cast(Mapping[object, object], value)
        items = [with_objects_masked(item) for item in mapping.values()]
        return mapping if all(map(is_, items, mapping.values())) else dict(zip(mapping, items, strict=True))
    if isinstance(value, list | tuple | set | frozenset | deque):
        collection = cast(Collection[object], value)
        items = [with_objects_masked(item) for item in collection]
        return collection if all(map(is_, items, collection)) else items
    return value
