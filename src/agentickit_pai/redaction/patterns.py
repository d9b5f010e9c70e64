"""Recognising a secret by its name or its shape. A page chooses the text, so every search here takes linear time."""

import os
import re
from collections.abc import Iterator

Place = tuple[int, int]
"""Where a secret starts and ends in a text."""

# A shorter value, such as "true" or "none", would be found in ordinary words.
SHORTEST_KEY = 8
_LONGEST_NAME = 60

# Each branch starts with a plain letter, which lets `re` skip most of a text quickly.
_ENDING = (
    r"(?:key|secret|passw(?:or)?d|passphrase|passcode|pass|pwd|token|jwt|authorization|credential|cookie|assertion"
    r"|sessionid|sig(?:nature)?|ssn|cv[vc]|card|number)s?(?:[ _.-]?(?:\d|confirm|confirmation|again|hash|value))?"
)
_NAME = re.compile(
    r"(?:(?:api|access|private|secret|signing|encryption|hmac|auth|master|license|subscription|session)_?keys?"
    r"|(?:secret|passw(?:or)?d|passphrase|passcode|credential|cookie)s?|(?:db|smtp|user)_?pass|pwd|jwt|authorization"
    r"|token|(?:access|refresh|api|auth)_?tokens|client_?assertion|sessionid"
    r"|(?<![a-z])(?:ssn|cv[vc])|credit_?card|(?:card|social_?security)_?number)"
    r"(?:_?(?:\d|confirm|confirmation|again|hash|value))?$"
)
# These tokens are places in a list, which a replay needs, or pieces of a model's text.
_ORDINARY_TOKEN = re.compile(
    r"(?:page|paging|pagination|next|prev|previous|continuation|cursor|sync|delta|resume|resumption|idempotency"
    r"|(?<![a-z])(?:max|per|first|last|start|starting|stop|eos|bos|pad|input|output))_?token$"
)
_PARAMETER = re.compile(r"key|assertion|sig|(?:x-\w+-)?signature", re.IGNORECASE)
_VARIABLE = re.compile(r"(?:^|_)(?:KEY|APIKEY|SECRET|TOKEN|PASS|PASSWD|PASSWORD)$", re.IGNORECASE)
_DESCRIPTION = re.compile(
    r"type|name|label|title|description|symbol|scopes?|user|username|email|expir\w*|\w+(?:_at|At)"
)
_SCHEMA = re.compile(r"""["'](?:type\W{3,8}(?:string|integer|number|object|array)|\$ref|anyOf|oneOf|allOf)\\*["']""")

# A quote has backslashes before it in JSON that is itself inside a string.
_QUOTE = r"""\\{0,7}["']"""
_NAMED = re.compile(
    rf"""{_ENDING}(?P<separator>
        {_QUOTE},\ ?{_QUOTE}value{_QUOTE}:\ ?                       # {{"name": "password", "value": …}}
      | "\s{{0,20}}\],\s{{0,20}}"msg":[^\n]{{0,200}}?\s{{0,20}}"input":\ ?  # pydantic's errors, as JSON
      | \n\ \ [^\n]{{0,200}}?input_value=                           # and as text.
      | "\ \("[^\n]{{0,500}}?"\):\                                  # Page state with a description.
      | "\r\n\r\n                                                   # A multipart form.
      | (?:{_QUOTE}\]?|\*\*)?[ \t]{{0,20}}(?::(?:\*\*)?|=>|=(?!=))[ \t]{{0,20}}
      | >(?=[^<>\n]{{1,500}}</)                                     # XML.
    )""",
    re.VERBOSE,
)
_OPTION = re.compile(r"--(?P<name>[\w-]{1,40})(?:', '| )(?P<value>[^\s'\"-][^\s'\"]*)")
_QUOTED = rf"(?P<quote>{_QUOTE})(?P<value>.*?)(?:(?<!\\)(?P=quote)|$)"
_STRING = re.compile(rf"(?:b|SecretStr\()?{_QUOTED}", re.MULTILINE)
_STRING_OR_BRACKET = re.compile(rf"{_QUOTED}(?P<colon> ?:)?|(?P<opens>[\[{{])|[\]}}]", re.MULTILINE)
_CREDENTIALS = re.compile(r"(?i:basic|bearer|token|api-?key|bot|negotiate|ntlm) +(?=\S)")
# Where a value without quotes ends, by what stands between it and its name. After anything else, it is one word.
_BARE_VALUES = {
    "=": re.compile(r"""[^\s&,;)"'\\]+"""),
    ">": re.compile(r"[^<]+"),
    '"\r\n\r\n': re.compile(r"[^\r]+"),
    '":': re.compile(r"""(?!\d{1,3}\b)[^\s,\]}"'\\]+"""),
}
_WORD = re.compile(r"""[^\s"'\\]*[^\s"'\\,;.:!?)\]}]""")
_HEADER_WITH_PAIRS = re.compile(r"""(?:[\w-]{1,30} )?[\w.-]{1,100}=(?:(?<==)"[^"\s]+"|[^\n\r"'\\])*""")
_PLAIN_WORDS = re.compile(r"[^\W\d_][^\W\d_A-Z]{0,13}(?:[ _’-][^\W\d_][^\W\d_A-Z]{0,13})*|\W+")
_SENTENCE_GOES_ON = re.compile(r",? [^\W\d_](?![\w-]{0,60}[:=])|'[a-z]")
_NO_VALUE = frozenset(
    {"none", "null", "undefined", "true", "false", "str", "string", "required", "missing", "invalid", "expired"}
)


