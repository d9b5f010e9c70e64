"""From real traffic to what may be kept in a repository: no key, password, cookie or account id."""

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from ...json_values import as_object
from ...redaction import Redactor, is_distinctive, is_secret_name, is_secret_parameter, keys_in_environment
from .conversations import Conversation, lines_in
from .edits import edit_answer
from .exchanges import Cassette, Exchange, Request, Response
from .stand_ins import HOST, SECRET

# Beside the names of secrets, these take in account ids and sessions.
_PRIVATE_HEADER = re.compile(
    r"^(?!www-|.*rate-?limit).*(?:auth|secret|organization|project|account|tenant|session|[cx]srf|signature)"
)
# A key or a token is private too, unless it is a limit or a place in a list, which a replay needs.
_KEY_HEADER = re.compile(r"key|token")
_ORDINARY_KEY = re.compile(r"rate-?limit|idempotency|\b(?:cursor|continuation|next|prev|previous|page|pagination)\b")
_COUNT_OR_FLAG = re.compile(r"\d{1,3}|true|false")
# A replay makes its own connection and its own length, and cookies go by their names.
_UNKEPT_HEADERS = ("connection", "keep-alive", "transfer-encoding", "content-length", "set-cookie", "set-cookie2")
# An SDK acts on no others.
_HEADERS_OF_A_MODEL = (
    "content-type",
    "content-encoding",
    "location",
    "retry-after",
    "retry-after-ms",
    "x-should-retry",
)
_PARAMETER = re.compile(r"(?<=[?&#])([^=&?#\s<>]+)=([^&#\s<>;,\"]+)")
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
    # A tool may pass on a URL from a header, which a replay gives it with another host.
    addresses = {
        address
        for each in traffic
        for address in _addresses_of(each.sent)
        if any(address in value for values in each.received.headers.values() for value in values)
    }
    return Cassette(environment, [_clean_exchange(each, secrets, addresses) for each in traffic])


def as_received(response: Response, sent: Sent) -> Received:
    """What a replay gives for a recorded response. The URLs in its headers lead to the server that was asked."""
    headers = {name: [value] for name, value in response.headers.items()}
    for address, hidden in _addresses_of(sent).items():
        headers = {name: [value.replace(hidden, address)] for name, (value,) in headers.items()}
    if response.cookies:
        headers["set-cookie"] = [f"{name}={SECRET}; Path=/" for name in response.cookies]
    if sent.method != "HEAD" and response.content:
        headers["content-length"] = [str(len(response.content))]
    return Received(response.status, headers, response.content)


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


def _clean_exchange(traffic: Traffic, secrets: Collection[str], addresses: Collection[str]) -> Exchange:
    redactor = _redactor([*secrets, *addresses])
    request = _clean_request(traffic.sent, redactor)
    # A line is kept only if the clean request has it, so none gives away what was hidden there.
    conversation = Conversation.of(request)
    written = redactor.value(lines_in(traffic.user_input))
    user_lines = conversation.find(dict.fromkeys(written)) if conversation else []
    response = _clean_response(traffic, secrets, is_from_a_model=conversation is not None)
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
        return digest_of(body)
    if kind.startswith("application/x-www-form-urlencoded"):
        return _clean_query(text, redactor)
    text = redactor.text(_ATTACHMENT.sub(lambda match: digest_of(match[0].encode()), text))
    with suppress(ValueError):
        return json.loads(text, object_hook=_without_gateway_keys)
    return text or None


def _without_gateway_keys(members: dict[str, object]) -> dict[str, object]:
    """The gateway's `byok` option holds each provider's credentials, under names of that provider's choosing."""
    gateway = as_object(members.get("gateway"))
    return {**members, "gateway": {**gateway, "byok": SECRET}} if "byok" in gateway else members


