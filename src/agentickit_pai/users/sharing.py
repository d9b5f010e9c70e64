"""Refuses a handler that would mix its users with another's by accident. Only handlers of this process are seen."""

import gc
import inspect
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, get_args, get_origin
from weakref import WeakKeyDictionary

from .ids import DEFAULT_NAMESPACE

# Below this many functions within functions, only the same object counts as the same.
_DEPTH = 8


@dataclass(frozen=True)
class StoreUse:
    address: Hashable
    """It is that of the database or the Redis in which the handler keeps what belongs to its users."""
    sign_in: tuple[object, ...]
    """These decide who a user is."""


_in_the_default_namespace = WeakKeyDictionary[object, StoreUse]()


def check_sharing(handler: object, use: StoreUse, namespace: str | None) -> None:
    """Naming the default namespace says that the users are the same."""
    if namespace is None and _clashes(use):
        # A test may have left its handler behind in a reference cycle.
        gc.collect()
        if _clashes(use):
            raise ValueError(
                "Another handler uses this database or Redis and signs users in differently, so two people with one "
                'id would share their chats, approvals and budget. Give this one a name, such as namespace="staff". '
                f'If both have the same users, write namespace="{DEFAULT_NAMESPACE}".'
            )
    if namespace in (None, DEFAULT_NAMESPACE):
        _in_the_default_namespace[handler] = use


def _clashes(use: StoreUse) -> bool:
    others = [other.sign_in for other in _in_the_default_namespace.values() if other.address == use.address]
    return bool(others) and _fingerprint(use.sign_in) not in map(_fingerprint, others)


def _fingerprint(value: Any, depth: int = _DEPTH) -> object:
    """It is equal for functions that do the same with the same objects, as an app factory makes on each call."""
    if isinstance(value, str | int | None):
        return value
    parts = _parts_of(value) if depth else None
    return (id(value),) if parts is None else [_fingerprint(part, depth - 1) for part in parts]


def _parts_of(value: Any) -> list[Any] | None:
    if inspect.isfunction(value):
        with suppress(ValueError):  # It uses a variable that has no value yet.
            code, used = value.__code__, inspect.getclosurevars(value)
            body = repr((code.co_code, code.co_consts, code.co_names, list(value.__annotations__)))
            # FastAPI reads from a function's signature where its arguments come from.
            named = (value.__annotations__, value.__kwdefaults__ or {}, used.nonlocals, used.globals)
            return [body, *(value.__defaults__ or ()), *(each for values in named for each in values.values())]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords, *value.keywords.values()]  # pyright: ignore[reportUnknownMemberType]
    if get_origin(value) is Annotated:
        return list(get_args(value))
    if isinstance(value, tuple):
        return list(value)  # pyright: ignore[reportUnknownArgumentType]
    # FastAPI's `Depends` has this attribute.
    dependency = getattr(value, "dependency", None)
    return None if dependency is None else [dependency]
