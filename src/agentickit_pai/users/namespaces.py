"""A namespace keeps one handler's users apart from another's, in a database or a Redis that they share."""

import re
from hashlib import sha256
from urllib.parse import quote, unquote

DEFAULT_NAMESPACE = "default"
_LONGEST = 64
_SCOPE = re.compile(r"pilot(?:\.([^:]+))?:[0-9a-f]{64}")


def checked_namespace(name: object) -> str:
    if name is None:
        return DEFAULT_NAMESPACE
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= _LONGEST):
        raise ValueError(f'`namespace` must be a name of 1 to {_LONGEST} characters, such as "staff", not {name!r}.')
    return name


def scope_of(namespace: str, user: str) -> str:
    """Names a user in a store. A digest has one length and no separator in it, whatever the app's ids are like."""
    prefix = "pilot" if namespace == DEFAULT_NAMESPACE else f"pilot.{quote(namespace, safe='')}"
    return f"{prefix}:{sha256(user.encode(errors='surrogatepass')).hexdigest()}"


def namespace_of(scope: str) -> str | None:
    """Returns None for a scope that is no user's."""
    match = _SCOPE.fullmatch(scope)
    return match and unquote(match[1] or DEFAULT_NAMESPACE)
