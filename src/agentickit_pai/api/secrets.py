"""Masks the keys and tokens in a response, which would otherwise reach the provider and the stored chat."""

from collections.abc import Container
from functools import lru_cache
from typing import Any

from ..json_values import as_object
from ..redaction.patterns import is_distinctive, is_secret_name
from .document import as_list

MASK = "••••••"

_is_secret = lru_cache(1_024)(is_secret_name)


def masked(value: Any, ids: Container[str], name: str = "") -> Any:
    """`ids` names the API's path parameters. The model needs a `token` by which records are looked up."""
    if isinstance(value, str):
        return MASK if is_distinctive(value) and name not in ids and _is_secret(name) else value
    if members := as_object(value):
        return {key: masked(item, ids, key) for key, item in members.items()}
    return [masked(item, ids, name) for item in as_list(value)] or value
