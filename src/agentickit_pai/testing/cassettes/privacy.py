"""From real traffic to what may be kept in a repository: no key, cookie or account id."""

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from ...json_values import as_object
from .conversations import Conversation, lines_in
from .exchanges import Cassette, Exchange, Request, Response
from .stand_ins import HOST, SECRET

_SECRET_HEADER = re.compile(r"^(?!.*rate-?limit).*(auth|key|token|secret|cookie|organization|project|account)")
_SECRET_NAME = r"api[_-]?key|(?:access|refresh|id|authorization)_token|client_(?:secret|assertion)"
_SECRET_PARAMETER = re.compile(
    rf"{_SECRET_NAME}|key|token|assertion|password|sig|(x-\w+-)?(signature|credential)", re.I
)
_SECRET_FIELD = re.compile(rf'("(?:{_SECRET_NAME})"\s*:\s*")(?:[^"\\]|\\.)+', re.I)
# Vertex AI, Cloudflare and some gateways put the account in the path.
_ACCOUNT_IN_PATH = re.compile(r"(?<=/projects/)[^/]+|(?<=/accounts/)[^/]+|(?<=/)[0-9a-f]{32}(?=/)")
# Providers' errors quote the account, or a part of the key.
_ACCOUNT_IN_ERROR = re.compile(
    r"\b(?:org|proj|user|sk|gsk)[-_][\w*-]{16,}"
    r"|(?:(?<=projects/)|(?<=project_number:)|(?<=organization \())[\w-]+"
)
_ATTACHMENT = re.compile(r'(?:(?<=")|(?<=;base64,))[A-Za-z0-9+/_-]{2048,}={0,2}(?=")')
_PROVIDER_KEY = re.compile(
    r"(GROQ|OPENROUTER|ANTHROPIC|OPENAI|GOOGLE|GOOGLE_GENERATIVE_AI|GEMINI|MISTRAL|AI_GATEWAY)_API_KEY"
)
# A local server's key is often a plain word, which a prompt may hold too.
_SHORTEST_SECRET = 12


@dataclass(frozen=True)
class Sent:
    method: str
    url: str
    headers: Mapping[str, str]
    """With names in lower case, as in `Received`."""
    body: bytes


@dataclass(frozen=True)
class Received:
    status: int
    headers: Mapping[str, Sequence[str]]
    body: bytes


@dataclass(frozen=True)
class Traffic:
    sent: Sent
    received: Received
    environment: Mapping[str, str]
    in_teardown: bool
    user_input: Sequence[str]


def clean_cassette(traffic: Sequence[Traffic]) -> Cassette:
    """A secret that any one exchange gives away is hidden in all of them."""
    secrets = {secret for each in traffic for secret in _secrets_sent(each.sent)}
    for each in traffic:
        secrets.update(_secrets((name, value) for name, values in each.received.headers.items() for value in values))
    environment = {name: value for each in traffic for name, value in each.environment.items()}
    return Cassette(environment, [_clean_exchange(each, secrets) for each in traffic])


def clean_request(sent: Sent, secrets: Collection[str] = ()) -> Request:
    """A request that is to be replayed gets the same treatment, so the two still match."""
    secrets = {*secrets, *_secrets_sent(sent)}
    return Request(sent.method, _hide(_clean_path(sent.url), secrets), _clean_body(sent, secrets))


def stand_ins_for(sent: Sent, outside_the_test: Mapping[str, str]) -> dict[str, str]:
    """A replay needs each key that the app may ask for, and an address too: `OPENAI_BASE_URL` changes the format."""
    secrets = set(_secrets_sent(sent))
    keys = {
        name: SECRET
        for name, value in os.environ.items()
        if value.strip() in secrets or (value.strip() and _PROVIDER_KEY.fullmatch(name))
    }
    return keys | {
        name: f"http://{HOST}{_clean_path(value)}"
        for name, value in outside_the_test.items()
        if name.endswith(("_BASE_URL", "_ENDPOINT")) and value and sent.url.startswith(value.rstrip("/"))
    }


