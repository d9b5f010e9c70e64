"""From real traffic to what may be kept in a repository: no key, password, cookie or account id."""

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from ...json_values import as_object
from ...redaction import Redactor, is_distinctive, is_secret_name, is_secret_parameter, keys_in_environment
from .conversations import Conversation, lines_in
from .exchanges import Cassette, Exchange, Request, Response
from .stand_ins import HOST, SECRET
from .streams import hide_in_stream

# No header is kept, so this only says whose values to look for elsewhere. It takes in account ids too.
_PRIVATE_HEADER = re.compile(r"^(?!.*rate-?limit).*(auth|key|secret|token-|organization|project|account)")
# Vertex AI, Cloudflare and some gateways put the account in the path.
_ACCOUNT_IN_PATH = re.compile(r"(?<=/projects/)[^/]+|(?<=/accounts/)[^/]+|(?<=/)[0-9a-f]{32}(?=/)")
# Providers' errors quote the account.
_ACCOUNT_IN_ERROR = re.compile(
    r"\b(?:org|proj|user)[-_][\w*-]{16,}"
    r"|(?:(?<=projects/)|(?<=project_number:)|(?<=organization \())[\w-]+"
)
_ATTACHMENT = re.compile(r'(?:(?<=")|(?<=;base64,))[A-Za-z0-9+/_-]{2048,}={0,2}(?=")')
_EVENT_DATA = re.compile(r"(?<=^data:).+", re.MULTILINE)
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
    secrets = {key for key in keys_in_environment() if len(key) >= _SHORTEST_SECRET and is_distinctive(key)}
    for each in traffic:
        secrets |= _secrets_sent(each.sent) | _secrets_received(each)
    environment = {name: value for each in traffic for name, value in each.environment.items()}
    return Cassette(environment, [_clean_exchange(each, secrets) for each in traffic])


def clean_request(sent: Sent, secrets: Collection[str] = ()) -> Request:
    """A request that is to be replayed gets the same treatment, so the two still match."""
    return _clean_request(sent, _redactor([*secrets, *_secrets_in_headers(sent.headers.items())]))


def with_clean_requests(cassette: Cassette) -> Cassette:
    """An earlier release hid less, and what it recorded must match a request that is cleaned today."""

    def clean(exchange: Exchange) -> Exchange:
        redactor = _redactor()
        path, body, lines = redactor.value([exchange.request.path, exchange.request.body, exchange.user_lines])
        return replace(exchange, request=Request(exchange.request.method, path, body), user_lines=tuple(lines))

    return replace(cassette, exchanges=[clean(exchange) for exchange in cassette.exchanges])


def is_to_a_model(sent: Sent) -> bool:
    return Conversation.of(clean_request(sent)) is not None


def stand_ins_for(sent: Sent, outside_the_test: Mapping[str, str]) -> dict[str, str]:
    """A replay needs each key that the app may ask for, and an address too: `OPENAI_BASE_URL` changes the format."""
    secrets = _secrets_sent(sent)
    keys = {
        name: SECRET
        for name, value in os.environ.items()
        if value.strip() in secrets or (value.strip() and _PROVIDER_KEY.fullmatch(name))
    }
    return keys | {
        name: f"http://{HOST}{_clean_path(value, _redactor())}"
        for name, value in outside_the_test.items()
        if name.endswith(("_BASE_URL", "_ENDPOINT")) and value and sent.url.startswith(value.rstrip("/"))
    }


def _redactor(secrets: Collection[str] = ()) -> Redactor:
    return Redactor({*secrets, *(quote(secret, safe="") for secret in secrets)}, mask=SECRET)


def _clean_exchange(traffic: Traffic, secrets: Collection[str]) -> Exchange:
    redactor = _redactor(secrets)
    request = _clean_request(traffic.sent, redactor)
    # A line is kept only if the clean request has it, so none gives away what was hidden there.
    conversation = Conversation.of(request)
    written = redactor.value(lines_in(traffic.user_input))
    user_lines = conversation.find(dict.fromkeys(written)) if conversation else []
    response = _clean_response(traffic.received, secrets, is_from_a_model=conversation is not None)
    return Exchange(request, response, traffic.in_teardown, tuple(user_lines))


