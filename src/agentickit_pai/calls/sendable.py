"""What a tool gives is written as JSON for the model, the page and the store. By then a mistake would fail the run."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, cast

from pydantic_ai import ModelMessagesTypeAdapter, ModelRequest, RunContext, ToolReturn, ToolReturnPart, UserPromptPart
from pydantic_core import from_json

from ..json_values import whole_characters
from ..redaction.masking import with_objects_masked
from .result_limit import within_limit

# `from_json` reads 200 levels. A result must leave these free, so that a page can post it back within `json_depth`.
_SPARE_LEVELS = 85


def read_iterator(result: Any, characters: int) -> Any:
    """Writing an iterator would use it up. Reading a generator runs its tool, so that may raise."""
    return list(islice(cast(Iterator[Any], result), characters)) if isinstance(result, Iterator) else result


def sendable(result: Any, characters: int) -> Any:
    """Returns the result within its limit, without secrets or broken characters. Raises if it cannot be written."""
    result = _masked(within_limit(result, characters))
    try:
        _check(result)
    except ValueError:
        _check(result := with_valid_text(result))
    return result


def make_enqueued_text_valid(ctx: RunContext[Any]) -> None:
    for pending in ctx.pending_messages or ():
        for part in (part for message in pending.messages for part in message.parts):
            if isinstance(part, UserPromptPart):
                part.content = with_valid_text(part.content)


def with_valid_text(value: Any) -> Any:
    """Python reads a file name that is not UTF-8 as text with half characters, which nothing can encode."""
    if isinstance(value, ToolReturn):
        whole = cast(ToolReturn[Any], value)
        return replace(whole, return_value=with_valid_text(whole.return_value), content=with_valid_text(whole.content))
    if isinstance(value, dict):
        return {with_valid_text(key): with_valid_text(item) for key, item in cast(dict[Any, Any], value).items()}
    if isinstance(value, list | tuple):
        return [with_valid_text(item) for item in cast(list[Any], value)]
    return whole_characters(value) if isinstance(value, str) else value


def _masked(result: Any) -> Any:
    if isinstance(result, ToolReturn):
        whole = cast(ToolReturn[Any], result)
        return replace(whole, return_value=with_objects_masked(whole.return_value))
    return with_objects_masked(result)


def _check(result: Any) -> None:
    whole = cast(ToolReturn[Any], result if isinstance(result, ToolReturn) else ToolReturn(result))
    if isinstance(result, list) and any(isinstance(item, ToolReturn) for item in cast(list[Any], result)):
        raise TypeError("A tool returned a ToolReturn inside a list. Return one ToolReturn, with the list inside it.")
    if whole.content:
        ModelMessagesTypeAdapter.dump_json([ModelRequest([UserPromptPart(whole.content)])], warnings="error")
    text = ModelMessagesTypeAdapter.dump_json([ModelRequest([ToolReturnPart("", whole.return_value)])], warnings=False)
    from_json(b"[" * _SPARE_LEVELS + text + b"]" * _SPARE_LEVELS)
