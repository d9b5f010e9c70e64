"""A user's id and namespace. The namespace keeps one handler's users apart from another's in a shared store."""

import re
from hashlib import sha256
from urllib.parse import quote, unquote
from uuid import UUID

UserId = str | int | UUID

DEFAULT_NAMESPACE = "default"
_LONGEST = 64
_SCOPE = re.compile(r"pilot(?:\.([^:]+))?:[0-9a-f]{64}")


def user_text(user: object) -> str | None:
    """Returns None for what is no id. `7` and `"7"` are one user, and `False`, from `user and user.id`, is nobody."""
    if isinstance(user, str):
        return user
    return str(user) if isinstance(user, UserId) and not isinstance(user, bool) else None


def checked_namespace(name: object) -> str:
    if name is None:
        return DEFAULT_NAMESPACE
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= _LONGEST):
        raise ValueError(f'`namespace` must be a name of 1 to {_LONGEST} characters, such as "staff", not {name!r}.')
    return name


def scope_of(namespace: str, user: str) -> str:
    """Names a user in a store. A digest has one length and no separator in it, whatever the app's ids are like."""
    return scope_with_digest(namespace, sha256(user.encode(errors="surrogatepass")).hexdigest())


def scope_with_digest(namespace: str, digest: str) -> str:
    prefix = "pilot" if namespace == DEFAULT_NAMESPACE else f"pilot.{quote(namespace, safe='')}"
    return f"{prefix}:{digest}"


def namespace_of(scope: str) -> str | None:
    """Returns None for a scope that is no user's."""
    match = _SCOPE.fullmatch(scope)
    return match and unquote(match[1] or DEFAULT_NAMESPACE)