def _clean_response(traffic: Traffic, secrets: Collection[str], *, is_from_a_model: bool) -> Response:
    redactor, received = _redactor(secrets), traffic.received
    unkept = set(_UNKEPT_HEADERS) - ({"content-length"} if traffic.sent.method == "HEAD" else set())
    headers = {
        name: _clean_header(name, ", ".join(values), traffic.sent, redactor)
        for name, values in received.headers.items()
        if (name in _HEADERS_OF_A_MODEL if is_from_a_model else name not in unkept)
    }
    if 300 <= received.status < 400 and "location" in headers:
        # The request that follows it has its account hidden.
        path, mark, query = headers["location"].partition("?")
        headers["location"] = _ACCOUNT_IN_PATH.sub(SECRET, path) + mark + query
    cookies = [] if is_from_a_model else [_cookie_of(value) for value in received.headers.get("set-cookie", ())]
    names = tuple(redactor.text(name) for name, value in cookies if value.strip('"'))
    response = Response(received.status, headers, received.body, names)
    try:
        text = received.body.decode()
    except UnicodeDecodeError:
        return response
    if not response.is_stream:
        text = _ACCOUNT_IN_ERROR.sub(SECRET, text) if received.status >= 400 else text
        return replace(response, body=redactor.text(text))
    # Google ends its lines in CRLF, which means the same in a stream, and which YAML cannot keep as lines.
    text = text.replace("\r\n", "\n").rstrip("\n") + "\n"
    if is_from_a_model:
        # A password that the model only types into the test's page is made up, and the test may assert on it.
        return replace(response, body=_hide_in_answer(text, secrets))
    return replace(response, body=_EVENT_DATA.sub(lambda match: redactor.text(match[0]), text))


def _hide_in_answer(stream: str, secrets: Collection[str]) -> str:
    if not secrets:
        return stream
    pattern = re.compile("|".join(map(re.escape, sorted(secrets, key=len, reverse=True))))
    return edit_answer(
        pattern.sub(SECRET, stream),
        lambda text: ((*each.span(), SECRET) for each in pattern.finditer(text)),
        is_stream=True,
    )


def _clean_header(name: str, value: str, sent: Sent, redactor: Redactor) -> str:
    """A URL keeps its order and its escapes, since a tool may pass it on as it is."""
    if _is_private(name) and not _COUNT_OR_FLAG.fullmatch(value):
        return SECRET
    for address, hidden in _addresses_of(sent).items():
        value = re.sub(rf"{re.escape(address)}(?![\w.:@-])", lambda _, hidden=hidden: hidden, value)

    def clean(match: re.Match[str]) -> str:
        return f"{match[1]}={redactor.hide(unquote(match[2]))}" if is_secret_parameter(unquote(match[1])) else match[0]

    # Taken whole, a `Link` would lose its ">" to the secret before it.
    return "".join(map(redactor.text, re.split(r"([<>])", _PARAMETER.sub(clean, value))))


def _addresses_of(sent: Sent) -> dict[str, str]:
    """The starts of a request's URL that name its account or its host, longest first, each as a cassette has it."""
    url = urlsplit(sent.url)
    origin, hidden = f"{url.scheme}://{url.netloc.rpartition('@')[2]}", f"http://{HOST}"
    paths = [url.path[: match.end()] for match in _ACCOUNT_IN_PATH.finditer(url.path)][::-1]
    # An account of 32 digits is known only by the slash after it.
    accounts = {path: _ACCOUNT_IN_PATH.sub(SECRET, f"{path}/")[:-1] for path in paths}
    return {**{origin + path: hidden + clean for path, clean in accounts.items()}, **accounts, origin: hidden}


def _is_private(header: str) -> bool:
    is_key = _KEY_HEADER.search(header) and not _ORDINARY_KEY.search(header)
    return is_secret_name(header) or bool(is_key or _PRIVATE_HEADER.search(header))


def _cookie_of(text: str) -> tuple[str, str]:
    name, _, value = text.partition(";")[0].partition("=")
    return name.strip(), value.strip()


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
    headers = [(name, value) for name, values in received.headers.items() for value in values]
    for name, value in headers:
        _clean_header(name, value, traffic.sent, redactor)
    return {*_secrets_in_headers(headers), *redactor.found}


def _secrets_in_headers(headers: Iterable[tuple[str, str]]) -> Iterator[str]:
    for name, value in headers:
        if "cookie" in name:
            cookies = value.split(";")[:1] if name == "set-cookie" else value.split(";")
            found = [cookie.partition("=")[2] for cookie in cookies]
        else:
            found = value.split()[-1:] if _is_private(name) else []
        yield from (secret for secret in found if len(secret) >= _SHORTEST_SECRET)


def digest_of(data: bytes) -> str:
    return f"<{len(data)} bytes, sha256 {hashlib.sha256(data).hexdigest()[:16]}>"