def _clean_exchange(traffic: Traffic, secrets: Collection[str]) -> Exchange:
    request = clean_request(traffic.sent, secrets)
    # A line is kept only if the clean request has it, so none gives away what was hidden there.
    conversation = Conversation.of(request)
    user_lines = conversation.find(dict.fromkeys(lines_in(traffic.user_input))) if conversation else []
    return Exchange(request, _clean_response(traffic.received, secrets), traffic.in_teardown, tuple(user_lines))


def _clean_path(url: str) -> str:
    parts = urlsplit(url)
    return _ACCOUNT_IN_PATH.sub(SECRET, parts.path) + (f"?{_clean_query(parts.query)}" if parts.query else "")


def _clean_query(query: str) -> str:
    pairs = sorted(parse_qsl(query, keep_blank_values=True), key=lambda pair: pair[0])
    return urlencode([(name, SECRET if _SECRET_PARAMETER.fullmatch(name) else value) for name, value in pairs])


def _clean_body(sent: Sent, secrets: Collection[str]) -> object:
    kind, _, boundary = sent.headers.get("content-type", "").partition("; boundary=")
    body = sent.body.replace(boundary.encode(), b"boundary") if boundary else sent.body
    try:
        text = body.decode()
    except UnicodeDecodeError:
        return _digest(body)
    if kind.startswith("application/x-www-form-urlencoded"):
        return _hide(_clean_query(text), secrets)
    text = _ATTACHMENT.sub(lambda match: _digest(match[0].encode()), _hide_fields(_hide(text, secrets)))
    with suppress(ValueError):
        return json.loads(text, object_hook=_without_gateway_keys)
    return text or None


def _without_gateway_keys(members: dict[str, object]) -> dict[str, object]:
    """The gateway's `byok` option holds each provider's credentials, under names of that provider's choosing."""
    gateway = as_object(members.get("gateway"))
    return {**members, "gateway": {**gateway, "byok": SECRET}} if "byok" in gateway else members


def _clean_response(received: Received, secrets: Collection[str]) -> Response:
    headers = {
        name: received.headers[name][0] for name in ("content-type", "content-encoding") if name in received.headers
    }
    if 300 <= received.status < 400 and "location" in received.headers:
        headers["location"] = _hide(_clean_path(received.headers["location"][0]), secrets)
    try:
        text = _hide(received.body.decode(), secrets)
    except UnicodeDecodeError:
        return Response(received.status, headers, received.body)
    if Response(received.status, headers, text).is_stream:
        # Google ends its lines in CRLF, which means the same in a stream, and which YAML cannot keep as lines.
        return Response(received.status, headers, text.replace("\r\n", "\n").rstrip("\n") + "\n")
    text = _ACCOUNT_IN_ERROR.sub(SECRET, text) if received.status >= 400 else text
    return Response(received.status, headers, _hide_fields(text))


def _secrets_sent(sent: Sent) -> Iterator[str]:
    yield from _secrets(sent.headers.items())
    for name, value in parse_qsl(urlsplit(sent.url).query):
        if _SECRET_PARAMETER.fullmatch(name) and len(value) >= _SHORTEST_SECRET:
            yield value


def _secrets(headers: Iterable[tuple[str, str]]) -> Iterator[str]:
    for name, value in headers:
        if "cookie" in name:
            cookies = value.split(";")[:1] if name == "set-cookie" else value.split(";")
            found = [cookie.partition("=")[2] for cookie in cookies]
        else:
            found = value.split()[-1:] if _SECRET_HEADER.match(name) else []
        yield from (secret for secret in found if len(secret) >= _SHORTEST_SECRET)


def _hide(text: str, secrets: Collection[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, SECRET)
    return text


def _hide_fields(text: str) -> str:
    return _SECRET_FIELD.sub(rf"\g<1>{SECRET}", text)


def _digest(data: bytes) -> str:
    return f"<{len(data)} bytes, sha256 {hashlib.sha256(data).hexdigest()[:16]}>"
