"""Checks on the handler's options, so that a wrong one fails at creation and not on a user's first message."""

import inspect
from collections.abc import Collection
from types import UnionType
from urllib.parse import urlsplit

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def expect(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if value is not None and not isinstance(value, kind):
        raise TypeError(f"`{name}` must be {wanted}, not {type(value).__name__}.")


def expect_count(name: str, value: object) -> None:
    if type(value) is not int or value < 1:
        raise ValueError(f"`{name}` must be a whole number of 1 or more, not {value!r}.")


def expect_function(name: str, function: object, *parameters: str) -> None:
    if function is None:
        return
    fix = f"`{name}` must be a function like `lambda{' ' if parameters else ''}{', '.join(parameters)}: ...`"
    if not callable(function):
        raise TypeError(f"{fix}, not {type(function).__name__}.")
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError as error:
        raise TypeError(f"{fix}, but calling it that way fails: {error}.") from None
    except ValueError:
        pass  # Some built-in functions publish no signature.


def strings(name: str, values: Collection[str] | None) -> tuple[str, ...]:
    if isinstance(values, str):
        raise TypeError(f"`{name}` must be a list. Write {name}=[{values!r}].")
    expect(name, values, Collection, "a list of strings")
    for value in values or ():
        expect(f"{name}[…]", value, str, "a string")
    return tuple(values or ())


def origins(values: Collection[str] | None) -> tuple[str, ...]:
    """A browser sends an origin in exactly one spelling, and any other would silently never match."""
    given = strings("allowed_origins", values)
    for origin in given:
        likely = "http" if origin.startswith(("localhost", "127.")) else "https"
        parts = urlsplit(origin if "://" in origin else f"{likely}://{origin}")
        exact = f"{parts.scheme}://{parts.netloc.lower()}".removesuffix(_DEFAULT_PORTS.get(parts.scheme, ""))
        if "*" in origin and origin != "*":
            raise ValueError(f"`allowed_origins` has {origin!r}, but takes no patterns. List each origin.")
        if origin not in (exact, "*"):
            raise ValueError(f"`allowed_origins` has {origin!r}, which no browser sends. Write {exact!r}.")
    return given
