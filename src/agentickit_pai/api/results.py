"""A response as the model and the card get it. It does no I/O."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic_core import from_json, to_json

from ..calls import Outcome
from ..json_values import Json, as_object
from .client import ApiResponse
from .document import as_list
from .operations import Operation

_RESULT_CHARACTERS = 24_000
_DETAIL_CHARACTERS = 1_000
_PAGING_HEADERS = ("link", "x-total-count", "x-total", "x-next-page", "x-next-cursor", "content-range")
_NOT_JSON: Any = object()


def value_of(answer: ApiResponse) -> Any:
    """Returns the body's JSON, or None if it has none."""
    value = _json_in(answer)
    return None if value is _NOT_JSON else value


def result_of(answer: ApiResponse, operation: Operation) -> Any:
    response, value = answer.response, _json_in(answer)
    notes: Json = {name: response.headers[name] for name in (*_PAGING_HEADERS, "location") if name in response.headers}
    if value is None or (answer.is_whole and not answer.content):
        value = "The response is empty." if operation.method == "GET" else "Done."
    elif value is _NOT_JSON:
        value = _in_words(answer, operation)
    elif len(to_json(value, inf_nan_mode="null")) > _RESULT_CHARACTERS and (cut := _with_fewer_items(value)):
        value, shown, total = cut
        notes["note"] = f"This shows only the first {shown} of the {total} items in the response. {_paging(operation)}"
    # A record may have a field such as `success: false`. Only a write's plain 200 says with it that the call failed.
    is_record = operation.method == "GET" or response.status_code != 200
    if notes or (is_record and Outcome.of_output(value) is Outcome.FAILED):
        return {**notes, "result": value}
    return value


def detail_of(answer: ApiResponse) -> str:
    """Says why the API refused a request. A web page is left out, since a debug page shows the app's insides."""
    response, value = answer.response, _json_in(answer)
    if value is _NOT_JSON:
        value = _text_of(answer) if response.headers.get("content-type", "").startswith("text/plain") else None
    members = as_object(value)
    # Litestar lists the fields at fault under `extra`.
    said = [members[key] for key in ("detail", "message", "error", "errors", "extra") if members.get(key)]
    text = " ".join(map(_sentence, said or ([value] if value else []))).strip()
    return (
        text[:_DETAIL_CHARACTERS] or f"The app answered {response.status_code} {response.reason_phrase}".strip() + "."
    )


def _sentence(detail: Any) -> str:
    members = as_object(detail)
    if message := members.get("msg") or members.get("message"):
        # FastAPI's and Ninja's error also repeats its input, which may be one of the user's headers.
        place = ".".join(map(str, as_list(members.get("loc"))[1:])) or members.get("key")
        return f"{place}: {message}" if place else str(message)
    if members:
        return "; ".join(f"{key}: {_sentence(value)}" for key, value in members.items())
    return "; ".join(map(_sentence, as_list(detail))) or str(detail)


def _json_in(answer: ApiResponse) -> Any:
    if answer.is_whole and "json" in answer.response.headers.get("content-type", "json"):
        with suppress(ValueError):
            return from_json(answer.content)
    return _NOT_JSON


def _text_of(answer: ApiResponse) -> str:
    return answer.content[: 4 * _RESULT_CHARACTERS].decode(answer.response.encoding or "utf-8", "replace")


def _in_words(answer: ApiResponse, operation: Operation) -> str:
    kind = answer.response.headers.get("content-type", "").partition(";")[0]
    if not answer.content:
        return f"The response is a stream of {kind}, which cannot be shown."
    if not (kind.startswith("text/") or kind.endswith(("json", "xml", "yaml"))):
        return f"Done. The response is a file ({kind or 'of no stated type'}), which cannot be shown."
    if len(text := _text_of(answer)) <= _RESULT_CHARACTERS:
        return text
    return f"{text[:_RESULT_CHARACTERS]}\n[Cut here: the response is too long. {_paging(operation)}]"


def _with_fewer_items(value: Any) -> tuple[Any, int, int] | None:
    """Cuts the list that the value is, or the longest one that it wraps. Returns how many are left, and of how many."""
    if items := as_list(value):
        shown = _first_items(items)
        return (shown, len(shown), len(items)) if len(shown) < len(items) else None
    members = as_object(value)
    key = max(members, key=lambda name: len(to_json(members[name], inf_nan_mode="null")), default=None)
    if key is None or not (cut := _with_fewer_items(members[key])):
        return None
    return {**members, key: cut[0]}, cut[1], cut[2]


def _first_items(items: Sequence[Any]) -> Sequence[Any]:
    left = _RESULT_CHARACTERS
    for count, item in enumerate(items):
        if (left := left - len(to_json(item, inf_nan_mode="null")) - 1) < 0:
            return items[: max(count, 1)]
    return items


def _paging(operation: Operation) -> str:
    if operation.method != "GET":
        return "The call is done, so do not repeat it to see the rest."
    if names := ", ".join(each.argument for each in operation.in_query):
        return f"For the rest, call it again with a smaller page, the next page or a filter. It takes: {names}."
    return "This operation has no way to page. Tell the user that you have seen only a part."