def _clean_request(sent: Sent, redactor: Redactor) -> Request:
    return Request(sent.method, _clean_path(sent.url, redactor), _clean_body(sent, redactor))


def _clean_path(url: str, redactor: Redactor) -> str:
    parts = urlsplit(url)
    query = f"?{_clean_query(parts.query, redactor)}" if parts.query else ""
    return redactor.text(_ACCOUNT_IN_PATH.sub(SECRET, parts.path)) + query


def _clean_query(query: str, redactor: Redactor) -> str:
    pairs = sorted(parse_qsl(query, keep_blank_values=True), key=lambda pair: pair[0])
    return urlencode(
        [(name, redactor.hide(value) if is_secret_parameter(name) else redactor.text(value)) for name, value in pairs]
    )


def _clean_body(sent: Sent, redactor: Redactor) -> object:
    kind, _, boundary = sent.headers.get("content-type", "").partition("; boundary=")
    body = sent.body.replace(boundary.encode(), b"boundary") if boundary else sent.body
    try:
        text = body.decode()
    except UnicodeDecodeError:
        return _digest(body)
    if kind.startswith("application/x-www-form-urlencoded"):
        return _clean_query(text, redactor)
    text = redactor.text(_ATTACHMENT.sub(lambda match: _digest(match[0].encode()), text))
    with suppress(ValueError):
        return json.loads(text, object_hook=_without_gateway_keys)
    return text or None


def _without_gateway_keys(members: dict[str, object]) -> dict[str, object]:
    """The gateway's `byok` option holds each provider's credentials, under names of that provider's choosing."""
    gateway = as_object(members.get("gateway"))
    return {**members, "gateway": {**gateway, "byok": SECRET}} if "byok" in gateway else members


def _clean_response(received: Received, secrets: Collection[str], *, is_from_a_model: bool) -> Response:
    redactor = _redactor(secrets)
    headers = {
        name: received.headers[name][0] for name in ("content-type", "content-encoding") if name in received.headers
    }
    if 300 <= received.status < 400 and "location" in received.headers:
        headers["location"] = _clean_path(received.headers["location"][0], redactor)
    try:
        text = received.body.decode()
    except UnicodeDecodeError:
        return Response(received.status, headers, received.body)
    if not Response(received.status, headers, text).is_stream:
        text = _ACCOUNT_IN_ERROR.sub(SECRET, text) if received.status >= 400 else text
        return Response(received.status, headers, redactor.text(text))
    # Google ends its lines in CRLF, which means the same in a stream, and which YAML cannot keep as lines.
    text = text.replace("\r\n", "\n").rstrip("\n") + "\n"
    if is_from_a_model:
        # A password that the model only types into the test's page is made up, and the test may assert on it.
        return Response(received.status, headers, hide_in_stream(text, secrets))
    return Response(received.status, headers, _EVENT_DATA.sub(lambda match: redactor.text(match[0]), text))


def _secrets_sent(sent: Sent) -> set[str]:
    """The credentials that a server was given. Those in a prompt are only hidden there."""
    redactor = _redactor()
    _clean_path(sent.url, redactor)
    if not is_to_a_model(sent):
        _clean_body(sent, redactor)
    return {*_secrets_in_headers(sent.headers.items()), *redactor.found}


def _secrets_received(traffic: Traffic) -> set[str]:
    redactor, received = _redactor(), traffic.received
    if not is_to_a_model(traffic.sent):
        text = received.body.decode(errors="ignore")
        redactor.value(_EVENT_DATA.findall(text) or text)
    headers = ((name, value) for name, values in received.headers.items() for value in values)
    return {*_secrets_in_headers(headers), *redactor.found}


def _secrets_in_headers(headers: Iterable[tuple[str, str]]) -> Iterator[str]:
    for name, value in headers:
        if "cookie" in name:
            cookies = value.split(";")[:1] if name == "set-cookie" else value.split(";")
            found = [cookie.partition("=")[2] for cookie in cookies]
        else:
            found = value.split()[-1:] if is_secret_name(name) or _PRIVATE_HEADER.match(name) else []
        yield from (secret for secret in found if len(secret) >= _SHORTEST_SECRET)


def _digest(data: bytes) -> str:
    return f"<{len(data)} bytes, sha256 {hashlib.sha256(data).hexdigest()[:16]}>"
