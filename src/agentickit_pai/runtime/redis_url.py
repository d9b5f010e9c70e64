"""Turns an app's Redis URL, which may be written for another client, into one that ours can connect with."""

import inspect
import re
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from redis.asyncio import ConnectionPool

_SCHEMES = {
    **dict.fromkeys(("redis", "valkey"), "redis"),
    **dict.fromkeys(("rediss", "valkeys"), "rediss"),
    **dict.fromkeys(("unix", "socket", "redis+socket"), "unix"),
}
_RENAMED = {"virtual_host": "db", "tls": "ssl"}
# These are for other clients, or say how the app's own values are read. None changes the server or its security.
_IGNORED = {"family", "abortConnect", "client_class", "decode_responses", "encoding"}
_ENCODE = 'Percent-encode any "/", "?", "#", "@", "[" or "]" in its password, as urllib.parse.quote(..., safe="") does.'


def usable_url(option: object) -> str:
    """Nothing connects. No error quotes a value, or has a cause that does, since any of them may be the password."""
    # Docker's --env-file keeps the quotes around a value.
    scheme, _, rest = (option if isinstance(option, str) else "").strip().strip("\"'").partition("://")
    if scheme.lower() not in _SCHEMES:
        raise ValueError(
            '`redis` must be a URL such as "redis://localhost:6379/0", or a redis.asyncio.Redis. '
            "For Sentinel, pass what Sentinel.master_for() returns."
        )
    scheme = _SCHEMES[scheme.lower()]
    _check_address(rest, is_socket=scheme == "unix")
    address, _, query = rest.partition("?")
    options = {_RENAMED.get(name, name): value for name, value in parse_qsl(query) if name not in _IGNORED}
    if (scheme, options.get("ssl", "").lower()) in (("redis", "false"), ("redis", "true"), ("rediss", "true")):
        scheme = "rediss" if options.pop("ssl").lower() == "true" else scheme
    if "ssl_cert_reqs" in options:
        options["ssl_cert_reqs"] = options["ssl_cert_reqs"].lower().removeprefix("ssl.").removeprefix("cert_")

    base, pairs = f"{scheme}://{address}", list(options.items())
    usable = next((count for count in range(len(pairs), 0, -1) if _can_connect(base, pairs[:count])), 0)
    if usable < len(pairs):
        name = pairs[usable][0]
        needs_tls = "ssl" in name.lower() and scheme == "redis"
        advice = 'For TLS, begin the URL with "rediss://".' if needs_tls else "Correct it or leave it out."
        raise ValueError(f'Redis\'s client cannot use the parameter "{name}" in the `redis` URL. {advice}')
    return f"{base}?{urlencode(pairs)}"


def _check_address(rest: str, *, is_socket: bool) -> None:
    """The client would take a wrong database for 0, and the start of a password with a "/" in it for the host."""
    # An "@" after the host shows that the password has ended the host early.
    if re.search(r"#|[/?].*@", re.sub(r"(?<=[?&])(password|username|client_name)=[^&#]*", "", rest)) and not is_socket:
        raise ValueError(f"The `redis` URL cannot be read. {_ENCODE}")
    try:
        url = urlsplit(f"//{rest}")
        host, _ = url.hostname or "", url.port
    except ValueError:
        url, host = None, ""
    if url is None or not re.fullmatch(r"[\w.:%-]*", host):
        raise ValueError(f"The host or the port in the `redis` URL is not valid. {_ENCODE}")
    if is_socket and (host or not url.path):
        raise ValueError('The socket in the `redis` URL needs its whole path, as in "unix:///run/redis.sock".')
    if not is_socket and not re.fullmatch(r"[/0-9]*", url.path):
        raise ValueError('The database in the `redis` URL must be a number, as in "redis://localhost:6379/0".')


def _can_connect(base: str, pairs: list[tuple[str, str]]) -> bool:
    """Has the client make all that it would for a first command, short of the socket."""
    try:
        pool: Any = ConnectionPool.from_url(f"{base}?{urlencode(pairs)}")  # pyright: ignore[reportUnknownMemberType]
        connection = pool.make_connection()
        if tls := getattr(connection, "ssl_context", None):
            tls.get()
    except Exception:
        return False
    # The client passes on as text whatever it has no parser for, which fails only once it is used. Older clients
    # do so with `protocol`, but then convert it.
    as_text = [name for name, _ in pairs if isinstance(pool.connection_kwargs.get(name), str) and name != "protocol"]
    return connection.db >= 0 and all(_takes_text(pool.connection_class, name) for name in as_text)


def _takes_text(connection_class: type, name: str) -> bool:
    parameters = (inspect.signature(base.__init__).parameters.get(name) for base in connection_class.__mro__)
    return any(parameter and re.search(r"\bstr\b", str(parameter.annotation)) for parameter in parameters)