def _word_starting(prefix: str) -> str:
    """In JSON, a word at the start of a line comes straight after the letter of an escape."""
    return rf"{prefix}(?:(?<![\w-]{prefix})|(?<=\\[nrt]{prefix}))"


_PREFIXES = ("sk-", "gsk_", "vck_", "AIza", "pylf_", "gh[pousr]_", "github_pat_", "glpat-", "xox[abp]-", "whsec_")
_SHAPES = re.compile(
    "|".join(
        [
            *(rf"{_word_starting(prefix)}[\w*-]{{8,}}" for prefix in (*_PREFIXES, "sk_live_", "sk_test_", "rk_live_")),
            rf"{_word_starting('eyJ')}[\w-]{{8,}}\.[\w.-]{{8,}}",
            rf"{_word_starting('A[KS]IA')}[A-Z0-9]{{16}}\b",
            r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]*",
            r"earer (?<=\b[Bb]earer )(?![a-z]{1,15}\b(?![.~+/=-]\w))(?P<bearer>[\w.~+/=-]{12,})",
            r"""://(?P<user>[^\s/:@"]*:[^\s/@"]+)@""",
        ]
    ),
    re.ASCII,
)


def is_secret_name(name: str) -> bool:
    """Of a field or a header, in any spelling: `api_key`, `apiKey`, `X-API-Key`."""
    name = re.sub(r"[ .-]", "_", name[-_LONGEST_NAME:].lower())
    return bool(_NAME.search(name)) and not _ORDINARY_TOKEN.search(name)


def is_secret_parameter(name: str) -> bool:
    """In a query or a form, `key` and `sig` are secrets too."""
    return bool(_PARAMETER.fullmatch(name)) or is_secret_name(name.removesuffix("]"))


def is_description(name: str) -> bool:
    """Of the members of an object such as `credentials`, these only say what it is."""
    return bool(_DESCRIPTION.fullmatch(name[-_LONGEST_NAME:]))


def is_distinctive(secret: str) -> bool:
    """Whether it can be hidden wherever it appears, and no ordinary word with it."""
    return len(secret) >= SHORTEST_KEY and not _PLAIN_WORDS.fullmatch(secret)


def keys_in_environment() -> set[str]:
    return {value.strip() for name, value in os.environ.items() if _VARIABLE.search(name)}


def secrets_in(text: str) -> Iterator[Place]:
    """The places may overlap, and come in no order."""
    for match in _SHAPES.finditer(text):
        yield match.span(match.lastgroup or 0)
    for match in _OPTION.finditer(text):
        if is_secret_name(match["name"]) and not _is_prose(text, *match.span("value")):
            yield match.span("value")
    yield from _named_secrets(text)


def _named_secrets(text: str) -> Iterator[Place]:
    # Only this letter grows in lower case, which would shift every place after it.
    lower, at, brackets_end = text.replace("İ", "i").lower(), 0, 0
    while match := _NAMED.search(lower, at):
        end, at = match.span("separator")
        name = lower[max(end - _LONGEST_NAME, 0) : end]
        _, *parameters = re.split("[?&]", name)
        if not (is_secret_parameter(parameters[-1]) if parameters else is_secret_name(name)):
            continue
        if not text.startswith(("{", "["), at):
            places, at = _value_at(text, at, name, match["separator"])
            yield from places
        elif at >= brackets_end:
            places, brackets_end = _strings_in_brackets(text, at)
            yield from places


def _value_at(text: str, at: int, name: str, separator: str) -> tuple[list[Place], int]:
    """The secret that starts here, if one does, and where the search goes on."""
    if match := _STRING.match(text, at):
        return [match.span("value")], match.end("value")
    if name.endswith(("cookie", "authorization")) and (match := _HEADER_WITH_PAIRS.match(text, at)):
        return [match.span()], match.end()
    if scheme := _CREDENTIALS.match(text, at):
        at = scheme.end()
    bare = _BARE_VALUES.get(separator.lstrip("\\"))
    if not (match := (bare or _WORD).match(text, at)):
        return [], at
    is_ordinary = match[0].lower() in _NO_VALUE or (not bare and _is_prose(text, *match.span()))
    return [] if is_ordinary else [match.span()], at if is_ordinary else match.end()


def _is_prose(text: str, start: int, end: int) -> bool:
    """As in "Reset my password: it is lost"."""
    return bool(_PLAIN_WORDS.fullmatch(text, start, end) and _SENTENCE_GOES_ON.match(text, end))


def _strings_in_brackets(text: str, start: int) -> tuple[list[Place], int]:
    places: list[Place] = []
    depth, name, end = 0, "", len(text)
    for match in _STRING_OR_BRACKET.finditer(text, start):
        if match["colon"]:
            name = match["value"]
        elif not match["quote"]:
            depth += 1 if match["opens"] else -1
        elif not is_description(name):
            places.append(match.span("value"))
        if depth == 0:
            end = match.end()
            break
    return [] if _SCHEMA.search(text, start, end) else places, end
